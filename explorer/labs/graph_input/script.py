"""The Python lines that make a chosen graph."""

from liftlab.explorer.labs.graph_input.work import GraphSpec

QUOTED_CHARACTERS = 5_000


def graph_lines(spec: GraphSpec, variable: str = "graph") -> tuple[list[str], list[str]]:
    """The imports, and the statements that leave the graph in `variable`. A long file is read by its name."""
    imports, lines = [], []
    if spec.file is None:
        imports.append("from liftlab.core.graphs.gallery import named_graph")
        arguments = [repr(spec.name), *(f"{key}={value!r}" for key, value in spec.parameters)]
        lines.append(f"{variable} = named_graph({', '.join(arguments)})")
    else:
        imports.append("from liftlab.core.graphs.read import read_graphs")
        file = repr(spec.file if len(spec.file.text) <= QUOTED_CHARACTERS else spec.file.name)
        lines.append(f"graphs = read_graphs({file}{', directed=True' * spec.directed})")
        lines.append(f"{variable} = graphs[{f'{spec.pick - 1} % len(graphs)' if spec.pick > 1 else 0}]")
    if spec.colours:
        imports.append("from liftlab.core.graphs.read import as_graph")
        file = repr(spec.colours if len(spec.colours.text) <= QUOTED_CHARACTERS else spec.colours.name)
        lines.append(f"{variable} = as_graph({variable}, colours={file})")
    if spec.file or spec.colours:
        imports.append("from liftlab.core.files import Source")
    if spec.edits:
        imports.append("from liftlab.core.graphs.edits import Change, edited")
        lines += [f"{variable} = edited({variable}, [", *(f"    {change!r}," for change in spec.edits), "])"]
    return imports, lines
