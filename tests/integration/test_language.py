"""Definitions, means, observed values and exp, in every format, and problems given as strings."""

import json
from fractions import Fraction
from pathlib import Path

import pytest
import z3
from hypothesis import given, settings
from hypothesis import strategies as st

from liftlab.core import InputError, LimitError
from liftlab.core.files import Source
from liftlab.core.integration.exact.solver import Exact
from liftlab.core.integration.formats.reading import read_problem
from liftlab.core.integration.formats.to_pysmt import to_pysmt
from liftlab.core.integration.formats.writing import write_problem
from liftlab.core.integration.formula.checks import conflicting, is_density
from liftlab.core.integration.formula.model import compile_problem
from tests.integration.reference import cases, model_of

FORMATS = ("text", "smtlib", "pywmi", "wmpy")
SQUARE = "real x, y in [0, 1]\n"


def answers(*parts, **named):
    """Z, then the probabilities and the means."""
    model = compile_problem(read_problem(*parts, **named))
    if model.is_empty or not (exact := Exact(model)).z:
        return "0"
    return " ".join(map(str, (exact.z, *map(exact.probability, model.queries), *map(exact.mean, model.means))))


KNOWN = [
    (SQUARE + "let t = x + y\nweight t\nquery t < 1", "1 1/3"),
    (SQUARE + "query late\nlet late = t > 1\nlet t = s + y\nlet s = x\nlet two = 2\nweight two", "2 1/2"),
    (SQUARE + "let t = x + y\n0 <= t <= 1", "1/2"),
    (SQUARE + 'let "a b" = x; let c = "a b" + y; let d = c; mean d', "1 1"),
    (SQUARE + "y < x\nmean x\nmean x * y - 1\nmean -x + 1\nmean (y)\nmean 3", "1/2 2/3 -3/4 1/3 1/3 3"),
    (SQUARE + "bool a\nweight 3 if a\nmean if a then x else 0\nmean max(x, y)\nmean -y", "4 3/8 2/3 -1/2"),
    (SQUARE + "weight x + y\ngiven x = 0.5\nquery y < 0.5\nquery x <= 0.5\nquery x < 0.5\nmean x", "1 3/8 1 0 1/2"),
    (SQUARE + "given 0.5 = x and y = 2 * x - 0.75\nweight x + y", "3/4"),
    (SQUARE + "given 2 * x = 1", "1/2"),
    (SQUARE + "let t = x + y\ngiven t = 1.5\nmean x", "1/2 3/4"),
    (SQUARE + "given x = 0.5\ngiven x = 1/2", "1"),
    (SQUARE + "given x = 0.5\ngiven x = 0.6", "0"),
    (SQUARE + "given x = 1\ny < x", "1"),
    (SQUARE + "given x = 2", "0"),
    (SQUARE + "x = y", "0"),
    ("real x\nweight 1 if 0 < x < 1 else 0", "1"),
    ("real x, y\nweight max(0, 1 - abs(x)) * (if 0 < y - x < 2 then 1 else 0)\nmean y", "2 1"),
    ("real x\nx > 0\nweight ite(x < 1, 1, 0) + ite(x < 3, x, 0)", "11/2"),
    ("real let, mean, exp, int in [0, 1]\nlet < mean\nmean - exp < 0\nexp * 2 < 2\nint < 1\nquery mean < 1", "1/6 1"),
    ("bool let, mean\nlet\nmean or not let\nmean", "1"),
    ("real mean in [0, 1]\nlet let = mean * 2\nmean mean\nmean let\nmean - mean", "1 1/2 1 -1/2"),
    (SQUARE + "weight exp(0)", "1"),
]


@pytest.mark.parametrize(("text", "expected"), KNOWN)
def test_statements_keep_their_meaning_in_every_format(text, expected):
    assert answers(text) == expected
    for form in FORMATS:
        written = write_problem(read_problem(text), form)
        assert answers(written) == answers(write_problem(read_problem(written))) == expected


def test_definitions_are_written_by_name():
    steps = "".join(f"let t{k + 1} = t{k} + t{k}\n" for k in range(60))
    problem = read_problem(f"real t0 in [0, 1]\n{steps}mean t60")
    assert "let t60 = t59 + t59\n" in write_problem(problem)
    assert answers(write_problem(problem, "smtlib")) == f"1 {2**59}"


@pytest.mark.parametrize("form", FORMATS)
def test_exp_is_read_and_written_but_has_no_exact_answer(form):
    model = model_of(write_problem(read_problem(SQUARE + "weight (1 + x) / exp(y^2)"), form))
    assert (model.is_polynomial, is_density(model)) == (False, True)
    with pytest.raises(LimitError, match="exp is no polynomial"):
        Exact(model)


@pytest.mark.parametrize(
    ("lines", "line", "cause"),
    [
        ("let a = b\nlet b = a + 1", 3, "by means of itself"),
        ("let x = 1", 2, "takes no declaration"),
        ("let a = 1\nlet a = 2", 3, "already declared"),
        ("let a < 1", 2, "let a = "),
        ("let a = z", 2, "z is unknown"),
        ("mean x < 1", 2, "needs a number"),
        ("exp(x) < 2", 2, "linear.*exp"),
        ("int n in [0, 5]", 2, "n is an integer"),
        ("real z\nweight exp(-z^2)", 2, "z is unbounded"),
        ("real z\nweight 2 if 0 < z < 1", 2, "z is unbounded"),
    ],
)
def test_refusals(lines, line, cause):
    with pytest.raises(InputError, match=cause) as raised:
        model_of(SQUARE + lines)
    assert raised.value.line == line


@pytest.mark.parametrize(
    ("line", "remarked"),
    [
        ("a -> y = x + 1", True),
        ("weight 2 if x = 0.5", True),
        ("given abs(x) = 0.5", True),
        ("not (x != y) or a", True),
        ("x != y", False),
        ("x = y -> a", False),
        ("x + y = y + x", False),
        ("given x = 0.5\nweight 2 if x = 0.25", False),
        ("query x = y", False),
    ],
)
def test_an_equation_that_empties_a_branch_gets_a_remark(line, remarked):
    remarks = model_of(f"{SQUARE}bool a\n{line}").remarks
    assert [(remark[:7], "let" in remark) for remark in remarks] == [("line 3:", True)] * remarked


def test_a_value_out_of_range_is_blamed():
    assert [clause.line for clause in conflicting(model_of(SQUARE + "given x = 2"))] == [1, 2]


def test_a_wide_comparison_without_volume_is_found_out():
    total = " + ".join(f"abs({name})" for name in "abcde")
    for lines, found in ((f"{total} <= 1\n{total} >= 1", 2), (f"{total} = 1", 1), (f"{total} < 0.001", 0)):
        assert len(conflicting(model_of(f"real a, b, c, d, e in [-1, 1]\n{lines}"))) == found


X, Y, T, A = "(var real x)", "(var real y)", "(var real t)", "(var bool a)"
PLUS_TWO = f"(+ {X} (const real 2))"


def wmpy(formula, *more):
    domain = [["x", "real", [0, 4]], *more]
    return json.dumps({"domain": domain, "formula": formula, "weights": Y, "queries": [f"(< {Y} (const real 3))"]})


ALIASES = [
    (wmpy(f"(& (= {Y} {PLUS_TWO}) (<= {Y} (const real 4)))", ["y", "real", None]), "6 5/12"),
    (wmpy(f"(& (= {PLUS_TWO} {Y}) (<= {Y} (const real 4)))"), "6 5/12"),
    (wmpy(f"(& (= {Y} (+ {T} {X})) (= {T} (const real 2)))"), "16 5/32"),
    (wmpy(f"(& (= {Y} {PLUS_TWO}) (= {Y} {X}))"), "0"),
    (wmpy(f"(= {Y} {PLUS_TWO})", ["y", "real", [0, 9]]), "0"),
    (wmpy(f"(ite {A} (= {Y} {X}) (= {Y} {PLUS_TWO}))", ["a", "bool", None]), "24 7/24"),
    (wmpy(f"(| (= {Y} {X}) (= {Y} {PLUS_TWO}) (= {X} {Y}))"), "24 7/24"),
    (wmpy(f"(| (= {Y} {X}) (& (< (const real 0) {Y}) (< {Y} {X})))", ["y", "real", None]), "32/3 27/32"),
]


@pytest.mark.parametrize(("text", "expected"), ALIASES)
def test_wmpys_aliases(text, expected):
    assert answers(text) == answers(write_problem(read_problem(text))) == expected


UNIT = "(declare-const x Real) (assert (< 0 x 1)) "


SMTLIB = [
    ("(define-const h Real 0.5) (assert (< x h))", "1/2"),
    ("(define-sort T () Real) (define-sort U () T) (declare-const y U) (assert (< 0 y 3))", "3"),
    ("(assert (! (< (! (* 2 x) :named twice) 1) :named low)) (query (and low (< twice 0.5)))", "1/2 1/2"),
    ("(exit) (assert (< x 0.5)) and (anything |", "1"),
    ("(define-fun exp ((t Real)) Real t) (weight (exp x)) (mean x)", "1/2 2/3"),
]


@pytest.mark.parametrize(("commands", "expected"), SMTLIB)
def test_smtlib_commands(commands, expected):
    assert answers(UNIT + commands) == expected


@pytest.mark.parametrize(
    "text", [UNIT + "(define-sort N () Int) (declare-const count N)", wmpy(A, ["count", "int", [0, 3]])]
)
def test_integers_are_refused_by_name(text):
    with pytest.raises(InputError, match=r"count has the (sort Int|type int)"):
        read_problem(text)


def test_parts_use_the_problems_definitions():
    by_smtlib = "(declare-const t Real) (assert (< t 1))"
    found = answers(SQUARE + "let t = x + y", "t", ["t < 1", by_smtlib], means="t\nx")
    assert found == "1 1/3 1/3 7/6 7/12"


def test_a_string_is_a_file_or_else_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"p.wmi": SQUARE + "bool a, b", "x<1.txt": "x < 1/4", "a": "x < 1/2"}.items():
        Path(name).write_text(text)
    assert answers("p.wmi", "x", ["x<1.txt", "b", Path("a"), "./a", "(a)"]) == "2 1/16 1/2 1/4 1/4 1/2"
    refusals = {
        "a": "both a file's name and a formula",
        "missing.smt2": r"missing\.smt2: cannot be read",
        "missing": "no such file.*the name missing is unknown",
        "x <": "line 1, column 4",
        "x\0": "no such file",
    }
    for query, cause in refusals.items():
        with pytest.raises(InputError, match=cause):
            read_problem("p.wmi", queries=query)


def test_the_format_can_be_told():
    text = "; real x in [0, 3]"
    assert answers(Source("p", text, format="text")) == "3"
    with pytest.raises(InputError, match="there are text, smtlib and json"):
        read_problem(Source("p", text, format="gml"))


def test_the_reading():
    assert model_of(KNOWN[0][0]).read_as == "formula text; 2 reals, 1 definition, a weight, 1 query"
    assert read_problem(UNIT).read_as == "SMT-LIB; 1 real, no weight"


@settings(max_examples=15)
@given(cases("any"))
def test_the_way_to_pysmt_and_back(case):
    from pysmt.environment import Environment

    environment = Environment()
    formulas = to_pysmt(read_problem(case.text), environment)
    make = environment.formula_manager
    mentioned = [make.Or(v, make.Not(v)) for v in formulas.variables if v.symbol_type().is_bool_type()]
    assert answers(make.And(formulas.support, *mentioned), formulas.weight, formulas.queries) == answers(case.text)


@settings(max_examples=25)
@given(cases("any"), st.randoms(use_true_random=True))
def test_z3_reads_exported_smtlib_as_the_same_functions(case, chance):
    """Z3 lacks `weight` and `query`, so here they become equations for two new names."""
    import numpy as np

    text = write_problem(read_problem(f"{case.text}\nlet spare = x0 + 1/3\nspare > -9"), "smtlib")
    lines = ["(declare-const heavy Real) (declare-const asked Bool)"]
    for line in text.splitlines():
        command, _, rest = line.partition(" ")
        name = {"(weight": "heavy", "(query": "asked"}.get(command)
        lines.append(f"(assert (= {name} {rest})" if name else line)
    asserted = list(z3.parse_smt2_string("\n".join(lines)))
    query = asserted.pop().arg(1)
    weight = asserted.pop().arg(1) if case.weights else z3.RealVal(1)
    point = {name: Fraction(chance.uniform(*span)) for name, span in case.reals.items()}
    truths = {name: chance.random() < 0.5 for name in case.booleans}
    pairs = [(z3.Real(n), z3.RealVal(v)) for n, v in point.items()] + [
        (z3.Bool(n), z3.BoolVal(v)) for n, v in truths.items()
    ]
    support, query, weight = (z3.simplify(z3.substitute(each, *pairs)) for each in (z3.And(asserted), query, weight))
    values = {n: np.float64(v) for n, v in point.items()} | {n: np.bool_(v) for n, v in truths.items()} | {"np": np}
    assert z3.is_true(support) == all(eval(code, values) for _, code in case.clauses)
    assert z3.is_true(query) == eval(case.query[1], values)
    assert float(weight.as_fraction()) == pytest.approx(np.prod([eval(code, values) for _, code in case.weights]))


def test_a_tower_of_constant_choices_is_refused_before_it_is_worked_out():
    squares = "".join(f"let t{k + 1} = t{k} * t{k}\n" for k in range(50))
    with pytest.raises(LimitError, match="digits"):
        read_problem(f"bool a\nlet t0 = ite(a, 2, -3)\n{squares}weight 1 + t50")


@pytest.mark.parametrize("form", FORMATS[1:])
def test_nested_abs_is_refused_where_it_would_triple_at_each_level(form):
    with pytest.raises(LimitError, match="formula-size"):
        write_problem(read_problem(SQUARE + "mean " + "abs(x + " * 14 + "-1" + ")" * 14), form)
