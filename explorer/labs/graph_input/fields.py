"""The saved state of a graph picker."""

from liftlab.core.files import Source
from liftlab.core.graphs.edits import Change
from liftlab.core.graphs.gallery import GALLERY
from liftlab.explorer.labs.graph_input.work import GraphSpec
from liftlab.explorer.state.fields import Choice, Field, Number

OWN = "own"
RIVAL = "rival"
STARTER = Source("typed graph", "# one edge a line\na b\nb c\nc a\nc d\nd e\n")


class GraphFields:
    """The fields that choose one graph, under a prefix. A second graph may be the `rival_of` the first."""

    def __init__(self, prefix: str, rival_of: "GraphFields | None" = None) -> None:
        self.prefix, self.rival_of = prefix, rival_of
        self._rivals: list[GraphFields] = []
        if rival_of:
            rival_of._rivals.append(self)
        self.name = Choice(f"{prefix}.name", [RIVAL] * bool(rival_of) + [*GALLERY, OWN], RIVAL if rival_of else "fish")
        self.parameters = Field[dict[str, int | str]](f"{prefix}.parameters", dict[str, int | str], {})
        self.file = Field(f"{prefix}.file", Source, STARTER)
        self.draft = Field[str | None](f"{prefix}.draft", str | None, None)
        """What was typed over the file's text, while it cannot be read."""
        self.pick = Number(f"{prefix}.pick", 1, 1, 10**9)
        self.directed = Field(f"{prefix}.directed", bool, False)
        self.colours = Field[Source | None](f"{prefix}.colours", Source | None, None)
        self.edits = Field[tuple[Change, ...]](f"{prefix}.edits", tuple[Change, ...], ())

    @property
    def with_followers(self) -> "list[GraphFields]":
        """These fields, and those of a second graph that is now the one suggested for this."""
        return [self, *(rival for rival in self._rivals if rival.name.peek() == RIVAL)]

    @property
    def spec(self) -> GraphSpec:
        """The choice as a small value for `compute`."""
        name, colours, edits = self.name.value, self.colours.value, self.edits.value
        if self.rival_of and name == RIVAL:
            return self.rival_of.spec.rival(colours, edits)
        if name == OWN:
            return GraphSpec(OWN, (), self.file.value, self.pick.value, self.directed.value, colours, edits)
        given = sorted(item for item in self.parameters.value.items() if item[0] in GALLERY[name].parameters)
        return GraphSpec(name, tuple(given), colours=colours, edits=edits)


GRAPH = GraphFields("graph")
