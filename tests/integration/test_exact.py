import json
import re
from fractions import Fraction
from math import factorial
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from liftlab.core import InputError, LimitError, wmi
from liftlab.core.files import Source
from liftlab.core.integration.exact.budget import Budget
from liftlab.core.integration.exact.elimination import Eliminator
from liftlab.core.integration.exact.solver import Exact
from liftlab.core.integration.exact.story import story
from liftlab.core.integration.exact.tree import TreeSolver
from liftlab.core.integration.gallery import EXAMPLES
from liftlab.core.integration.generate import count_subsets, parse_numbers, subset_sum
from tests.integration.reference import cases, model_of

FILES = Path(__file__).with_name("files")
KNOWN = {case["name"]: case for case in json.loads((FILES / "cases.json").read_text())}


def solve(text, **options):
    return wmi(Source("test", text), **options)


@pytest.mark.parametrize("name", KNOWN)
def test_known_answers(name):
    case = KNOWN[name]
    problem, *options = case["args"][1:]
    keywords = {"query": []}
    for flag, value in zip(options[::2], options[1::2], strict=True):
        if flag == "--query":
            keywords["query"].append(FILES / value)
        else:
            keywords[flag[2:]] = value if flag == "--method" else FILES / value
    if "error" in case:
        with pytest.raises(InputError, match=case["error"][0]):
            wmi(FILES / problem, **keywords)
    else:
        found = wmi(FILES / problem, **keywords).to_dict()
        for key, expected in case["expect"].items():
            assert found[key] == (pytest.approx(expected) if key in ("z", "probabilities") else expected)


def test_the_posters_squads():
    assert solve(EXAMPLES["squads"].text).probability_fractions == ("974481/1673800",)


@pytest.mark.parametrize("size", [2, 3, 6])
def test_a_simplex_and_an_order_have_volume_one_over_n_factorial(size):
    names = [f"x{index}" for index in range(size)]
    for constraint in (" + ".join(names) + " < 1", " < ".join(names)):
        assert solve(f"real {', '.join(names)} in [0, 1]\n{constraint}").z_fraction == f"1/{factorial(size)}"


@given(cases("tree"))
def test_both_solvers_are_equal_on_trees(case):
    model = model_of(case.text)
    assume(not model.is_empty)
    tree = TreeSolver(model, Budget())
    assert tree.z == Eliminator(model, Budget()).z
    assume(tree.z)
    for name in model.box:
        (first, total), (second, other_total) = tree.marginal(name), Eliminator(model, Budget(), name).last_marginal()
        assert first.breaks == second.breaks
        assert [p / total for p in first.polynomials] == [p / other_total for p in second.polynomials]
    (query,) = model.queries
    assert Exact(model).probability(query) == Eliminator(model.times(query.holds), Budget()).z / tree.z


@pytest.mark.parametrize("shape", ["tree", "any"])
@given(st.data())
def test_exact_answers_agree_with_plain_monte_carlo(shape, data):
    case = data.draw(cases(shape))
    (z, z_error), (part, part_error) = case.monte_carlo()
    model = model_of(case.text)
    exact = None if model.is_empty else Exact(model)
    assert float(exact.z if exact else 0) == pytest.approx(z, abs=5 * z_error)
    if exact and exact.z:
        assert float(exact.z * exact.probability(model.queries[0])) == pytest.approx(part, abs=5 * part_error)


@pytest.mark.parametrize("reduction", ["chain", "tree"])
@given(st.lists(st.integers(1, 6), min_size=2, max_size=4), st.integers(0, 12))
def test_the_integral_counts_subsets(reduction, numbers, target):
    masks = range(2 ** len(numbers))
    expected = sum(sum(n for bit, n in enumerate(numbers) if mask >> bit & 1) == target for mask in masks)
    text, factor = subset_sum(numbers, target, reduction)
    assert Fraction(solve(text).z_fraction) * factor == count_subsets(numbers, target) == expected


def test_pieces_multiply_along_a_chain():
    told = story(model_of(subset_sum([1, 2, 4, 8, 16], 9, "chain")[0]), Budget(), towards="x5")
    assert [message.pieces for message in told.messages[:3]] == [2**2 * 2, 2**3 * 3, 2**4 * 4]


@pytest.mark.parametrize(("typed", "cause"), [("3", "two numbers"), ("3 x", "x is not"), ("1 " * 99, "subset-numbers")])
def test_bad_subset_sums(typed, cause):
    with pytest.raises((InputError, LimitError), match=cause):
        parse_numbers(typed)


def test_messages_as_formulas_and_curves():
    told = story(model_of("real x, y in [0, 2]\ny < x\nweight x"), Budget())
    sent = {message.sender: message for message in told.messages}
    assert (told.inward, str(told.z)) == (1, "8/3")
    assert sent["x"].formula == [("0 < y < 2", "(−y² +\xa04) / 2")]
    assert sent["y"].formula == [("0 < x < 2", "x")]
    at, value = sent["x"].curve
    assert value == pytest.approx(1 - at**2 / 4)


def test_an_elimination_is_written_as_guarded_polynomials():
    told = story(model_of("real x, y, z in [0, 1]\nx < y + z"), Budget())
    (first, *_), point = told.messages, {"y": 0.7, "z": 0.6}

    def value(text):
        return eval(re.sub(r"(\w) (?=[yz])", r"\1*", text.replace("−", "-").replace("\xa0", " ")), point)

    assert (first.sender, first.receivers, told.on_tree) == ("x", ("y", "z"), False)
    assert sum(value(term) for where, term in first.formula if where == "everywhere" or value(where)) == pytest.approx(
        1
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("real x\nx > 0", "line 1: x is unbounded"),
        ("real x, y in [0, 1]\nx * y < 1", "line 2, column 7: .*linear"),
        ("real x in [0, 1]\nx < y", "line 2, column 5: the name y is unknown"),
        ("real x in [0, 1]\ngiven x > 2\nquery x < 1", "zero.*evidence has measure zero"),
    ],
)
def test_refusals_name_their_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        solve(text)


def test_an_unsatisfiable_formula_shows_only_what_conflicts():
    found = solve("real x, y, z in [0, 9]\nx < y\nz > 2\ny < z\nz < x")
    assert (found.z_fraction, [clause.line for clause in found.conflict]) == ("0", [2, 4, 5])


def test_a_negative_weight_has_an_integral_but_is_no_density():
    text = "real x in [0, 3]\nweight x - 1\nquery x > 1"
    found = solve(text)
    assert (found.z_fraction, found.probability_fractions, found.density) == ("3/2", ("4/3",), False)
    assert "Pr" not in found.asked("q")
    assert solve("real x in [0, 3]\nx > 1\nweight x - 1").density


def test_z_beyond_the_floats():
    found = solve("real x in [0, 1]\nweight 10^400")
    assert (found.z, found.z_text, found.ln_z) == (None, "1.00000e+400", pytest.approx(400 * np.log(10)))
