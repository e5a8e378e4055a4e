"""Graphviz's DOT. Of its attributes, a node's `color` and an edge's `weight` and `dir` count."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise, product
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput

from liftlab.core.files import Source
from liftlab.core.graphs.formats.builder import Builder, in_numerical_order
from liftlab.core.graphs.graph import Graph, check_size

_GRAMMAR = r"""
    start: graph+
    graph: [STRICT] (GRAPH | DIGRAPH) [name] block
    block: "{" ((chain | defaults | setting) (";" | ",")?)* "}"
    chain: _end (LINK _end)* attributes
    _end: node | ("subgraph"i title?)? block
    title: name
    node: name (":" name)*
    defaults: (GRAPH | NODE | EDGE) attributes
    attributes: ("[" (setting (";" | ",")?)* "]")*
    setting: name "=" name
    name: WORD | NUMERAL | HTML | QUOTED ("+" QUOTED)*

    STRICT: "strict"i
    GRAPH: "graph"i
    DIGRAPH: "digraph"i
    NODE: "node"i
    EDGE: "edge"i
    LINK: "--" | "->"
    WORD: /[A-Za-z_\x80-\U0010ffff][\w\x80-\U0010ffff]*/
    NUMERAL: /-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?(?![\w.])/
    QUOTED: /"([^"\\]|\\[\s\S])*"/
    HTML: /<([^<>]|<[^<>]*>)*>/
    %ignore /[ \t\n\f]+/ | /(#|\/\/).*/ | /\/\*[\s\S]*?\*\//
"""


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr")


def read_dot(source: Source, directed: bool) -> Iterator[Graph]:
    try:
        for tree in _parser().parse(source.text).children:
            yield _Dot(source, tree).graph(directed)
    except UnexpectedInput as error:
        cause = "the DOT is damaged or cut short here; a name with a space or a sign goes in double quotes"
        raise source.error(cause, max(error.line or 1, 1), max(error.column or 1, 1)) from None
    except RecursionError:
        raise source.error("the subgraphs are nested too deeply") from None


class _Dot:
    def __init__(self, source: Source, tree: Any) -> None:
        strict, kind, _, self.block = tree.children
        self.source, self.builder = source, Builder(source)
        self.strict, self.declared = strict is not None, kind.type == "DIGRAPH"
        self.edges: dict[object, tuple[int, int, dict[str, str], int | None]] = {}
        self.listed = 0

    def graph(self, directed: bool) -> Graph:
        self._read(self.block, {"NODE": {}, "EDGE": {}, "GRAPH": {}})
        for tail, head, attributes, line in self.edges.values():
            arc = False if attributes.get("dir") == "none" else None
            self.builder.edge(tail, head, attributes.get("weight", ""), arc, line)
        return in_numerical_order(self.builder.graph(directed, declared=self.declared))

    def _read(self, block: Any, inherited: dict[str, dict[str, str]]) -> list[int]:
        """Take in the statements of a graph or subgraph, and return the nodes that they name."""
        defaults, named = dict(inherited), []
        for statement in block.children:
            if statement.data == "defaults":
                kind, attributes = statement.children
                defaults[kind.type] = defaults[kind.type] | _attributes(attributes)
            elif statement.data == "chain":
                named += self._chain(statement.children[:-1], _attributes(statement.children[-1]), defaults)
        return list(dict.fromkeys(named))

    def _chain(self, parts: list[Any], attributes: dict[str, str], defaults: dict[str, dict[str, str]]) -> list[int]:
        links = [part for part in parts if isinstance(part, Token)]
        ends = [part for part in parts if isinstance(part, Tree) and part.data != "title"]
        groups = [self._read(end, defaults) if end.data == "block" else [self._node(end, defaults)] for end in ends]
        if not links and ends[0].data == "node" and "color" in attributes:
            self.builder.colours[groups[0][0]] = attributes["color"]
        for link, (tails, heads) in zip(links, pairwise(groups), strict=True):
            if (link == "->") != self.declared:
                raise self.source.error('a graph has edges "--", and a digraph has arcs "->"', link.line)
            check_size(0, self.listed + len(tails) * len(heads), self.source.name)
            for tail, head in product(tails, heads):
                self._edge(tail, head, defaults["EDGE"], attributes, link.line)
        return [node for group in groups for node in group]

    def _node(self, node: Tree[Any], defaults: dict[str, dict[str, str]]) -> int:
        name = _name(node.children[0])
        if name not in self.builder.numbers and "color" in defaults["NODE"]:
            self.builder.colours[self.builder.node(name)] = defaults["NODE"]["color"]
        return self.builder.node(name)

    def _edge(self, tail: int, head: int, defaults: dict[str, str], own: dict[str, str], line: int | None) -> None:
        """In a strict graph, an edge that comes again is the same edge."""
        self.listed += 1
        pair = (tail, head) if self.declared else (min(tail, head), max(tail, head))
        key = pair if self.strict else self.listed
        self.edges[key] = tail, head, (self.edges[key][2] if key in self.edges else defaults) | own, line


def _attributes(tree: Tree[Any]) -> dict[str, str]:
    return {_name(setting.children[0]): _name(setting.children[1]) for setting in tree.children}


def _name(tree: Any) -> str:
    parts = (part if part.type in ("WORD", "NUMERAL") else part[1:-1] for part in tree.children)
    return "".join(parts).replace('\\"', '"').replace("\\\n", "")
