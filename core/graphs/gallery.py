"""The graphs that users pick by name, and why each is worth a look."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

from liftlab.core.errors import InputError
from liftlab.core.graphs import families
from liftlab.core.graphs.graph import Graph


@dataclass(frozen=True)
class Parameter:
    """A whole number in a range, or one of some words."""

    label: str
    default: int | str
    values: range | tuple[str, ...]


@dataclass(frozen=True)
class Exhibit:
    title: str
    why: str
    build: Callable[..., Graph]
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    rival: str | None = None
    """The entry that is hard to tell from this one. It takes the same parameters."""


CFI_BASES: dict[str, Callable[[], Graph]] = {
    "triangle": partial(families.cycle, 3),
    "ladder": partial(families.grid, 2, 3),
    "K4": families.tetrahedron,
    "prism": families.prism,
    "cube": partial(families.prism, 4),
    "Petersen": families.petersen,
}


def _cfi(base: str, twisted: bool = False) -> Graph:
    return families.cai_furer_immerman(CFI_BASES[base](), twisted)


def _whole(label: str, default: int, least: int, most: int = 1_000_000) -> Parameter:
    return Parameter(label, default, range(least, most + 1))


_BASE = {"base": Parameter("Base graph", "K4", tuple(CFI_BASES))}
_SKIPS = {"n": _whole("Nodes", 11, 7), "skip": _whole("Skip", 2, 2)}
_SEED = _whole("Seed", 1, 0)

GALLERY = {
    "mckay": Exhibit(
        "McKay",
        "1-WL confuses the triangles' outer corners with the bridge.",
        families.mckay,
        rival="theta",
    ),
    "frucht": Exhibit(
        "Frucht",
        "Every node has three neighbours, so 1-WL sees one class. Yet it has no symmetry.",
        families.frucht,
        rival="truncated-tetrahedron",
    ),
    "fish": Exhibit(
        "Fish",
        "Head and tail look alike at first. Each round sees one step further, and tells more apart.",
        families.fish,
        rival="mckay",
    ),
    "theta": Exhibit(
        "Theta graph", "Three paths between two nodes. To 1-WL it is the McKay graph.", families.theta, rival="mckay"
    ),
    "truncated-tetrahedron": Exhibit(
        "Truncated tetrahedron",
        "To 1-WL it is the Frucht graph, but here all twelve nodes really are alike.",
        families.truncated_tetrahedron,
        rival="frucht",
    ),
    "petersen": Exhibit(
        "Petersen", "All nodes are alike, and so are all edges and all non-edges.", families.petersen, rival="prism"
    ),
    "hexagon": Exhibit(
        "Hexagon",
        "Each node has two neighbours, as in two triangles: 1-WL cannot tell the graphs apart.",
        partial(families.cycle, 6),
        rival="two-triangles",
    ),
    "two-triangles": Exhibit(
        "Two triangles", "To 1-WL this is a hexagon: it cannot see a cycle.", families.two_triangles, rival="hexagon"
    ),
    "decalin": Exhibit(
        "Decalin",
        "A molecule of two six-rings. To 1-WL, and so to a plain GNN, it is bicyclopentyl.",
        families.decalin,
        rival="bicyclopentyl",
    ),
    "bicyclopentyl": Exhibit(
        "Bicyclopentyl",
        "A molecule of two five-rings, in which every atom counts the same neighbours as in decalin.",
        families.bicyclopentyl,
        rival="decalin",
    ),
    "skip-links": Exhibit(
        "Circular skip links",
        "A ring with chords of one length. Every node has four neighbours, so 1-WL never learns the length.",
        families.skip_links,
        _SKIPS,
        "longer-skip-links",
    ),
    "longer-skip-links": Exhibit(
        "Circular skip links, one longer",
        "The same ring, with chords that go one step further.",
        lambda n, skip: families.skip_links(n, skip + 1),
        _SKIPS,
        "skip-links",
    ),
    "shrikhande": Exhibit(
        "Shrikhande",
        "Strongly regular with the rook's graph's numbers, so it takes 3-WL to tell the two apart.",
        families.shrikhande,
        rival="rook",
    ),
    "rook": Exhibit(
        "Rook's graph",
        "A rook's moves on a 4 × 4 board. Unlike Shrikhande's graph, it has cliques of four.",
        families.rook,
        rival="shrikhande",
    ),
    "shrikhande-and-rook": Exhibit(
        "Shrikhande and rook",
        "Both in one graph: only 3-WL finds its two orbits.",
        lambda: families.side_by_side(families.shrikhande(), families.rook()),
    ),
    "cfi": Exhibit(
        "Cai–Fürer–Immerman",
        "A parity puzzle on a base graph. The better connected the base, the larger the k that notices a twist.",
        _cfi,
        _BASE,
        "cfi-twisted",
    ),
    "cfi-twisted": Exhibit(
        "Twisted Cai–Fürer–Immerman",
        "One gadget has the other parity. Every small part looks as it did, but the graph is another.",
        partial(_cfi, twisted=True),
        _BASE,
        "cfi",
    ),
    "path": Exhibit("Path", "News of the ends travels one step a round.", families.path, {"n": _whole("Nodes", 9, 1)}),
    "cycle": Exhibit(
        "Cycle", "One class of nodes. 2-WL sorts the pairs by distance.", families.cycle, {"n": _whole("Nodes", 8, 3)}
    ),
    "grid": Exhibit(
        "Grid",
        "Classes spread inwards from the corners until only the mirror images are left together.",
        families.grid,
        {"rows": _whole("Rows", 5, 1, 1000), "columns": _whole("Columns", 7, 1, 1000)},
    ),
    "tree": Exhibit(
        "Tree",
        "On a tree, colour refinement always finds the orbits.",
        families.tree,
        {"branching": _whole("Children", 2, 1, 100), "depth": _whole("Depth", 4, 0, 30)},
    ),
    "prism": Exhibit(
        "Prism",
        "Two cycles joined by rungs. With five sides, 1-WL takes it for the Petersen graph.",
        families.prism,
        {"sides": _whole("Sides", 5, 3, 100_000)},
    ),
    "star": Exhibit(
        "Star", "Two classes, and a factorial of symmetries.", families.star, {"leaves": _whole("Leaves", 7, 1)}
    ),
    "complete": Exhibit(
        "Complete", "Every relabelling is a symmetry.", families.complete, {"n": _whole("Nodes", 5, 1, 2000)}
    ),
    "complete-bipartite": Exhibit(
        "Complete bipartite",
        "Two classes, or one if the sides are equal.",
        families.complete_bipartite,
        {"left": _whole("One side", 3, 1, 1000), "right": _whole("Other side", 4, 1, 1000)},
    ),
    "paley": Exhibit(
        "Paley",
        "Numbers modulo a prime, joined where they differ by a square. 2-WL has nothing to split.",
        families.paley,
        {"q": _whole("Prime", 13, 5, 3000)},
    ),
    "random-regular": Exhibit(
        "Random regular",
        "1-WL sees one class, but mark a single node and it usually tells all apart.",
        families.random_regular,
        {"n": _whole("Nodes", 20, 2, 200_000), "degree": _whole("Degree", 3, 1, 20), "seed": _SEED},
    ),
    "random": Exhibit(
        "Random sparse",
        "Edges at random, to this mean degree. A few rounds tell almost all nodes apart.",
        families.random_sparse,
        {"n": _whole("Nodes", 30, 1), "degree": _whole("Degree", 3, 0, 40), "seed": _SEED},
    ),
}


def named_graph(name: str, /, **values: int | str) -> Graph:
    """A graph of the gallery, with a drawing that shows its symmetry.

    Parameters
    ----------
    name : str
        Such as "mckay", "frucht", "petersen", "shrikhande", "decalin", "cfi", "path" or "grid".
    **values
        The parameters of a family, such as `n`, or `rows` and `columns`. Each has a default.

    Returns
    -------
    Graph

    Raises
    ------
    InputError
        For an unknown name or a value out of range, with what there is.

    Examples
    --------
    >>> from liftlab.core import named_graph
    >>> named_graph("grid", rows=3, columns=4)
    <Graph of 12 nodes and 17 edges>
    """
    if name not in GALLERY:
        raise InputError(f"the gallery has no graph {name!r}; it has {', '.join(GALLERY)}")
    parameters = GALLERY[name].parameters
    for key, value in values.items():
        if key not in parameters:
            raise InputError(f"the graph {name} has no parameter {key!r}")
        allowed = parameters[key].values
        if type(value) is not type(allowed[0]) or value not in allowed:
            span = f"{allowed[0]:,} to {allowed[-1]:,}" if isinstance(allowed, range) else ", ".join(allowed)
            raise InputError(f"{key} of the graph {name} can be {span}, not {value!r}")
    return GALLERY[name].build(**{key: values.get(key, parameter.default) for key, parameter in parameters.items()})
