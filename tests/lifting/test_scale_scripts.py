"""The scripts behind the Scale chapter's Python button."""

import pytest

from liftlab.explorer.labs.lifting import script
from tests.lifting.test_lab import scene


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"clicked": {"Talks(Ann)": 1}}, "ground_variables [7, 25]"),
        ({"model": "smokers"}, "ground_variables [16, 85]\nlifted_variables [8, 8]"),
        ({"model": "smokers3", "known": 2}, "size [2, 5]"),
        ({"model": "mln", "level": 0}, "size [2, 5]"),
        ({"model": "ising", "level": 1}, "lifted_objective [3.0]"),
        ({"model": "matching", "family": "path", "known": 3}, "lifted_objective [2.0]"),
        ({"model": "flow", "family": "complete"}, "lifted_objective [4.0]"),
        ({"model": "cut", "domain": 2}, "lifted_objective [4.0]"),
    ],
)
def test_the_script_repeats_the_study(values, expected, capsys):
    with scene(**{"view": "scale", "domain": 5, **values}):
        exec(script.script(), {})
    assert expected in capsys.readouterr().out
