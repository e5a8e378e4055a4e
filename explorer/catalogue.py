"""The table of labs. Each is a package in `labs`, with `fields`, `page`, `facts`, `script` and `work` modules."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType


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

    def owns(self, field: str) -> bool:
        return field.partition(".")[0] in self.sections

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
