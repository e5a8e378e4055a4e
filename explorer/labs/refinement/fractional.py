"""The views of fractional automorphisms: a partition's matrix, AUT-LP, ISO-LP, and k-AUT-LP."""

import numpy as np

from liftlab.core.base.wording import counted
from liftlab.core.symmetry.sherali_adams import TOLERANCE
from liftlab.explorer.labs.graph_input.work import GraphSpec
from liftlab.explorer.labs.refinement import canvas, notation
from liftlab.explorer.labs.refinement.compare import pick_second
from liftlab.explorer.labs.refinement.fields import FRACTIONAL, MATRIX_ROUND, SEND
from liftlab.explorer.labs.refinement.script import refined, second_graph
from liftlab.explorer.labs.refinement.work import matrices
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.controls import segments
from liftlab.explorer.views.formula import formula, tex_number
from liftlab.explorer.views.graph import Frame
from liftlab.explorer.views.heatmap import Axis, heatmap
from liftlab.explorer.views.layout import columns, stage
from liftlab.explorer.views.legend import Mark, legend
from liftlab.explorer.views.player import player
from liftlab.explorer.views.table import table
from liftlab.explorer.views.text import Tile, note, number, tiles

HEIGHT = 0.95
_MARKS = [Mark("area", "an entry above 0", 0), Mark("line", "along the sides: the nodes' classes", 1)]
_DOUBLY_STOCHASTIC = r"X \ge 0,\ \text{rows and columns sum to } 1"


def show(spec: GraphSpec, k: int) -> None:
    parts = {"matrix": "XA = AX", "aut-lp": "AUT-LP", "iso-lp": "ISO-LP", "eq4": "k-AUT-LP"}
    part = segments("_Part", FRACTIONAL, parts)
    {"matrix": _matrix, "aut-lp": _aut_lp, "iso-lp": _iso_lp, "eq4": _eq4}[part](spec, k)


def script(spec: GraphSpec, k: int) -> list[str]:
    if FRACTIONAL.value == "matrix":
        both = "x, a = result.averaging_matrix(), result.adjacency_matrix()"
        return [*refined(k), both, 'print(x.toarray(), "largest error:", abs(x @ a - a @ x).max())']
    if FRACTIONAL.value == "eq4":
        return ["from liftlab.core import check_k_aut_lp", *refined(k), "print(check_k_aut_lp(result))"]
    if FRACTIONAL.value == "iso-lp":
        function, graphs, lines = "fractional_isomorphism", "graph, other", second_graph()
    else:
        send = SEND.value if compute(matrices.aut_lp, spec, SEND.value).sent else None
        function, graphs, lines = "fractional_automorphism", f"graph, send={send}", []
    solved = f"solution = {function}({graphs})"
    return [f"from liftlab.core import {function}", *lines, solved, 'print(solution, solution.matrix, sep="\\n")']


def _axis(ordering: matrices.Ordering, title: str = "") -> Axis:
    return Axis(title, ordering.names, ordering.classes, np.flatnonzero(np.diff(ordering.classes)) + 1)


def _matrix(spec: GraphSpec, k: int) -> None:
    found = compute(matrices.commuting, spec, k)
    axis = _axis(found.ordering)
    spread = r"X_{uv} = 1 / |C| \text{ if } u \text{ and } v \text{ share the class } C, \text{ else } 0"
    gaps = [0 if violation < TOLERANCE else violation for violation in found.violations]
    formula("rule", [rf"{spread} \qquad \max |XA - AX| = {tex_number(gap)}" for gap in gaps], follows=MATRIX_ROUND)
    for column, title, frames in zip(columns(1, 1, 1), ("X", "XA", "AX"), (found.x, found.xa, found.ax), strict=True):
        with column:
            heatmap(f"matrix-{title}", frames, rows=axis, columns=axis, title=title, follows=MATRIX_ROUND, height=0.85)
    captions = [
        "XA = AX, checked in every entry: X is a fractional automorphism."
        if violation < TOLERANCE
        else f"XA and AX differ by up to {number(violation)}: nodes of one class still count different neighbours."
        for violation in found.violations
    ]
    legend("matrix-key", _MARKS)
    player(MATRIX_ROUND, canvas.round_labels(found.played), captions)
    labels = " Here A numbers the kinds of link, and the check was made for each kind." if found.labelled else ""
    note(
        f"X spreads each node evenly over its class under {k}-WL, so it is doubly stochastic. It commutes with the "
        f"adjacency matrix A just when the classes are equitable, which makes it a fractional automorphism.{labels}"
    )


def _aut_lp(spec: GraphSpec, _k: int) -> None:
    found = compute(matrices.aut_lp, spec, SEND.value)
    assert found.x is not None  # the identity is always feasible
    names = found.rows.names

    def send(row: int, column: int) -> None:
        SEND.set(None if (row, column) == found.sent else (names[row], names[column]))

    if found.sent:
        entry = ", ".join(notation.name(names[node]) for node in found.sent)
        best = rf"\max X_{{{entry}}} = {tex_number(round(float(found.x[found.sent]), 6))}"
    else:
        best = rf"\min \textstyle\sum_v X_{{vv}} = {tex_number(round(float(found.x.trace()), 6))}"
    formula("rule", rf"{best} \qquad \text{{where }} XA = AX,\ {_DOUBLY_STOCHASTIC}")
    left, right = stage(3, 2)
    with left:
        axes = _axis(found.rows, "from"), _axis(found.columns, "to")
        marked = [found.sent] if found.sent else []
        heatmap("aut-lp", [found.x], rows=axes[0], columns=axes[1], marked=marked, height=HEIGHT, on_cell=send)
        legend("aut-lp-key", _MARKS)
    with right:
        if found.sent:
            value = float(found.x[found.sent])
            goal = f"that sends most of node {names[found.sent[0]]} to node {names[found.sent[1]]}: {number(value)}"
            optimum = Tile("Most that can be sent", value)
        else:
            goal, optimum = "with the least on its diagonal", Tile("Least trace", round(float(found.x.trace()), 6))
        _sizes(found)
        tiles([optimum, Tile("A permutation", found.solution.integral)])
        note(f"AUT-LP holds all doubly stochastic X with XA = AX. The solver found a vertex {goal}.")
        note("Click a cell to make it as large as it can be. It rises above 0 only within a class of 1-WL.", "quiet")


def _iso_lp(spec: GraphSpec, _k: int) -> None:
    found = compute(matrices.iso_lp, spec, pick_second())
    exists = "No" if found.x is None else "Some"
    formula("rule", rf"\text{{{exists} }} X \text{{ has }} AX = XB,\ {_DOUBLY_STOCHASTIC}")
    left, right = stage(3, 2)
    with left:
        x = np.zeros((len(found.rows.names), len(found.columns.names))) if found.x is None else found.x
        axes = _axis(found.rows, "first graph"), _axis(found.columns, "second graph")
        title = "There is no such X" if found.x is None else ""
        heatmap("iso-lp", [x], rows=axes[0], columns=axes[1], title=title, height=HEIGHT)
        legend("iso-lp-key", _MARKS)
    with right:
        _sizes(found)
        tiles([Tile("Feasible", found.x is not None), Tile("A permutation", found.solution.integral)])
        note(
            "ISO-LP asks for a doubly stochastic X with AX = XB, for the adjacency matrices A and B of two graphs. "
            "There is one just when colour refinement cannot tell them apart."
        )


def _sizes(found: matrices.Solved) -> None:
    tiles([Tile("Variables", found.solution.variables), Tile("Constraints", found.solution.constraints)])


def _eq4(spec: GraphSpec, k: int) -> None:
    found = compute(matrices.eq4, spec, k)
    shared = r"\text{ if the tuples } u \text{ and } v \text{ share the class } W"
    formula("rule", rf"X_{{u \mapsto v}} = 1 / |W| {shared}, \text{{ else }} 0")
    left, right = stage(1, 1)
    with left:
        frame = Frame(found.colours)
        if found.obstacle_nodes:
            ends = [[found.picture.places((node,)) for node in nodes] for nodes in found.obstacle_nodes]
            arcs = [(u[0], v[0], 5) for u, v in zip(*ends, strict=True) if u and v and u != v]
            frame = Frame(found.colours, ringed=[place for end in ends[0] + ends[1] for place in end], links=arcs)
        canvas.canvas("eq4-graph", found.picture, [frame], height=HEIGHT, on_name=None)
        failing = [Mark("arrow", "a map that cannot be extended", 5)] if found.obstacle else []
        canvas.key("eq4", found.picture, [Mark("classes", f"the classes of {k}-WL"), *failing])
    with right:
        note(
            f"Mladenov and Kersting give this value to each map of up to {counted(k, 'node')} (their Eq. 4). "
            "Each map q brings constraints of k-AUT-LP on its extensions by one pair."
        )
        rows = [(level.size, level.constraints, float(f"{level.violation:.2g}"), level.holds) for level in found.levels]
        table("eq4", ["Pairs in q", "Constraints", "Largest error", "All hold"], rows)
        printed = f"They claim that the constraints also hold when q has {counted(k, 'pair')}"
        if found.obstacle:
            ours, theirs = found.obstacle
            note(
                f"{printed}, but here that fails. The map {ours} ↦ {theirs} has a positive value, and no fractional "
                "automorphism extends it: with its two sides marked, colour refinement tells the graphs apart.",
                "warning",
            )
        else:
            note(f"{printed}. Nothing against that was found here, but it fails on the Frucht graph at k = 1.", "quiet")
