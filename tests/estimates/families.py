"""Families of problems that defeat ReCoIn and rejection sampling, each with its answers in closed form."""

import math
from itertools import combinations, pairwise
from typing import NamedTuple

from scipy.special import betainc, ndtr


class Known(NamedTuple):
    text: str
    ln_z: float
    probability: float


def _names(n):
    return [f"x{i}" for i in range(n)]


def _problem(n, low, high, lines, query):
    return "\n".join([f"real {', '.join(_names(n))} in [{low}, {high}]", *lines, f"query {query}"])


def clique(n, width, top=1):
    """All within `width` of each other. The query is that x0 is below a level at least `width` from both ends."""
    lines = [f"abs({a} - {b}) < {width}" for a, b in combinations(_names(n), 2)]
    z, level = n * width ** (n - 1) * top - (n - 1) * width**n, 0.4 * top
    # Far from the ends x0 has the density n·width^(n-1), and the distribution is symmetric about the middle.
    share = 0.5 - n * width ** (n - 1) * (top / 2 - level) / z
    return Known(_problem(n, 0, top, lines, f"x0 < {level}"), math.log(z), share)


def rods(n, gap):
    lines = [f"abs({a} - {b}) > {gap}" for a, b in combinations(_names(n), 2)]
    return Known(_problem(n, 0, 1, lines, "x0 < x1 < x2"), n * math.log(1 - (n - 1) * gap), 1 / 6)


def ordered(n):
    lines, k = [f"{a} <= {b}" for a, b in combinations(_names(n), 2)], n // 2
    return Known(_problem(n, 0, 1, lines, f"x{k} < 0.45"), -math.lgamma(n + 1), betainc(k + 1, n - k, 0.45))


def _two_modes(n, coupling, up, down):
    """ln Z and the chance that one of n spins is up, if each equal pair weighs `coupling`."""
    terms = [
        math.comb(n, k) * up**k * down ** (n - k) * coupling ** (-k * (n - k)) for k in range(n + 1)
    ]  # relative to all pairs equal
    share = sum(k * term for k, term in enumerate(terms)) / n / sum(terms)
    return math.log(sum(terms)) + math.comb(n, 2) * math.log(coupling), share


def magnet(n, coupling=1.3, field=1.03):
    names = _names(n)
    lines = [f"bool {', '.join(names)}", *(f"weight {field} if {name}" for name in names)]
    lines += [f"weight {coupling} if {a} <-> {b}" for a, b in combinations(names, 2)]
    return Known("\n".join([*lines, "query x0"]), *_two_modes(n, coupling, field, 1))


def signs(n, coupling=1.5, top=1.04):
    lines = [f"weight {coupling} if ({a} > 0) <-> ({b} > 0)" for a, b in combinations(_names(n), 2)]
    return Known(_problem(n, -1, top, lines, "x0 > 0"), *_two_modes(n, coupling, top, 1))


def young(side):
    """A square that increases along its rows and columns, by the hook length formula."""
    cells = [(row, column) for row in range(side) for column in range(side)]
    lines = [f"x{r * side + c} <= x{r * side + c + 1}" for r, c in cells if c + 1 < side]
    lines += [f"x{r * side + c} <= x{r * side + c + side}" for r, c in cells if r + 1 < side]
    return Known(_problem(side**2, 0, 1, lines, f"x1 < x{side}"), -sum(math.log(r + c + 1) for r, c in cells), 0.5)


def simplex(n):
    text = _problem(n, 0, 1, [f"{' + '.join(_names(n))} <= 1"], "x0 < 0.03")
    return Known(text, -math.lgamma(n + 1), 1 - 0.97**n)


def cross(n):
    text = _problem(n, -1, 1, [f"{' + '.join(f'abs({name})' for name in _names(n))} <= 1"], "x0 > 0.05")
    return Known(text, n * math.log(2) - math.lgamma(n + 1), 0.95**n / 2)


BIRKHOFF = {4: 352 / math.factorial(9), 5: 4718075 / math.factorial(16), 6: 14666561365176 / math.factorial(25)}
"""From the normalised volumes in Chan and Robbins, "On the Volume of the Polytope of Doubly Stochastic Matrices"."""


def birkhoff(order):
    side = order - 1
    names = _names(side**2)
    sums = [names[at * side : at * side + side] for at in range(side)] + [names[at::side] for at in range(side)]
    lines = [*(f"{' + '.join(some)} <= 1" for some in sums), f"{' + '.join(names)} >= {side - 1}"]
    return Known(_problem(side**2, 0, 1, lines, f"x0 < x{order}"), math.log(BIRKHOFF[order]), 0.5)


def bell(n, variance=0.01):
    lines = [f"weight exp(-{name}^2 / {2 * variance})" for name in _names(n)]
    query = f"{' + '.join(_names(n))} > 0.3"
    share = ndtr(-0.3 / math.sqrt(n * variance))
    return Known(_problem(n, -1, 1, lines, query), n / 2 * math.log(2 * math.pi * variance), share)


def rare(n, total=3):
    """The lower tail of the Irwin-Hall distribution."""
    share = sum((-1) ** k * math.comb(n, k) * (total - k) ** n for k in range(total)) / math.factorial(n)
    return Known(_problem(n, 0, 1, [], f"{' + '.join(_names(n))} <= {total}"), 0.0, share)


def bands(n, width):
    """A chain of thin bands, whose first link is held far from the ends."""
    names = _names(n)
    lines = ["0.3 < x0 < 0.7", *(f"abs({a} - {b}) < {width}" for a, b in pairwise(names))]
    return Known(_problem(n, 0, 1, lines, "x0 < 0.4"), math.log(0.4) + (n - 1) * math.log(2 * width), 0.25)
