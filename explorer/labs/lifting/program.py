"""The view that writes the LP out, ground and lifted."""

from liftlab.explorer.labs.lifting import fields
from liftlab.explorer.labs.lifting.work import programs
from liftlab.explorer.labs.lifting.work.problem import ModelSpec, Outline
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.formula import formula, term, tex_class, tex_number, tex_text
from liftlab.explorer.views.layout import columns
from liftlab.explorer.views.palette import GROUND, LIFTED, class_topic
from liftlab.explorer.views.table import Swatch, table
from liftlab.explorer.views.text import note


def show(spec: ModelSpec, shape: Outline) -> None:
    level = fields.lp_level(shape)
    found = compute(programs.written_out, spec, level, fields.method(shape, level))
    formula("tie", _example(found))
    left, right = columns(11, 9)
    for place, name, side in ((left, "Ground", found.ground), (right, "Lifted", found.lifted)):
        with place:
            note(f"{name}: {side.size}", "heading")
            note(side.objective, "quiet")
            table(
                f"{name.lower()}-lp",
                ["Subject to", "Stands for"] if name == "Lifted" else ["Subject to"],
                side.rows,
                topics=[f"row:{index}" for index in side.classes],
                height=0.9,
            )
            if side.size.constraints > len(side.rows):
                note(f"These are the first {len(side.rows):,} rows. Download, in the sidebar, has them all.", "quiet")
    meaning = " μ[a] is the probability that a is true, and μ[a,b] that both are." if found.has_moments else ""
    note(
        "Once the variables of a class are one, many rows say the same, and one of them is enough. Point at a row to "
        f"light those that fold with it.{meaning}",
        "quiet",
    )
    rows = [(Swatch(index), size, first, bounds) for index, (size, first, bounds) in enumerate(found.variables)]
    table("lifted-variables", ["Class", "Members", "The first of them", "Bounds"], rows)


def _example(found: programs.WrittenOut) -> str:
    """The tie of the largest class that is listed."""
    index, (size, first, _) = max(enumerate(found.variables), key=lambda item: item[1][0])
    others = rf"\text{{ and }} {tex_number(size - 1)} \text{{ more}}" if size > 1 else ""
    tied = term(class_topic(index), tex_text(first) + others, GROUND)
    return rf"x = {term('lifted', 'B r', LIFTED)}: \qquad {tied} \;\text{{become}}\; r_{{{tex_class(index)}}}"
