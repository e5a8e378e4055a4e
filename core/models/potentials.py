"""A factor graph from tables of potentials."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from liftlab.core.base.arrays import Floats
from liftlab.core.base.wording import counted
from liftlab.core.errors import InputError
from liftlab.core.limits import TABLE_ENTRIES
from liftlab.core.models.factors import Factors
from liftlab.core.models.model import FactorGraph, assemble


def factor_graph(factors: Iterable[tuple[Any, Any]], evidence: Mapping[Any, object] | None = None) -> FactorGraph:
    """The model in which an assignment's weight is the product of one entry from each table.

    Parameters
    ----------
    factors : iterable of (scope, table)
        A scope is a tuple or a list of variables, which may be any numbers or names. Its table has an axis for each,
        and holds potentials, not logarithms. A potential of 0 forbids a state.
    evidence : dict, optional
        The observed state of some variables, counting from 0.

    Returns
    -------
    FactorGraph
        Whole numbers as variables are put in order. Other variables stay in the order in which they first come.

    Raises
    ------
    InputError
        If a table does not fit its scope, or a potential is negative or not finite.

    Examples
    --------
    >>> from liftlab.core import factor_graph, lift
    >>> model = factor_graph([(["rain"], [4, 1]), (["rain", "wet"], [[9, 1], [0, 10]])], evidence={"wet": 1})
    >>> lift(model, level="exact").to_dict()["assignment"]
    {'rain': 1, 'wet': 1}
    """
    if not isinstance(factors, Iterable) or isinstance(factors, str):
        raise InputError("factor_graph takes a list of pairs (scope, table)")
    given = factors.items() if isinstance(factors, Mapping) else factors
    pairs = [_checked(number, factor) for number, factor in enumerate(given, 1)]
    TABLE_ENTRIES.check(sum(table.size for _, table in pairs), "This model")
    states: dict[Any, int] = {}
    for scope, table in pairs:
        for variable, count in zip(scope, table.shape, strict=True):
            if states.setdefault(variable, count) != count:
                raise InputError(
                    f"the variable {variable} has {states[variable]} states in one table and {count} in another"
                )
    variables = sorted(states) if all(isinstance(each, int | np.integer) for each in states) else list(states)
    names = [str(variable) for variable in variables]
    if len(set(names)) < len(names):
        raise InputError("two different variables print alike, as 1 and '1' do; give them different names")
    numbers = {variable: number for number, variable in enumerate(variables)}
    by_shape: dict[tuple[int, ...], list[tuple[list[int], Floats]]] = {}
    for scope, table in pairs:
        by_shape.setdefault(table.shape, []).append(([numbers[variable] for variable in scope], table))
    with np.errstate(divide="ignore"):
        parts = [
            Factors(np.array(scopes, np.int64), np.log(tables), np.arange(len(scopes)))
            for scopes, tables in (zip(*alike, strict=True) for alike in by_shape.values())
        ]
    model = assemble(names, np.array([states[variable] for variable in variables]), parts)
    return replace(model, reading=f"a factor graph from {counted(len(pairs), 'table')} of potentials").observe(
        evidence or {}
    )


def _checked(number: int, factor: Any) -> tuple[tuple[Hashable, ...], Floats]:
    try:
        variables, entries = factor
        scope = tuple(variables) if isinstance(variables, Iterable) and not isinstance(variables, str) else (variables,)
        hash(scope)
        table = np.asarray(entries, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"factor {number} must be a pair: a list of variables, and a table of numbers") from error
    if isinstance(variables, set | frozenset) and len(scope) > 1:
        raise InputError(f"factor {number} has a set as its scope; give a list, in the order of the table's axes")
    if table.ndim != len(scope) or not table.size:
        raise InputError(
            f"factor {number} has {counted(len(scope), 'variable')}, so its table needs as many axes, none of them "
            f"empty. Its shape is {table.shape}"
        )
    if len(set(scope)) < len(scope):
        raise InputError(f"factor {number} names a variable twice")
    if not (np.isfinite(table) & (table >= 0)).all():
        raise InputError(f"factor {number} has a negative or missing entry; tables hold potentials, not logarithms")
    return scope, table
