"""GraphML and GEXF, read as a stream of tags. The nodes of a nested graph join the outer one."""

import re
from abc import ABC, abstractmethod
from xml.parsers import expat

from liftlab.core.files import Source
from liftlab.core.graphs.formats.records import Assembly, Record
from liftlab.core.graphs.graph import Graph

_WEIGHT = re.compile(r"(edge[ _]?)?weights?")


def read_graphml(source: Source, directed: bool) -> list[Graph]:
    return _GraphML(source).graphs(directed)


def read_gexf(source: Source, directed: bool) -> list[Graph]:
    return _Gexf(source).graphs(directed)


class _XmlGraphs(ABC):
    """What the two share: graphs, nodes and edges, whose attributes are declared beforehand under keys."""

    def __init__(self, source: Source) -> None:
        self.source, self.parser = source, expat.ParserCreate("utf-8", " ")
        self.found: list[tuple[Record, Assembly]] = []
        self.open: list[Record] = []
        self.titles: dict[tuple[str, str], str] = {}
        """What each key is called, by the kind of record that it is for and its id."""
        self.defaults: dict[tuple[str, str], str] = {}
        self.declared: list[tuple[str, str]] = []
        """The key whose declaration is being read, for each kind of record."""
        self.text: list[str] = []
        self.blank_lines = source.text.count("\n", 0, len(source.text) - len(source.text.lstrip()))

    def graphs(self, directed: bool) -> list[Graph]:
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end
        self.parser.CharacterDataHandler = self.text.append
        self.parser.EntityDeclHandler = lambda *_: self.refuse("entity declarations are not read")
        try:
            self.parser.Parse(self.source.text.lstrip().encode(errors="replace"), True)
        except expat.ExpatError as error:
            cause = f"the XML is damaged or cut short ({expat.ErrorString(error.code)})"
            raise self.source.error(cause, error.lineno + self.blank_lines, error.offset + 1) from None
        return [assembly.graph(record, directed) for record, assembly in self.found]

    @abstractmethod
    def start(self, record: Record) -> None: ...

    def end(self, kind: str) -> None:  # noqa: B027
        pass

    def refuse(self, cause: str) -> None:
        raise self.source.error(cause, self.parser.CurrentLineNumber + self.blank_lines)

    def declare(self, kinds: list[str], key: str, title: str) -> None:
        self.declared = [(kind, key) for kind in kinds]
        self.titles |= dict.fromkeys(self.declared, title.lower())

    def keep(self, record: Record, key: str, value: str) -> None:
        """Note the value of an attribute, if it is one that counts."""
        title = self.titles.get((record.kind, key), key.lower())
        if title in ("color", "colour", "value"):
            record.attributes[title] = value.strip()
        elif _WEIGHT.fullmatch(title) or key == "weight":
            record.attributes["weight"] = value.strip()

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self.text.clear()
        record = Record(tag.rpartition(" ")[2], self.parser.CurrentLineNumber + self.blank_lines, attributes)
        self.start(record)
        if record.kind == "graph" and not self.open:
            attributes["multigraph"] = "true"
            self.found.append((record, Assembly(self.source)))
        if record.kind == "graph" or (record.kind in ("node", "edge") and self.open):
            for (kind, key), value in self.defaults.items():
                if kind == record.kind:
                    self.keep(record, key, value)
            self.open.append(record)

    def _end(self, tag: str) -> None:
        kind = tag.rpartition(" ")[2]
        if kind == "default":
            self.defaults |= dict.fromkeys(self.declared, "".join(self.text))
        elif kind in ("graph", "node", "edge") and self.open:
            self.found[-1][1].add(self.open.pop())
        else:
            self.end(kind)


class _GraphML(_XmlGraphs):
    """igraph, yEd and Cytoscape make up their ids, and keep the nodes' names elsewhere."""

    key = ""

    def start(self, record: Record) -> None:
        attributes = record.attributes
        if record.kind == "key":
            key, kind = attributes.get("id", ""), attributes.get("for", "all")
            self.declare(["node", "edge"] if kind == "all" else [kind], key, attributes.get("attr.name", key))
        elif record.kind == "data":
            self.key = attributes.get("key", "")
        elif record.kind == "hyperedge":
            self.refuse("hyperedges are not read")
        elif record.kind == "graph":
            attributes["directed"] = str(attributes.get("edgedefault") == "directed")

    def end(self, kind: str) -> None:
        if not self.open or kind not in ("data", "NodeLabel", "Label.Text"):
            return
        record, text = self.open[-1], "".join(self.text)
        if kind == "data":
            self.keep(record, self.key, text)
        if record.kind == "node" and text.strip() and self._holds_name(kind):
            record.attributes.setdefault("label", text if self.key == "v_name" else text.strip())

    def _holds_name(self, kind: str) -> bool:
        if self.key == "v_name":
            return True
        if self.source.columns == ("id",):
            return False
        is_name = self.titles.get(("node", self.key)) == "name"
        return kind != "data" or (is_name and not {"suid", "shared name"}.isdisjoint(self.titles.values()))


class _Gexf(_XmlGraphs):
    declaring = "node"

    def start(self, record: Record) -> None:
        attributes = record.attributes
        if record.kind == "attributes":
            self.declaring = attributes.get("class", "node")
        elif record.kind == "attribute":
            self.declare([self.declaring], attributes.get("id", ""), attributes.get("title", ""))
        elif record.kind == "attvalue" and self.open:
            self.keep(self.open[-1], attributes.get("for", attributes.get("id", "")), attributes.get("value", ""))
        elif record.kind == "graph":
            attributes["directed"] = str(attributes.get("defaultedgetype") == "directed")
        elif record.kind == "node" and self.source.columns == ("id",):
            attributes.pop("label", None)
        elif record.kind == "edge":
            attributes["edge kind"] = attributes.get("kind", "")
            if "type" in attributes:
                attributes["directed"] = str(attributes["type"] == "directed")
