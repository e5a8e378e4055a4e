"""The conjuncts of a formula, the factors of a product and the terms of a sum."""

from collections.abc import Iterator, Sequence

from flint import fmpq

from liftlab.core.integration.formula.expressions import COMPARISONS, Expr, apply, constant, names, nodes
from liftlab.core.integration.formula.rationals import ONE, ZERO


def conjuncts(formula: Expr) -> Iterator[Expr]:
    """The parts of a conjunction, also under negations. A range such as 0 <= x <= 7 stays whole."""
    seen = set()
    stack = [(formula, True)]
    while stack:
        item = node, holds = stack.pop()
        if item in seen:
            continue
        seen.add(item)
        if node.op == "not":
            stack.append((node.args[0], not holds))
        elif node.op == ("and" if holds else "or") and not _is_range(node):
            stack += [(arg, holds) for arg in reversed(node.args)]
        elif node.op == "->" and not holds:
            stack += [(node.args[1], False), (node.args[0], True)]
        else:
            yield node if holds else apply("not", node)


def _is_range(node: Expr) -> bool:
    return len(node.args) == 2 and all(arg.op in COMPARISONS for arg in node.args) and len(names(node)) == 1


def multiplicands(term: Expr) -> Iterator[Expr]:
    """The factors of a product, also under powers. One that is shared comes once, with its exponent."""
    times = {term: 1}
    for node in sorted(nodes(term), key=lambda node: -node.depth) if term.op in ("*", "^") else [term]:
        if node in times and node.op in ("*", "^") and not _is_scaled(node):
            count = times.pop(node) * (node.value if node.op == "^" else 1)
            for arg in node.args:
                times[arg] = times.get(arg, 0) + count
    for node, count in times.items():
        yield node if count == 1 else apply("^", node, constant(count))


def _is_scaled(node: Expr) -> bool:
    """Such as 0.1 * (x + y)^2, which reads better in one piece."""
    if node.op == "^":
        return node.args[0].op != "*"
    last = node.args[-1].args[0] if node.args[-1].op == "^" else node.args[-1]
    return len(node.args) == 2 and node.args[0].op == "number" and last.op not in ("*", "^")


def summands(term: Expr) -> dict[Expr, fmpq]:
    """The terms of a sum, also under constant factors, each with the number that multiplies it."""
    times = {term: ONE}
    for node in sorted(nodes(term, below=_added), key=lambda node: -node.depth):
        if parts := _added(node):
            count = times.pop(node)
            for arg in node.args if node.op == "*" else ():
                count = count * arg.value if arg.op == "number" else count
            for part in parts:
                times[part] = times.get(part, ZERO) + count
    return times


def _added(node: Expr) -> Sequence[Expr]:
    """The terms of a sum, or the one factor of a product that is no number."""
    if node.op == "*" and len(rest := [arg for arg in node.args if arg.op != "number"]) == 1:
        return rest
    return node.args if node.op == "+" else ()
