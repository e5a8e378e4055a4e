"""Formulas and terms, as the user wrote them. They may nest thousands deep, so nothing here recurses."""

import math
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias, TypeVar, cast

from flint import fmpq

from liftlab.core.errors import InputError, LimitError
from liftlab.core.integration.formula.rationals import ONE, ZERO, digits
from liftlab.core.limits import DEGREE, DIGITS, FORMULA_DEPTH

T = TypeVar("T")

COMPARISONS = ("<", "<=", "=", ">=", ">")
CONNECTIVES = ("not", "and", "or", "->", "<->")
SMALL = 64
"""A depth or degree below which no limit is looked up."""


class Expr:
    """An immutable node, equal only to itself. Make one with `variable`, `constant` or `apply`.

    The leaves are "real" and "bool", whose value is a name, and "number" and "truth". The other operators are the
    comparisons, the connectives, "+", "*", "abs", "exp", "ite", and "^", whose value is the exponent.
    """

    __slots__ = ("args", "bits", "degree", "depth", "has_exp", "is_formula", "op", "value")

    def __init__(
        self, op: str, args: tuple["Expr", ...] = (), value: Any = None, *, is_formula: bool, degree: int = 0
    ) -> None:
        self.op, self.args, self.value, self.is_formula, self.degree = op, args, value, is_formula, degree
        self.bits = 1
        """For a written term, a bound on the size of its numbers once it is multiplied out."""
        self.depth: int = 1 + max([arg.depth for arg in args]) if args else 0
        self.has_exp: bool = op == "exp" or (not is_formula and any(arg.has_exp for arg in args))


TRUE, FALSE = (Expr("truth", value=value, is_formula=True) for value in (True, False))


def variable(name: str, is_boolean: bool) -> Expr:
    if not name:
        raise InputError("a variable's name cannot be empty")
    return Expr("bool" if is_boolean else "real", value=name, is_formula=is_boolean, degree=int(not is_boolean))


def constant(value: fmpq | int) -> Expr:
    node = Expr("number", value=fmpq(value), is_formula=False)
    node.bits = node.value.height_bits()
    return node


def apply(op: str, *args: Expr) -> Expr:
    """Apply an operator, checking its arguments. "-", "/", "!=" and "xor" are written with the others."""
    fewest, most = _ARITY.get(op, (2, math.inf))
    if not fewest <= len(args) <= most:
        wanted = fewest if fewest == most else f"at least {fewest}"
        raise InputError(f"{op} takes {wanted} argument{'s' * (fewest > 1)}, not {len(args)}")
    if op in ("=", "!=") and args[0].is_formula:
        op = "<->" if op == "=" else "xor"
    for position, arg in enumerate(args):
        wants_formula = op in CONNECTIVES or op == "xor" or (op == "ite" and (position == 0 or args[1].is_formula))
        expect(arg, wants_formula, op)
    node = _build(op, args)
    if node.depth > SMALL:
        FORMULA_DEPTH.check(node.depth, "The formula")
    if node.degree > SMALL:
        DEGREE.check(node.degree, "The weight")
    if node.args and not node.is_formula:
        sizes = [arg.bits for arg in node.args]
        node.bits = {"*": sum(sizes), "^": sizes[0] * (node.value or 0)}.get(node.op, max(sizes) + 1)
        if node.bits > 1_000_000 and node.bits // 4 > (most := DEGREE.value * DIGITS.value):
            raise LimitError(f"Multiplied out, a term has numbers of over {most:,} digits: the limits degree × digits.")
    return node


_ARITY: dict[str, tuple[int, float]] = {
    **dict.fromkeys(("and", "or", "+", "*"), (0, math.inf)),
    **dict.fromkeys(("not", "abs", "exp"), (1, 1)),
    **dict.fromkeys((*COMPARISONS, "!=", "->", "<->", "xor", "^"), (2, 2)),
    "-": (1, math.inf),
    "ite": (3, 3),
}


def expect(expr: Expr, formula: bool, user: str) -> Expr:
    if expr.is_formula != formula:
        kinds = ("a number", "a formula")
        found = f"the {'Boolean' if expr.is_formula else 'real'} {expr.value}" if expr.op in ("real", "bool") else None
        raise InputError(f"{user} needs {kinds[formula]} here, not {found or kinds[expr.is_formula]}")
    return expr


def _build(op: str, args: tuple[Expr, ...]) -> Expr:
    match op:
        case "+" | "*":
            return _arithmetic(op, args)
        case "and" | "or" if len(args) < 2:
            return args[0] if args else TRUE if op == "and" else FALSE
        case "-":
            negated = [_arithmetic("*", (constant(-1), arg)) for arg in args[1:] or args]
            return _arithmetic("+", (*args[: len(args) > 1], *negated))
        case "/":
            return _arithmetic("*", (args[0], *map(reciprocal, args[1:])))
        case "^":
            return _power(*args)
        case "!=" | "xor":
            return apply("not", apply("=", *args))
        case "ite":
            return Expr(op, args, is_formula=args[1].is_formula, degree=max(args[1].degree, args[2].degree))
        case "exp" if args[0].op == "number" and not args[0].value:
            return constant(1)
        case "exp":
            return Expr(op, args, is_formula=False, degree=args[0].degree)
    if op not in CONNECTIVES and any(arg.degree > 1 or arg.has_exp for arg in args):
        subject = "what stands inside abs" if op == "abs" else "a comparison"
        fault = "holds exp" if any(arg.has_exp for arg in args) else "multiplies variables"
        raise InputError(f"{subject} must be linear, and this one {fault}")
    if op == "abs":
        (arg,) = args
        return constant(abs(arg.value)) if arg.op == "number" else Expr(op, args, is_formula=False, degree=arg.degree)
    return Expr(op, args, is_formula=True)


def _arithmetic(op: str, args: tuple[Expr, ...]) -> Expr:
    if len(args) == 1:
        return args[0]
    if all(arg.op == "number" for arg in args):
        value = ZERO if op == "+" else ONE
        for arg in args:
            value = value + arg.value if op == "+" else value * arg.value
            DIGITS.check(digits(value), "A number")
        return constant(value)
    degrees = [arg.degree for arg in args]
    return Expr(op, args, is_formula=False, degree=max(degrees) if op == "+" else sum(degrees))


def reciprocal(divisor: Expr) -> Expr:
    if divisor.op == "exp":
        return apply("exp", apply("-", *divisor.args))
    if expect(divisor, False, "/").op != "number":
        raise InputError("only constants can divide: comparisons must be linear, and weights polynomial")
    if not divisor.value:
        raise InputError("this divides by zero")
    return constant(1 / divisor.value)


def _power(base: Expr, exponent: Expr) -> Expr:
    if exponent.op != "number" or exponent.value.q != 1 or (exponent.value < 0 and base.op != "number"):
        raise InputError("an exponent must be a whole number from 0 up, so that the weight is a polynomial")
    times = int(exponent.value.p)
    if base.op == "number":
        DIGITS.check(int(base.value.height_bits() * abs(times) * 3 // 10), "A number")
        return constant((reciprocal(base) if times < 0 else base).value ** abs(times))
    DEGREE.check(times * max(base.degree, 1), "The weight")
    return Expr("^", (base,), times, is_formula=False, degree=base.degree * times)


def chain(ops: Iterable[str], terms: Sequence[Expr]) -> Expr:
    """a < b <= c, as the conjunction of its links."""
    return apply("and", *(apply(op, *terms[at : at + 2]) for at, op in zip(range(len(terms) - 1), ops, strict=False)))


def rebuild(node: Expr, args: Sequence[Expr]) -> Expr:
    """The same operator on other arguments."""
    if all(new is old for new, old in zip(args, node.args, strict=True)):
        return node
    return apply(node.op, *args, *([constant(node.value)] if node.op == "^" else []))


def bottom_up(
    root: Expr,
    visit: Callable[[Expr, list[T]], T],
    done: dict[Expr, T] | None = None,
    below: Callable[[Expr], Sequence[Expr]] | None = None,
) -> T:
    """Call `visit(node, its arguments' results)` once for each node not yet `done`, from the leaves up."""
    done = {} if done is None else done
    stack: list[tuple[Expr, Sequence[Expr] | None]] = [(root, None)]
    while stack:
        node, args = stack.pop()
        if args is not None:
            done[node] = visit(node, [done[arg] for arg in args])
        elif node not in done:
            args = below(node) if below else node.args
            stack.append((node, args))
            stack += [(arg, None) for arg in reversed(args)]
    return done[root]


def nodes(*roots: Expr, below: Callable[[Expr], Sequence[Expr]] | None = None) -> Iterator[Expr]:
    seen, stack = set(roots), list(roots)
    while stack:
        node = stack.pop()
        yield node
        for arg in below(node) if below else node.args:
            if arg not in seen:
                seen.add(arg)
                stack.append(arg)


def names(expr: Expr) -> set[str]:
    """The variables of a written or a lowered expression."""
    found = set()
    for node in nodes(expr):
        if node.op in ("real", "bool"):
            found.add(node.value)
        elif node.op == "atom":
            found.update(filter(None, node.value))
    return found


def substitute(expr: Expr, replacements: Mapping[str, Expr], done: dict[Expr, Expr] | None = None) -> Expr:
    """Put expressions in the place of variables. Calls with the same `done` keep their common parts shared."""

    def visit(node: Expr, args: list[Expr]) -> Expr:
        return replacements.get(node.value, node) if node.op in ("real", "bool") else rebuild(node, args)

    return bottom_up(expr, visit, done)


Recursion: TypeAlias = Generator[Any, T, T]
"""A recursive function, written with `(yield f(x))` in place of `f(x)`."""


def unwind(call: Recursion[T]) -> T:
    """Run a recursive function on a stack of its own."""
    stack = [call]
    result: Any = None
    while stack:
        try:
            stack.append(stack[-1].send(result))
            result = None
        except StopIteration as finished:
            stack.pop()
            result = finished.value
    return cast(T, result)
