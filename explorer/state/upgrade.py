"""From format 1 to the present one. Each lab lists what has changed in the `CHANGES` of its module `upgrades`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from importlib import import_module

from liftlab.explorer.catalogue import Lab

Stored = dict[str, object]
"""Settings as JSON holds them: lists for tuples, and dicts for files and other records."""


@dataclass(frozen=True)
class OldDefault:
    """The setting's default has changed, and `value` is the one that format 1 left unsaid."""

    name: str
    value: object

    def apply(self, stored: Stored) -> Stored:
        return {self.name: self.value} | stored


@dataclass(frozen=True)
class Replaced:
    """The setting no longer has the value `old`, and the settings `new` take its place."""

    name: str
    old: object
    new: Mapping[str, object]

    def apply(self, stored: Stored) -> Stored:
        if self.name not in stored or stored[self.name] != self.old:
            return stored
        return {name: value for name, value in stored.items() if name != self.name} | dict(self.new)


@dataclass(frozen=True)
class Rewritten:
    """Any other change. `rewrite` is given the setting's value and all the settings, none of them checked yet.

    It returns the settings that take this one's place.
    """

    name: str
    rewrite: Callable[[object, Stored], Stored]

    def apply(self, stored: Stored) -> Stored:
        if self.name not in stored:
            return stored
        others = {name: value for name, value in stored.items() if name != self.name}
        return others | self.rewrite(stored[self.name], stored)


Upgrade = OldDefault | Replaced | Rewritten


def changes(labs: Iterable[Lab]) -> list[Upgrade]:
    """Old defaults come first, so that an old default view is replaced like any other."""
    packages = dict.fromkeys(package for lab in labs for package in lab.packages)
    listed = [change for name in packages for change in import_module(f"liftlab.explorer.labs.{name}.upgrades").CHANGES]
    return sorted(listed, key=lambda change: not isinstance(change, OldDefault))


def upgraded(stored: Mapping[str, object], labs: Iterable[Lab]) -> Stored:
    """Settings of format 1, in the form that gives the same input and answer in these labs now."""
    result = dict(stored)
    for change in changes(labs):
        result = change.apply(result)
    return result
