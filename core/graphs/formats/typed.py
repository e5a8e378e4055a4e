"""The small notations that people type: `a -- b` and `a -> b`, lists of neighbours, and the Trivial Graph Format."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from liftlab.core.base.tables.rows import SAMPLE, lines, separator_of, words
from liftlab.core.base.wording import shown
from liftlab.core.files import Source
from liftlab.core.graphs.formats.builder import Builder, in_numerical_order
from liftlab.core.graphs.graph import Graph, each_edge_once
from liftlab.core.graphs.plain import as_neighbours

_LINK = re.compile(r'"[^"]*"|(<-{1,2}>|-{1,2}>|<-{1,2}|--|[→←↔—]|(?<= )[-–](?= ))')
_NAME = re.compile(r'"([^"]+)"|([^\s",;:=<>{}\[\]][^",;=<>{}\[\]\t]*)')
_WEIGHT = re.compile(r"(?:: *| |( \())([-+−]?\.?\d[\d.,]*(?:e[-+]?\d+)?)(?(1)\))$")
_LABELLED_LINK = re.compile(r"\s-+[\w.]+-+>?\s")
_SPACED_NAME = re.compile(r"^[ \t]*+\w(?:(?!--)[^\s<>→←↔—])*+ ++[\w(]", re.MULTILINE)
_PLAINLY_LINKED = re.compile(r"\s*\w+ (--|--?>) \S")
_FROM_NETWORKX = re.compile(r"#.*\n# GMT .*\n#")
_HEAD = re.compile(r'\s*("[^"]+"|[^\s,;:"{]++(?: [^\s,;:"{]++)*+) ?:(?=\s|$|[\d ,]+$)')


def _chain(text: str, bare: bool = True) -> tuple[list[str], list[str], str] | None:
    """The names of a line such as `a -> b -> c: 2`, the links between them and the weight, if it is such a line.

    A weight needs no colon if it may be `bare`.
    """
    text = text.partition(" #")[0].strip().rstrip(";,")
    links = [found for found in _LINK.finditer(text) if found[1]]
    bounds = [0, *(end for link in links for end in link.span()), len(text)]
    parts, weight = [text[start:end].strip() for start, end in zip(bounds[::2], bounds[1::2], strict=True)], ""
    if links and (found := _WEIGHT.search(parts[-1])) and (":" in found[0] or bare):
        parts[-1], weight = parts[-1][: found.start()].rstrip(), found[2]
    names = [found[1] or found[2] for part in parts if (found := _NAME.fullmatch(part))]
    return (names, [link[1] for link in links], weight) if len(names) == len(parts) else None


def looks_like_arrows(start: Source) -> bool:
    """Most lines plainly have a link; or some has, and none is two words without one."""
    sample = [(text, _chain(text)) for _, text in islice(lines(start), SAMPLE) if len(text) < 2000]
    if 2 * sum(bool(_PLAINLY_LINKED.match(text)) for text, _ in sample) > len(sample):
        return True
    linked = [text for text, chain in sample if chain and chain[1]]
    spaced = any(re.search(r"\s(\W{1,3})\s|>|→", text) or len(text.partition(":")[0].split()) == 1 for text in linked)
    return spaced and all(
        chain and (chain[1] or len(words(text)) == 1) for text, chain in sample[: len(sample) // 2 + 1]
    )


def read_arrows(source: Source, directed: bool) -> list[Graph]:
    builder = Builder(source)
    bare = not _SPACED_NAME.search(source.text)  # else the number in "a -> Route 66" is part of a name
    for line, text in lines(source):
        chain = _chain(text, bare) if len(text) < 100_000 else None
        if chain is None or (not chain[1] and len(words(text)) > 1) or _LABELLED_LINK.search(text):
            raise source.error(f'{shown(text.strip())} is not "a -- b", "a -> b", "a -> b: 2" or one name', line)
        names, links, weight = chain
        for link, (one, other) in zip(links, pairwise([builder.node(name) for name in names]), strict=True):
            forth, back = link[-1] in ">→↔", link[0] in "<←↔"
            tail, head = (other, one) if back and not forth else (one, other)
            builder.edge(tail, head, weight, forth != back, line)
    for name in builder.numbers:
        if " " in name and builder.numbers.keys() >= set(name.split()) and f'"{name}"' not in source.text:
            advice = "give each edge a line of its own, or put the name in double quotes"
            raise source.error(f"{shown(name)} could be one node or several: {advice}")
    return [each_edge_once(in_numerical_order(builder.graph(directed)))]


def looks_like_neighbours(start: Source) -> bool:
    if _FROM_NETWORKX.match(start.text):
        return True
    sample = [text for _, text in islice(lines(start), 10)]
    return all(map(_HEAD.match, sample)) and any(text.partition(":")[2].strip() for text in sample)


def read_neighbours(source: Source, directed: bool) -> Iterator[Graph]:
    """Lines of `node: neighbours`, or without the colon. After a blank line, the first node begins another graph."""
    if _FROM_NETWORKX.match(source.text):
        yield _of_networkx(source, directed)
        return
    builder, first, previous = Builder(source), None, 0
    for line, text in lines(source):
        text = text.partition(" #")[0]
        if head := _HEAD.match(text):
            rest = text[head.end() :].strip().strip("[]{};")
            others = [name.strip().strip('"') for name in rest.split(",")] if "," in rest else words(rest)
            name = head[1].strip('"')
        else:
            name, *others = words(text.replace(",", " ")) or [""]
        if not name or any(re.search(r"[()\[\]{}=]|:$|^\W{2,}$", each) for each in [name, *others]):
            raise source.error(f'expected a node and its neighbours, as in "a: b c", not {shown(text.strip())}', line)
        if name == first and line > previous + 1:
            yield _of_neighbours(builder, directed)
            builder = Builder(source)
        first, previous, node = first or name, line, builder.node(name)
        for other in filter(None, others):
            builder.edge(node, builder.node(other))
    yield _of_neighbours(builder, directed)


def _of_networkx(source: Source, directed: bool) -> Graph:
    """NetworkX starts one line with each node. It quotes no names, so that is the only check on them."""
    builder, separator = Builder(source), separator_of(source)
    listed = [text.strip().split(separator) for _, text in lines(source)]
    if len({builder.node(names[0]) for names in listed}) < len(listed) or any(
        other not in builder.numbers for names in listed for other in names
    ):
        cause = "NetworkX's lists of neighbours start one line with each node, and these do not"
        raise source.error(f"{cause}. If names hold spaces, or this is the multiline form, save the graph as GraphML")
    for name, *others in listed:
        for other in others:
            builder.edge(builder.node(name), builder.node(other))
    return _of_neighbours(builder, directed)


def _of_neighbours(builder: Builder, directed: bool) -> Graph:
    return as_neighbours(in_numerical_order(builder.graph(directed=True)), directed)


def read_tgf(source: Source, directed: bool) -> list[Graph]:
    """Lines of `id label`, a line `#`, and lines of `id id label`. An edge's label is its kind."""
    builder, in_edges = Builder(source), False
    for line, text in lines(source, comments=""):
        key, *rest = text.split()
        if key == "#" and not in_edges:
            in_edges = True
        elif not in_edges:
            if key in builder.numbers:
                raise source.error(f'the node {shown(key)} is declared twice: a line "#" comes before the edges', line)
            builder.labels[builder.node(key)] = " ".join(rest) or key
        elif rest and {key, rest[0]} <= builder.numbers.keys():
            builder.kinds[builder.m] = " ".join(rest[1:])
            builder.edge(builder.node(key), builder.node(rest[0]))
        else:
            raise source.error("an edge needs two of the nodes that are declared above", line)
    if not in_edges:
        raise source.error('a line "#" must stand between the nodes and the edges')
    return [each_edge_once(builder.graph(directed))]
