"""The saved state of the Integration lab. Variables and edges are kept by name, so that a choice outlives an edit."""

from collections.abc import Sequence
from typing import Any

from liftlab.core.files import Source
from liftlab.core.integration.gallery import EXAMPLES
from liftlab.core.integration.generate import SHAPES, Reduction, random_problem
from liftlab.core.integration.methods import METHODS
from liftlab.core.integration.recoin.options import STRATEGIES, Options, RuleName
from liftlab.explorer.state.fields import Choice, Field, Finite, Number, Step
from liftlab.explorer.views.chapters import Contents, View

RANDOM = "random"
Edges = tuple[tuple[str, str], ...]

VIEW = Contents(
    "integration",
    {
        "Relax and compensate": [
            View("cut", "The cut", "What does a loop cost?", "cut:show", "script:cut"),
            View("relax", "Algorithm 1", "How does a loop become a tree?", "relax:show", "script:relaxation"),
            View("compensate", "Compensate", "Which cut costs most?", "compensate:show", "script:compensation"),
            View("compare", "Compare", "How close does each method come?", "compare:show", "script:contest"),
        ],
        "Region": [
            View("problem", "Two variables", "What is being integrated?", "problem:show", "script:answer"),
            View("marginals", "Marginals", "Where does each variable lie?", "marginals:show", "script:marginal"),
        ],
        "Exact": [
            View("slices", "Messages", "Why is a tree easy?", "slices:show", "script:slices"),
            View("messages", "Formulas", "What does each integral leave?", "messages:show", "script:messages"),
        ],
        "Hardness": [
            View("hardness", "The map", "When is it hard?", "hardness:show", "script:hardness"),
            View("subset-sum", "Subset sum", "How can an integral count subsets?", "subsets:show", "script:subsets"),
        ],
    },
)
EXAMPLE = Choice("integration.example", [*EXAMPLES, RANDOM], "ring")
SHAPE = Choice("integration.shape", SHAPES)
SIZE = Number("integration.size", 6, 3, 200)
DRAW = Number("integration.draw", 0, 0, 10**6)
"""The seed of a random problem."""
TEXT = Field[str | None]("integration.text", str | None, None)
"""What the user typed or uploaded, in place of the example."""
LAST_GOOD = Field[str | None]("integration.last_good", str | None, None, undoable=False)
"""While the text has an error, the last one that had none."""
METHOD = Choice("integration.method", list(METHODS))
FOCUS = Field[tuple[str, ...]]("integration.focus", tuple[str, ...], (), undoable=False)
"""The chosen variable, or both ends of the chosen edge."""
ACROSS = Field("integration.across", str, "", undoable=False)
UP = Field("integration.up", str, "", undoable=False)
"""The variables on the region's axes, where the user has chosen them."""
SAMPLES = Field("integration.samples", bool, False, undoable=False)
MESSAGE = Step("integration.message")

NUMBERS = Field("integration.numbers", str, "3 5 6 8 11")
TARGET = Number("integration.target", 14, 0, 10**11)
REDUCTION = Choice[Reduction]("integration.reduction", ["chain", "tree"])

RULE = Choice[RuleName]("integration.rule", ["recoin", "recoin-poster"])
K = Number("integration.k", 4, 0, 32)
DAMPING = Number("integration.damping", 0.5, 0.0, 0.95)
SEED = Number("integration.seed", 0, 0, 10**6)
STRATEGY = Choice("integration.strategy", STRATEGIES)
REMOVED = Field[Edges | None]("integration.removed", Edges | None, None)
"""The edges that the user chose by clicking, in place of the strategy's."""
THRESHOLDS = Field[dict[str, tuple[float, ...]]]("integration.thresholds", dict[str, tuple[Finite, ...]], {})
"""Of the variables on which one was dragged."""
CUT = Field[tuple[str, ...]]("integration.cut", tuple[str, ...], (), undoable=False)
"""The ends of the removed edge whose literals are plotted."""
LINE = Step("integration.line")
ITERATION = Step("integration.iteration", Step.LAST)


def text() -> str:
    """What the editor holds."""
    if TEXT.value is not None:
        return TEXT.value
    if EXAMPLE.value == RANDOM:
        return random_problem(SHAPE.value, SIZE.value, DRAW.value)
    return EXAMPLES[EXAMPLE.value].text


def source() -> Source:
    """The problem that is shown. It has no name, so that a refusal starts with its line."""
    return Source("", text() if LAST_GOOD.value is None else LAST_GOOD.value)


def options(names: Sequence[str], edges: Sequence[tuple[str, str]], rule: RuleName | None = None) -> Options:
    """Without the choices that an edit has overtaken."""
    present = {frozenset(edge) for edge in edges}
    removed = REMOVED.value and tuple(edge for edge in REMOVED.value if frozenset(edge) in present)
    thresholds = {name: places for name, places in THRESHOLDS.value.items() if name in names}
    return Options(rule or RULE.value, K.value, DAMPING.value, SEED.value, STRATEGY.value, removed, thresholds)


def forget_choices() -> None:
    REMOVED.reset()
    THRESHOLDS.reset()


def start_afresh() -> None:
    """Drop all that belonged to the last problem."""
    own: list[Field[Any]] = [TEXT, LAST_GOOD, FOCUS, ACROSS, UP, MESSAGE, REMOVED, THRESHOLDS, CUT, LINE, ITERATION]
    for field in own:
        field.reset()
