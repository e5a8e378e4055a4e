"""Write out an expression, however deep it nests."""

from collections.abc import Callable, Sequence

from liftlab.core.integration.formula.expressions import Expr, bottom_up
from liftlab.core.limits import FORMULA_SIZE

Pieces = Sequence["str | Expr"]


def spell(expr: Expr, pieces: Callable[[Expr], Pieces], longest: int | None = None) -> str:
    """Write out a tree, whose nodes each give their words and their arguments in order."""
    if longest is None:

        def below(node: Expr) -> list[Expr]:
            return [piece for piece in pieces(node) if isinstance(piece, Expr)]

        size: int = bottom_up(expr, lambda _, sizes: 1 + sum(sizes), below=below)
        FORMULA_SIZE.check(size, "Written out, the formula")
    words: list[str] = []
    length = 0
    stack: list[str | Expr] = [expr]
    while stack:
        item = stack.pop()
        if isinstance(item, Expr):
            stack += reversed(pieces(item))
            continue
        words.append(item)
        length += len(item)
        if longest is not None and length > longest:
            return "".join(words)[:longest] + "…"
    return "".join(words)
