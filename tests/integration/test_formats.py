import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from liftlab.core import InputError, LiftlabError, LimitError, wmi
from liftlab.core.files import Source
from liftlab.core.integration.formats.reading import read_problem
from liftlab.core.integration.formats.writing import write_problem
from liftlab.core.integration.gallery import EXAMPLES
from tests.integration.reference import cases

FORMATS = ("text", "smtlib", "pywmi", "wmpy")


def outcome(text):
    try:
        found = wmi(Source("test", text), method="exact")
    except InputError as error:
        assert "zero" in error.cause
        return None
    return found.z_fraction, found.probability_fractions


def written(text, form):
    return write_problem(read_problem(Source("test", text)), form)


@pytest.mark.parametrize("form", FORMATS)
@settings(max_examples=20)
@given(cases("any"))
def test_printing_and_reading_changes_nothing(form, case):
    printed = written(case.text, form)
    assert outcome(printed) == outcome(case.text)
    if form in ("text", "smtlib"):
        assert written(printed, form) == printed


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("name", [name for name, example in EXAMPLES.items() if "exp(" not in example.text])
def test_examples_survive_every_format(form, name):
    text = EXAMPLES[name].text
    assert outcome(written(written(text, form), "text")) == outcome(text)


def test_odd_names_survive():
    text = 'real "<b>$x$</b>", "if", é.1 in [0, 1]\n"<b>$x$</b>" < "if" < é.1'
    assert {outcome(written(text, form)) for form in FORMATS} == {("1/6", ())}


@pytest.mark.parametrize(
    ("lines", "z"),
    [
        ("weight 2.0*x^2.0", "2/3"),
        ("weight -x^2 + 1", "2/3"),
        ("weight 2^3^2", "512"),
        ("weight 1 - x - x + 1", "1"),
        ("weight 1/2/4", "1/8"),
        ("x < 1e-3", "1/1000"),
        ("bool a, b, c\na -> b -> c", "7"),
        ("bool a, b, c\na or b and c", "5"),
        ("bool a, b\nnot a and b", "1"),
        ("not x < 0.25", "3/4"),
        ("x ≤ 0.5 && x ≠ 0.1 # a comment", "1/2"),
        ("x < 0.25 or\n  x > 0.5", "3/4"),
        ("weight max(x, 1/2)", "5/8"),
        ("weight 3 if x < 1/2", "2"),
        ("(if x < 1/2 then x else 1 - x) < 1/4", "1/2"),
        ("0 <= y <= x", "1/2"),
        ("bool unused", "2"),
    ],
)
def test_the_syntax(lines, z):
    assert outcome(f"0 <= x <= 1\n{lines}")[0] == z


@pytest.mark.parametrize(
    ("line", "column", "cause"),
    [
        ("x < ", 5, "expected a number"),
        ("2 x < 1", 3, "an operator"),
        ("(x < 1", 1, "never closed"),
        ("x @ 1", 3, "no meaning"),
        ("x + 1", 1, "needs a formula"),
        ("weight log(x)", 8, "no function"),
        ("weight 1 / x", 10, "constants can divide"),
        ("real x", 6, "already declared"),
        ("x < 0,5", 6, "decimal"),
    ],
)
def test_errors_have_their_place(line, column, cause):
    with pytest.raises(InputError, match=cause) as raised:
        wmi(Source("test", f"real x in [0, 1]\n{line}\n"))
    assert (raised.value.line, raised.value.column) == (2, column)


@pytest.mark.parametrize(
    ("line", "limit"),
    [
        ("weight x^100000", "degree"),
        ("weight 9^9^9^9", "digits"),
        ("x < 1e999999999", "digits"),
        ("(" * 30_000 + "x < 1" + ")" * 30_000, "formula-depth"),
        ("not " * 30_000 + "x < 1", "formula-depth"),
        (" + ".join(f"abs(x - {index})" for index in range(40)) + " < 9", "formula-size"),
        ("x < 1\n" * 40_000, "formula-size"),
    ],
    ids=range(7),
)
def test_limits(line, limit, monkeypatch):
    monkeypatch.setenv("LIFTLAB_LIMIT_FORMULA_SIZE", "100000")
    with pytest.raises(LimitError, match=f"the limit {limit} "):
        wmi(Source("test", f"real x in [0, 1]\n{line}"))


@pytest.mark.parametrize("form", FORMATS)
@settings(max_examples=150)
@given(st.data())
def test_damaged_files_are_read_or_refused(form, data):
    text = written(EXAMPLES["relay"].text, form)
    scraps = [*'()[]{}|";,.-^/=<\\\n0e\x00é', "let", "not ", "real ", "null", "(pow ", "1e400", "(ite ", "true"]
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, len(text)))
        text = text[:start] + data.draw(st.sampled_from(["", *scraps])) + text[start + data.draw(st.integers(0, 6)) :]
    with suppress(LiftlabError):
        assert wmi(Source("test", text)).z_text


def test_pysmt_formulas():
    from pysmt.environment import Environment
    from pysmt.typing import REAL

    make = Environment().formula_manager
    x, half = make.Symbol("x", REAL), make.Real((1, 2))
    support = make.And(make.LE(make.Real(0), x), make.LE(x, make.Real(1)))
    found = wmi(support, weight=make.Times(x, x), query=make.LT(x, half))
    assert (found.z_fraction, found.probability_fractions) == ("1/3", ("1/8",))


def test_the_command(tmp_path):
    def run(*words):
        command = [Path(sys.executable).with_name("liftlab"), "wmi", *words]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    (tmp_path / "ring.wmi").write_bytes(EXAMPLES["ring"].text.replace("\n", "\r\n").encode("utf-16"))
    (tmp_path / "bad.wmi").write_text("real x in [0, 1]\nx <\n")
    exact = json.loads(run("ring.wmi", "--json").stdout)
    assert (exact["exact"], exact["z_fraction"]) == (True, outcome(EXAMPLES["ring"].text)[0])
    assert "estimate by ReCoIn. It removed 1 edge" in run("ring.wmi", "--method", "recoin", "-K", "4").stdout
    refused = run("bad.wmi")
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "bad.wmi, line 2, column 4" in refused.stderr


UNIT = "(declare-const x Real) (assert (< 0 x 1)) "
SCALED = "(define-fun scaled ((t Real) (c Real)) Real (/ (+ t x) c)) "


@pytest.mark.parametrize(
    ("commands", "z"),
    [
        (SCALED + "(weight (scaled 1 3))", "1/2"),
        (SCALED + "(weight (let ((x 7)) (* x (scaled x 15))))", "7/2"),
        (SCALED + "(define-fun twice ((x Real) (c Real)) Real (scaled (scaled x c) c)) (weight (twice 0 2))", "3/8"),
        ("(define-fun low ((c Real) (t Real)) Bool (< (* c t) 1)) (assert (low 4 x))", "1/4"),
        ("(define-fun power ((n Real)) Real (pow x n)) (weight (power 3))", "1/4"),
    ],
)
def test_a_macros_parameter_may_stand_for_a_constant(commands, z):
    assert outcome(UNIT + commands)[0] == z


def test_macros_cannot_expand_without_end():
    doubling = "".join(f"(define-fun f{n + 1} ((c Real)) Real (+ (f{n} c) (f{n} c)))" for n in range(60))
    with pytest.raises(LimitError, match="formula-size"):
        outcome(f"{UNIT}(define-fun f0 ((c Real)) Real (/ 1 c)) {doubling}")


def density(domain='[["x", "real", [0, 1]]]', rest=""):
    return f'{{"domain": {domain}, "formula": "(< (const real 0) (var real x))"{rest}}}'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("real x in [0, 2]\n0 <= x² <= 1", "write a power with"),
        (density(rest=', "weight": "(const real 2)"'), "calls it weights"),
        (density(rest=', "query": ["(const bool True)"]'), "calls it queries"),
        (density(rest=', "formula": "(const bool True)"'), "twice"),
        (density('[["x", "real", [Infinity, 1]]]'), "bounds of x"),
        (density('[["x", "real", [NaN, 1]]]'), "bounds of x"),
        (density('{"variables": ["x"], "var_types": {"x": "real", "a": "bool"}}'), "not in the list"),
        (UNIT + SCALED + "(weight (scaled 1 x))", "constants can divide"),
        (UNIT + "(define-fun f ((c Real)) Real (f c))", "not supported"),
    ],
)
def test_what_could_be_misread_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        wmi(Source("test", text))


def test_what_is_merely_unusual_is_read():
    assert outcome(density('[["x", "real", [-Infinity, 3]]]', ', "comment": "mine"'))[0] == "3"
    assert outcome(written('real "m²" in [0, 3]', "text"))[0] == "3"
