"""The Python lines that make a chosen graph."""

from dataclasses import asdict

from liftlab.core.graphs.edits import Change
from liftlab.explorer.labs.graph_input import work
from liftlab.explorer.labs.graph_input.work import GraphSpec
from liftlab.explorer.views.compute import compute


def graph_lines(spec: GraphSpec, variable: str = "graph") -> tuple[list[str], list[str]]:
    """The imports, and the statements that leave the graph in `variable`. They hold the text of any file."""
    found = compute(work.outline, spec) if spec.file or spec.colours or spec.edits else None
    if spec.file and found:
        options = ", directed=True" if spec.directed else ""
        if found.graphs_in_file > 1:
            options += f", pick={(spec.pick - 1) % found.graphs_in_file + 1}"
        names, lines = ["Source", "read_graph"], [f"{variable} = read_graph({spec.file!r}{options})"]
    else:
        arguments = [repr(spec.name), *(f"{key}={value!r}" for key, value in spec.parameters)]
        names, lines = ["named_graph"], [f"{variable} = named_graph({', '.join(arguments)})"]
    if found and spec.colours and not found.unfit_colours:
        names += ["Source", "as_graph"]
        lines.append(f"{variable} = as_graph({variable}, colours={spec.colours!r})")
    if found and found.edits:
        names += ["Change", "edited"]
        lines += [f"{variable} = edited({variable}, [", *(f"    {_spelt(change)}," for change in found.edits), "])"]
    return [f"from liftlab.core import {name}" for name in dict.fromkeys(names)], lines


def _spelt(change: Change) -> str:
    given = [f"{key}={value!r}" for key, value in asdict(change).items() if key != "action" and value not in (None, ())]
    return f"Change({', '.join([repr(change.action), *given])})"
