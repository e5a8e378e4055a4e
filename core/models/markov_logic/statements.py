"""The statements of `.mln` and `.db` files, with their places."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from liftlab.core.errors import InputError
from liftlab.core.files import Source, read_source

_COMMENT = re.compile(r'("[^"\n]*")|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_CONTINUED = re.compile(r'(\^|=>|&|\||^\s*v|[\w)\]"]\s+v)\Z')
_CONTINUING = re.compile(r"\s*(\^|<?=>|&|\||v\s+(?![\s=<>]|!=))")
_INCLUDE = re.compile(r'#include\s*["<]?([^"<>]+)[">]?')


class MlnStatement(NamedTuple):
    source: Source
    line: int
    indent: int
    text: str

    def error(self, cause: str) -> InputError:
        return self.source.error(cause, self.line)

    def after(self, length: int) -> "MlnStatement":
        return self._replace(indent=self.indent + length, text=self.text[length:])


def statements(source: Source) -> Iterator[MlnStatement]:
    """A statement is a line. It runs on inside braces and around a connective."""
    text = _COMMENT.sub(lambda match: match[1] or re.sub(r"[^\n]", " ", match[0]), source.text)
    held: list[str] = []
    start, in_braces = 0, False
    for number, (line, following) in enumerate(pairwise([*text.split("\n"), ""]), 1):
        if not held and not line.strip():
            continue
        start = start if held else number
        held.append(line)
        bare = (re.sub(r'"[^"]*"', '""', line) if '"' in line else line).rstrip()
        in_braces = (in_braces or "{" in bare) and "}" not in bare
        continued = not bare.endswith(")") and _CONTINUED.search(bare[-200:])
        if not in_braces and not continued and not _CONTINUING.match(following):
            yield MlnStatement(source, start, len(held[0]) - len(held[0].lstrip()), "\n".join(held).strip())
            held = []
    if held:
        raise source.error("this statement is not finished", start)


def with_includes(source: Source, folder: Path | None, read: set[Path] | None = None) -> Iterator[MlnStatement]:
    """The statements, with those of each included file in its place. A file is read once, and none without `folder`."""
    read = {(folder / Path(source.name).name).resolve()} if read is None and folder else read
    for statement in statements(source):
        if not statement.text.startswith("#include"):
            yield statement
            continue
        if folder is None or read is None:
            raise statement.error("#include works only in a file that is given by its path; paste the other file here")
        found = _INCLUDE.fullmatch(statement.text)
        if not found or not found[1].strip().lower().endswith(".mln"):
            raise statement.error('only another network can be included, as in #include "other.mln"')
        path = folder / found[1].strip()
        if not path.is_file():
            raise statement.error(f"the included file {path} is not there")
        if path.resolve() not in read:
            read.add(path.resolve())
            yield from with_includes(read_source(path), path.parent, read)
