from liftlab.core import Source, read_graph


def read(text, name="pasted", *, directed=False, **choices):
    return read_graph(Source(name, text, **choices), directed)


def contents(graph):
    """A graph with its nodes' numbers forgotten."""
    ends = [[graph.names[end] for end in edge] for edge in graph.edges.tolist()]
    edges = [(*(pair if graph.directed else sorted(pair)), w) for pair, w in zip(ends, graph.weights, strict=True)]
    colours = {graph.names[node]: colour for node, colour in graph.colours.items()}
    return sorted(graph.names), sorted(edges), graph.directed, colours
