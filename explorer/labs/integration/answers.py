"""An answer as tiles, and in full as a table."""

from liftlab.core.integration.answer import Integral
from liftlab.core.integration.quantity import Quantity
from liftlab.explorer.labs.integration.marginals import NAMES
from liftlab.explorer.views.table import table
from liftlab.explorer.views.text import Tile, tiles

TOTAL = "Total weight Z"
LONGEST_FRACTION, LONGEST_SUBJECT = 26, 24


def _tile(label: str, quantity: Quantity, check: Quantity | None) -> Tile:
    decimal = quantity.digits.replace("-", "−", 1) if quantity.number < 0 else quantity.digits
    if quantity.basis == "sampling":
        return Tile(label, f"≈ {decimal}", f"95 % interval: {quantity.range_text}")
    if quantity.fraction is None:
        beside = "unchecked"
        if check:
            beside = f"exact {check.digits}" if check.fraction else f"sampled {check.range_text}"
        return Tile(label, f"≈ {decimal}", f"{NAMES[quantity.basis]}; {beside}")
    if len(quantity.fraction) > LONGEST_FRACTION:
        return Tile(label, decimal, "rounded from an exact fraction")
    return Tile(label, decimal, f"exactly {quantity.fraction.replace('-', '−')}")


def first(integral: Integral, count: int) -> None:
    """Z and the first queries, each with its check if it is ReCoIn's."""
    labels = [TOTAL, *integral.short_labels(LONGEST_SUBJECT)[1:count]]
    checks = integral.check.quantities if integral.check else [None] * count
    tiles(list(map(_tile, labels, integral.quantities, checks)))


def in_full(integral: Integral, count: int) -> None:
    """A table, if that many tiles have no room for it all."""
    quantities = integral.quantities
    is_cut = any(len(q.fraction or "") > LONGEST_FRACTION or len(q.subject) > LONGEST_SUBJECT for q in quantities)
    if len(quantities) > count or is_cut:
        cells_by_title = {
            "Quantity": integral.labels,
            "Value" if integral.exact else "Estimate": [quantity.digits for quantity in quantities],
            "95 % interval": [quantity.range_text for quantity in quantities],
            "Exactly": [quantity.fraction or "" for quantity in quantities],
            "Check": [quantity.text(0) for quantity in integral.check.quantities] if integral.check else [],
        }
        used = {title: cells for title, cells in cells_by_title.items() if any(cells)}
        table("answers", list(used), list(zip(*used.values(), strict=True)))
