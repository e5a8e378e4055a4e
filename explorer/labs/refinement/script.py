"""The Python lines that reproduce what the Refinement lab shows. Each view writes its own."""

from liftlab.explorer.labs.graph_input.fields import GRAPH
from liftlab.explorer.labs.graph_input.script import graph_lines
from liftlab.explorer.labs.refinement.data_set_input import chosen_set
from liftlab.explorer.labs.refinement.fields import OTHER, VIEW, dimension

_IMPORT = "from liftlab.core import "


def script() -> str:
    if VIEW.value == "data-set":
        lines = VIEW.script(VIEW.value, chosen_set(), dimension())
    else:
        imports, statements = graph_lines(GRAPH.spec)
        lines = [*imports, *statements, *VIEW.script(VIEW.value, GRAPH.spec, dimension())]
    imports = [line for line in lines if line.startswith("from liftlab")]
    names = {name for line in imports for name in line.partition(" import ")[2].split(", ")}
    return "\n".join([_IMPORT + ", ".join(sorted(names)), "", *(line for line in lines if line not in imports), ""])


def second_graph() -> list[str]:
    """The lines that make `other`."""
    imports, statements = graph_lines(OTHER.spec, "other")
    return [*imports, *statements]


def refined(k: int) -> list[str]:
    return [f"{_IMPORT}refine", f"result = refine(graph, k={k})"]


def explained(k: int, first: list[str], second: list[str]) -> list[str]:
    return [
        f"{_IMPORT}explain_split",
        *refined(k),
        f"reason = explain_split(result, {first}, {second})",
        'print(reason.summary, *reason.counts, sep="\\n")',
    ]
