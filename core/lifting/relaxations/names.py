"""Names for the rows and columns of a relaxation."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from liftlab.core.lifting.classes.labels import Labels
from liftlab.core.lifting.classes.tuple_keys import SUMMED
from liftlab.core.lifting.relaxations.builder import Relaxation
from liftlab.core.lp.notation import LazyNames
from liftlab.core.lp.program import LinearProgram


def named(relaxation: Relaxation) -> LinearProgram:
    """The LP, with each row and column named after the first ground one of its class."""
    model = relaxation.model
    columns, rows = relaxation.columns.labels, relaxation.rows.labels
    return replace(
        relaxation.program,
        column_names=LazyNames(
            len(columns), partial(_moment if model.is_binary_pairwise else _state, model.names, columns)
        ),
        row_names=LazyNames(len(rows), partial(_state, model.names, rows)),
    )


def _moment(variables: Sequence[str], labels: Labels, item: int) -> str:
    """μ[a,b], the probability that both are 1."""
    return f"μ[{','.join(variables[variable] for variable, _ in sorted(labels[item]))}]"


def _state(variables: Sequence[str], labels: Labels, item: int) -> str:
    """P[a=0,b=1] for a joint state, with b=* where b is summed out."""
    marked = (f"{variables[variable]}={'*' if mark == SUMMED else mark}" for variable, mark in sorted(labels[item]))
    return f"P[{','.join(marked)}]"
