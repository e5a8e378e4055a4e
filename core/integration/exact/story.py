"""An exact integration step by step, with each function that it makes as a curve and as a formula."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

from flint import fmpq, fmpq_poly

from liftlab.core.base.arrays import Floats
from liftlab.core.integration.exact.budget import Budget
from liftlab.core.integration.exact.curves import trace
from liftlab.core.integration.exact.elimination import Eliminator
from liftlab.core.integration.exact.guarded import Guarded
from liftlab.core.integration.exact.guards import Step
from liftlab.core.integration.exact.piecewise import Piecewise
from liftlab.core.integration.exact.tree import TreeSolver
from liftlab.core.integration.formula.model import Model
from liftlab.core.integration.formula.primal_graph import find_loop
from liftlab.core.integration.formula.rationals import ONE, WIDE, ZERO, to_float
from liftlab.core.progress import report

Written = list[tuple[str, str]]
"""Where each piece holds, and its polynomial. A number too long to read is rounded, and marked with ≈."""

PIECES_WRITTEN = 24
TERMS_WRITTEN = 12
READABLE_BITS = 40
FLOAT_RANGE = 1e290
PIECES_DRAWN = 40_000
"""In all the steps together."""


@dataclass(frozen=True)
class Message:
    """What is left of `sender` once it is integrated out: a function of the `receivers`."""

    sender: str
    receivers: tuple[str, ...]
    pieces: int
    """For several receivers, the terms of a sum of guarded polynomials."""
    degree: int
    formula: Written
    curve: tuple[Floats, Floats] | None
    """For one receiver. It is scaled to a largest size of 1."""
    peak: float = 0.0
    """What the curve was divided by, or 0 if floats cannot hold that."""
    breaks: tuple[float, ...] = ()
    """Where one piece ends and the next begins, if there are few enough to be written."""


@dataclass(frozen=True)
class Story:
    on_tree: bool
    messages: list[Message]
    inward: int
    """This many messages give Z. On a tree the others flow back, and give the marginals."""
    z: fmpq


def story(model: Model, budget: Budget, towards: str | None = None) -> Story:
    """Both sweeps of a tree, or the elimination of any other model. With `towards`, one sweep that ends there."""
    most = PIECES_DRAWN // max(2 * len(model.box), 1)
    messages: list[Message] = []

    def add(sender: str, receiver: str, scale: fmpq, function: Piecewise) -> None:
        report("Writing out the messages", f"{len(messages):,} so far")
        degree = max(polynomial.degree() for polynomial in function.polynomials)
        formula = written(function, scale, receiver, receiver in model.booleans)
        curve, peak = _scaled(function, scale, most)
        breaks = tuple(map(to_float, function.breaks[1:-1])) if function.count <= PIECES_WRITTEN else ()
        messages.append(Message(sender, (receiver,), function.count, max(degree, 0), formula, curve, peak, breaks))

    if not find_loop(model.neighbours):
        tree = TreeSolver(model, budget, towards)
        inward = len(tree.messages)
        for sent in tree.all_messages(back=towards is None):
            add(*sent)
        return Story(True, messages, inward, tree.z)
    eliminator = Eliminator(model, budget, towards)
    for sender, receivers, result in eliminator.steps():
        if len(receivers) == 1:
            add(sender, receivers[0], ONE, eliminator.piecewise(result, receivers[0]))
        elif receivers:
            degree = max((int(value.total_degree()) for value in result.terms.values()), default=0)
            messages.append(Message(sender, receivers, len(result.terms), degree, _guarded(result, receivers), None))
    return Story(False, messages, len(messages), eliminator.z)


def _scaled(function: Piecewise, scale: fmpq, most: int) -> tuple[tuple[Floats, Floats], float]:
    """Points along `scale` times the function, divided by their largest size, and that size."""
    places, values = trace(function, ONE / scale if scale else None, most)
    peak = float(abs(values).max())
    if 1 / FLOAT_RANGE < peak < FLOAT_RANGE:
        return (places, values / peak), peak
    return trace(function, None, most), 0.0


def written(function: Piecewise, scale: fmpq, name: str, is_boolean: bool) -> Written:
    """The first pieces of `scale` times the function that are not zero."""
    if is_boolean:
        sides = zip((f"not {name}", name), (function.polynomials[0], function.polynomials[-1]), strict=True)
        return [(where, _polynomial(scale, polynomial, name)) for where, polynomial in sides]
    return [
        (f"{_number(start)} < {name} < {_number(end)}", _polynomial(scale, polynomial, name))
        for start, end, polynomial in islice(function.pieces(), PIECES_WRITTEN)
    ]


def _guarded(function: Guarded, names: Sequence[str]) -> Written:
    space = function.space
    slots = {name: space.slots[space.index[name]] for name in names}
    named = {space.index[name]: name for name in names}

    def condition(step: Step) -> str:
        slopes = [(slope, named[at]) for at, slope in step.slopes.items()]
        return f"{named[step.lead]} > {_sum([*slopes, (step.offset, '')])}"

    def monomial(powers: Sequence[int]) -> str:
        return " ".join(_power(name, int(powers[slot])) for name, slot in slots.items() if powers[slot])

    return [
        (" and ".join(map(condition, guard)) or "everywhere", _sum((c, monomial(p)) for p, c in value.terms()))
        for guard, value in islice(function.terms.items(), PIECES_WRITTEN)
    ]


def _polynomial(scale: fmpq, polynomial: fmpq_poly, name: str) -> str:
    """Over a common denominator, if there are several terms and it is short."""
    below = scale.q * polynomial.denom()
    common = (polynomial * scale).denom() if below.bit_length() < 200 and polynomial.degree() > 0 else 1
    common = common if fmpq(common).height_bits() <= READABLE_BITS else 1
    powers = range(polynomial.degree(), -1, -1)
    text = _sum((scale * common * polynomial[power], _power(name, power)) for power in powers)
    return text if common == 1 else f"({text}) / {common}"


def _power(name: str, exponent: int) -> str:
    raised = str(exponent).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return name + raised if exponent > 1 else name * exponent


def _sum(terms: Iterable[tuple[fmpq, str]]) -> str:
    def words() -> Iterator[str]:
        for place, (coefficient, unknown) in enumerate(term for term in terms if term[0]):
            if place == TERMS_WRITTEN:
                yield " + …"
                return
            size = "" if unknown and abs(coefficient) == ONE else _number(abs(coefficient))
            signs = (" + ", " − ") if place else ("", "−")
            term = signs[coefficient < ZERO].lstrip() + f"{size} {unknown}".strip()
            yield " " * (place > 0) + term.replace(" ", "\N{NO-BREAK SPACE}")

    return "".join(words()) or "0"


def _number(value: fmpq) -> str:
    if value.height_bits() <= READABLE_BITS:
        return str(value).replace("-", "−")
    shift = [max(part.bit_length() - 100, 0) for part in (value.p, value.q)]
    rounded = WIDE.divide(Decimal(int(value.p >> shift[0])), Decimal(int(value.q >> shift[1])))
    return f"≈{WIDE.multiply(rounded, WIDE.power(2, shift[0] - shift[1])):.6g}".replace("-", "−")
