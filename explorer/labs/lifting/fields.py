"""The saved state of the Lifting lab. Variables are kept by name wherever the user can type or change them."""

from dataclasses import asdict, replace
from typing import Literal

from liftlab.core.files import Source
from liftlab.core.lifting.debugger import Regrouping
from liftlab.core.lifting.messages.passing import Algorithm
from liftlab.core.lifting.methods import PartitionMethod
from liftlab.core.lifting.relaxations.table import RELAXATIONS, Level
from liftlab.core.models.builders import SmokersWeights
from liftlab.explorer.labs.graph_input.fields import GRAPH
from liftlab.explorer.labs.lifting import examples, scale_fields  # noqa: F401 (its fields are saved too)
from liftlab.explorer.labs.lifting.polytope_fields import ACROSS, TURN, UP
from liftlab.explorer.labs.lifting.work.debugging import Proposal
from liftlab.explorer.labs.lifting.work.problem import ModelSpec, Outline
from liftlab.explorer.state.fields import Choice, Field, Index, Number, Step
from liftlab.explorer.views.chapters import Contents, View

VIEW = Contents(
    "lifting",
    {
        "Fold": [
            View("fold", "Model", "What does lifting do?", "fold:show", "script:of_fold"),
            View("program", "LP", "What happens to the linear program?", "program:show", "script:of_program"),
            View("solve", "Solution", "Does the small LP give the same answer?", "solve:show", "script:of_solve"),
            View(
                "messages", "Messages", "Do alike variables send alike messages?", "messages:show", "script:of_messages"
            ),
        ],
        "Tighten": [
            View("polytope", "Polytopes", "How good is the bound?", "polytope:show", "polytope:script"),
            View("hierarchy", "Hierarchy", "What does a tighter bound cost?", "hierarchy:show", "script:of_hierarchy"),
            View("averaging", "Averaging", "Why does lifting lose nothing?", "averaging:show", "averaging:script"),
        ],
        "Scale": [View("scale", "Scale", "When does lifting pay?", "scale:show", "scale:script")],
        "Debug": [
            View("debug", "Partition", "Is my lifting valid?", "debug:show", "script:of_debug"),
            View("why", "Why?", "Why can't these two be merged?", "why:show", "script:of_why"),
            View("matrix", "Matrix", "How does the matrix fold?", "matrix:show", "script:of_matrix"),
        ],
        "The paper": [
            View("locality", "Locality", "How many nodes decide one entry?", "locality:show", "script:of_locality"),
            View("figures", "Figures", "What did Mladenov and Kersting find?", "figures:show", "script:of_figures"),
        ],
    },
)
MODEL = Choice(
    "lifting.model", ["meeting", "smokers", "smokers3", "ising", "mln", "uai", "lp", "matching", "flow", "cut"]
)
LEVEL = Choice[Level]("lifting.level", [*range(11), *RELAXATIONS])
PARTITION = Choice[PartitionMethod]("lifting.partition", ["wl", "paper", "lp", "orbits"])
WHOLE = Field("lifting.whole", bool, False)
GROUND_TOO = Field("lifting.ground_too", bool, False)
"""Whether to solve a ground problem that may take long."""
DECODED = Field("lifting.decoded", bool, False, undoable=False)

CLICKED = Field[dict[str, int]]("lifting.clicked", dict[str, Index], {})
"""The state of each variable that was observed by a click."""
STAGE = Step("lifting.stage", Step.LAST)

PEOPLE = Choice("lifting.people", [2, 3, 4, 5, 6, 7, 8, 12, 30, 100, 10_000, 1_000_000], 5)
MEETING = {"joy": Number("lifting.joy", 2.0, -4.0, 4.0), "clash": Number("lifting.clash", -0.6, -4.0, 4.0)}
WEIGHTS = {name: Number(f"lifting.{name}", weight, -4.0, 4.0) for name, weight in asdict(SmokersWeights()).items()}
OBSERVED = Field("lifting.observed", bool, True)
COUPLING = Number("lifting.coupling", -1.0, -2.0, 2.0)
FIELD = Number("lifting.field", 0.0, -4.0, 4.0)
SOURCE = Field("lifting.source", str, "")
SINK = Field("lifting.sink", str, "")

FILES = {
    "mln": (Field("lifting.mln", Source, examples.MLN), Field("lifting.db", Source, examples.DB)),
    "uai": (Field("lifting.uai", Source, examples.UAI), Field("lifting.evid", Source, examples.EVID)),
    "lp": (Field("lifting.lp", Source, examples.LP),),
}
"""For each kind of file, the model and then its evidence."""
DRAFTS = Field[dict[str, str]]("lifting.drafts", dict[str, str], {})
"""What was typed over each file's text, by the name of its field, while it cannot be read."""
QUERY = Field("lifting.query", str, "")

ALGORITHM = Choice[Algorithm]("lifting.algorithm", ["bp", "mplp"])
ITERATIONS = Number("lifting.iterations", 1000, 1, 1_000_000)
OWN_DAMPING = Field("lifting.own_damping", bool, False)
DAMPING = Number("lifting.damping", 0.5, 0.0, 0.99)
ITERATION = Step("lifting.iteration", Step.LAST)

VARIABLE = Field("lifting.variable", Index, 0, undoable=False)
"""The lifted variable whose ground tuples are lit."""
FIRST_ROW = Number("lifting.first_row", 1, 1, 10**9, undoable=False)
ENTRY = Field[tuple[int, int] | None]("lifting.entry", tuple[Index, Index] | None, None, undoable=False)

START = Choice[int | Literal["file"]]("lifting.start", [0, 1, 2, 3, 4, "file"])
"""The dimension of WL, or the file, whose classes the debugger starts from."""
CLASSES = Field[Source | None]("lifting.classes", Source | None, None)
STEPS = Field[tuple[Regrouping, ...]]("lifting.steps", tuple[Regrouping, ...], ())
PICKED = Field[tuple[str, ...]]("lifting.picked", tuple[str, ...], (), undoable=False)

FIRST = Field("lifting.first", str, "", undoable=False)
SECOND = Field("lifting.second", str, "", undoable=False)
"""The variables to explain. Left empty, a telling pair is chosen."""
REASON = Step("lifting.reason")

FIGURE = Choice("lifting.figure", ["3", "4a", "4b"], undoable=False)
CLAUSE = Choice("lifting.clause", WEIGHTS, "influence")

WITHOUT_MODEL = "figures", "averaging"
"""The views that bring their own example. Their functions take no arguments."""
WITHOUT_LEVEL = "messages", "polytope"
_MODELS_ONLY = "hierarchy", "messages"
_WITHOUT_GROUNDING = "fold", "scale", *WITHOUT_MODEL
_ON_THE_WHOLE_LP = "program", "scale", "matrix", "locality", "debug", "why"


def spec() -> ModelSpec:
    """The chosen model as a small value for `compute`."""
    return replace(_unclicked(MODEL.value), observations=tuple(CLICKED.value.items()))


def _unclicked(kind: str) -> ModelSpec:
    if kind == "meeting":
        return ModelSpec(kind, file=examples.meeting(PEOPLE.value, *(field.value for field in MEETING.values())))
    if kind in FILES:
        return file_spec(kind, *(field.value for field in FILES[kind]))
    if kind == "ising":
        return ModelSpec(kind, GRAPH.spec, (COUPLING.value, FIELD.value))
    if kind.startswith("smokers"):
        return ModelSpec(kind, GRAPH.spec, tuple(field.value for field in WEIGHTS.values()), OBSERVED.value)
    return ModelSpec(kind, GRAPH.spec, ends=(SOURCE.value.strip(), SINK.value.strip()))


def file_spec(kind: str, file: Source, evidence: Source | None = None) -> ModelSpec:
    return ModelSpec(kind, file=file, evidence=evidence, query=QUERY.value if kind == "mln" else "")


def smokers_weights() -> SmokersWeights:
    return SmokersWeights(**{name: field.value for name, field in WEIGHTS.items()})


def views(shape: Outline) -> list[str]:
    """The views that make sense for a model."""
    if shape.huge:
        return [name for name in VIEW.options if name in _WITHOUT_GROUNDING]
    unfit = [*(() if shape.is_model else _MODELS_ONLY), *(() if shape.has_tuples else ["locality"])]
    return [name for name in VIEW.options if name not in unfit]


def view(shape: Outline) -> str:
    return VIEW.value if VIEW.value in views(shape) else VIEW.default


def levels(shape: Outline) -> list[Level]:
    """The levels on offer in the present view. There is one number more than the chosen one, so any can be reached."""
    if not shape.is_model:
        return [0]
    top = min(max(2, LEVEL.value + 1 if isinstance(LEVEL.value, int) else 0), max(shape.highest, 2), 10)
    offered: list[Level] = [*sorted({0, *range(top - 2, top + 1)})]
    if view(shape) not in _ON_THE_WHOLE_LP:
        offered += shape.named_levels
    return offered


def level(shape: Outline) -> Level:
    return LEVEL.value if LEVEL.value in levels(shape) else 0


def lp_level(shape: Outline) -> int:
    """The level, for what needs a whole LP."""
    chosen = level(shape)
    return chosen if isinstance(chosen, int) else 0


def method(shape: Outline, at: Level) -> PartitionMethod:
    """The chosen partition if it is valid at this rung, and else the rung's default."""
    valid = shape.methods_at(at)
    return PARTITION.value if PARTITION.value in valid else valid[0]


def damping() -> float | None:
    return DAMPING.value if OWN_DAMPING.value else None


def starts(shape: Outline) -> list[int | Literal["file"]]:
    dimensions = range(min(lp_level(shape) + 3, 5) if shape.has_tuples else 2)
    return [*dimensions, "file"] if CLASSES.value else [*dimensions]


def proposal(shape: Outline) -> Proposal:
    start = START.value if START.value in starts(shape) else 0
    return Proposal(spec(), lp_level(shape), (CLASSES.value or 0) if start == "file" else start, STEPS.value)


def forget_level() -> None:
    for field in (GROUND_TOO, VARIABLE, FIRST_ROW, ENTRY, PICKED, REASON):
        field.reset()


def forget_model() -> None:
    forget_level()
    for field in (WHOLE, START, STEPS, FIRST, SECOND, ITERATION, CLICKED, STAGE, ACROSS, UP, TURN):
        field.reset()
