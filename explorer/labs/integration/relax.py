"""The view that shows each line of Algorithm 1 beside the model that it produces."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from streamlit.delta_generator import DeltaGenerator

from liftlab.core.base.wording import counted
from liftlab.core.integration.analysis.comparison import checked, z_of
from liftlab.core.integration.answer import STATUSES
from liftlab.core.integration.recoin.relax import Cut
from liftlab.core.integration.recoin.story import Line, Stage
from liftlab.explorer.labs.integration import fields, marginals, options
from liftlab.explorer.labs.integration.cutting import leaves_loop, say_if_split, toggle_edge
from liftlab.explorer.labs.integration.fields import LINE, REMOVED
from liftlab.explorer.labs.integration.pictures import COPY, Relaxed, Shown, kinds, offer_loop
from liftlab.explorer.labs.integration.pictures import REMOVED as CUT_COLOUR
from liftlab.explorer.labs.integration.work import estimates
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.graph import Frame, graph_view
from liftlab.explorer.views.layout import stage
from liftlab.explorer.views.legend import Mark, legend
from liftlab.explorer.views.listing import Page, Row, listing
from liftlab.explorer.views.player import player
from liftlab.explorer.views.text import note

_START = [
    "E ← initStrategy(Δ, W)",
    "aug, L ← augmentModel(Δ, W, E)",
    "rel, rem ← relaxModel(aug, L)",
    "rel ← addingCompensations(rel, L, K)",
    "while not converged:",
]
ALGORITHMS = {
    "recoin-poster": (
        "Algorithm 1 of Zeng et al.",
        [
            *_START,
            "  for each copied X:",
            "    for k = 1 … K:",
            "      r ← WMI(rem) / WMI(rem ∧ ℓk) − 1",
            "      for c = 0 … C:",
            "        θ[c] ← log r + logit α[σ(c)] − Σ θ[c′≠c]",
            "return rel",
        ],
    ),
    "recoin": (
        "Algorithm 1, with the corrected rule",
        [
            *_START,
            "  for each removed edge e, with X and X′:",
            "    for each bin between two thresholds:",
            "      θ(bin) ∝ ∂Z/∂θ′(bin) / length(bin)",
            "      θ′(bin) ∝ ∂Z/∂θ(bin) / length(bin)",
            "    z[e] ← Σ θ(bin) θ′(bin) length(bin)",
            "return rel / Π z[e], each edge recovered in turn",
        ],
    ),
}
STAGES = {
    "Original": (),
    "Line 1": (1,),
    "Line 2": (2,),
    "Line 3": (3,),
    "Line 4": (4,),
    "Lines 5–10": (5, 6, 7, 8, 9, 10),
    "Line 11": (11,),
}


def result(shown: Shown) -> estimates.Relaxation:
    return compute(estimates.relaxation, shown.source, shown.options())


def _swap_ends(graph: Relaxed, node: int) -> None:
    """A click on a copy moves it to the other end of its edge."""
    if node in graph.copies:
        pairs = zip(graph.cuts, graph.copies, strict=True)
        REMOVED.set(tuple(Cut(cut.host, cut.copied) if copy == node else cut for cut, copy in pairs))


def show(shown: Shown, controls: DeltaGenerator) -> None:
    with controls:
        options.recoin()
    left, right = stage(1, 1)
    with left:
        if leaves_loop(shown, "relaxation", 0.96):
            return
        found = result(shown)
        graph = Relaxed(shown.outline, found.cuts, found.models.copies)
        scene = graph.scene(_frames(graph))
        on_node, on_edge = partial(_swap_ends, graph), partial(toggle_edge, graph)
        graph_view("relaxation", scene, follows=LINE, height=0.85, on_node=on_node, on_edge=on_edge)
        say_if_split(graph)
    with right:
        title, lines = ALGORITHMS[fields.RULE.value]
        pages = [
            Page(title, [Row(f"{at:2}", line, "lit" if at in lit else "plain") for at, line in enumerate(lines, 1)])
            for lit in STAGES.values()
        ]
        listing("algorithm", pages, follows=LINE, height=0.62)
        listing("model", _models(found), follows=LINE, height=0.37)
    marks = [Mark("node", "a copy", COPY), Mark("dashed", "to be cut", CUT_COLOUR)]
    legend("marks", [*kinds(shown.outline), *marks])
    if found.cuts:
        outcome = checked(z_of(fields.RULE.value, found.ln_z), marginals.check(shown))
        player(LINE, list(STAGES), _captions(found, outcome), seconds=2.5)
        with left:
            note(f"With these edges cut, {outcome}", "quiet")
    else:
        offer_loop()


def _frames(graph: Relaxed) -> list[Frame]:
    relaxed = graph.copied(tied=False)
    compensated = replace(relaxed, ringed=[*graph.copies, *(graph.outline.numbers[cut.copied] for cut in graph.cuts)])
    return [graph.original(False), graph.original(True), graph.copied(True), relaxed, compensated, compensated, relaxed]


def _models(found: estimates.Relaxation) -> list[Page]:
    def rows(part: str, lines: Sequence[Line]) -> list[Row]:
        return [Row(part * (not at), line.text, "lit" if line.changed else "plain") for at, line in enumerate(lines)]

    def page(title: str, stage: Stage) -> Page:
        return Page(title, rows("rel" * bool(stage.remainder), stage.model) + rows("rem", stage.remainder))

    models = found.models
    final = Stage([Line(line.text) for line in models.compensated.model], [])
    return [
        page("The original model", models.original),
        page("The original model, with the factors on the chosen edges", models.chosen),
        page("The augmented model", models.augmented),
        Page(
            "The relaxed model and its remainder",
            rows("rem", models.relaxed.remainder) + rows("rel", models.relaxed.model),
        ),
        page("The relaxed model and its remainder, with literals", models.with_literals),
        page("The compensated model and its remainder", models.compensated),
        page("The compensated model", final),
    ]


def _captions(found: estimates.Relaxation, outcome: str) -> list[str]:
    edges = ", ".join(" – ".join(cut) for cut in found.cuts[:6]) + ", …" * (len(found.cuts) > 6)
    correction = "with Z left uncorrected" if fields.RULE.value == "recoin-poster" else "and corrected for each edge"
    return [
        "The problem as it was stated. Step on to see which edges ReCoIn removes, or click an edge to choose.",
        f"Without {counted(len(found.cuts), 'edge')} ({edges}) no loop is left. Click an edge to change the choice.",
        "Each chosen edge moves to a copy of one of its ends. While the copy must equal its variable, nothing is lost. "
        "Click a copy to use the other end.",
        "The constraint that copy and variable are equal is dropped (rem). What is left (rel) is a tree, "
        "in which a copy may differ from its variable.",
        "Each copy and its variable get the same thresholds, with a weight below each that is 1 for now.",
        f"The weights are fitted until a variable and its copy are as likely to be below each threshold. "
        f"ReCoIn stopped after {counted(found.iterations, 'iteration')}: {STATUSES[found.status]}.",
        f"The tree is integrated, {correction}: {outcome}",
    ]
