"""Work that was saved in any version of the format opens whole."""

import hashlib
import json
import random
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from liftlab.core import InputError
from liftlab.core.graphs.gallery import GALLERY, named_graph
from liftlab.core.integration.gallery import EXAMPLES
from liftlab.explorer.catalogue import LABS
from liftlab.explorer.lessons.lesson import built_in
from liftlab.explorer.state import saved
from tests.explorer.states import all_fields, random_state

SAMPLES = Path(__file__).with_name("saved")
LINK = (SAMPLES / "1-link.txt").read_text().strip()


def digest(value):
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]


def meanings():
    """All that a link leaves unsaid, or says by a name: defaults, choices and built-in examples."""
    found = {f"lesson {name}": True for name in built_in()}
    found |= {f"formula {name}": digest(example.text) for name, example in EXAMPLES.items()}
    for name in GALLERY:
        graph = named_graph(name)
        found[f"graph {name}"] = digest((list(graph.names), graph.edges.tolist()))
    for name, field in all_fields().items():
        found[f"default {name}"] = json.loads(msgspec.json.encode(field.default))
        found |= {f"choice {name} {option}": True for option in getattr(field, "options", ())}
    return found


def test_links_keep_their_meaning():
    recorded, now = json.loads((SAMPLES / "1-meanings.json").read_text("utf-8")), meanings()
    assert {key: now.get(key, "gone") for key in recorded} == recorded


def test_the_sample_with_every_setting_opens_whole():
    text = (SAMPLES / "1-work.json").read_text("utf-8")
    assert json.loads(saved.to_json(saved.from_json(text))) == json.loads(text)


def test_the_sample_link_opens():
    assert saved.from_link(LINK) == saved.Saved("refinement", {"graph.name": "frucht", "refinement.k": 2})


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
