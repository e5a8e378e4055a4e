"""Text in a CSV cell that a spreadsheet shows and never runs, and the way back."""

import re

_FORMULA = re.compile(r"'*\s*(?:[=@]|[+-](?![\d.]+(?:[eE][+-]?\d+)?\Z))")


def guarded(text: str) -> str:
    """What would be taken for a formula gets the leading apostrophe that marks it as text."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell
