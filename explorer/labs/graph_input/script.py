"""The Python lines that make a chosen graph."""

from liftlab.core.files import Source
from liftlab.explorer.labs.graph_input.fields import STARTER
from liftlab.explorer.labs.graph_input.work import GraphSpec

QUOTED_CHARACTERS = 5_000


def graph_lines(spec: GraphSpec, variable: str = "graph") -> tuple[list[str], list[str]]:
    """The imports, and the statements that leave the graph in `variable`."""
    imports, lines = [], []
    if spec.file is None:
        imports.append("from liftlab.core.graphs.gallery import named_graph")
        arguments = [repr(spec.name), *(f"{key}={value!r}" for key, value in spec.parameters)]
        lines.append(f"{variable} = named_graph({', '.join(arguments)})")
    else:
        imports.append("from liftlab.core.graphs.read import read_graphs")
        lines.append(f"graphs = read_graphs({_argument(spec.file)}{', directed=True' * spec.directed})")
        lines.append(f"{variable} = graphs[{f'{spec.pick - 1} % len(graphs)' if spec.pick > 1 else 0}]")
    if spec.colours:
        imports.append("from liftlab.core.graphs.read import as_graph")
        lines.append(f"{variable} = as_graph({variable}, colours={_argument(spec.colours)})")
    if spec.file or spec.colours:
        imports.append("from liftlab.core.files import Source")
    if spec.edits:
        imports.append("from liftlab.core.graphs.edits import Change, edited")
        lines += [f"{variable} = edited({variable}, [", *(f"    {change!r}," for change in spec.edits), "])"]
    return imports, lines


def _argument(file: Source) -> str:
    """A long upload is read by its name. Typed text is in no file, however long it is."""
    return repr(file if len(file.text) <= QUOTED_CHARACTERS or file.name == STARTER.name else file.name)
