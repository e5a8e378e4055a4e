"""The table of labs. Each is a package in `labs`, with `fields`, `page`, `facts`, `script`, `upgrades` and `work`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType


def section_of(field: str) -> str:
    return field.partition(".")[0]


@dataclass(frozen=True)
class Lab:
    name: str
    icon: str
    question: str
    summary: str
    sections: tuple[str, ...]
    """The prefixes of the fields that decide what this lab shows."""

    @property
    def title(self) -> str:
        return self.name.capitalize()

    @property
    def packages(self) -> tuple[str, ...]:
        """The packages in `labs` that define its fields."""
        return ("graph_input", self.name) if "graph" in self.sections else (self.name,)

    def owns(self, field: str) -> bool:
        return section_of(field) in self.sections

    def module(self, part: str) -> ModuleType:
        """Import a part of the lab on first use, so that one page never pays for another."""
        return import_module(f"liftlab.explorer.labs.{self.name}.{part}")

    @property
    def facts(self) -> Mapping[str, Callable[[], object]]:
        facts: Mapping[str, Callable[[], object]] = self.module("facts").FACTS
        return facts


LABS = {
    lab.name: lab
    for lab in (
        Lab(
            "refinement",
            ":material/hub:",
            "Which nodes are alike?",
            "Step through Weisfeiler–Leman on any graph, see the reason for every split, and climb to the true orbits.",
            ("refinement", "graph"),
        ),
        Lab(
            "lifting",
            ":material/compress:",
            "How much does symmetry save?",
            "Solve a MAP linear program twice, ground and lifted, level by level, and debug a lifting of your own.",
            ("lifting", "graph"),
        ),
        Lab(
            "integration",
            ":material/area_chart:",
            "What does a loop cost?",
            "Type a formula over reals and Booleans. Get exact answers, or watch ReCoIn cut loops and compensate.",
            ("integration",),
        ),
    )
}
