"""Write docs/reference.md from the docstrings of the public library: `python -m tests.reference_page`."""

import inspect
import re
from itertools import groupby
from pathlib import Path

from liftlab import core

PAGE = Path(__file__).parent.parent / "docs/reference.md"
SUBJECTS = {
    "graphs": "Graphs",
    "symmetry": "Refinement",
    "models": "Models",
    "lp": "Linear programs",
    "lifting": "Lifting",
    "integration": "Integration",
    "": "Files, progress and errors",
}
INTRODUCTION = """# Reference

Everything here is imported from `liftlab.core`. [Scripting](scripting.md) is the introduction, and
[Notebooks](notebooks.md) shows how to draw a result. This page is made from the docstrings, and the tests run
their examples.
"""


def subject(name):
    package = getattr(core, name).__module__.split(".")[2]
    return SUBJECTS.get(package, SUBJECTS[""])


def sections(docstring):
    """The opening text, and the text under each heading."""
    opening, *rest = re.split(r"^(\w[\w ]*)\n-{3,}\n", inspect.cleandoc(docstring), flags=re.MULTILINE)
    return opening.strip(), {title: text.strip() for title, text in zip(rest[::2], rest[1::2], strict=True)}


def signature(name):
    """Without annotations: the docstring says in words what each parameter takes."""
    thing = getattr(core, name)
    if inspect.isclass(thing) and "Parameters" not in sections(thing.__doc__)[1]:
        return ""
    bare = [each.replace(annotation=each.empty) for each in inspect.signature(thing).parameters.values()]
    return f"`{name}{inspect.Signature(bare)}`"


def listed(text):
    """Entries such as `k : int`, each above its indented description, as a Markdown list."""
    for head, body in re.findall(r"^(\S.*)\n?((?:(?: +.*)?\n?)*?)(?=^\S|\Z)", text, re.MULTILINE):
        names, _, kind = head.partition(" : ")
        parts = [f"`{names}`", f" ({kind})" if kind else "", ": " if body.strip() else "", " ".join(body.split())]
        yield "- " + "".join(parts)


def entry(name):
    opening, parts = sections(getattr(core, name).__doc__)
    blocks = [f"### {name if name.islower() else f'class {name}'}", signature(name), opening]
    for title, text in parts.items():
        if title == "Examples":
            blocks.append(f"```pycon\n{text}\n```")
        elif title in ("Notes", "References", "See Also"):
            blocks.append(text)
        else:
            blocks += [f"**{title}**", "\n".join(listed(text))]
    return "\n\n".join(filter(None, blocks))


def link(name):
    return f"[`{name}`](#{anchor(name)})"


def anchor(name):
    return name if name.islower() else f"class-{name.lower()}"


def page():
    order = list(SUBJECTS.values())
    names = sorted(core.__all__, key=lambda name: (order.index(subject(name)), name[0].isupper(), name))
    groups = {title: list(group) for title, group in groupby(names, subject)}
    rows = [f"| {title} | {', '.join(map(link, group))} |" for title, group in groups.items()]
    blocks = [INTRODUCTION.strip(), "\n".join(["| subject | names |", "| --- | --- |", *rows])]
    for title, group in groups.items():
        blocks += [f"## {title}", *map(entry, group)]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
