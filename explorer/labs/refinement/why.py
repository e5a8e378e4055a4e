"""The view that explains why two nodes or tuples are in different classes."""

from collections.abc import Sequence

import streamlit as st

from liftlab.core.base.wording import counted
from liftlab.core.symmetry.reasons import Count
from liftlab.explorer.labs.graph_input.work import GraphSpec
from liftlab.explorer.labs.refinement import canvas, notation
from liftlab.explorer.labs.refinement.fields import BUILDING, COUNT, FIRST, SECOND
from liftlab.explorer.labs.refinement.script import explained
from liftlab.explorer.labs.refinement.work import reasons
from liftlab.explorer.state.fields import Field
from liftlab.explorer.views.compute import compute, deferred
from liftlab.explorer.views.controls import text_input, toggle
from liftlab.explorer.views.formula import formula, term, tex_class, tex_number, tex_text
from liftlab.explorer.views.graph import Frame, Part
from liftlab.explorer.views.layout import columns
from liftlab.explorer.views.legend import Mark
from liftlab.explorer.views.palette import letter
from liftlab.explorer.views.table import Swatch, table
from liftlab.explorer.views.text import note

ARCS_DRAWN = 40
_PLACES = {0: "first", 1: "second", 2: "third"}


def result(spec: GraphSpec, k: int) -> reasons.Explanation:
    return compute(reasons.explanation, spec, k, FIRST.value, SECOND.value)


def show(spec: GraphSpec, k: int) -> None:
    with st.sidebar:
        _choose_split(compute(reasons.all_splits, spec, k))
        hint = "a node" if k == 1 else ", ".join("uvwxyz"[:k])
        for column, label, field in zip(st.columns(2), ("First", "Second"), (FIRST, SECOND), strict=True):
            with column:
                text_input(label, field, then=COUNT.reset, placeholder=hint)
        note("Or click a node in either picture. A row of the table marks its nodes.", "quiet")
        if k > 1:
            toggle(f"Clicks build a {canvas.tuples_noun(k)}", BUILDING, help=f"Click {k} nodes in turn in one picture.")
    found = result(spec, k)
    reason = found.reason
    row = COUNT.value if 0 <= COUNT.value < len(reason.counts) else 0
    count = reason.counts[row] if reason.counts else None
    for cause in found.unknown:
        note(f"A suggested node is shown, as {cause}.", "error")
    if count:
        formula("rule", _rule(found, count, k))
    note(_sentence(found, count, k))
    left, right = columns(1, 1)
    with left:
        _picture("why-first", found.sides[0], reason.first, count, count.first if count else (), FIRST)
    with right:
        _picture("why-second", found.sides[1], reason.second, count, count.second if count else (), SECOND)
    steps = [Mark("arrow", "a step, in its pair's colour", 3)] if k == 2 else []
    counted_nodes = Mark("node", "counted; all others fade", 0, topic="counted")
    canvas.key("why", found.sides[0].picture, [Mark("ring", "asked about: click another"), counted_nodes, *steps])
    names = [side.name for side in found.sides]
    if reason.given:
        table("why", ["From the start", *names], reason.given, height=0.36)
    elif reason.counts:
        header, *rows = _counts(found, k)
        in_full = deferred(reasons.explanation, spec, k, FIRST.value, SECOND.value, abridged=False)
        titles = [str(title) for title in header]
        table("why", titles, rows, selected=[row], on_row=COUNT.set, height=0.36, whole=lambda: _counts(in_full(), k))


def _counts(found: reasons.Explanation, k: int) -> list[Sequence[object]]:
    """A header, and a row for each kind of neighbour."""
    reason, names = found.reason, [side.name for side in found.sides]
    links = any(count.link for count in reason.counts)
    header = [
        *_kinds(k),
        *(["Link"] if links else []),
        f"Count for {names[0]}",
        "Which",
        f"Count for {names[1]}",
        "Which",
    ]
    rows = [
        (
            *map(Swatch, _classes(each)),
            *([each.link or "edge"] if links else []),
            len(each.first),
            ours,
            len(each.second),
            theirs,
        )
        for each, ours, theirs in zip(reason.counts, *(side.witnesses for side in found.sides), strict=True)
    ]
    return [header, *rows]


def script(spec: GraphSpec, k: int) -> list[str]:
    first, second = (list(side.names) for side in result(spec, k).sides)
    return explained(k, first, second)


def _choose_split(splits: list[reasons.Split]) -> None:
    def ask() -> None:
        if split := st.session_state["split"]:
            FIRST.set(split.first)
            SECOND.set(split.second)
            COUNT.reset()

    asked = FIRST.value, SECOND.value
    st.session_state["split"] = next((split for split in splits if (split.first, split.second) == asked), None)
    st.selectbox(
        "Split to explain",
        splits,
        None,
        lambda split: split.label,
        key="split",
        on_change=ask,
        placeholder="Choose a split" if splits else "Nothing splits",
        disabled=not splits,
    )


def _kinds(k: int) -> list[str]:
    if k <= 2:
        return ["Neighbour's colour"] if k == 1 else ["Step u → g", "Step g → v"]
    return [f"Colour with g {_PLACES.get(place, f'at {place + 1}')}" for place in range(k)]


def _classes(count: Count) -> tuple[int, ...]:
    """A pair's are given as the path u–g–v meets them."""
    return count.classes[::-1] if len(count.classes) == 2 else count.classes


def _rule(found: reasons.Explanation, count: Count, k: int) -> str:
    chips = [tex_class(number) for number in _classes(count)]
    if k == 1:
        link = rf" \text{{ by }} {tex_text(count.link)}" if count.link else ""
        asked, counted_set = "v", rf"u \text{{ next to }} v{link} : c(u) = {chips[0]}"
    elif k == 2:
        asked, counted_set = "u, v", rf"g : c(u, g) = {chips[0]},\ c(g, v) = {chips[1]}"
    else:
        asked, counted_set = "t", rf"g : \text{{putting }} g \text{{ in each place gives }} {''.join(chips)}"
    first, second = (
        term(key, f"n({', '.join(map(notation.name, side.names * (k // len(side.names))))})")
        for key, side in zip(("why-first", "why-second"), found.sides, strict=True)
    )
    rule = term("counted", rf"\#\{{{counted_set}\}}")
    sizes = rf"{tex_number(len(count.first))} {notation.relation(not count.differs)} {tex_number(len(count.second))}"
    return rf"n({asked}) = {rule} \qquad {first} = {sizes} = {second}"


def _sentence(found: reasons.Explanation, count: Count | None, k: int) -> str:
    reason = found.reason
    of_nodes = all(len(side.names) == 1 for side in found.sides)
    first, second = (f"node {side.name}" if of_nodes else side.name for side in found.sides)
    both = f"{'Nodes' if of_nodes else f'The {canvas.tuples_noun(k)}s'} {found.sides[0].name} and {found.sides[1].name}"
    if found.shortened:
        both = f"{k}-WL looks at {counted(k, 'node')} at a time. {both}"
    if reason.round is None:
        return f"{both} keep one colour under {k}-WL: all their counts agree."
    if count is None:
        return f"{both} differ from the start."
    if k == 1:
        kind = f"{counted(len(count.first), 'neighbour')} of colour {letter(count.classes[0])}"
        kind += f" ({count.link})" if count.link else ""
    elif k == 2:
        kind = f"{counted(len(count.first), 'path')} coloured {' then '.join(map(letter, _classes(count)))}"
    else:
        kind = f"{counted(len(count.first), 'node')} g with the colours {', '.join(map(letter, count.classes))}"
    counts = f"Just before, {first} has {kind}, and {second} has {len(count.second) or 'none'}."
    return f"{both} get different colours in round {reason.round:,}. {counts}"


def _picture(
    key: str, side: reasons.Side, nodes: tuple[int, ...], count: Count | None, seen: tuple[int, ...], field: Field[str]
) -> None:
    def ask(name: str) -> None:
        field.set(reasons.as_typed([*side.names, name][-len(nodes) :] if BUILDING.value else [name]))
        COUNT.reset()

    picture = side.picture
    own, witnesses = picture.places(nodes), picture.places(seen)
    arcs = []
    if count and len(nodes) == 2:
        # The sift of (u, v) with g is the classes of (g, v) and (u, g).
        u, v = picture.places(nodes[:1]), picture.places(nodes[1:])
        arcs = [(g, end, count.classes[0]) for g in witnesses for end in v if g != end]
        arcs += [(end, g, count.classes[1]) for g in witnesses for end in u if g != end]
    edges = picture.drawing.graph.edges.tolist() if len(nodes) == 1 else []
    reached = set(witnesses)
    link = count.link if count else ""
    out, into = not link.startswith("arc in"), not link.startswith("arc out")
    lit_edges = [
        at
        for at, (a, b) in enumerate(edges)
        if (out and a in own and b in reached) or (into and b in own and a in reached)
    ]
    topics = dict.fromkeys((key, "counted"), Part(witnesses, lit_edges))
    lit, links = [*own, *witnesses], arcs[:ARCS_DRAWN]
    frame = Frame(side.colours, lit=lit, lit_edges=lit_edges, ringed=own, links=links, topics=topics)
    canvas.canvas(key, picture, [frame], height=0.8, on_name=ask)
