"""Tables as CSV that a spreadsheet shows, and never runs."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

_FORMULA = re.compile(r"'*\s*(?:[=@]|[+-](?![\d.]+(?:[eE][+-]?\d+)?\Z))")


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """Text that a spreadsheet would take for a formula gets the leading apostrophe that marks it as text."""
    out = io.StringIO()
    csv.writer(out).writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row] for row in rows
    )
    return out.getvalue()


def csv_file(rows: Iterable[Sequence[object]]) -> bytes:
    """Excel reads UTF-8 only after a byte-order mark."""
    text = csv_text(rows)
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")
