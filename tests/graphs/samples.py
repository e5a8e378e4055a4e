"""One connected graph in every format, written by other programs where they can, for tests and for the mutation run."""

import io
import json

import igraph
import networkx as nx
import pandas as pd
import scipy.io


def _matrix_market(graph):
    scipy.io.mmwrite(written := io.BytesIO(), nx.to_scipy_sparse_array(graph, dtype=float))
    return written.getvalue().decode()


def _rows(graph, separator):
    return "\n".join(separator.join(map(str, row)) for row in nx.to_numpy_array(graph, dtype=int))


def _edges(graph, form):
    return "".join(form.format(u + 1, v + 1) for u, v in graph.edges)


WRITERS = {
    ("mtx", "a.mtx"): _matrix_market,
    ("graphml", "a.graphml"): lambda graph: "\n".join(nx.generate_graphml(graph)),
    ("gexf", "a.gexf"): lambda graph: "\n".join(nx.generate_gexf(graph)),
    ("json", "a.json"): lambda graph: json.dumps(nx.node_link_data(graph)),
    ("json", "a.cyjs"): lambda graph: json.dumps(nx.cytoscape_data(graph)),
    ("pajek", "a.net"): lambda graph: "\n".join(nx.generate_pajek(graph)),
    ("dimacs", "a.col"): lambda graph: f"c x\np edge {len(graph)} {graph.size()}\n" + _edges(graph, "e {} {}\n"),
    ("gml", "a.gml"): lambda graph: "\n".join(nx.generate_gml(graph)),
    ("dot", "a.dot"): lambda graph: nx.nx_pydot.to_pydot(graph).to_string(),
    ("graph6", "a.g6"): lambda graph: nx.to_graph6_bytes(graph, header=False).decode(),
    ("graph6", "a.s6"): lambda graph: nx.to_sparse6_bytes(graph, header=False).decode(),
    ("python", "pairs.py"): lambda graph: f"edges = {graph.edges!r}",
    ("python", "pairs.json"): lambda graph: json.dumps(list(graph.edges)),
    ("python", "pairs.txt"): lambda graph: _edges(graph, "({}, {})\n"),
    ("python", "dict.json"): lambda graph: json.dumps(nx.to_dict_of_lists(graph)),
    ("python", "numpy.txt"): lambda graph: str(nx.to_numpy_array(graph)),
    ("python", "igraph.txt"): lambda graph: str(igraph.Graph.from_networkx(graph).get_adjacency()),
    ("packed", "a.mat"): lambda graph: _rows(graph, ""),
    ("tgf", "a.tgf"): lambda graph: "".join(f"{u + 1} n{u}\n" for u in graph) + "#\n" + _edges(graph, "{} {}\n"),
    ("adjlist", "a.lst"): lambda graph: "".join(f"{u}: {' '.join(map(str, graph[u]))}\n" for u in graph),
    ("arrows", "dashes.txt"): lambda graph: _edges(graph, "{} -- {}\n"),
    ("matrix", "matrix.txt"): lambda graph: _rows(graph, " "),
    ("matrix", "matrix.csv"): lambda graph: nx.to_pandas_adjacency(graph).to_csv(),
    ("edges", "a.edges"): lambda graph: "\n".join(nx.generate_edgelist(graph)),
    ("edges", "a.csv"): lambda graph: nx.to_pandas_edgelist(graph).to_csv(),
    ("edges", "a.tsv"): lambda graph: pd.DataFrame(graph.edges, columns=["u", "v"]).to_csv(sep="\t", index=False),
}

RICH = {
    "g.csv": 'Title\nsource;target;weight;note\n"a";b;1,5;"x\ny"\nb;c;2\n',
    "m.csv": ",a,b\na,0,1\nb,1,0\n",
    "r.txt": '"V1" "V2"\n"1" 10 20\n"2" 20 30\n',
    "g.edges": "# c\n1 2 {'weight': 1}\n2 3\n4\n",
    "k.txt": "% bip unweighted\n1 1\n1 2\n",
    "g.g6": "IheA@GUAo\n:Fa@x^\n&DI?AO?\n",
    "g.col": "c x\np edge 3 2\ne 1 2\nn 1 4\n",
    "g.net": '*Network n\n*Vertices 2\n1 "a b" ic Red\n*Arcs :1 "r"\n1 2 3\n*Edgeslist\n1 2\n*Matrix\n0 1\n1 0\n',
    "two.net": "*Vertices 4 2\n*Matrix\n1 0\n1 1\n",
    "g.mtx": "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 1.5\n3 2 1\n",
    "g.dot": 'strict digraph "g" { node [color=red]; a:n -> {b c} -> "d" + "e" [weight=2]; subgraph s { x=1 } }',
    "g.txt": 'a -> b <- "c d": 2\ne\nb -- e;\n',
    "g.lst": "a: b, c\nb: a\n\na: c\n",
    "g.py": "g = {0: {1: {'weight': -2.5}}, 'a': [np.int64(0)]}",
}
"""Short files that use what the formats have beyond plain edges."""
