"""Uploading models and evidence in the Lifting lab."""

import math
from pathlib import Path

import pytest

FILES = Path(__file__).parent.parent / "models/files"
NETWORK = "t = {A, B}\nP(t)\nQ(t)\n1 P(x)\n"


def test_a_network_is_told_by_its_content_and_takes_evidence_by_name(visitor):
    visitor.open("lifting").click("Upload a model").upload("Model file", "garden.txt", (FILES / "rain.bif").read_text())
    assert float(visitor.tile("Upper bound").replace("−", "-")) == pytest.approx(math.log(0.56), abs=1e-3)
    visitor.upload("Evidence file", "seen.txt", "wet = yes")
    assert float(visitor.tile("Upper bound").replace("−", "-")) == pytest.approx(math.log(0.24), abs=1e-3)
    before = visitor.state()
    assert "libDAI" in visitor.upload("Model file", "pair.fg", "1\n\n2\n0 1\n").errors()[0]
    assert visitor.state() == before


def test_a_new_network_keeps_the_query_and_the_evidence(visitor):
    own = {"lifting.mln": {"name": "a.mln", "text": NETWORK}, "lifting.db": {"name": "a.db", "text": "P(A)\nQ(A)"}}
    visitor.open("lifting", {"lifting.model": "mln", "lifting.query": "P", **own}).click("Upload a model")
    assert visitor.upload("Model file", "b.mln", NETWORK.replace("1 P", "3 P")).tile("Upper bound") == "6"
    assert "a.db, line 2" in visitor.upload("Model file", "c.mln", NETWORK.replace("Q(t)", "")).errors()[0]
    assert (visitor.state()["lifting.db"].text, visitor.state()["lifting.query"]) == ("P(A)\nQ(A)", "P")


def test_evidence_is_checked_against_the_typed_network(visitor):
    visitor.open("lifting", {"lifting.model": "mln"}).fill("Model text", "Tall(person)\n2 Tall(x)")
    assert visitor.click("Upload a model").upload("Evidence file", "e.db", "Tall(Ann)").tile("Upper bound") == "2"
    assert not visitor.errors()
