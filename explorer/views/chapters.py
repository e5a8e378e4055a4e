"""A lab's table of contents. It names each view's functions without importing them, so `fields` can hold it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from liftlab.explorer.state.fields import Choice

MOST_CHAPTERS = 5


@dataclass(frozen=True)
class View:
    name: str
    """What links and saved work store."""
    title: str
    question: str
    """The headline."""
    show: str
    script: str
    """The functions that draw the view and write its Python lines, each as "module:function" in the lab's package."""


class Contents(Choice[str]):
    """The saved field "LAB.view", whose choices are the views of the lab's chapters, which are given by title."""

    def __init__(self, lab: str, chapters: Mapping[str, Sequence[View]], default: str | None = None) -> None:
        assert len(chapters) <= MOST_CHAPTERS
        self.lab, self.chapters = lab, chapters
        self.views = {view.name: view for views in chapters.values() for view in views}
        super().__init__(f"{lab}.view", self.views, default, undoable=False)

    def show(self, name: str, *arguments: object) -> None:
        self._call(self.views[name].show, arguments)

    def script(self, name: str, *arguments: object) -> list[str]:
        return list(self._call(self.views[name].script, arguments))

    def _call(self, function: str, arguments: Sequence[object]) -> Any:
        return resolve_name(f"liftlab.explorer.labs.{self.lab}.{function}")(*arguments)
