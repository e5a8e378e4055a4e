"""The public library: each function explains itself, its examples run, and the reference page is made from them."""

import ast
import doctest
import inspect
import re
from collections import Counter
from pathlib import Path

import pytest

from liftlab import core
from tests import reference_page

FUNCTIONS = [name for name in core.__all__ if inspect.isfunction(getattr(core, name))]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_describes_each_parameter_and_has_an_example(name):
    function = getattr(core, name)
    parts = reference_page.sections(function.__doc__)[1]
    heads = re.findall(r"^(\S.*?)(?: : .*)?$", parts.get("Parameters", ""), re.MULTILINE)
    assert set(re.findall(r"\w+", " ".join(heads))) == set(inspect.signature(function).parameters)
    assert ">>>" in parts["Examples"]


@pytest.mark.parametrize("name", core.__all__)
def test_the_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for example in doctest.DocTestFinder().find(getattr(core, name), name, globs={}):
        runner.run(example)
    assert runner.failures == 0


def test_the_reference_page_is_current():
    assert reference_page.PAGE.read_text("utf-8") == reference_page.page(), "run: python -m tests.reference_page"


def test_no_name_is_defined_twice():
    """Each method of integration has its `integrate`, and programs import two `why_apart` from their modules."""
    trees = (ast.parse(path.read_text("utf-8")) for path in Path(core.__file__).parent.rglob("*.py"))
    names = Counter(
        node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef | ast.FunctionDef)
    )
    assert {name for name, count in names.items() if count > 1 and not name.startswith("_")} == {
        "integrate",
        "why_apart",
    }
