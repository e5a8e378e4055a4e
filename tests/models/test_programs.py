"""LP and MPS files, as other programs write them and as people type them."""

import math
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from liftlab.core import InputError, LiftlabError, Source, lift, read_model

FILES = Path(__file__).parent / "files"
WRITTEN = sorted((FILES / "written").iterdir())
"""One program, written by PuLP 3.3 (without its constant, 7), Gurobi, SCIP, OR-Tools and GLPK, which all give 18.5."""
MPS = "NAME p\n{}ROWS\n N obj\n L c\nCOLUMNS\n x obj 1 c 1\nRHS\n RHS c 4\n{}ENDATA\n"


def lp(text):
    return read_model(Source("p.lp", text))


@pytest.mark.parametrize("path", WRITTEN, ids=lambda path: path.name)
def test_other_programs_files_give_their_answer_under_any_name(path):
    text = path.read_text()
    if path.name in ("glpk.mps", "glpk-fixed.mps"):  # GLPK leaves the sense out
        assert "names no sense" in read_model(path).reading
        text = text.replace("\nROWS", "\nOBJSENSE MAX\nROWS")
    for name in (path.name, "plan.txt", "plan.uai"):
        assert lift(Source(name, text)).objective == pytest.approx(11.5 if "pulp" in path.name else 18.5)


@pytest.mark.parametrize(
    "sense", ["OBJSENSE MAX\n", "OBJSENSE\n    MAXIMIZE\n", "OBJSENCE Maximise\n", "*SENSE:Maximize\n"]
)
def test_the_sense_in_all_its_spellings(sense):
    assert lift(Source("p.mps", MPS.format(sense, ""))).objective == 4
    assert lift(Source("p.mps", MPS.format(sense.replace("MAX", "MIN").replace("Max", "Min"), ""))).objective == 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (MPS.format("", "BOUNDS\n UP B X 2\n"), "line 10: .* X, which is not among"),
        (MPS.format("", "BOUNDS\n UP B x -1\n"), "line 10: .* negative upper bound"),
        (MPS.format("", "BOUNDS\n UP B x 1,5\n"), "line 10: .* a point for decimals"),
        (MPS.format("", "").replace("obj 1 c", "obj 1,5 c"), "line 6: .* a point for decimals"),
        (MPS.format("", "").replace("c 4", "c four"), "line 8: "),
        (MPS.format("OBJSENSE UP\n", ""), "line 2: the sense is MAX or MIN"),
        (MPS.format("", "").replace("ENDATA", ""), "cut short"),
    ],
)
def test_what_an_mps_reader_would_misread_is_refused_with_its_line(text, cause):
    with pytest.raises(InputError, match=cause):
        read_model(Source("p.mps", text))


@pytest.mark.parametrize(
    ("text", "objective"),
    [
        ("max x + 2 x st x <= 4 end", 12),
        ("MAXIMISE\n 2\N{NO-BREAK SPACE}*\N{NO-BREAK SPACE}x − y\ns.t.\n x ≤ 4; \n y ≥ 1", 7),
        ("Minimize\n cost: end - start\nSubject To\n end - start >= 2\n bin + 1 =< 3\nBounds\n bin free\nEnd", 2),
        ("Maximize\n 3x[a-b]+2e1y\nSubject To\n 1 <= x[a-b]\n + y <= 2\n c: y <= .5 d: y >= 0\nEnd", 14.5),
        ("Maximize\n x + y + - 2\nSubject To\n c: 4 >= x\nBounds\n -inf <= x <= 1e30\nBinary\n y\nEnd\nnotes", 3),
    ],
)
def test_lp_files_as_people_type_them(text, objective):
    assert lift(lp(text)).objective == pytest.approx(objective)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("2 (x + y) <= 4", "line 4: .* no brackets"),
        ("x + [ x * y ] <= 4", "line 4: .* not linear"),
        ("x^2 <= 4", "line 4: .* not linear"),
        ("x <= 2 y\n y <= 1", 'line 4: .* "y" does not fit'),
        ("x <= y", "line 4: "),
        ("x y <= 4", "line 4: "),
        ("x/2 <= 4", "line 4: "),
        ("1,5 x <= 4", "line 4: "),
        ("x <= 1,5", "line 4: "),
        ("x + y\n c: x <= 1", "line [45]: "),
        ("b = 1 -> x <= 1", "line 4: "),
        ("x <= 4\nBounds\n X <= 2", "line 6: X is in no row"),
        ("x <= 4\nSOS\n s: S1:: x:1 y:2", "line 5: .* no part of a linear program"),
        ("1e999 x <= 4", "not a finite number"),
    ],
)
def test_what_an_lp_reader_would_misread_is_refused_with_its_line(rows, cause):
    with pytest.raises(InputError, match=cause):
        lp(f"Maximize\n x + y\nSubject To\n {rows}\nEnd\n")


@given(st.data())
def test_an_lp_file_holds_the_numbers_that_were_written(data):
    names = ["x", "e", "e2", "x[1,-2]", "y(a,b)", "_", "état", "st_", "infant", "free1"]
    numbers = st.sampled_from([0, 1, -1, 2.5, -1e-7, 3e15])
    table = np.array(data.draw(st.lists(st.lists(numbers, min_size=11, max_size=11), min_size=2, max_size=4)), float)
    gap = data.draw(st.sampled_from([" ", "\n ", "\t"]))
    sums = [gap.join(f"{value:+} {name}" for value, name in zip(row, names, strict=False)) for row in table]
    rows = "".join(f"{text} >= {row[-1]}\n" for text, row in zip(sums[1:], table[1:], strict=True))
    program = lp(f"min\n{sums[0]} {table[0, -1]:+}\nst\n{rows}end")
    assert (list(program.column_names), [*program.cost, program.offset]) == (names, table[0].tolist())
    assert np.array_equal(np.column_stack([program.matrix.toarray(), program.row_lower]), table[1:])


@given(
    st.sampled_from(WRITTEN),
    st.lists(st.tuples(st.integers(0, 9999), st.text("xé019 .,+-([$*:<=\n", max_size=3)), min_size=1, max_size=3),
)
def test_damaged_files_give_a_program_or_a_refusal(path, edits):
    text = path.read_text()
    for place, noise in edits:
        text = text[: place % len(text)] + noise + text[place % len(text) + 1 :]
    with suppress(LiftlabError):
        program = read_model(Source(path.name, text))
        assert math.isfinite(program.cost.sum() + program.matrix.sum())
