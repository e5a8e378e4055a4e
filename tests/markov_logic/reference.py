"""Random networks, and their plain grounding by code that shares nothing with liftlab's."""

import math
from dataclasses import dataclass
from itertools import product

import numpy as np
from hypothesis import strategies as st

from liftlab.core import Source
from liftlab.core.models.factors import Factors
from liftlab.core.models.markov_logic.reading import read_mln
from liftlab.core.models.model import assemble

PREDICATES = {"P": "t", "Q": "t", "R": "tt", "S": "tu", "T": "u", "W": ""}
TYPES = {"x": "t", "y": "t", "z": "t", "k": "u"}
JOINS = {"^": lambda a, b: a & b, "v": lambda a, b: a | b, "=>": lambda a, b: ~a | b, "<=>": lambda a, b: a == b}


def spelt(predicate, terms):
    return f"{predicate}({','.join(terms)})" if terms else predicate


def text_of(formula):
    head, *rest = formula
    if head in PREDICATES:
        return spelt(head, rest)
    if head in ("=", "<"):
        return f"({rest[0]} {head} {rest[1]})"
    if head == "!":
        return f"!{text_of(rest[0])}"
    if head in JOINS:
        return f"({text_of(rest[0])} {head} {text_of(rest[1])})"
    return f"({head} {rest[0]} {text_of(rest[1])})"


def free_in(formula):
    head, *rest = formula
    if head in ("EXIST", "FORALL"):
        return free_in(rest[1]) - {rest[0]}
    return set().union(*(free_in(part) if isinstance(part, tuple) else {part} & set(TYPES) for part in rest))


@dataclass
class Case:
    sizes: dict
    predicates: list
    rules: list
    """Pairs of a weight and a formula, which is a tuple of its connective or predicate and its parts."""
    facts: dict
    closed: set

    def constants(self, kind):
        return [str(number) for number in range(1, self.sizes[kind] + 1)]

    def text(self):
        lines = [f"{kind} = {{1, ..., {size}}}" for kind, size in self.sizes.items()]
        lines += ["*" * (name in self.closed) + spelt(name, PREDICATES[name]) for name in self.predicates]
        lines += [f"{text_of(formula)}." if w == math.inf else f"{w} {text_of(formula)}" for w, formula in self.rules]
        return "\n".join(lines)

    def network(self):
        return read_mln(Source("case.mln", self.text()), self.facts, sorted(set(self.predicates) - self.closed))

    def atoms(self):
        return [
            spelt(name, terms) for name in self.predicates for terms in product(*map(self.constants, PREDICATES[name]))
        ]

    def holds(self, formula, bound, state_of):
        head, *rest = formula
        if head in PREDICATES:
            return state_of(spelt(head, [bound.get(term, term) for term in rest]))
        if head in ("=", "<"):
            one, other = (int(bound.get(term, term)) for term in rest)
            return np.bool_(one == other if head == "=" else one < other)
        if head == "!":
            return ~self.holds(rest[0], bound, state_of)
        if head in JOINS:
            return JOINS[head](*(self.holds(part, bound, state_of) for part in rest))
        each = [self.holds(rest[1], bound | {rest[0]: c}, state_of) for c in self.constants(TYPES[rest[0]])]
        return (np.any if head == "EXIST" else np.all)(np.broadcast_arrays(*each), axis=0)

    def factor(self, weight, formula, bound):
        scope = {}
        self.holds(formula, bound, lambda atom: np.bool_(scope.setdefault(atom, len(scope))))
        grid = np.indices([2] * len(scope), sparse=True)
        holds = np.broadcast_to(self.holds(formula, bound, lambda atom: grid[scope[atom]] == 1), [2] * len(scope))
        return list(scope), np.where(holds, 0, -math.inf) if weight == math.inf else np.where(holds, weight, 0.0)

    def model(self):
        """Every atom is a variable, and every grounding one table."""
        names = self.atoms()
        number, parts = {name: at for at, name in enumerate(names)}, []
        for weight, formula in self.rules:
            free = sorted(free_in(formula))
            for values in product(*(self.constants(TYPES[name]) for name in free)):
                scope, table = self.factor(weight, formula, dict(zip(free, values, strict=True)))
                parts.append(Factors.sharing(np.array([[number[atom] for atom in scope]]), table))
        evidence = np.array([0 if name[0] in self.closed else -1 for name in names])
        for name, value in self.facts.items():
            evidence[number[name]] = value if isinstance(value, bool) else -1
            if isinstance(value, float):
                parts.append(Factors.sharing(np.array([[number[name]]]), np.array([0, math.log(value / (1 - value))])))
        return assemble(names, np.full(len(names), 2), parts, evidence)


def random_formula(random, predicates, variables, atoms):
    if atoms == 1:
        name = str(random.choice(predicates))
        choices = {"t": [*variables, *variables, *variables, "1"] if random.random() < 0.2 else variables, "u": ["k"]}
        formula = (name, *(str(random.choice(choices[kind])) for kind in PREDICATES[name]))
    else:
        left = int(random.integers(1, atoms))
        parts = (random_formula(random, predicates, variables, count) for count in (left, atoms - left))
        formula = (str(random.choice(list(JOINS))), *parts)
    return ("!", formula) if random.random() < 0.3 else formula


@st.composite
def cases(draw, sizes=(2, 7), choices=tuple(PREDICATES), longest=4, scale=1.0, hard=0.1, quantified=0.1):
    random = np.random.default_rng(draw(st.integers(0, 10**9)))
    predicates = sorted(random.choice(list(choices), min(len(choices), random.integers(2, 5)), replace=False).tolist())
    case = Case(
        {"t": int(random.integers(sizes[0], sizes[1] + 1)), "u": int(random.integers(1, 4))}, predicates, [], {}, set()
    )
    for _ in range(random.integers(1, 5)):
        variables = ["x", "y", "z"][: random.choice([1, 2, 2, 2, 3])]
        formula = random_formula(random, predicates, variables, int(random.integers(1, longest + 1)))
        free = sorted(free_in(formula))
        if {"x", "y"} <= set(free) and random.random() < 0.3:
            formula = ("^", formula, ("!", ("=", "x", "y")) if random.random() < 0.8 else ("<", "x", "y"))
        if free and random.random() < quantified:
            longer = (str(random.choice(["EXIST", "FORALL"])), free[-1], formula)
            formula = longer if case.sizes[TYPES[free[-1]]] <= 2 else formula
        weight = math.inf if random.random() < hard else float(random.integers(-4, 5)) * 0.37 * scale
        case.rules.append((weight, formula))
    case.closed = {name for name in predicates if random.random() < 0.35}
    for name in predicates:
        atoms = [atom for atom in case.atoms() if atom[0] == name]
        count = random.integers(0, len(atoms) + 1) if len(PREDICATES[name]) < 2 else random.choice([0, 0, 1, 2, 4])
        values = [True, True, True, False, None, 0.8] if random.random() < 0.4 else [True]
        case.facts |= {str(atom): values[random.integers(len(values))] for atom in random.choice(atoms, count)}
    return case
