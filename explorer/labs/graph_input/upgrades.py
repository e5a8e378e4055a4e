"""What has changed in the graph picker since format 1, one line for each change."""

from collections.abc import Callable

import msgspec

from liftlab.core.files import Source
from liftlab.explorer.labs.graph_input.fields import GRAPH
from liftlab.explorer.labs.graph_input.format1 import settled, settled_colours
from liftlab.explorer.state.upgrade import OldDefault, Rewritten, Upgrade


def _settling(name: str, settle: Callable[[Source], Source]) -> Rewritten:
    return Rewritten(name, lambda value, _: {name: value and msgspec.to_builtins(settle(GRAPH.file.parse(value)))})


CHANGES: list[Upgrade] = [
    OldDefault("graph.name", "mckay"),
    _settling("graph.file", settled),
    _settling("graph.colours", settled_colours),
    _settling("refinement.other.file", settled),
    _settling("refinement.other.colours", settled_colours),
]
