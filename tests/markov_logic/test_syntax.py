import math
from contextlib import suppress
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from liftlab.core import InputError, LiftlabError, lift, marginals
from liftlab.core.files import Source
from liftlab.core.lifting.formats import model_format
from liftlab.core.lifting.reading import read_model

FILES = Path(__file__).parents[1] / "models" / "files"
DECLARED = "t = {A, B}\nP(t)\nQ(t)\nR(t, t)\n"


def mln(text, facts=None, query=()):
    return read_model(Source("m.mln", text), facts and Source("e.db", facts), query)


@pytest.mark.parametrize(
    ("formula", "count"),
    [
        (
            "P(x) ^ Q(x) v !R(x, x) => P(A)",
            lambda p, q, r: sum(((p[x] and q[x]) or not r[x, x]) <= p[0] for x in (0, 1)),
        ),
        ("R(x, y) ^ x != y <=> P(y)", lambda p, q, r: sum((r[x, y] and x != y) == p[y] for x, y in np.ndindex(2, 2))),
        ("EXIST y R(x, y) ^ Q(y)", lambda p, q, r: sum(any(r[x] & q) for x in (0, 1))),
        ("FORALL x P(x) => EXIST y R(y, x)", lambda p, q, r: all(p <= r.any(axis=0))),
        ("P(x) v x = B", lambda p, q, r: 1 + p[0]),
    ],
)
def test_a_formula_counts_its_true_groundings(formula, count):
    model = mln(f"{DECLARED}-1.5 {formula}")
    for world in map(np.array, product((0, 1), repeat=8)):
        assert model.score(world) == pytest.approx(-1.5 * count(world[:2], world[2:4], world[4:].reshape(2, 2)))


def test_open_and_closed_predicates():
    model = mln(DECLARED, "P(A)\n!Q(B)", "Q")
    assert model.evidence[:5].tolist() == [1, 0, -1, 0, -1]
    assert model.names[5] == "R(A,B)"


def test_hard_formulas_and_exclusive_arguments():
    assert lift(FILES / "hard.mln").objective == -6
    assert lift(FILES / "hard.mln", FILES / "broken.db", "P,Q", level="exact").status == "infeasible"
    assert lift(mln("t = {A, B}\nc = {1, ..., 3}\nHas(t, c!)\n1 Has(x, k)"), level="exact").objective == 2


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("S(x) ^ EXIST y F(x,y) v S(y)", "S(x) ^ (EXIST y (F(x,y) v S(y)))"),
        ("!exist y F(x,y)", "FORALL y !F(x,y)"),
        ("S(x) <=> Forall y F(x,y)", "S(x) <=> (F(x,A) ^ F(x,B))"),
        ("S(x)\n  ^ F(x,y)\n  => S(y)\n  v Exist(y)", "!S(x) v !F(x,y) v S(y) v Exist(y)"),
    ],
)
def test_formulas_as_people_type_them(typed, plain):
    head = "p = {A, B}\nS(p)\nF(p, p)\nExist(p)\n1.5 "
    one, other = (read_model(Source("a.mln", head + text)) for text in (typed, plain))
    assert all(one.score(states) == other.score(states) for states in np.array(list(np.ndindex((2,) * 8))))


def test_evidence_on_one_block_leaves_the_other_blocks_open():
    network = Source("a.mln", "p = {A, B}\nc = {Red, Blue}\nHas(p, c!)\n1 Has(x, Blue)")
    states = lift(network, Source("a.db", "Has(A, Red)")).to_dict()["assignment"]
    assert [name for name, state in states.items() if state] == ["Has(A,Red)", "Has(B,Blue)"]


def chance(text, atom, facts=None, query=()):
    return marginals(mln(text, facts, query), algorithm="exact").marginals[atom][1]


def same_scores(one, other):
    worlds = np.random.default_rng(0).integers(0, 2, (50, len(one)))
    return one.names == other.names and all(one.score(w) == pytest.approx(other.score(w)) for w in worlds)


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("log(0.8/0.2) P(?x)", f"{math.log(4)} P(x)"),
        ("-log(float(2)/3) P(x)\nlogx(0) Q(x)", f"{math.log(1.5)} P(x)\n-100 Q(x)"),
        ("log(0) P(A) ^ Q(A)\n-float('inf') R(A, A)", "!(P(A) ^ Q(A)).\n!R(A, A)."),
        ("@2 R(+?x, ?y) ^ ?x =/= ?y", "2 R(x, y) ^ !(x = y)"),
        ("#fixweight\n1 *P(x) ^ Q(x)", "1 P(x) ^ Q(x)\n1 !P(x) ^ Q(x)"),
        ("1 [forall x P(x)] ^ [exist ?y Q(?y)]", "1 P(A) ^ P(B) ^ (Q(A) v Q(B))"),
        ("1 R(u, v) ^ u != v\n2 P(v) v v = A\n3 v != A ^ Q(v)", "1 R(x, y) ^ x != y\n2 P(x) v x = A\n3 Q(B)"),
        ("1 P(x) v\nQ(x) &\nP(A)", "1 P(x) v Q(x) ^ P(A)"),
    ],
)
def test_other_programs_spellings(typed, plain):
    assert same_scores(mln(DECLARED + typed), mln(DECLARED + plain))


def test_small_letters_are_constants_where_the_file_says_so():
    assert lift(mln("animal = {cat, dog, hen}\nBarks(animal)\n-1 Barks(x)\nBarks(dog).")).objective == -1
    assert mln("Is(thing, colour)\n1 Is(?x, blue)", "Is(cup, red)").names == ("Is(cup,blue)", "Is(cup,red)")


def test_ranges_and_comparisons_of_numbers():
    model = mln("day = {-1, 0, ..., 2, 10}\nhalf = {1..2}\nOn(day)\nH(half)\n1 On(d) ^ d >= 2\n1 On(d) ^ H(h) ^ d < h")
    assert model.names[:5] == ("On(-1)", "On(0)", "On(1)", "On(2)", "On(10)")
    assert lift(model, level="exact").objective == 2 + 5


def test_predicates_without_arguments_and_empty_domains():
    model = mln("level = {}\nRain\nWet()\nHas(level)\n1 Rain\n2 Rain() => Wet\n-0.5 Wet\n3 Has(x)\n5 !EXIST x Has(x)")
    assert model.names == ("Rain", "Wet") and lift(model).objective == 2.5 + 5
    assert model.reading.endswith("no constants of type level")


def test_a_star_closes_a_predicate_unless_it_is_asked_for():
    text = "t = {A}\n*P(t)\nQ(t)\n1 P(x)"
    assert mln(text).reading == "a Markov logic network; open: Q; closed, so false unless given: P"
    assert (lift(mln(text)).objective, lift(mln(text, query="P")).objective) == (0, 1)


def test_soft_evidence_and_weighted_predicates():
    assert chance(DECLARED, "P(A)", "0.8 P(A)") == pytest.approx(0.8)
    assert chance(DECLARED + "log(2) P(x)", "P(A)", "0.2 !P(A)") == pytest.approx(8 / 9)
    assert chance("t = {A}\nP(t) 3.0 1.0", "P(A)") == pytest.approx(0.75)
    assert chance("t = {A}\nc = {1, ..., 30}\nHas(t, c?)", "Has(A,7)") == pytest.approx(1 / 31)


def test_a_dict_is_read_as_a_file_is():
    network = Source("m.mln", DECLARED)
    given = read_model(network, {"R(A, B)": True, "P(A)": None, "Q(B)": np.False_}, "Q")
    assert given.evidence.tolist() == mln(DECLARED, "R(A,B)\n?P(A)\n!Q(B)", "Q").evidence.tolist()
    with pytest.raises(InputError, match="True, False"):
        read_model(network, {"P(A)": "yes"})


def test_other_files_are_opened_only_for_a_network_given_by_its_path(tmp_path):
    (tmp_path / "types.mln").write_text(DECLARED + '#include "main.mln"')
    (tmp_path / "query.db").write_text("// asked\nP(x)\nR(A, y)")
    (main := tmp_path / "main.mln").write_text(f'#include "{tmp_path}/types.mln"\n1 P(x)')
    assert lift(main, {"P(A)": True}, str(tmp_path / "query.db")).objective == 2
    with pytest.raises(InputError, match="line 1: #include works only"):
        lift(Source(str(main), main.read_text()))
    with pytest.raises(InputError, match="is not one of"):
        mln(DECLARED, query=str(tmp_path / "query.db"))


@pytest.mark.parametrize(
    ("text", "facts", "cause"),
    [
        ("P(x) => Q(x)", None, "line 5: .* template for learning"),
        ("1 P(x) => Q(x) => P(A)", None, "read in two ways"),
        ("P(Q(x)) = 0.4", None, "constraint on a probability"),
        ("t mother(t)", None, "functions are not read"),
        ("1 P(mother(x))", None, "functions"),
        ("log(-1) P(x)", None, "has no value"),
        ("log(__import__('os')) P(x)", None, "has no value"),
        ("1 P(x) ^ x < 3", None, "the t A is none"),
        ("n = {0, 2, ..., 8}", None, "steps of one"),
        ("n = {A1, ..., A8}", None, "whole numbers"),
        ("1 " + "!" * 500 + "P(x)", None, "too deeply"),
        ("", "1.5 P(A)", "line 1: .* probability"),
        ("", "P(A)\n---\nP(B)", "several databases"),
        ("", "P(A)\n!P(A)", "line 2: .* another value"),
    ],
)
def test_what_is_not_read_is_refused_by_name(text, facts, cause):
    with pytest.raises(InputError, match=cause):
        mln(DECLARED + text, facts)


@pytest.mark.parametrize(
    ("text", "known"),
    [
        ("// people\nperson = {A}", "mln"),
        ("*Knows(person, person) // closed\n\n-1.5  !Knows(a, b)", "mln"),
        ("Rain\nWet\n2 Rain => Wet", "mln"),
        ("P(t)\nP(x) v P(A).\n", "mln"),
        ("a\n1 2\nb c", None),
        ("f(x)\nf(x) g(x)\n", None),
    ],
)
def test_a_network_is_known_by_its_content(text, known):
    assert model_format(Source("file.txt", text)) == known


@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(0, 999), st.text('xAv09 .,-+*?#<>"(){}[]!^=\n', max_size=2)), max_size=3))
def test_damaged_networks_give_an_answer_or_a_refusal(edits):
    text = (
        "n = {1, ..., 3}\n*P(n)\nR(n, n!)\nW\nlog(3/2) *P(x) ^ x < 2 => W\nEXIST y R(x, y) v x = y.\n|P(1)\n0.3 R(1, 2)"
    )
    for place, noise in edits:
        text = text[: place % len(text)] + noise + text[place % len(text) + 1 :]
    network, _, facts = text.partition("|")
    with suppress(LiftlabError):
        model = mln(network, facts)
        assert not math.isnan(model.score(np.zeros(len(model), int)))
