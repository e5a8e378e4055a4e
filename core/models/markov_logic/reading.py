"""Reading a Markov logic network, its evidence and its query."""

import math
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from liftlab.core.errors import InputError
from liftlab.core.files import PathLike, Source, read_source
from liftlab.core.limits import GROUNDINGS
from liftlab.core.models.markov_logic.facts import Facts, facts_of, number_named, read_facts
from liftlab.core.models.markov_logic.formulas import TermComparison, Variable, leaves
from liftlab.core.models.markov_logic.network import MarkovNetwork, QueryPredicates
from liftlab.core.models.markov_logic.statements import statements
from liftlab.core.models.markov_logic.syntax import Declarations, parse_network


def read_mln(
    model: PathLike | Source,
    evidence: PathLike | Source | Mapping[Any, object] | None = None,
    query: QueryPredicates = (),
) -> MarkovNetwork:
    """Read a Markov logic network without grounding it.

    The syntax is that of Alchemy, with the additions of Tuffy, ProbCog, pracmln and Forclift. See Richardson and
    Domingos, "Markov Logic Networks".

    Parameters
    ----------
    model : path or Source
        Only a network that is given by its path may `#include` others.
    evidence : path, Source or dict, optional
        A `.db` file, or a dict from atoms to True, False, None (unknown) or a prior probability.
    query : str, list of str, path or Source, optional
        The open predicates, as in "Smokes,Cancer", or a query file. Predicates without any evidence, and those with a
        `!` argument, are open too unless they are declared with `*`.

    Returns
    -------
    MarkovNetwork

    Raises
    ------
    InputError
        With the file and the line.

    Examples
    --------
    >>> from liftlab.core import Source, marginals, read_mln
    >>> text = "person = {1, ..., 1000000}\\nSmokes(person)\\nCancer(person)\\nlog(4) Smokes(x) ^ Cancer(x)"
    >>> network = read_mln(Source("smokers.mln", text), {"Smokes(7)": True})
    >>> network.reading
    'a Markov logic network; open: Cancer; closed, so false unless given: Smokes'
    >>> marginals(network, atoms=["Cancer(7)", "Cancer(8)"]).beliefs.round(3).tolist()
    [[0.2, 0.8], [0.5, 0.5]]
    """
    return network_of(read_source(model), evidence, query, None if isinstance(model, Source) else Path(model).parent)


def network_of(source: Source, evidence: object, query: QueryPredicates, folder: Path | None) -> MarkovNetwork:
    """`folder` is that of the network's file. Without it, no text in the network or the query ever names a file."""
    declared = parse_network(source, folder)
    asked = _query_predicates(query, declared, source, may_be_path=folder is not None)
    facts = _facts(evidence, declared)
    closed = (declared.starred | (facts.keys() - declared.exclusive)) - asked
    network = MarkovNetwork(declared.domains, declared.predicates, tuple(declared.rules), facts, frozenset(closed))
    if not network.atom_count:
        kind = next(kind for kind, size in network.sizes.items() if not size)
        raise source.error(f"the type {kind} has no constants; give evidence, or list them as {kind} = {{A, B}}")
    _check_numbers(network, source)
    return network


def _facts(evidence: object, declared: Declarations) -> Facts:
    if isinstance(evidence, Mapping):
        return facts_of(evidence, declared.predicates, declared.domains)
    if evidence is None or evidence == "":
        return {}
    if not isinstance(evidence, str | os.PathLike | Source):
        raise InputError(f"evidence is a file, or a dict from atoms to truth values, not a {type(evidence).__name__}")
    return read_facts(read_source(evidence), declared.predicates, declared.domains)


def _query_predicates(query: QueryPredicates, declared: Declarations, model: Source, *, may_be_path: bool) -> set[str]:
    """A query lists predicates, or atoms that stand for theirs."""
    named_file = may_be_path and isinstance(query, str) and query not in declared.predicates and os.path.isfile(query)
    if isinstance(query, os.PathLike | Source) or (isinstance(query, str) and named_file):
        text = ",".join(statement.text for statement in statements(read_source(query)))
    else:
        text = query if isinstance(query, str) else ",".join(query or ())
    names = re.findall(r"[^\s,]+", re.sub(r'\((?:"[^"]*"|[^()"])*+\)', ",", text))
    for name in names:
        if name not in declared.predicates:
            raise model.error(f"the query predicate {name[:80]} is not one of {', '.join(declared.predicates)}")
    return set(names)


def _check_numbers(network: MarkovNetwork, source: Source) -> None:
    checked = set()
    for rule in network.rules:
        ordered = (leaf for leaf in leaves(rule.formula) if isinstance(leaf, TermComparison) and leaf.ordered)
        for kind in (term.type for leaf in ordered for term in leaf.terms if isinstance(term, Variable)):
            if kind not in checked:
                checked.add(kind)
                GROUNDINGS.check(len(network.domains[kind]), f"Comparing the constants of type {kind}")
                if word := next((name for name in network.domains[kind] if math.isnan(number_named(name))), None):
                    raise source.error(f"this formula compares numbers, and the {kind} {word} is none", rule.line)
