"""The opening view: the graph with its cut, and a variable and its copy coming to agree."""

from dataclasses import replace
from functools import partial

import numpy as np
from streamlit.delta_generator import DeltaGenerator

from liftlab.core.errors import InputError, LimitError
from liftlab.core.integration.answer import STATUSES, Integral
from liftlab.explorer.labs.integration import answers, cutting, fields, marginals, options
from liftlab.explorer.labs.integration.fields import CUT, FOCUS, ITERATION
from liftlab.explorer.labs.integration.pictures import REMOVED, Relaxed, Shown, kinds, offer_loop
from liftlab.explorer.labs.integration.work import estimates
from liftlab.explorer.labs.integration.work.estimates import Compensation
from liftlab.explorer.labs.integration.work.problems import Outline
from liftlab.explorer.views.component import channel, mount
from liftlab.explorer.views.compute import compute, refusals
from liftlab.explorer.views.formula import formula, term, tex_number, tex_text
from liftlab.explorer.views.graph import Part, graph_view
from liftlab.explorer.views.layout import stage
from liftlab.explorer.views.legend import Mark, legend
from liftlab.explorer.views.palette import GREY, node_topic
from liftlab.explorer.views.player import player
from liftlab.explorer.views.text import note

GRAPH = 0.64
"""Its share of the stage."""
TILES = 2


def show(shown: Shown, controls: DeltaGenerator) -> None:
    """The answer comes last, since its check may take far longer than ReCoIn."""
    with controls:
        options.recoin()
    found, refusal = compensation(shown)
    if found:
        formula("gap", _gaps(found), follows=ITERATION)
    else:
        formula("gap", _loops(shown.outline))
    side, figure = stage(3, 5)
    with side, refusals():
        if not cutting.leaves_loop(shown, "primal-graph", GRAPH):
            _graph(shown, found)
    if found:
        with figure:
            _agreement(shown, found)
        legend("marks", _marks(shown, found))
        labels = [f"Iteration {index}" for index in range(len(found.mismatches))]
        player(ITERATION, [*labels, "Result"], _captions(found), seconds=0.35)
    else:
        legend("marks", kinds(shown.outline, coloured=False))
    integral = None
    with side, refusals():
        integral = _answer(shown, by_recoin=bool(found))
    with figure, refusals():
        if refusal:
            note(refusal, "warning")
        elif not found and not shown.outline.loops:
            offer_loop()
        if not found and integral and integral.density and not integral.conflict:
            marginals.plot_chosen(shown, integral, 0.84)


def compensation(shown: Shown) -> tuple[Compensation | None, str]:
    """ReCoIn's run if it cuts an edge, or else why it cannot run."""
    chosen = shown.options()
    if not (shown.outline.loops or chosen.removed or chosen.strategy == "every") or cutting.loop_left(shown):
        return None, ""
    try:
        return compute(estimates.compensation, shown.source, chosen, CUT.value, None), ""
    except (InputError, LimitError) as refusal:
        return None, str(refusal)


def _answer(shown: Shown, by_recoin: bool) -> Integral:
    trusted = marginals.trusted_method()
    try:
        found = marginals.answer(shown, fields.RULE.value if by_recoin else trusted)
    except InputError as refusal:
        if not by_recoin:
            raise
        note(str(refusal), "quiet")  # of a query: the model itself has been relaxed
        found = marginals.answer(shown, trusted)
    integral = found.integral
    answers.first(integral, TILES)
    if found.refusal:
        note(found.refusal, "error")
    elif integral.status == "converged":
        verdict = integral.verdict().replace("It ", "In the end it ", 1)  # the tiles do not follow the player
        note(verdict, "warning" if integral.disagreements or not integral.check else "quiet")
    elif integral.conflict:
        note("The marked lines conflict, and leave no volume.", "warning")
    elif not (integral.exact and integral.density):
        marginals.say(integral)
    return integral


def _pair(found: Compensation) -> tuple[str, str]:
    """The names of the variable that is plotted, and of its copy."""
    cut = found.literals.cut
    return cut.copied, found.copies[found.cuts.index(cut)]


def _loops(outline: Outline) -> str:
    edges, variables, parts = map(tex_number, (len(outline.edges), len(outline.names), outline.parts))
    count = r"\text{cuts needed} = \text{edges} - \text{variables} + \text{parts}"
    return f"{count} = {edges} - {variables} + {parts} = {tex_number(outline.loops)}"


def _gaps(found: Compensation) -> list[str]:
    """For each iteration, the bin on which the two differ most."""
    own, copy = (term(node_topic(name), rf"\Pr({tex_text(name)} \in \text{{bin}})") for name in _pair(found))
    frames = []
    for here, there in found.literals.masses:
        gaps = np.abs(here - there)
        worst = int(gaps.argmax())
        numbers = term(f"bin:{worst}", f"|{here[worst]:.4f} - {there[worst]:.4f}|", worst)
        frames.append(
            rf"\text{{disagreement}} = \max_{{\text{{bins}}}} |{own} - {copy}| = {numbers} = {gaps[worst]:.4f}"
        )
    return frames


def _graph(shown: Shown, found: Compensation | None) -> None:
    graph = Relaxed(shown.outline, found.cuts, found.copies) if found else Relaxed(shown.outline, [], [])
    names = [*shown.outline.names, *graph.names]

    def choose(node: int) -> None:
        cuts = [cut for cut, copy in zip(graph.cuts, graph.names, strict=True) if names[node] in (cut.copied, copy)]
        if cuts:
            CUT.set(cuts[0])
        FOCUS.set((names[node],) if names[node] in shown.outline.numbers else ())

    frame = replace(
        graph.copied(tied=True),
        classes=[GREY] * len(names),
        edge_classes=[GREY] * (len(shown.outline.edges) + len(graph.moved)) + [REMOVED] * len(graph.ties),
        ringed=[] if found else [names.index(name) for name in shown.variables()],
        topics={"dropped": Part(edges=graph.ties)},
    )
    on_edge = partial(cutting.toggle_edge, graph)
    graph_view("primal-graph", graph.scene([frame]), height=GRAPH, on_node=choose, on_edge=on_edge)
    if found:
        cutting.say_if_split(graph)


def _agreement(shown: Shown, found: Compensation) -> None:
    literals = found.literals
    data = {
        "follows": channel(ITERATION),
        "names": _pair(found),
        "boolean": literals.cut.copied in shown.outline.booleans,
        "span": literals.span,
        "thresholds": literals.thresholds,
        "masses": literals.masses.round(6),
    }
    move = partial(cutting.move_threshold, literals) if cutting.can_move(literals, shown) else None
    mount("integration/agreement", "agreement", data, {"threshold": move}, height=1)


def _marks(shown: Shown, found: Compensation) -> list[Mark]:
    own, copy = _pair(found)
    return [
        *kinds(shown.outline, coloured=False),
        Mark("dashed", f"the cut: {own} = {copy} is dropped", REMOVED, topic="dropped"),
        Mark("area", own, topic=node_topic(own)),
        Mark("hatched", f"its copy {copy}", topic=node_topic(copy)),
    ]


def _captions(found: Compensation) -> list[str]:
    own, copy = _pair(found)
    start = f"To cut the loop, one edge moves from {own} to a copy, {copy}. Nothing ties the two now, so they disagree."
    fitting = f"Each bin of {own} and of {copy} gets a weight, which is nudged towards what the other one knows."
    if found.status == "converged":
        end = (
            f"ReCoIn cuts the loop between {own} and a copy, {copy}, and weights their bins until they agree. "
            "What the loop costs is the error left in the answer."
        )
    else:
        end = f"ReCoIn stopped after {len(found.mismatches) - 1} iterations: {STATUSES[found.status]}."
    end += " Type, click an edge, or drag a threshold."
    return [start, *[fitting] * (len(found.mismatches) - 1), end]
