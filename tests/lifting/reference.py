"""Plain, slow references that share no code with liftlab, and random models with a built-in symmetry."""

import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
from hypothesis import strategies as st
from scipy.optimize import linprog
from scipy.sparse import coo_array

from liftlab.core.models.factors import Factors
from liftlab.core.models.model import assemble


@dataclass
class Plain:
    states: list
    factors: list
    """Pairs of a scope and a log table."""

    def model(self):
        parts = [Factors.sharing(np.array([scope]), table) for scope, table in self.factors]
        return assemble([f"v{v}" for v in range(len(self.states))], np.array(self.states), parts)

    def merged(self):
        tables = defaultdict(float)
        for scope, table in self.factors:
            tables[tuple(sorted(scope))] += table.transpose(np.argsort(scope))
        return tables

    def cells(self, scope):
        return list(product(*(range(self.states[v]) for v in scope)))

    def score(self, assignment):
        return sum(table[tuple(assignment[v] for v in scope)] for scope, table in self.factors)


def enumerated(plain):
    best = max(plain.score(assignment) for assignment in plain.cells(range(len(plain.states))))
    return None if best == -math.inf else best


def relaxed(plain, level):
    """One distribution for each set; any two agree on their overlap, or at level 0 on single variables."""
    tables, n = plain.merged(), len(plain.states)
    sets = {s for size in range(1, level + 3 if level else 2) for s in combinations(range(n), size)} | set(tables)
    if level:
        sets |= {tuple(sorted(set(a) & set(b))) for a, b in combinations(tables, 2)} - {()}
    column = {key: at for at, key in enumerate((s, cell) for s in sorted(sets) for cell in plain.cells(s))}
    rows = [({column[s, cell]: 1 for cell in plain.cells(s)}, 1) for s in sets]
    for big, small in product(sets, sets):
        if set(small) < set(big) and (level or len(small) == 1):
            sums = {cell: {column[small, cell]: -1} for cell in plain.cells(small)}
            for cell in plain.cells(big):
                sums[tuple(cell[big.index(v)] for v in small)][column[big, cell]] = 1
            rows += [(row, 0) for row in sums.values()]
    logs = np.array([tables[s][cell] if s in tables else 0 for s, cell in column], float)
    at, columns, values = zip(*((r, c, v) for r, (row, _) in enumerate(rows) for c, v in row.items()), strict=True)
    found = linprog(
        -np.nan_to_num(logs, neginf=0),
        A_eq=coo_array((values, (at, columns))),
        b_eq=[side for _, side in rows],
        bounds=[(0, 0 if log == -math.inf else 1) for log in logs],
    )
    assert found.status in (0, 2)
    return None if found.status else -found.fun


def propagated(plain, iterations):
    """Textbook sum-product, with every message updated at once and no damping."""
    tables = {scope: np.exp(table) for scope, table in plain.merged().items()}
    unary = [tables.pop((v,), np.ones(states)) for v, states in enumerate(plain.states)]
    messages = {(scope, v): np.ones(plain.states[v]) for scope in tables for v in scope}

    def belief(v, without=None):
        return unary[v] * math.prod(m for (scope, u), m in messages.items() if u == v and scope != without)

    for _ in range(iterations):
        fresh = {key: np.zeros_like(message) for key, message in messages.items()}
        for scope, v in messages:
            for cell in plain.cells(scope):
                others = math.prod(belief(u, scope)[s] for u, s in zip(scope, cell, strict=True) if u != v)
                fresh[scope, v][cell[scope.index(v)]] += tables[scope][cell] * others
        messages = {key: message / message.sum() for key, message in fresh.items()}
    return [belief(v) / belief(v).sum() for v in range(len(plain.states))]


@st.composite
def symmetric_models(draw, states=(2,), arities=(1, 2, 2, 2), zeros=True, sizes=(3, 6), weights=(0.7,), copies=(1,)):
    """Random factors, each repeated along a random permutation of the variables, and then copies of it all."""
    random = np.random.default_rng(draw(st.integers(0, 10**9)))
    n = int(random.integers(sizes[0], sizes[1] + 1))
    move = random.permutation(n) if random.random() < 0.6 else np.roll(np.arange(n), 1)
    counts = [0] * n
    for v in range(n):
        count = int(random.choice(states))
        while not counts[v]:
            counts[v], v = count, move[v]
    factors = []
    for _ in range(random.integers(1, 5)):
        first = scope = tuple(random.choice(n, min(random.choice(arities), n), replace=False).tolist())
        table = random.integers(-3, 4, [counts[v] for v in scope]) * draw(st.sampled_from(weights))
        if len(set(table.shape)) == 1 and random.random() < 0.4:
            table = table + table.T
        if zeros and random.random() < 0.3:
            table[random.random(table.shape) < 0.3] = -math.inf
        while True:
            factors.append((scope, table))
            if (scope := tuple(move[list(scope)].tolist())) == first:
                break
    repeats = draw(st.sampled_from(copies))
    shifted = [(tuple(v + copy * n for v in scope), table) for copy in range(repeats) for scope, table in factors]
    return Plain(counts * repeats, shifted)


BINARY = symmetric_models()
GENERAL = symmetric_models(states=(1, 2, 2, 3), arities=(1, 2, 2, 3, 4), sizes=(3, 5))
MANY_STATES = symmetric_models(states=(2, 3), sizes=(3, 5))
WEIGHTS = 0.7, 0.7, 0.001, 30.0, 333.3
WIDE_STATES = symmetric_models(states=(2, 3, 3, 4, 5), arities=(1, 2, 2, 2, 3), sizes=(3, 4), weights=WEIGHTS)
COPIES = symmetric_models(states=(2, 2, 3), arities=(1, 2, 2, 3), sizes=(2, 3), weights=WEIGHTS, copies=(2,))
