"""The view that writes the LP out, ground and lifted."""

from liftlab.explorer.labs.lifting import fields
from liftlab.explorer.labs.lifting.work import programs
from liftlab.explorer.labs.lifting.work.problem import ModelSpec, Outline
from liftlab.explorer.views.compute import compute, deferred
from liftlab.explorer.views.formula import formula, term, tex_class, tex_number, tex_text
from liftlab.explorer.views.layout import columns
from liftlab.explorer.views.palette import GROUND, LIFTED, class_topic
from liftlab.explorer.views.table import Swatch, table
from liftlab.explorer.views.text import note


def show(spec: ModelSpec, shape: Outline) -> None:
    level = fields.lp_level(shape)
    method = fields.method(shape, level)
    found = compute(programs.written_out, spec, level, method)
    formula("tie", _example(found))
    left, right = columns(11, 9)
    for place, name, side in ((left, "ground", found.ground), (right, "lifted", found.lifted)):
        with place:
            note(f"{name.capitalize()}: {side.size}", "heading")
            note(side.objective, "quiet")
            table(
                f"{name}-lp",
                programs.HEADERS[name],
                side.rows,
                topics=[f"row:{index}" for index in side.classes],
                height=0.9,
                total=side.size.constraints,
                whole=deferred(programs.whole_table, spec, level, method, name),
            )
    meaning = " μ[a] is the probability that a is true, and μ[a,b] that both are." if found.has_moments else ""
    note(
        "Once the variables of a class are one, many rows say the same, and one of them is enough. Point at a row to "
        f"light those that fold with it.{meaning}",
        "quiet",
    )
    rows = [(Swatch(index), size, first, bounds) for index, (size, first, bounds) in enumerate(found.variables)]
    every_row = deferred(programs.whole_table, spec, level, method, "variables")
    table("lifted-variables", programs.HEADERS["variables"], rows, total=found.lifted.size.variables, whole=every_row)


def _example(found: programs.WrittenOut) -> str:
    """The tie of the largest class that is listed."""
    index, (size, first, _) = max(enumerate(found.variables), key=lambda item: item[1][0])
    others = rf"\text{{ and }} {tex_number(size - 1)} \text{{ more}}" if size > 1 else ""
    tied = term(class_topic(index), tex_text(first) + others, GROUND)
    return rf"x = {term('lifted', 'B r', LIFTED)}: \qquad {tied} \;\text{{become}}\; r_{{{tex_class(index)}}}"
