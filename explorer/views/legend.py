"""A drawn legend: each mark as the pictures draw it, with a few words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from liftlab.explorer.views.component import mount
from liftlab.explorer.views.palette import GREY


@dataclass(frozen=True)
class Mark:
    shape: Literal["node", "square", "diamond", "ring", "dial", "line", "dashed", "arrow", "area", "hatched", "classes"]
    meaning: str
    colour: int = GREY
    text: str = ""
    """A letter or two to write in a node, square or diamond."""
    topic: str = ""


def legend(key: str, marks: Sequence[Mark]) -> None:
    mount("legend", key, {"marks": marks})
