"""The questions that need a solver of formulas. Each is about volume, so points on an atom's boundary do not count."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import z3
from flint import fmpq, fmpz

from liftlab.core.errors import LimitError
from liftlab.core.integration.formula.bounds import End, Ends
from liftlab.core.integration.formula.expressions import Expr, apply, bottom_up, constant
from liftlab.core.integration.formula.linear import CONSTANT, branches, choice

EFFORT = 30_000_000
"""Z3's own count of steps, which unlike a time limit gives the same answer on every machine."""
SIGN_EFFORT = 300_000
SIGN_MILLISECONDS = 1_500
"""Z3 counts few steps while it works on algebraic numbers."""
IMPLIED_EFFORT = 2_000_000
IMPLIED_PATIENCE = 24
"""The search for implied clauses ends after this many steps in all, or this many clauses in a row that are needed."""


class _Translation:
    """Lowered expressions as SMT-LIB definitions, which Z3 reads far faster than it builds terms through Python."""

    def __init__(self) -> None:
        self.context = z3.Context()
        self.symbols: dict[str, str] = {}
        self._lines: list[str] = []
        self._done: dict[Expr, str] = {}

    @property
    def size(self) -> int:
        return len(self._lines)

    def symbol(self, name: str) -> str:
        return self.symbols.setdefault(name, f"v{len(self.symbols)}")

    def term(self, lowered: Expr) -> str:
        return bottom_up(lowered, self._visit, self._done)

    def load(self, solver: Any, assertions: Iterable[str], switches: int = 0) -> Any:
        asserted = [f"(assert {assertion})" for assertion in assertions]
        declared = [f"(declare-const {symbol} Real)" for symbol in self.symbols.values()]
        declared += [f"(declare-const s{index} Bool)" for index in range(switches)]
        solver.add(z3.parse_smt2_string("\n".join(declared + self._lines + asserted), ctx=self.context))
        return solver

    def _visit(self, node: Expr, args: list[str]) -> str:
        match node.op:
            case "number":
                return _number(node.value)
            case "truth":
                return str(node.value).lower()
            case "real":
                return self.symbol(node.value)
            case "atom":
                terms = [
                    _number(value) if name == CONSTANT else f"(* {_number(value)} {self.symbol(name)})"
                    for name, value in node.value.items()
                ]
                form = f"(+ 0.0 {' '.join(terms)})"
                self._lines.append(f"(assert (or (> {form} 0.0) (< {form} 0.0)))")
                body = f"(> {form} 0.0)"
            case "compare":
                flat = [f"(= 0.0 {self.term(slope)})" for slope in _slopes(node.args[0]).values()]
                self._lines.append(f"(assert (or (> {args[0]} 0.0) (< {args[0]} 0.0) (and true {' '.join(flat)})))")
                body = f"({node.value} 0.0 {args[0]})"
            case "^":
                body = f"(* 1.0 1.0 {' '.join(args * node.value)})"
            case _:
                body = f"({node.op} {' '.join(args)})"
        name = f"d{len(self._lines)}"
        self._lines.append(f"(define-fun {name} () {'Bool' if node.is_formula else 'Real'} {body})")
        return name


def _slopes(gap: Expr) -> dict[str, Expr]:
    """The gap's derivative in each real. Only where they are all 0 can the gap be 0 on a set with volume."""
    zero = constant(0)

    def visit(node: Expr, args: list[dict[str, Expr]]) -> dict[str, Expr]:
        if node.op == "real":
            return {node.value: constant(1)}
        found = dict.fromkeys(name for arg in args for name in arg)
        if node.op == "ite":
            return {name: choice(node.args[0], *(arg.get(name, zero) for arg in args)) for name in found}
        numbers = [arg for arg in node.args if arg.op == "number" and node.op == "*"]
        return {name: apply(node.op, *numbers, *(arg[name] for arg in args if name in arg)) for name in found}

    return bottom_up(gap, visit, below=branches)


def _number(value: fmpq) -> str:
    size = f"(/ {abs(value.p)}.0 {value.q}.0)"
    return f"(- {size})" if value < 0 else size


def _holds(solver: Any, *assumptions: Any) -> bool:
    solver.set("rlimit", EFFORT)
    verdict = solver.check(*assumptions)
    if verdict == z3.unknown:
        raise LimitError("The constraints are too hard to decide: the solver gave up on whether they can all hold.")
    return bool(verdict == z3.sat)


def conflict(clauses: Sequence[Expr]) -> list[int]:
    """Clauses that together leave no volume, none of which can be spared. Empty if all of them leave some."""
    translation = _Translation()
    guarded = [f"(=> s{index} {translation.term(clause)})" for index, clause in enumerate(clauses)]
    solver = translation.load(z3.Solver(ctx=translation.context), guarded, len(clauses))
    solver.set("core.minimize", True)
    if _holds(solver, *(z3.Bool(f"s{index}", translation.context) for index in range(len(clauses)))):
        return []
    return sorted(int(str(switch)[1:]) for switch in solver.unsat_core())


def implied(
    clauses: Sequence[Expr], known: Sequence[Expr], box: Mapping[str, tuple[fmpq, fmpq]], spend: Callable[[float], None]
) -> list[int]:
    """Some clauses that can all be dropped, since inside the box the others and the `known` formulas imply them."""
    translation = _Translation()
    assertions = [f"(= s{index} {translation.term(clause)})" for index, clause in enumerate(clauses)]
    assertions += [translation.term(formula) for formula in known]
    assertions += [f"(< {_number(low)} {translation.symbol(n)} {_number(high)})" for n, (low, high) in box.items()]
    spend(translation.size * 60)
    solver = translation.load(z3.SimpleSolver(ctx=translation.context), assertions, len(clauses))
    switches = [z3.Bool(f"s{index}", translation.context) for index in range(len(clauses))]
    spare: dict[int, None] = {}
    steps = needed = 0

    def search(among: range) -> None:
        """Try each clause in the range, while the solver holds all that are kept outside it."""
        nonlocal steps, needed
        if steps >= IMPLIED_EFFORT or needed >= IMPLIED_PATIENCE:
            return
        if len(among) == 1:
            solver.set("rlimit", IMPLIED_EFFORT // 10)
            if solver.check(z3.Not(switches[among[0]])) == z3.unsat:
                spare[among[0]], needed = None, 0
            else:
                needed += 1
            before, steps = steps, solver.statistics().get_key_value("rlimit count")
            spend(300 + translation.size + (steps - before) / 3)
            return
        first, second = among[: len(among) // 2], among[len(among) // 2 :]
        for tried, held in ((first, second), (second, first)):
            solver.push()
            solver.add([switches[index] for index in held if index not in spare])
            search(tried)
            solver.pop()

    search(range(len(clauses)))
    return list(spare)


def extremes(clauses: Sequence[Expr], wanted: Iterable[End]) -> Ends | None:
    """The wanted ends, up to the first that is unbounded. None if the clauses leave no volume."""
    translation = _Translation()
    terms = [translation.term(clause) for clause in clauses]
    ends: Ends = {}
    for name, direction in wanted:
        symbol = translation.symbol(name)
        solver = translation.load(z3.Optimize(ctx=translation.context), terms)
        objective = solver.maximize(direction * z3.Real(symbol, translation.context))
        if not _holds(solver):
            return None
        infinite, finite, _ = (value.as_string() for value in objective.upper_values())
        if infinite != "0":
            break
        ends[name, direction] = fmpq(*map(fmpz, finite.split("/")))
    return ends


def can_be_negative(clauses: Sequence[Expr], factors: Sequence[Expr]) -> bool | None:
    """Whether the product is negative somewhere that the clauses hold. None if that is too hard to decide."""
    translation = _Translation()
    terms = [translation.term(clause) for clause in clauses]
    terms.append(f"(< (* 1.0 {' '.join(translation.term(factor) for factor in factors)}) 0.0)")
    solver = translation.load(z3.SolverFor("QF_NRA", ctx=translation.context), terms)
    solver.set("rlimit", SIGN_EFFORT, "timeout", SIGN_MILLISECONDS)
    verdict = solver.check()
    return None if verdict == z3.unknown else bool(verdict == z3.sat)
