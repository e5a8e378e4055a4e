"""Where the ground factor graph and the lifted one are drawn, and what their nodes are called."""

from dataclasses import dataclass, replace

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.base.wording import counted
from liftlab.core.graphs.layout import layout
from liftlab.core.lifting.annotated import Annotated
from liftlab.core.lifting.explain.folded_graph import FoldedGraph
from liftlab.core.models.model import UNOBSERVED, FactorGraph
from liftlab.explorer.labs.lifting.work.problem import ModelSpec
from liftlab.explorer.labs.lifting.work.sketch import SURROUNDINGS, Sketch, laid_out, plain_graph, sketch
from liftlab.explorer.views.palette import letter

SMALL, DRAWN, ROOMY = 60, 150, 12
"""The most nodes of a ground graph that leads the picture, of one that is drawn whole, and of a lifted one in words."""
VARIABLE_SIZE, FACTOR_SIZE = 1.3, 0.8
_NAMES_COMPARED = 1_000
_SHIFTS = 0, 0.25, -0.25, 0.45, -0.45


@dataclass(frozen=True)
class GraphPair:
    """The ground sketch's `nodes` are those of the folded graph, and the lifted one's are its classes."""

    ground: Sketch | None
    """None for a network that is never ground."""
    lifted: Sketch
    multiplicities: list[str]
    """For each lifted edge, the factors that each variable has there, if they are several."""
    is_small: bool
    """Whether the ground graph is easy to read. The sketch of a larger model links its variables with no factors."""
    ground_counts: str
    lifted_counts: str


def graph_pair(spec: ModelSpec | None, problem: FactorGraph | Annotated, found: FoldedGraph) -> GraphPair:
    """Without a `spec`, the problem is a sample of a network."""
    ground, is_small = _ground(spec, problem, found) if spec else (None, False)
    lifted, links = _lifted(problem, found)
    times = [f"{count:,}" if (count := found.multiplicity(link)) > 1 else "" for link in links]
    cut, kind = found.variable_classes, _factor_word(problem)
    ground_counts, lifted_counts = (
        f"{counted(sum(sizes[:cut]), 'variable')}, {counted(sum(sizes[cut:]), kind)}"
        for sizes in (found.sizes, [1] * len(found.sizes))
    )
    return GraphPair(ground, lifted, times, is_small, ground_counts, lifted_counts)


def _factor_word(problem: FactorGraph | Annotated) -> str:
    return "factor" if isinstance(problem, FactorGraph) else "constraint"


def node_name(problem: FactorGraph | Annotated, found: FoldedGraph, node: int) -> str:
    count = found.variable_count
    if isinstance(problem, Annotated):
        return problem.program.column_names[node] if node < count else problem.program.row_names[node - count]
    if node < count:
        return problem.names[node]
    return f"factor on {', '.join(problem.names[at] for at in found.links[found.links[:, 1] == node, 0])}"


def state_name(model: FactorGraph, variable: int, state: int) -> str:
    if model.state_names:
        return model.state_names[variable][state]
    return ("false", "true")[state] if model.states[variable] == 2 else str(state)


def _observed(problem: FactorGraph | Annotated, node: int) -> str:
    """As in " = true", or nothing."""
    if isinstance(problem, Annotated) or node >= len(problem) or problem.evidence[node] == UNOBSERVED:
        return ""
    return f" = {state_name(problem, node, problem.evidence[node])}"


def _ground(spec: ModelSpec, problem: FactorGraph | Annotated, found: FoldedGraph) -> tuple[Sketch, bool]:
    count, total = found.variable_count, len(found.classes)
    if isinstance(problem, Annotated):
        whole = plain_graph([*problem.program.column_names, *problem.program.row_names], found.links)
        nodes = np.arange(total) if total <= DRAWN else whole.surroundings(0, SURROUNDINGS)
        legend = "" if total <= DRAWN else f"Only the surroundings of {whole.names[0]} are drawn."
        drawn = laid_out(whole.subgraph(nodes), nodes, legend)
        return replace(drawn, squares=np.flatnonzero(nodes >= count).tolist()), total <= SMALL
    drawn = sketch(spec)
    labels = [
        label and label + _observed(problem, node)
        for label, node in zip(drawn.labels or drawn.graph.names, drawn.nodes.tolist(), strict=True)
    ]
    outside = found.links[~np.isin(found.links[:, 0], drawn.nodes), 1]
    factors = np.setdiff1d(np.arange(count, total), outside)
    if len(drawn.nodes) + len(factors) > SMALL or total > 10 * DRAWN:
        return replace(drawn, labels=labels), False
    nodes, links = np.append(drawn.nodes, factors), found.links[np.isin(found.links[:, 1], factors)]
    place = np.zeros(total, np.int64)
    place[nodes] = np.arange(len(nodes))
    graph = plain_graph([node_name(problem, found, node) for node in nodes.tolist()], place[links])
    if spec.graph or spec.kind == "meeting":  # their variables have places that mean something
        positions = _with_factors(drawn.positions, [place[links[links[:, 1] == factor, 0]] for factor in factors])
    else:
        positions = layout(graph)
    return replace(
        drawn,
        graph=graph,
        positions=positions,
        layout=f"{drawn.layout}-factors",
        nodes=nodes,
        squares=list(range(len(drawn.nodes), len(nodes))),
        sizes=[VARIABLE_SIZE * size for size in drawn.sizes or [1] * len(labels)] + [FACTOR_SIZE] * len(factors),
        labels=labels + [""] * len(factors),
    ), True


def _with_factors(positions: Floats, scopes: list[Ints]) -> Floats:
    """Each factor amid its variables, or if that place is taken, a little nearer to one of them."""
    places = positions @ [1, 1j]
    for scope in scopes:
        middle = places[scope].mean()
        reach = places[scope[0]] - middle
        choices = middle + reach * np.array(_SHIFTS)
        room = abs(choices[:, None] - places).min(axis=1)
        places = np.append(places, choices[np.minimum(room, 0.24 * abs(reach)).argmax()])
    return np.column_stack([places.real, places.imag])


def _lifted(problem: FactorGraph | Annotated, found: FoldedGraph) -> tuple[Sketch, list[int]]:
    """A small sketch stands upright, which leaves room for the counts. Its edges are these rows of the lifted links."""
    total = len(found.sizes)
    whole = plain_graph([f"class {letter(index)}" for index in range(total)], found.lifted_links)
    classes = np.arange(total) if total <= DRAWN else whole.surroundings(0, SURROUNDINGS)
    legend = "" if total <= DRAWN else f"Only {len(classes):,} of the {total:,} classes are drawn."
    links = np.flatnonzero(np.isin(found.lifted_links, classes).all(axis=1))
    place = np.zeros(total, np.int64)
    place[classes] = np.arange(len(classes))
    part = plain_graph([whole.names[index] for index in classes], place[found.lifted_links[links]])
    drawn, leaders = laid_out(part, classes, legend), found.leaders[classes].tolist()
    is_factor = classes >= found.variable_classes
    return replace(
        drawn,
        positions=drawn.positions[:, ::-1] * [1, -1] if total <= ROOMY else drawn.positions,
        squares=np.flatnonzero(is_factor).tolist(),
        diamonds=[at for at, leader in enumerate(leaders) if _observed(problem, leader)],
        sizes=np.where(is_factor, FACTOR_SIZE, 1.1 if total <= ROOMY else VARIABLE_SIZE).tolist(),
        labels=[_class_label(problem, found, index) for index in classes.tolist()],
        tips=[
            f"class {letter(index)}: {found.sizes[index]:,} like\n"
            f"{node_name(problem, found, leader)}{_observed(problem, leader)}"
            for index, leader in zip(classes.tolist(), leaders, strict=True)
        ],
    ), links.tolist()


def _class_label(problem: FactorGraph | Annotated, found: FoldedGraph, index: int) -> str:
    """As in "Talks(Ann) = true", "4 × Talks", "6 variables" or "10 factors"."""
    size, leader = found.sizes[index], int(found.leaders[index])
    if index >= found.variable_classes:
        return counted(size, _factor_word(problem)) if len(found.sizes) <= ROOMY else f"×{size:,}"
    name, state = node_name(problem, found, leader), _observed(problem, leader) if len(found.sizes) <= ROOMY else ""
    if size == 1:
        return name + state
    members = np.flatnonzero(found.classes == index)
    predicate = name.partition("(")[0]
    some = members[:: 1 + len(members) // _NAMES_COMPARED].tolist()
    if all(node_name(problem, found, member).startswith(f"{predicate}(") for member in [*some, members[-1]]):
        return f"{size:,} × {predicate}{state}"
    return counted(size, "variable") + state
