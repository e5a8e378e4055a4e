"""Tables as CSV that a spreadsheet shows, and never runs."""

import csv
import io
from collections.abc import Iterable, Sequence

from liftlab.core.cells import guarded


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    out = io.StringIO()
    csv.writer(out).writerows([guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return out.getvalue()


def csv_file(rows: Iterable[Sequence[object]]) -> bytes:
    """Excel reads UTF-8 only after a byte-order mark."""
    text = csv_text(rows)
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")
