"""Grounding a Markov logic network: each ground formula becomes one factor with the formula's full weight."""

import math
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import product

import numpy as np
from lark import Tree
from numpy.typing import NDArray

from liftlab.core.base.arrays import Ints, all_states
from liftlab.core.base.partition import class_numbers, representatives
from liftlab.core.errors import InputError
from liftlab.core.files import Source
from liftlab.core.limits import GROUNDINGS, TABLE_ENTRIES
from liftlab.core.models.factors import Factors
from liftlab.core.models.markov_logic.syntax import Formula, Network, Rule, add_facts, is_variable, parse_network
from liftlab.core.models.model import UNOBSERVED, FactorGraph, assemble
from liftlab.core.progress import report

Leaf = tuple[str, ...]
"""An atom as its predicate and terms. The predicate "=" is equality."""

_CONNECTIVES = {
    "conjunction": np.logical_and,
    "disjunction": np.logical_or,
    "iff": np.equal,
    "implies": np.less_equal,
}


def read_mln(source: Source, evidence: Source | None = None, query: Sequence[str] = ()) -> FactorGraph:
    """Predicates in `query`, with a `!` argument or without evidence are open. Other atoms are false by default."""
    network = parse_network(source)
    for predicate in query:
        if predicate not in network.predicates:
            raise source.error(f"the query predicate {predicate} is not one of {', '.join(network.predicates)}")
    types = [_types(network, rule, source) for rule in network.rules]
    if evidence:
        add_facts(network, evidence)
    for predicate, arguments in network.predicates.items():
        for kind in arguments:
            if not network.domains.get(kind):
                raise source.error(f"the type {kind} of {predicate} has no constants; list them as {kind} = {{A, B}}")
    atoms = _Atoms(network)
    groundings = sum(math.prod(len(network.domains[kinds[name]]) for name in free) for kinds, free in types)
    GROUNDINGS.check(groundings, f"Grounding {source.name}", "Use smaller domains, or fewer variables in a formula.")
    parts = list(atoms.exclusions())
    for rule, (kinds, free) in zip(network.rules, types, strict=True):
        report("Grounding", f"line {rule.line}")
        try:
            parts.append(_ground(atoms, rule, kinds, free))
        except RecursionError:
            raise source.error("this formula is nested too deeply", rule.line) from None
    return assemble(atoms.names(), np.full(atoms.count, 2), parts, atoms.evidence(query))


class _Atoms:
    """Numbers the ground atoms: `index[predicate][arguments]`."""

    def __init__(self, network: Network) -> None:
        self.network = network
        shapes = {p: [len(network.domains[kind]) for kind in kinds] for p, kinds in network.predicates.items()}
        GROUNDINGS.check(sum(map(math.prod, shapes.values())), "This network", "Use smaller domains.")
        self.index: dict[str, Ints] = {}
        self.count = 0
        for predicate, shape in shapes.items():
            if len(shape) > 16:
                raise InputError(f"{predicate} has more than 16 arguments")
            self.index[predicate] = self.count + np.arange(math.prod(shape)).reshape(shape)
            self.count += math.prod(shape)

    def names(self) -> list[str]:
        return [
            f"{predicate}({','.join(arguments)})"
            for predicate, kinds in self.network.predicates.items()
            for arguments in product(*(self.network.domains[kind] for kind in kinds))
        ]

    def evidence(self, query: Sequence[str]) -> Ints:
        values = np.full(self.count, UNOBSERVED)
        for predicate, facts in self.network.facts.items():
            if predicate not in query and predicate not in self.network.exclusive:
                values[self.index[predicate]] = 0
            states = [{"": 1, "!": 0, "?": UNOBSERVED}[sign] for sign in facts.values()]
            values[self.index[predicate][tuple(np.array(list(facts)).T)]] = states
        return values

    def exclusions(self) -> Iterator[Factors]:
        for predicate, marked in self.network.exclusive.items():
            index = np.moveaxis(self.index[predicate], marked, range(len(marked)))
            scopes = index.reshape(math.prod(index.shape[: len(marked)]), -1).T
            TABLE_ENTRIES.check(2 ** scopes.shape[1], f"Keeping exactly one choice of {predicate} true")
            true_atoms = reduce(np.add.outer, [np.arange(2, dtype=np.int8)] * scopes.shape[1])
            yield Factors.sharing(scopes, np.where(true_atoms == 1, 0.0, -np.inf))


def _types(network: Network, rule: Rule, source: Source) -> tuple[dict[str, str], list[str]]:
    """The type of each variable of a rule, and its free variables. Adds the rule's constants to their domains."""
    kinds: dict[str, str] = {}
    free: dict[str, None] = {}
    compared: list[list[str]] = []
    stack: list[tuple[Formula, frozenset[str]]] = [(rule.formula, frozenset())]
    while stack:
        node, bound = stack.pop()
        terms = [str(child) for child in node.children if not isinstance(child, Tree)]
        if node.data == "atom":
            predicate = terms.pop(0)
            for term, kind in zip(terms, network.argument_types(predicate, len(terms), source, rule.line), strict=True):
                if not is_variable(term):
                    network.constant(kind, term)
                elif kinds.setdefault(term, kind) != kind:
                    raise source.error(f"the variable {term} is both a {kinds[term]} and a {kind}", rule.line)
        elif node.data in ("equal", "unequal"):
            compared.append(terms)
        elif node.data == "variables":
            if not all(map(is_variable, terms)):
                raise source.error("a quantified variable starts with a small letter", rule.line)
            compared.extend([term] for term in terms)
        elif node.data in ("exists", "forall"):
            bound |= set(_quantified(node))
        free.update((term, None) for term in terms if is_variable(term) and term not in bound)
        stack.extend((child, bound) for child in reversed(_operands(node)))
    for term in (term for terms in compared for term in terms):
        if is_variable(term) and term not in kinds:
            raise source.error(f"the variable {term} is in no atom, so it has no type", rule.line)
    if len(free) > 16:
        raise source.error("this formula has more than 16 variables", rule.line)
    return kinds, list(free)


def _operands(node: Formula) -> list[Formula]:
    return [child for child in node.children if isinstance(child, Tree)]


def _quantified(node: Formula) -> list[str]:
    return [str(name) for name in _operands(node)[0].children]


def _ground(atoms: _Atoms, rule: Rule, kinds: dict[str, str], free: list[str]) -> Factors:
    """Evaluate the formula once, for all values of its atoms, and list the atoms of each grounding."""
    domains = atoms.network.domains
    choices = all_states(tuple(len(domains[kinds[name]]) for name in free))
    leaves: dict[Leaf, int] = {}
    subject = f"The formula in line {rule.line}"

    def leaf(*parts: str) -> NDArray[np.bool_]:
        """Each new leaf takes a new first axis, so that tables of earlier leaves still broadcast."""
        axis = leaves.setdefault(parts, len(leaves))
        TABLE_ENTRIES.check(2 ** len(leaves), subject, "Use fewer atoms in one formula.")
        return np.array([False, True]).reshape(2, *[1] * axis)

    def truth(node: Formula, bound: dict[str, str]) -> NDArray[np.bool_]:
        if node.data in _CONNECTIVES:
            return reduce(_CONNECTIVES[node.data], [truth(operand, bound) for operand in _operands(node)])
        if node.data == "negation":
            return ~truth(_operands(node)[0], bound)
        if node.data in ("exists", "forall"):
            names, body = _quantified(node), _operands(node)[1]
            GROUNDINGS.check(100 * math.prod(len(domains[kinds[name]]) for name in {*names, *bound}), subject)
            cases = product(*([f"={constant}" for constant in domains[kinds[name]]] for name in names))
            values = (truth(body, bound | dict(zip(names, case, strict=True))) for case in cases)
            return reduce(np.logical_or if node.data == "exists" else np.logical_and, values)
        words = [str(child) for child in node.children]
        predicate = words.pop(0) if node.data == "atom" else "="
        value = leaf(predicate, *(bound.get(term, term if is_variable(term) else f"={term}") for term in words))
        return ~value if node.data == "unequal" else value

    def numbers(term: str, domain: dict[str, int]) -> Ints:
        """A term's constant in each grounding, by its number in `domain`. A constant's term starts with "="."""
        if term.startswith("="):
            return np.full(len(choices), domain[term[1:]])
        return np.array([domain[constant] for constant in domains[kinds[term]]])[choices[:, free.index(term)]]

    holds = truth(rule.formula, {})
    holds = np.broadcast_to(holds, (2,) * len(leaves)).T
    scopes, equalities = [], [np.zeros(len(choices), np.int64)]
    for predicate, *terms in leaves:
        if predicate == "=":
            spelt = [name for term in terms for name in ([term[1:]] if term[0] == "=" else domains[kinds[term]])]
            shared = {name: number for number, name in enumerate(spelt)}
            equalities.append((numbers(terms[0], shared) == numbers(terms[1], shared)).astype(np.int64))
        else:
            types = atoms.network.predicates[predicate]
            scopes.append(atoms.index[predicate][tuple(map(numbers, terms, map(domains.__getitem__, types)))])
    compared = [axis for key, axis in leaves.items() if key[0] == "="]
    table_of = class_numbers(*equalities)
    first = representatives(table_of)
    cases = np.moveaxis(holds, compared, range(len(compared)))[None][tuple(column[first] for column in equalities)]
    tables = np.where(cases, 0.0, -np.inf) if math.isinf(rule.weight) else np.where(cases, rule.weight, 0.0)
    return Factors(np.array(scopes, np.int64).reshape(len(scopes), len(choices)).T, tables, table_of)
