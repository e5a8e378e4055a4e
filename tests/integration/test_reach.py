"""The mechanisms that carry exact answers further, against counting and closed forms in plain fractions."""

import random
from fractions import Fraction
from itertools import combinations, permutations, product
from math import comb, factorial, prod

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from liftlab.core import LimitError
from liftlab.core.integration.exact.budget import Budget
from liftlab.core.integration.exact.solver import Exact
from liftlab.core.integration.formula.simplify import independent_parts, without_implied
from liftlab.core.limits import EXACT_WORK
from tests.benchmarks import reach
from tests.integration.reference import model_of


def fraction(value):
    return Fraction(int(value.p), int(value.q))


def answers(text):
    """Z, then the probabilities and the means, within the default budget."""
    model = model_of(text)
    if model.is_empty or not (exact := Exact(model, Budget(EXACT_WORK.value))).z:
        return [0]
    return [fraction(v) for v in (exact.z, *map(exact.probability, model.queries), *map(exact.mean, model.means))]


def work(text):
    budget = Budget()
    exact = Exact(model := model_of(text), budget)
    for query in model.queries:
        exact.probability(query)
    return budget.spent


def shuffled(text):
    lines = text.splitlines()
    random.Random(1).shuffle(lines)
    return "\n".join(lines)


def polynomial_product(factors):
    """The coefficients of a product of lines a + b·x."""
    total = [Fraction(1)]
    for a, b in factors:
        total = [a * here + b * before for here, before in zip([*total, 0], [0, *total], strict=True)]
    return total


def unit_integral(coefficients, power=0):
    return sum(c / (k + power + 1) for k, c in enumerate(coefficients))


TOPS = [Fraction(30 + index, 30) for index in range(30)]


@pytest.mark.parametrize("power", [0, 3])
def test_the_parity_of_30(power):
    # The odd subsets weigh half of ∏(below + above) - ∏(below - above).
    signed = unit_integral(polynomial_product((-top, 2) for top in TOPS), power)
    assert answers(shuffled(reach.xor(30) + f"\nweight x^{power}"))[0] == (prod(TOPS) / (power + 1) - signed) / 2


def test_exactly_one_of_30():
    z = sum(Fraction(top, 30) - Fraction(1, 31) for top in TOPS)
    assert answers(shuffled(reach.mutex(30) + "\nquery x < c7"))[0] == z
    assert answers(reach.mutex(30) + "\nquery x < c7")[2] == (TOPS[7] / 30 - Fraction(1, 31)) / z


def test_a_count_of_conditions_keeps_its_ties():
    names, text = reach.reals(24)
    count = " + ".join(f"ite({name} < 1/2, 1, 0)" for name in names)
    found = answers(text + "".join(f"query {count} {relation} 9\n" for relation in ("<", "<=", "=")))
    below = sum(comb(24, k) for k in range(9))
    assert [p * 2**24 for p in found[1:]] == [below, below + comb(24, 9), comb(24, 9)]


def test_a_simplex_of_40_moved_and_stretched():
    lines = [f"real x{i}\nx{i} >= {i}" for i in range(40)]
    lines += [" + ".join(f"(x{i} - {i}) * {i + 1}" for i in range(40)) + " <= 1"]
    lines += ["query x0 < 0.05", "query 4 * (x3 - 3) < 2 * (x1 - 1)", "mean x9 + x0", "mean x0 * (x1 - 1)"]
    assert answers("\n".join(lines)) == [
        Fraction(1, factorial(40) ** 2),
        1 - Fraction(19, 20) ** 40,
        Fraction(1, 2),
        9 + Fraction(11, 410),
        Fraction(1, 2 * 41 * 42),
    ]


def test_a_long_sum_in_the_weight():
    squares = "\nweight " + " + ".join(f"{index} * x{index}^2" for index in range(20))
    z = Fraction(2 * 190, factorial(22))
    assert answers(reach.simplex(20) + squares) == [z, 1 - Fraction(19, 20) ** 22]
    assert answers(reach.cross(20) + squares) == [z * 2**20, Fraction(9, 10) ** 22 / 2]


def test_a_dirichlet_density():
    assert answers(reach.dirichlet(20))[0] == Fraction(2, factorial(42))


@pytest.mark.parametrize("size", [3, 5, 10, 30])
def test_a_cross_polytope(size):
    text = reach.cross(size) + "\nquery x0 + x1 > 0\nmean abs(x1) + abs(x2)"
    volume = Fraction(2**size, factorial(size))
    assert answers(text) == [volume, Fraction(9, 10) ** size / 2, Fraction(1, 2), Fraction(2, size + 1)]


def test_a_cross_polytope_needs_no_ranges():
    assert answers("real a, b, c, d, e, f\n" + " + ".join(f"abs({n} - 1)" for n in "abcdef") + " < 1") == [
        Fraction(4, 45)
    ]


@pytest.mark.parametrize("family", [reach.simplex, reach.cross])
def test_a_marginal_is_of_the_variable_and_not_of_what_replaced_it(family):
    exact = Exact(model_of(family(8)))
    for name in ("x0", "x5"):
        function, total = exact.marginal(name)
        density = function.polynomials[-1] / total * (2 if family is reach.cross else 1)
        assert density.coeffs() == [8 * comb(7, k) * (-1) ** k for k in range(8)]


def cut_box(ranges, slopes, level):
    """The volume of a box where the sum of slope · x is below the level, by inclusion and exclusion of its corners."""
    corners = product(
        *([(slope * low, -1), (slope * high, 1)] for (low, high), slope in zip(ranges, slopes, strict=True))
    )
    total = sum(
        prod(-sign for _, sign in corner) * max(level - sum(at for at, _ in corner), 0) ** len(slopes)
        for corner in corners
    )
    return Fraction(total, factorial(len(slopes)) * prod(slopes))


SLOPES = st.sampled_from([1, -1, 2, -3])


@settings(max_examples=25)
@given(
    st.lists(st.tuples(SLOPES, SLOPES, st.integers(-1, 1), st.integers(1, 3)), min_size=3, max_size=6),
    st.integers(-2, 4),
)
def test_weighted_sums_of_bent_terms(terms, level):
    lines = [f"real x{i} in [-1, 2]\nweight {weight} if x{i} > 0" for i, (*_, weight) in enumerate(terms)]
    bent = [f"ite(x{i} < 0, {left} * x{i}, {right} * x{i} + {jump})" for i, (left, right, jump, _) in enumerate(terms)]
    volumes = {}
    for sides in product((0, 1), repeat=len(terms)):
        ranges, slopes = (
            [((-1, 0), (0, 2))[side] for side in sides],
            [t[side] for t, side in zip(terms, sides, strict=True)],
        )
        right = [term for term, side in zip(terms, sides, strict=True) if side]
        volumes[sides] = prod(term[3] for term in right) * cut_box(
            ranges, slopes, level - sum(term[2] for term in right)
        )
    assume(z := sum(volumes.values()))
    found = answers("\n".join([*lines, f"{' + '.join(bent)} < {level}", "query x1 > 0"]))
    assert found == [z, sum(volume for sides, volume in volumes.items() if sides[1]) / z]


@st.composite
def order_formulas(draw, depth):
    """Over the order of five reals and a Boolean, as text and as Python."""
    if not depth or not draw(st.integers(0, 5)):
        a, b = draw(st.sampled_from([*permutations("vwxyz", 2), "pp"]))
        return ("p", "p") if a == b else (f"({a} < {b})",) * 2
    text, code = draw(st.sampled_from([("or", "or"), ("xor", "!="), ("->", "<="), ("<->", "=="), ("and", "and")]))
    (a, x), (b, y) = draw(order_formulas(depth - 1)), draw(order_formulas(depth - 1))
    return f"({a} {text} {b})", f"({x} {code} {y})"


@settings(max_examples=40)
@given(st.lists(order_formulas(3) | order_formulas(0), min_size=1, max_size=5), order_formulas(2), order_formulas(3))
def test_formulas_on_an_order_count_permutations(clauses, heavy, query):
    lines = ["real v, w, x, y, z in [0, 1]\nbool p", *(text for text, _ in clauses)]
    lines += [f"weight 3 if {heavy[0]}", f"query {query[0]}", "mean v"]
    holds, weight, asked = (compile(c, "", "eval") for c in (" and ".join(c for _, c in clauses), heavy[1], query[1]))
    worlds = [dict(zip("vwxyz", ranks, strict=True), p=p) for ranks in permutations(range(1, 6)) for p in (False, True)]
    masses = [(world, Fraction(3 if eval(weight, world) else 1, 120)) for world in worlds if eval(holds, world)]
    expected = [z := sum(mass for _, mass in masses)]
    if z:  # the k-th smallest of five has the mean k / 6
        expected += [sum(m for w, m in masses if eval(asked, w)) / z, sum(m * w["v"] / 6 for w, m in masses) / z]
    assert answers("\n".join(lines)) == expected


def test_a_road_is_the_same_by_legs_or_by_times():
    by_times = reach.road(4)
    for leg in range(4):
        definition = f"real x{leg}\nlet t{leg + 1} = t{leg} + x{leg}"
        by_times = by_times.replace(definition, f"real t{leg + 1}\nlet x{leg} = t{leg + 1} - t{leg}")
    assert answers(by_times) == answers(reach.road(4))
    assert 0 < answers(reach.road(16))[1] < 1


def test_implied_clauses_are_dropped_and_no_others():
    kept = without_implied(model_of(shuffled(reach.ordered(12)))).edges
    assert {frozenset(edge) for edge in kept} == {frozenset((f"x{i}", f"x{i + 1}")) for i in range(11)}
    assert len(without_implied(model_of(reach.clique(5))).edges) == 10
    twice = reach.reals(4)[1] + "".join(f"x{i} < x{j}\nx{j} > x{i}\n" for i, j in combinations(range(4), 2))
    assert answers(twice) == [Fraction(1, 24)]


def test_independent_parts():
    text = "real a, b, c, d in [0, 2]\nbool p\na < c\np or d < 1\nweight 5\nquery a < b\nmean b * d"
    assert [list(part.box) for part in independent_parts(model_of(text))] == [["a", "c"], ["b"], ["d", "p"], []]
    assert answers(text) == [60, Fraction(2, 3), Fraction(5, 6)]


def separate_queries(size):
    names, text = reach.reals(size)
    return text + "".join(f"query {name} < 1/3\n" for name in names)


def nested_weight(size):
    return "real x in [0, 1]\nweight " + "".join(f"if x < {k}/{size} then {k} else " for k in range(size)) + str(size)


def nested_atom(size):
    return "real x in [0, 1]\n(" + "".join(f"if x < {k}/{size} then {k % 2} else " for k in range(size)) + "0) < x"


@pytest.mark.parametrize("family", [separate_queries, nested_weight, nested_atom])
def test_the_work_grows_with_the_input_and_hardly_faster(family):
    assert work(family(500)) < 15 * work(family(50))


def test_a_list_of_choices_on_many_booleans():
    names = [f"b{index}" for index in range(40)]
    choices = "".join(f"if {name} then {index} else " for index, name in enumerate(names))
    z = sum(index * 2 ** (39 - index) for index in range(40)) + 7
    assert answers(f"bool {', '.join(names)}\nweight {choices} 7\nquery b0") == [z, 0]


def test_nested_choices():
    assert answers(nested_weight(200)) == [Fraction(201, 2)]
    assert answers(nested_atom(200)) == [Fraction(1, 2)]
    inside_out = "ite(x > 0, " * 30 + "y" + "".join(f", {k})" for k in range(30))
    assert answers(f"real x, y in [-1, 2]\nweight {inside_out}") == [3 + 29 * 3]


@pytest.mark.parametrize(
    "text",
    [
        reach.couplings(14) + "\nweight x0",
        reach.reals(30)[1] + f"weight ({' + '.join(f'x{i} * x{i}' for i in range(30))})^20",
        reach.reals(12)[1]
        + f"weight x0^900\nx0 < {' + '.join(f'x{i}' for i in range(1, 12))}\nx0 > x1-x2+2*x3-2*x4+3*x5-3*x6",
        "real x in [0, 1]\nweight (x + 1e-9000)^1000",
        "real x, y in [0, 1]\nweight x^1000\nx < y * 1e-9000 + 1/3",
    ],
    ids=range(5),
)
def test_what_memory_cannot_hold_is_foreseen(text, monkeypatch):
    monkeypatch.setenv("LIFTLAB_LIMIT_EXACT_MEGABYTES", "20")
    with pytest.raises(LimitError, match="exact-megabytes"):
        Exact(model_of(text))


def test_a_query_past_the_budget_leaves_the_rest_to_be_had():
    names, text = reach.reals(9)
    hard = " and ".join(f"abs({a} - {b}) < 0.3" for a, b in combinations(names, 2))
    model = model_of(f"{text}query {hard}\nquery x0 < x1")
    exact = Exact(model, Budget(100_000))
    with pytest.raises(LimitError, match="too costly"):
        exact.probability(model.queries[0])
    exact.budget.allowed += 10_000
    assert fraction(exact.probability(model.queries[1])) == Fraction(1, 2)
