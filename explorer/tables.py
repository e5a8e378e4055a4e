"""Tables as CSV that a spreadsheet shows, and never runs."""

import csv
import io
from collections.abc import Iterable, Sequence

from liftlab.core.base.cells import guarded


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    out = io.StringIO()
    csv.writer(out).writerows([guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return out.getvalue()


def for_excel(text: str | bytes) -> str | bytes:
    """Excel reads UTF-8 only after a byte-order mark."""
    return text if isinstance(text, bytes) or text.isascii() else text.encode("utf-8-sig")
