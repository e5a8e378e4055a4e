"""Matrix Market, read by SciPy."""

import io
import re

from liftlab.core.base.wording import shown
from liftlab.core.errors import InputError
from liftlab.core.files import Source
from liftlab.core.graphs.graph import Graph, check_size
from liftlab.core.graphs.matrices import of_sparse

_HEAD = re.compile(rb"(?:[ \t]*(?:%.*)?\n)*+.*\n")
_SHAPES = bytes.maketrans(b"0123456789\tEDd", b"9999999999 eee")
_NUMBER = rb"[-+]?(9+\.?9*|\.9+)(e[-+]?9+)?"


def read_matrix_market(source: Source, directed: bool) -> list[Graph]:
    import scipy.io
    import scipy.sparse

    text = re.sub(r"\A\s*%+\s*MatrixMarket", "%%MatrixMarket", source.text, flags=re.IGNORECASE).encode() + b"\n"
    try:
        height, width, entries, layout, field, _ = scipy.io.mminfo(io.BytesIO(text))
        check_size(max(height, width), entries, source.name)
        if height != width or not height:
            raise InputError(f"an adjacency matrix must be square and not empty, and this one is {height} × {width}")
        if entries > len(text):
            raise InputError(f"the file is too short for the {entries:,} entries that it announces")
        matrix = scipy.io.mmread(io.BytesIO(_checked(text, layout, field)), spmatrix=False)
        return [of_sparse(scipy.sparse.coo_array(matrix), directed, first=1)]
    except InputError as error:
        raise source.error(error.cause, error.line) from None
    except (ValueError, OverflowError) as error:
        if type(error) not in (ValueError, OverflowError):
            raise
        placed = re.match(r"Line (\d+): (.*)", str(error))
        raise (source.error(placed[2], int(placed[1])) if placed else source.error(str(error))) from None


def _checked(text: bytes, layout: str, field: str) -> bytes:
    """SciPy takes from each line what it expects and drops the rest, so that 1,5 would be 1. Leave it no rest.

    With all digits alike, even a large file has few different lines to check.
    """
    start = found.end() if (found := _HEAD.match(text)) else len(text)
    head, body = text[:start], text[start:]
    cells = [rb"9+"] * (2 if layout == "coordinate" else 0) + [_NUMBER] * {"pattern": 0, "complex": 2}.get(field, 1)
    entry = re.compile(rb" *(%s *)?" % b" +".join(cells))
    shapes = body.translate(_SHAPES).split(b"\n")
    if wrong := {shape for shape in set(shapes) if not entry.fullmatch(shape)}:
        place = next(place for place, shape in enumerate(shapes) if shape in wrong)
        line = shown(body.split(b"\n")[place].decode().strip())
        cause = f"{line} is no entry of a {field} matrix, whose lines have {len(cells)} numbers, with decimal points"
        raise InputError(cause, line=head.count(b"\n") + place + 1)
    if field != "integer" and b"D" not in body and b"d" not in body:
        return text
    return re.sub(rb"(?i)integer", b"real", head, count=1) + body.replace(b"D", b"e").replace(b"d", b"e")
