"""Bayesian networks in BIF and XMLBIF, their evidence, and telling the formats of models apart."""

import math
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from liftlab.core import InputError, LiftlabError, Source, lift, read_model

FILES = Path(__file__).parent / "files"
RAIN = (FILES / "rain.bif").read_text()
STATES = {"a": ["no", "yes"], "b": ["<5", "5-12", "12+"], "c": ["x/y", "z"]}


def bif(tables, rows):
    text = 'network "n" { property "a; note" ; }\n// a comment\n'
    for name, states in STATES.items():
        text += f"variable {name} {{\n type discrete [ {len(states)} ] {{ {', '.join(states)} }};\n"
        text += " property position = (1, 2) ;\n}\n"
    text += "".join(f"probability ( {name} ) {{ table {' '.join(map(str, tables[name]))}; }}\n" for name in "ab")
    if rows:
        cells = product(enumerate(STATES["b"]), enumerate(STATES["a"]))
        body = "".join(f"({b}, {a}) {', '.join(map(str, tables['c'][j, i]))};\n" for (j, b), (i, a) in cells)
    else:
        body = f"table {', '.join(map(str, np.moveaxis(tables['c'], -1, 0).ravel()))};"
    return f"{text}probability ( c | b, a ) {{\n{body}}}"


def xmlbif(tables):
    text = '<?xml version="1.0" encoding="US-ASCII"?>\n<BIF VERSION="0.3"><NETWORK><NAME>n</NAME>'
    for name, states in STATES.items():
        outcomes = "".join(f"<OUTCOME>{state.replace('<', '&lt;')}</OUTCOME>" for state in states)
        given = "<GIVEN>b</GIVEN><GIVEN>a</GIVEN>" if name == "c" else ""
        table = " ".join(map(str, tables[name].ravel()))
        text += f'<VARIABLE TYPE="nature"><NAME>{name}</NAME>{outcomes}</VARIABLE>'
        text += f"<DEFINITION><FOR>{name}</FOR>{given}<TABLE>{table}</TABLE></DEFINITION>"
    return text + "</NETWORK></BIF>"


@given(st.integers(0, 999))
def test_a_network_scores_as_the_chain_rule_says(seed):
    random = np.random.default_rng(seed)
    tables = {"a": random.dirichlet([1, 1]), "b": random.dirichlet([1, 1, 1]), "c": random.dirichlet([1, 1], (3, 2))}
    for text in (bif(tables, rows=True), bif(tables, rows=False), xmlbif(tables)):
        model = read_model(Source("network.txt", text))
        assert model.state_names == tuple(map(tuple, STATES.values()))
        for a, b, c in np.ndindex(2, 3, 2):
            joint = tables["a"][a] * tables["b"][b] * tables["c"][b, a, c]
            assert model.score(np.array([a, b, c])) == pytest.approx(math.log(joint))


@pytest.mark.parametrize("evidence", [{"wet": "yes"}, {"wet": True}, Source("e", "# seen\nwet = yes\n")])
def test_evidence_by_name(evidence):
    assert lift(FILES / "rain.bif", evidence).objective == pytest.approx(math.log(0.8 * 0.3))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("(no) 0.3, 0.7;", "", "line 14: .* leaves out"),
        ("(no) 0.3", "(maybe) 0.3", "line 14: .maybe. is not a state"),
        ("0.3, 0.7", "0.3, 0.3", "line 14: .* add up to 0.6"),
        ("0.2, 0.8", "0,2 0,8", "line 11: .* needs 2 numbers"),
        ("| rain", "| snow", 'line 14: .* "snow"'),
        ("[ 2 ]", "[ 3 ]", "line 3: rain needs its states"),
        ("0.7;\n}", "0.7;", "line 14: a whole block"),
    ],
)
def test_a_bad_network_names_the_cause_and_the_line(old, new, cause):
    with pytest.raises(InputError, match=cause):
        read_model(Source("rain.bif", RAIN.replace(old, new)))


def test_bad_evidence_names_its_line():
    with pytest.raises(InputError, match="line 2: wet has no state dry: its states are yes, no"):
        read_model(FILES / "rain.bif", Source("e", "rain = no\nwet = dry"))


def test_uai_entries_beyond_floats():
    for entries, best in (("1e-400 1e-401", -400), ("0 2e-320", math.log10(2) - 320), ("1e400 1", 400)):
        assert lift(Source("m.uai", f"MARKOV 1 2 1 1 0 2 {entries}")).objective == pytest.approx(best * math.log(10))


SAMPLES = ["rain.bif", "lawn.uai", "rivals.mln", "hard.mln", "pulp-max.mps", "objsense-maximize.mps", "max-flow.lp"]


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_model_under_any_name_or_reader_is_itself_or_refused(sample):
    text, objective = (FILES / sample).read_text(), lift(FILES / sample).objective
    for suffix in ("", ".txt", ".csv", ".edges", ".uai", ".bif", ".mln", ".mps", ".lp", ".xml", ".net"):
        assert lift(Source(f"model{suffix}", text)).objective == objective
    for other in {"uai", "bif", "xmlbif", "mln", "mps", "lp"} - {sample.partition(".")[2]}:
        with pytest.raises(LiftlabError):
            read_model(Source(sample, text, format=other))


@pytest.mark.parametrize("text", ["Max Anna\nAnna Bayes", "Markov 1\n1 Bayes", "NAME ROWS\nROWS N", "network a\na b"])
def test_an_edge_list_with_such_names_is_no_model(text):
    assert read_model(Source("people.txt", text, header=False)).factor_count == 2


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("pair.fg", "1\n\n2\n0 1\n2 2\n4\n0 1\n1 2\n2 3\n3 9\n", "libDAI"),
        ("asia.net", 'net\n{\n}\nnode asia\n{\n states = ("yes" "no");\n}', "Hugin"),
        ("f.txt", "c a formula\np cnf 2 1\n1 -2 0\n", "CNF"),
        ("p.lp", "/* plan */\nmax: 3x + 2y;\nc1: x + y <= 4;", "lp_solve"),
    ],
)
def test_other_formats_are_refused_by_name(name, text, cause):
    with pytest.raises(InputError, match=cause):
        read_model(Source(name, text))


def test_names_with_spaces_and_intervals_need_no_quotes():
    text = """network unknown { }
    variable soil type { type discrete [ 2 ] { very dry, wet }; }
    variable age { type discrete [ 2 ] { (0, 1], (1, 2] }; }
    variable crop { type discrete [ 2 ] { poor, rich }; }
    probability ( soil type ) { table 0.4, 0.6 ; }
    probability ( age ) { table 0.3, 0.7 ; }
    probability ( crop | soil type, age ) { ( very dry, (1, 2] ) 0.9, 0.1; default 0.5, 0.5; }"""
    model = read_model(Source("farm.bif", text))
    assert model.state_names[:2] == (("very dry", "wet"), ("(0, 1]", "(1, 2]"))
    assert model.score(np.array([0, 1, 0])) == pytest.approx(math.log(0.4 * 0.7 * 0.9))


def test_a_uai_network_with_its_tables_transposed_is_refused():
    start = "BAYES 2  2 3  2  1 0  2 0 1  2 0.4 0.6  6 "
    with pytest.raises(InputError, match="child changing slowest"):
        read_model(Source("n.uai", start + "0.1 0.5  0.2 0.25  0.7 0.25"))
    for table in ("0.1 0.2 0.7  0.5 0.25 0.25", "0.1 0.2 0  0.5 0.25 0"):  # the second has taken in evidence
        model = read_model(Source("n.uai", start + table))
        assert model.score(np.array([1, 0])) == pytest.approx(math.log(0.6 * 0.5))
