"""All that a link leaves unsaid, or says by a name. `python -m tests.explorer.meanings` records it for this format."""

import hashlib
import json
from pathlib import Path

import msgspec

from liftlab.core.graphs.gallery import GALLERY, named_graph
from liftlab.core.integration.gallery import EXAMPLES
from liftlab.explorer.catalogue import LABS
from liftlab.explorer.lessons.lesson import built_in
from liftlab.explorer.state import saved
from tests.explorer.states import all_fields

SAMPLES = Path(__file__).with_name("saved")


def digest(value):
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]


def plain(value):
    """The value as JSON holds it, without a record's empty entries: adding one changes no meaning."""

    def without_nulls(entries):
        return {key: entry for key, entry in entries.items() if entry is not None}

    return json.loads(msgspec.json.encode(value), object_hook=without_nulls)


def meanings():
    """Defaults, choices, built-in examples and the facts that lessons may name."""
    found = {f"lesson {name}": True for name in built_in()}
    found |= {f"fact {lab.name} {name}": True for lab in LABS.values() for name in lab.facts}
    found |= {f"formula {name}": digest(example.text) for name, example in EXAMPLES.items()}
    for name in GALLERY:
        graph = named_graph(name)
        found[f"graph {name}"] = digest((list(graph.names), graph.edges.tolist()))
    for name, field in all_fields().items():
        found[f"default {name}"] = plain(field.default)
        found |= {f"choice {name} {option}": True for option in getattr(field, "options", ())}
    return found


def recorded(version):
    return json.loads((SAMPLES / f"{version}-meanings.json").read_text("utf-8"))


if __name__ == "__main__":
    lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in sorted(meanings().items()))
    (SAMPLES / f"{saved.VERSION}-meanings.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
