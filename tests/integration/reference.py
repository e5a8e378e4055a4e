"""Random problems, each both as text and as NumPy code, and plain Monte Carlo on the code."""

from dataclasses import dataclass

import numpy as np
from hypothesis import strategies as st

from liftlab.core.files import Source
from liftlab.core.integration.formats.reading import read_problem
from liftlab.core.integration.formula.model import compile_problem


def model_of(text):
    return compile_problem(read_problem(Source("test", text)))


@dataclass(frozen=True)
class Case:
    """Each clause, weight and query is a pair: the editor's text, and a Python expression."""

    reals: dict
    booleans: list
    clauses: list
    weights: list
    query: tuple

    @property
    def text(self):
        lines = [f"real {name} in [{low}, {high}]" for name, (low, high) in self.reals.items()]
        lines += [f"bool {name}" for name in self.booleans]
        lines += [text for text, _ in self.clauses] + [f"weight {text}" for text, _ in self.weights]
        return "\n".join([*lines, f"query {self.query[0]}"])

    def monte_carlo(self, count=60_000):
        """Z and the integral over the query, each with its standard error."""
        random = np.random.default_rng(0)
        names = {name: random.uniform(*span, count) for name, span in self.reals.items()}
        names |= {name: random.random(count) < 0.5 for name in self.booleans} | {"np": np}
        values = np.full(count, np.prod([high - low for low, high in self.reals.values()]) * 2.0 ** len(self.booleans))
        for _, code in self.clauses + self.weights:
            values = values * eval(code, names)
        slack = np.abs(values).max(initial=1) * 3 / count**0.5 / 30
        return [
            (each.mean(), each.std() / count**0.5 + slack) for each in (values, values * eval(self.query[1], names))
        ]


@st.composite
def atoms(draw, reals, booleans):
    if booleans and (not reals or draw(st.booleans())):
        name = draw(st.sampled_from(booleans))
        return name, name
    slopes = [draw(st.sampled_from([1, -1, 2, -0.5, 1, 0])) for _ in reals]
    form = " + ".join(f"{slope} * {name}" for slope, name in zip(slopes, reals, strict=True))
    form = f"abs({form})" if draw(st.integers(0, 4)) == 0 else form
    text = f"{form} {draw(st.sampled_from(['<', '<=', '>', '>=']))} {draw(st.integers(-4, 6)) / 4}"
    return text, f"({text})"


@st.composite
def formulas(draw, reals, booleans, depth=2):
    kind = draw(st.sampled_from(["or", "atom", "->", "or", "not", "and", "xor", "<->"])) if depth else "atom"
    if kind == "atom":
        return draw(atoms(reals, booleans))
    (a, x), (b, y) = (draw(formulas(reals, booleans, depth - 1)) for _ in range(2))
    if kind == "not":
        return f"not ({a})", f"(~{x})"
    code = {"or": f"{x} | {y}", "and": f"{x} & {y}", "->": f"~{x} | {y}", "xor": f"{x} ^ {y}", "<->": f"{x} == {y}"}
    return f"({a}) {kind} ({b})", f"({code[kind]})"


@st.composite
def cases(draw, shape):
    """`shape` is "tree", "pairs" for loops of two-variable factors, or "any"."""
    starts = draw(st.lists(st.integers(-1, 0), min_size=2 if shape == "tree" else 3, max_size=4))
    reals = {f"x{index}": (low, low + draw(st.integers(1, 3))) for index, low in enumerate(starts)}
    booleans = ["p", "q"][: draw(st.integers(0, 2))]
    names = draw(st.permutations([*reals, *booleans]))
    scopes = [(names[draw(st.integers(0, index - 1))], names[index]) for index in range(1, len(names))]
    extra = st.lists(st.sampled_from(names), min_size=2, max_size=3 if shape == "any" else 2, unique=True)
    if shape != "tree":
        scopes += draw(st.lists(extra, min_size=1, max_size=2))

    def on(scope, depth):
        return draw(formulas([n for n in scope if n in reals], [n for n in scope if n in booleans], depth))

    clauses, weights = [], []
    for scope in scopes:
        (a, x), (b, y) = on(scope, 1), on(scope, 0)
        clauses.append((f"({a}) or {b}", f"{x} | {y}"))
        if draw(st.booleans()):
            (condition, code), total = on(scope, 0), " + ".join(["0.5", *(n for n in scope if n in reals)])
            weights.append((f"({total})^2 if {condition} else 2", f"np.where({code}, ({total})**2, 2)"))
    return Case(reals, booleans, clauses, weights, on(draw(st.sampled_from(scopes) | extra), 1))
