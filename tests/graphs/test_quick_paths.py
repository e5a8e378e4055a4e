"""The loops that convert large inputs give what the general readers give, as plain Python and compiled."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from liftlab.core import InputError, Source, as_graph
from liftlab.core.base.compiled import Kernel
from liftlab.core.graphs.formats import dimacs

both_forms = pytest.mark.parametrize("form", ["plain", "compiled"])


def outcome(given, directed):
    try:
        graph = as_graph(given, directed)
    except InputError as error:
        return str(error)
    return graph.nodes, graph.edges.tolist(), graph.weights.tolist(), graph.directed, graph.colours, graph.reading


@st.composite
def untidy_matrices(draw):
    """Symmetric but for a few entries, with loops, stored zeros, and entries that are repeated or out of order."""
    n = draw(st.integers(1, 6))
    node, value = st.integers(0, n - 1), st.sampled_from(draw(st.sampled_from([[1], [1, 1, 0, -1, 2]])))
    entry = st.tuples(node, node, value)
    entries = draw(st.lists(entry, max_size=12, unique=draw(st.booleans())))
    entries += [(column, row, value) for row, column, value in entries if row != column]
    entries = draw(st.permutations(entries + draw(st.lists(entry, max_size=2))))
    rows, columns, values = np.array(sorted(entries, key=lambda entry: entry[0]), np.int64).reshape(-1, 3).T
    values = values.astype(draw(st.sampled_from([np.int8, np.float32, np.float64, np.complex128])))
    layout = draw(st.sampled_from([sparse.csr_array, sparse.csc_matrix]))
    return layout((values, columns.copy(), np.searchsorted(rows, np.arange(n + 1))), (n, n))


@both_forms
@settings(max_examples=300)
@given(matrix=untidy_matrices(), directed=st.booleans())
def test_a_sparse_matrix_is_the_graph_of_its_dense_form_and_is_left_as_it_was(form, matrix, directed):
    stored = matrix.indices.tolist(), matrix.data.tolist()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Kernel, "for_size", lambda kernel, steps: getattr(kernel, form))
        assert outcome(matrix, directed) == outcome(matrix.toarray(), directed)
    assert (matrix.indices.tolist(), matrix.data.tolist()) == stored


EDGE_LINES = st.builds(
    "e{0}{1}{0}{2}{3}".format,
    st.sampled_from([" ", "\t", "  "]),
    st.integers(1, 12),
    st.sampled_from(["1", "2", "012"]),
    st.sampled_from(["", " "]),
)
ODD_LINES = st.text("e 0123\t", max_size=8) | st.sampled_from(
    ["e 1", "e 1 13", "e 0 1", "e1 2", "e 1 2 3", "e 1 2 e 2 3", "a 1 2", "n 1 2", "c é", "e 1 -2", f"e 1 {2**64 + 1}"]
)


@both_forms
@settings(max_examples=300)
@given(
    edges=st.lists(EDGE_LINES, max_size=5), odd=st.lists(ODD_LINES, max_size=1), directed=st.booleans(), data=st.data()
)
def test_dimacs_in_one_pass_is_dimacs_line_by_line(form, edges, odd, directed, data):
    body = "\n".join(data.draw(st.permutations(edges + odd))) + data.draw(st.sampled_from(["", "\n"]))
    source = Source("a.col", f"p edge 12 {len(edges)}\nn 3 red\n{body}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Kernel, "for_size", lambda kernel, steps: getattr(kernel, form))
        quick = outcome(source, directed)
        assert odd or len(dimacs._plain_edges(body, 12)) == len(edges)
        patch.setattr(dimacs, "_plain_edges", lambda text, n: None)
        assert quick == outcome(source, directed)
