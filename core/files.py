"""From a path or uploaded bytes to named text, which is what every reader takes."""

import gzip
import io
import os
import zlib
from dataclasses import dataclass
from pathlib import Path, PurePath

from charset_normalizer import from_bytes

from liftlab.core.errors import InputError
from liftlab.core.limits import FILE_BYTES

PathLike = str | os.PathLike[str]
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
"""In order of preference. The library's own ranking takes short Greek, Cyrillic or mathematical UTF-8 for cp1252."""


@dataclass(frozen=True)
class Source:
    """A file's text, with `\\n` line ends and no byte-order mark. The name is for messages and is never opened."""

    name: str
    text: str

    @property
    def suffix(self) -> str:
        """The extension in lower case, such as ".mps" for "A.MPS.gz"."""
        return PurePath(self.name.lower().removesuffix(".gz")).suffix

    def error(self, cause: str, line: int | None = None, column: int | None = None) -> InputError:
        return InputError(cause, self.name, line, column)


def read_source(file: PathLike | Source) -> Source:
    if isinstance(file, Source):
        return file
    name = os.fspath(file)
    try:
        with Path(name).open("rb") as stream:
            FILE_BYTES.check(os.fstat(stream.fileno()).st_size, name)
            return decode(name, stream.read(FILE_BYTES.value + 1))
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", name) from None


def decode(name: str, data: bytes) -> Source:
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(FILE_BYTES.value + 1)
        except (OSError, EOFError, zlib.error):
            raise InputError("the gzip data is damaged or cut short", name) from None
    FILE_BYTES.check(len(data), name)
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1000, preemptive_behaviour=False)
    match = min(matches, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
    if match is None or "\0" in (text := str(match)):
        raise InputError("this is not text in UTF-8, UTF-16 or Windows-1252", name)
    return Source(name, text.replace("\r\n", "\n").replace("\r", "\n"))
