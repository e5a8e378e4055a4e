"""A change of variables that turns a wide sum into a chain of running sums.

x1 + … + x40 <= 1 joins 40 variables. With s2 = x1 + x2, s3 = s2 + x3, … in the place of x2, x3, … it is s40 <= 1, and
each range of an xi joins only two neighbours. The Jacobian is 1. Each sum keeps the name of the variable it replaces.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from flint import fmpq

from liftlab.core.integration.exact.budget import Budget
from liftlab.core.integration.formula.bounds import Ends, tightened
from liftlab.core.integration.formula.expressions import Expr, bottom_up, nodes
from liftlab.core.integration.formula.linear import CONSTANT, Cases, Form, add, atom, form_term, junction, remade
from liftlab.core.integration.formula.model import Model
from liftlab.core.integration.formula.rationals import ONE, ZERO


@dataclass
class _Piece:
    """A factor, by the linear forms through which it depends on the variables."""

    forms: list[Form]
    reals: set[str]


def with_running_sums(model: Model, budget: Budget, keep: str | None = None) -> tuple[Model, set[str]]:
    """A model with the same integral, and the names that now stand for sums."""
    sums = _Sums(model, budget)
    progress = True
    while progress:
        progress = False
        for name in model.box:
            if name != keep and name not in model.booleans and (found := sums.partner(name)):
                sums.absorb(name, *found)
                progress = True
    return (sums.result(), set(sums.made)) if sums.made else (model, set())


class _Sums:
    def __init__(self, model: Model, budget: Budget) -> None:
        self.model, self.budget, self.box = model, budget, dict(model.box)
        self.forms = _linear_parts([factor.lowered for factor in model.factors])
        self.links: list[tuple[Form, Form]] = []
        """For each replaced variable, the two forms that are positive inside its old range."""
        self.made: dict[str, int] = {}
        self.holding: dict[str, list[_Piece]] = {name: [] for name in model.box}
        for factor in model.factors:
            leaves = nodes(factor.lowered, below=lambda node: () if node in self.forms else node.args)
            self._enter([self.forms[leaf] for leaf in leaves if leaf in self.forms])

    def _enter(self, forms: list[Form]) -> None:
        piece = _Piece(forms, {name for form in forms for name in form} - {CONSTANT} - self.model.booleans)
        for name in piece.reals:
            self.holding[name].append(piece)

    def partner(self, y: str) -> tuple[str, fmpq] | None:
        """An x and an r such that the factors on three or more reals have y and x only as y + r·x.

        The other factors of y must have no real but x, so that they stay on two.
        """
        wide = [piece for piece in self.holding[y] if len(piece.reals) > 2]
        beside = {name for piece in self.holding[y] if len(piece.reals) == 2 for name in piece.reals} - {y}
        if not wide or len(beside) > 1:
            return None
        forms = [form for piece in wide for form in piece.forms]
        first = next(form for form in forms if y in form)
        candidates = [x for x in first if x in wide[0].reals and x != y and (x in beside or not beside)]
        self.budget.spend(len(forms) / 4 + len(first))
        for x in sorted(candidates, key=lambda x: -self.made.get(x, -1)):  # the latest sum first, to make one chain
            self.budget.spend(3)
            ratio = first[x] / first[y]
            if all(form.get(x, ZERO) == ratio * form.get(y, ZERO) for form in forms):
                return x, ratio
        return None

    def absorb(self, y: str, x: str, ratio: fmpq) -> None:
        """Let y stand for y + ratio·x."""
        for form in {id(form): form for piece in self.holding[y] for form in piece.forms if y in form}.values():
            form[x] = form.get(x, ZERO) - ratio * form[y]
            if not form[x]:
                del form[x]
        others = [piece for piece in self.holding[x] if y not in piece.reals]
        for piece in self.holding[y]:
            piece.reals.discard(x)
            if any(x in form for form in piece.forms):
                piece.reals.add(x)
        self.holding[x] = others + [piece for piece in self.holding[y] if x in piece.reals]
        (low, high), (least, most) = self.box[y], sorted(ratio * end for end in self.box[x])
        old = {y: ONE, x: -ratio}
        self.links.append((add(old, {CONSTANT: -low}), add({CONSTANT: high}, old, -ONE)))
        self._enter(list(self.links[-1]))
        self.box[y], self.made[y] = (low + least, high + most), len(self.links)

    def result(self) -> Model:
        done = {leaf: atom(form) if leaf.op == "atom" else form_term(form) for leaf, form in self.forms.items()}
        factors = [bottom_up(factor.lowered, remade, done) for factor in self.model.factors]
        links = [junction("and", [atom(form) for form in link]) for link in self.links]
        # A bound on the whole sum also bounds the running sums, and the pieces beyond it are never made.
        ends: Ends = {(name, way): way * span[way > 0] for name, span in self.box.items() for way in (1, -1)}
        ends = tightened([*(factor for factor in factors if factor.is_formula), *links[::-1], *links], ends)
        spans = {name: (-ends[name, -1], ends[name, 1]) for name in self.made}
        box = self.box | {name: (low, high) for name, (low, high) in spans.items() if low < high}
        return replace(self.model, box=box).rewritten([*factors, *links])


def _linear_parts(roots: Sequence[Expr]) -> dict[Expr, Form]:
    """A copy of the form of each atom, and of each largest linear term."""
    is_linear: dict[Expr, bool] = {}
    for root in roots:
        bottom_up(root, lambda node, args: not node.is_formula and node.degree <= 1 and all(args), is_linear)
    cases = Cases()
    return {
        node: dict(node.value if node.op == "atom" else cases.form(node) or {})
        for node in nodes(*roots, below=lambda node: () if is_linear[node] else node.args)
        if node.op == "atom" or is_linear[node]
    }
