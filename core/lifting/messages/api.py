"""The entry point for marginals."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from liftlab.core.base.arrays import Floats
from liftlab.core.errors import InputError
from liftlab.core.lifting.messages.exact import exact_marginals, ground_if_narrow
from liftlab.core.lifting.messages.passing import Algorithm, Schedule, pass_messages
from liftlab.core.lifting.messages.result import Marginals
from liftlab.core.lifting.methods import PartitionMethod
from liftlab.core.lifting.reading import Evidence, as_problem
from liftlab.core.models.copies import Copies
from liftlab.core.models.markov_logic.counting import count_network
from liftlab.core.models.markov_logic.grounding import (
    fits_in_full,
    ground_for_messages,
    ground_in_full,
    is_small,
)
from liftlab.core.models.markov_logic.listing import AtomListing, as_names, asked_atoms, list_atoms
from liftlab.core.models.markov_logic.network import MarkovNetwork, QueryPredicates
from liftlab.core.models.model import FactorGraph


def marginals(
    model: Any,
    evidence: Evidence | None = None,
    query: QueryPredicates = (),
    ground: bool = False,
    algorithm: Algorithm | Literal["exact"] = "bp",
    iterations: int = 1000,
    tolerance: float = 1e-8,
    damping: float | None = None,
    partition: PartitionMethod = "wl",
    *,
    atoms: str | Iterable[object] = (),
    format: str | None = None,
    header: bool | None = None,
    columns: str | Sequence[str | int] | None = None,
) -> Marginals:
    """The probability of each state of each variable: by lifted belief propagation, or exactly.

    Variables and factors that colour passing cannot tell apart send the same messages, so one of each class is enough
    (Kersting, Ahmadi and Natarajan, "Counting Belief Propagation"). BP is exact on a tree, and elsewhere only an
    approximation.

    Parameters
    ----------
    model : path, Source, graph, FactorGraph or MarkovNetwork
        A graph in any form means the Ising model on it.
    evidence : path, Source or dict, optional
        The observed state of some variables.
    query : str or list of str, optional
        The open predicates of a Markov logic network.
    ground : bool
        Merge nothing, for comparison.
    algorithm : "bp", "mplp" or "exact"
        MPLP gives max-marginals and an upper bound on the MAP value. "exact" eliminates variables, and gives ln Z too.
    iterations, tolerance : int, float
        The run ends when no message or belief changes by more than `tolerance`, or after that many iterations.
    damping : float, optional
        The share of the old message that is kept: by default 1 − 1/(largest degree) for MPLP. For BP it is ½, and
        rises if the beliefs swing to and fro.
    partition : "wl", "paper" or "orbits"
        How the classes are found.
    atoms : list, optional
        Report only these variables. A predicate stands for all its atoms. With none, a network of over a million atoms
        reports one open atom of each class.
    format, header, columns : optional
        How to read a file, as for `read_model`.

    Returns
    -------
    Marginals
        With `marginals`, `converged` and `ln_z`. `to_columns()` is a table for pandas.

    Raises
    ------
    InputError
        If the input cannot be read, or the evidence is found to be impossible.
    LimitError
        If the model is too wide for the exact algorithm.

    Examples
    --------
    >>> import networkx as nx
    >>> from liftlab.core import ising, marginals
    >>> model = ising(nx.cycle_graph(3), coupling=0.5, field=0.1)
    >>> [round(marginals(model, algorithm=name).marginals["0"][1], 3) for name in ("bp", "exact")]
    [0.631, 0.609]
    """
    if algorithm not in ("bp", "mplp", "exact"):
        raise InputError(f"the algorithm is bp, mplp or exact, not {algorithm}")
    schedule = Schedule(iterations, tolerance, damping)
    method: PartitionMethod = "ground" if ground else partition
    wanted = as_names(atoms)
    problem = as_problem(model, evidence, query, format=format, header=header, columns=columns)
    began = time.perf_counter()

    def run(model: FactorGraph, copies: Copies | None = None) -> Marginals:
        return (
            exact_marginals(model)
            if algorithm == "exact"
            else pass_messages(model, algorithm, method, schedule, copies)
        )

    if isinstance(problem, FactorGraph):
        listing = AtomListing.of(problem, wanted)
        found = _reported(run(problem), listing) if wanted else run(problem)
    elif isinstance(problem, MarkovNetwork):
        found = _of_network(problem, run, wanted, exact=algorithm == "exact", ground=method == "ground")
    else:
        raise InputError("marginals belong to graphical models, and this is a linear program")
    return replace(found, seconds=time.perf_counter() - began)


def _of_network(
    network: MarkovNetwork,
    run: Callable[[FactorGraph, Copies | None], Marginals],
    wanted: Iterable[object],
    *,
    exact: bool,
    ground: bool,
) -> Marginals:
    asked = asked_atoms(network, wanted)
    if is_small(network) or (ground and not exact and fits_in_full(network)):
        grounding = ground_in_full(network)
        found = run(grounding.model, None)
    else:
        grounding = ground_if_narrow(network) if exact else ground_for_messages(network, blocks=not ground)
        found, census = run(grounding.model, grounding.copies), count_network(network, grounding)
        messages = 0 if exact else census.messages
        found = replace(found, network=network, ground_variables=census.variable_count, ground_messages=messages)
    return _reported(found, list_atoms(grounding, asked, found.classes))


def _reported(found: Marginals, listing: AtomListing) -> Marginals:
    beliefs, history = found.class_beliefs, found.history
    if (listing.variables < 0).any():
        beliefs, history = _with_observed(beliefs), _with_observed(history) if len(history) else history
    return replace(
        found,
        names=listing.names,
        states=listing.pick(found.states, [2, 2]),
        classes=listing.pick_classes(found.classes),
        class_beliefs=beliefs,
        history=history,
        stands_for=listing.stands_for,
    )


def _with_observed(beliefs: Floats) -> Floats:
    """Two more rows, for the false and for the true atoms that the model left out."""
    *leading, _, widest = beliefs.shape
    return np.concatenate([beliefs, np.broadcast_to(np.eye(2, widest), (*leading, 2, widest))], axis=-2)
