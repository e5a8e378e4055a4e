"""Saved work opens whole, and damaged work is refused."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from liftlab.core import InputError
from liftlab.explorer.catalogue import LABS
from liftlab.explorer.state import saved
from tests.explorer.meanings import SAMPLES, meanings, recorded
from tests.explorer.states import random_state

LINK = (SAMPLES / "1-link.txt").read_text().strip()


def test_links_of_the_present_format_keep_their_meaning():
    then, now = recorded(saved.VERSION), meanings()
    assert {key: now.get(key, "gone") for key in then} == then


@given(st.sampled_from(list(LABS)), st.integers(0, 10**6))
def test_a_link_and_a_file_hold_any_state(lab, seed):
    work = saved.Saved(lab, saved.parse_values(random_state(lab, random.Random(seed))))
    assert saved.from_link(saved.to_link(work)) == saved.from_json(saved.to_json(work)) == work


@given(st.integers(0, len(LINK) - 3), st.text(min_size=1, max_size=3), st.booleans())
def test_a_damaged_link_is_refused_or_unharmed(place, noise, cut):
    try:
        opened = saved.from_link(LINK[:place] + noise + ("" if cut else LINK[place + 1 :]))
    except InputError:
        return
    assert opened == saved.from_link(LINK)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"liftlab": 99, "lab": "lifting", "state": {}}', "update liftlab"),
        ('{"liftlab": 1, "lab": "../x", "state": {}}', "no lab named"),
        ('{"liftlab": 1, "lab": "lifting", "state": {"lifting.level": 99}}', "lifting.level has a value"),
        ('{"liftlab": 1, "lab": "lifting", "state": {"graph.file": "/etc/hostname"}}', "graph.file has a value"),
        ("[" * 100_000, "not work saved by liftlab"),
    ],
    ids=range(5),
)
def test_what_cannot_be_opened_says_why(text, cause):
    with pytest.raises(InputError, match=cause):
        saved.from_json(text)
