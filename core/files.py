"""From a path or uploaded bytes to named text, which is what every reader takes."""

import gzip
import io
import os
import re
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from liftlab.core.errors import InputError
from liftlab.core.limits import FILE_BYTES

PathLike = str | os.PathLike[str]

_ENCODINGS = ["utf-8", "windows-1252", "latin-1"]
"""In order of preference, after a byte-order mark. Any bytes pass for the last one, which so stands for "no text"."""
_PACKAGING = re.compile(r"(^|/)(__MACOSX/|\.[^./]|(readme|licen[cs]e)[^/]*$)|/$", re.IGNORECASE)
"""What comes along in a zip file, and is no input."""


@dataclass(frozen=True, repr=False)
class Source:
    """A file's text, and how it is to be read. Every function that takes a path takes a `Source` too.

    Parameters
    ----------
    name : str
        For messages, and for its extension. It is never opened.
    text : str
        With `\\n` line ends and no byte-order mark.
    format : str, optional
        Such as "edges", "matrix" or "gml". By default the text and the name tell.
    header : bool, optional
        Whether a table starts with a row of titles. By default its structure tells.
    columns : tuple of str, optional
        The columns of a table to use, by title or by number from 1: an edge's two ends and perhaps its weight, or a
        name and its colour or class.

    Examples
    --------
    >>> from liftlab.core import Source, read_graph
    >>> read_graph(Source("staff.csv", "Employee,Manager\\nAnn,Bo\\nBo,Cy", header=True)).names
    ('Ann', 'Bo', 'Cy')
    """

    name: str
    text: str
    format: str | None = None
    header: bool | None = None
    columns: tuple[str, ...] | None = None

    def __repr__(self) -> str:
        choices = [f"{key}={value!r}" for key, value in self.choices.items()]
        return f"Source({', '.join([repr(self.name), repr(self.text), *choices])})"

    @property
    def choices(self) -> dict[str, object]:
        """Those of `format`, `header` and `columns` that are set."""
        given = {"format": self.format, "header": self.header, "columns": self.columns}
        return {key: value for key, value in given.items() if value is not None}

    @property
    def suffix(self) -> str:
        """The extension in lower case, such as ".mps" for "A.MPS.gz"."""
        return PurePath(self.name.lower().removesuffix(".gz")).suffix

    def error(self, cause: str, line: int | None = None, column: int | None = None) -> InputError:
        return InputError(cause, self.name, line, column)


def read_source(
    file: PathLike | Source,
    *,
    format: str | None = None,
    header: bool | None = None,
    columns: str | Sequence[str | int] | None = None,
) -> Source:
    """Load a file, and say how it is to be read where that cannot be told from the file.

    Parameters
    ----------
    file : path or Source
        Text in UTF-8, UTF-16 or Windows-1252. It may be gzipped, or alone in a zip file.
    format, header, columns : optional
        As for `Source`. The columns may also be one string, such as "Employee,Manager" or "2,3".

    Returns
    -------
    Source

    Raises
    ------
    InputError
        If the file cannot be opened, or is not text.

    Examples
    --------
    >>> from liftlab.core import Source, read_graph, read_source
    >>> trips = Source("trips.csv", "Year,Start,End\\n1999,Bonn,Köln\\n2004,Köln,Trier")
    >>> read_graph(read_source(trips, columns=["Start", "End"])).names
    ('Bonn', 'Köln', 'Trier')
    """
    source = file if isinstance(file, Source) else decode(os.fspath(file), _bytes_of(file))
    if format is not None:
        source = replace(source, format=format.lower())
    if header is not None:
        source = replace(source, header=header)
    if columns is not None:
        listed = columns.split(",") if isinstance(columns, str) else columns
        source = replace(source, columns=tuple(str(column).strip() for column in listed))
    return source


def read_sources(file: PathLike | Source) -> list[Source]:
    """All files in a zip file, or else the file itself."""
    return [file] if isinstance(file, Source) else unpack(os.fspath(file), _bytes_of(file))


def decode(name: str, data: bytes) -> Source:
    """The one text that these bytes hold."""
    source, *others = unpack(name, data)
    if others:
        inside = ", ".join(PurePath(each.name).name for each in [source, *others[:4]])
        raise InputError(f"this holds {len(others) + 1:,} files, such as {inside}: unzip it, and choose one", name)
    return source


def unpack(name: str, data: bytes) -> list[Source]:
    """The texts that these bytes hold, at least one. Those of a zip file are named as in "a.zip/b.csv"."""
    files = _unzipped(name, data) if data.startswith((b"PK\x03\x04", b"PK\x05\x06")) else [(name, data)]
    sources, total = [], 0
    for inner_name, packed in files:
        plain = _gunzipped(inner_name, packed) if packed.startswith(b"\x1f\x8b") else packed
        total += len(plain)
        FILE_BYTES.check(total, name)
        sources.append(Source(inner_name, _text(inner_name, plain)))
    return sources


def _bytes_of(file: PathLike) -> bytes:
    name = os.fspath(file)
    try:
        with Path(name).open("rb") as stream:
            FILE_BYTES.check(os.fstat(stream.fileno()).st_size, name)
            return stream.read(FILE_BYTES.value + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", name) from None


def _gunzipped(name: str, data: bytes) -> bytes:
    try:
        return gzip.GzipFile(fileobj=io.BytesIO(data)).read(FILE_BYTES.value + 1)
    except (OSError, EOFError, zlib.error):
        raise InputError("the gzip data is damaged or cut short", name) from None


def _unzipped(name: str, data: bytes) -> list[tuple[str, bytes]]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        members = [member for member in archive.infolist() if not _PACKAGING.search(member.filename)]
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise InputError("the zip file is damaged or cut short", name) from None
    if not members:
        raise InputError("the zip file holds no input", name)
    if any(member.filename in ("[Content_Types].xml", "mimetype") for member in members):
        raise InputError("this looks like a spreadsheet or a document: save it as CSV or as plain text", name)
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise InputError("the zip file uses an unusual compression: unzip it first", name)
    FILE_BYTES.check(sum(member.file_size for member in members), name)
    try:
        return [(f"{name}/{member.filename}", archive.open(member).read(member.file_size + 1)) for member in members]
    except (zipfile.BadZipFile, RuntimeError, EOFError, ValueError, zlib.error):
        raise InputError("the zip file is damaged, or needs a password", name) from None


def _text(name: str, data: bytes) -> str:
    from bs4.dammit import UnicodeDammit

    if not data:
        return ""
    decoded = UnicodeDammit(data, user_encodings=_ENCODINGS)
    text = decoded.unicode_markup
    if text is None or decoded.original_encoding == _ENCODINGS[-1] or "\0" in text:
        raise InputError("this is not text in UTF-8, UTF-16 or Windows-1252", name)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
