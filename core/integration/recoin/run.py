"""ReCoIn from end to end."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Literal

import numpy as np

from liftlab.core.base.arrays import Floats
from liftlab.core.errors import InputError, LimitError
from liftlab.core.integration.formats.writing import to_text
from liftlab.core.integration.formula.checks import conflicting
from liftlab.core.integration.formula.linear import negation
from liftlab.core.integration.formula.model import Factor, Model, Query
from liftlab.core.integration.formula.numeric import Numeric
from liftlab.core.integration.formula.primal_graph import Parents, breadth_first, centred_forest
from liftlab.core.integration.marginals import Marginal
from liftlab.core.integration.recoin.mesh import Mesh, distinct, first_meshes
from liftlab.core.integration.recoin.options import Options
from liftlab.core.integration.recoin.recovery import Cost, recover
from liftlab.core.integration.recoin.relax import (
    Cut,
    choose_edges,
    forest_without,
    kept_graph,
    orient,
    place_thresholds,
    random_thresholds,
)
from liftlab.core.integration.recoin.rules import EdgeRule, Iteration, PosterRule
from liftlab.core.integration.recoin.sweeps import pilot, sweep
from liftlab.core.integration.recoin.tables import Tables
from liftlab.core.progress import report

Convergence = Literal["converged", "oscillating", "not converged"]

MASS_CELLS = 16


@dataclass(frozen=True)
class Fit:
    """A compensated model, and how it came about."""

    rule: EdgeRule | PosterRule
    thresholds: Mapping[str, Floats]
    """Of each copied variable, in unit coordinates."""
    iterations: Sequence[Iteration]
    status: Convergence
    ln_z: float
    beliefs: Mapping[str, Floats]
    costs: Sequence[Cost]


class Recoin:
    """`fit` is the model's own relaxation. A query on several variables gets further ones, on the same tables."""

    def __init__(self, model: Model, options: Options | None = None, proved_density: bool = True) -> None:
        self.model, self.options = model, options or Options()
        options = self.options
        _require_pairs(model.factors)
        for query in model.queries:
            if options.rule == "recoin-poster" or not (_in_pairs(query.holds) or _in_pairs(query.fails)):
                _require_pairs([query.whole])
        numeric = Numeric(model.box)
        self._fixed = random_thresholds(model, options.literals, options.seed) if options.rule != "recoin" else {}
        for name, positions in options.thresholds.items():
            if name not in model.box:
                raise InputError(f"there is no variable {name} to put thresholds on")
            self._fixed[name] = distinct(numeric.unit(name, positions))
        self._fixed |= {name: np.array([0.5]) for name in model.booleans}

        rough = Tables.of(model, numeric, first_meshes(model, numeric), proved_density)
        first = pilot(rough)
        if options.removed is None:
            self.cuts = orient(model, choose_edges(model, first.strengths, options.strategy, options.seed))
        else:
            self.cuts = list({frozenset(edge): Cut(*edge) for edge in options.removed}.values())
        self.parents = forest_without(model, self.cuts)

        def finer(name: str, mesh: Mesh) -> Mesh:
            copied = any(cut.copied == name for cut in self.cuts)
            cells = max(MASS_CELLS, 2 * options.literals * copied) * (name not in model.booleans)
            fixed = self._fixed.get(name, ()) if copied or name in options.thresholds else ()
            return mesh.refined(first.masses[name], cells, fixed)

        self.tables = Tables.of(model, numeric, {n: finer(n, mesh) for n, mesh in rough.meshes.items()}, proved_density)

    @cached_property
    def fit(self) -> Fit:
        fit = self._fit(self.tables, self.parents, self.cuts, marginals=True)
        if not math.isfinite(fit.ln_z):
            raise LimitError("ReCoIn finds no mass: the weight is zero on the support, or the support is too thin.")
        return fit

    def _fit(self, tables: Tables, parents: Parents, cuts: Sequence[Cut], marginals: bool) -> Fit:
        options = self.options
        look, thresholds = pilot(tables), {}
        for name in dict.fromkeys(cut.copied for cut in cuts):
            hosts, fixed = [cut.host for cut in cuts if cut.copied == name], self._fixed.get(name)
            thresholds[name] = place_thresholds(tables, look, name, hosts, options.literals) if fixed is None else fixed
        rule = (EdgeRule if options.rule == "recoin" else PosterRule)(tables, parents, cuts, thresholds)
        iterations: list[Iteration] = []
        for iteration in islice(rule.iterate(options.damping), options.iterations + 1):
            report("Compensating", f"iteration {len(iterations)}: mismatch {iteration.mismatch:.2g}")
            iterations.append(iteration)
            is_still = isinstance(rule, PosterRule) and _is_still(iterations, options)
            if iteration.mismatch < rule.tolerance or is_still or iterations[0].ln_z == -math.inf:
                status: Convergence = "converged"
                break
        else:
            status = "oscillating" if _oscillates(iterations) else "not converged"
        last = iterations[-1]
        if isinstance(rule, PosterRule) or not options.iterations or not math.isfinite(last.ln_z):
            return Fit(rule, thresholds, iterations, status, last.ln_z, last.beliefs, [])
        return Fit(rule, thresholds, iterations, status, *recover(rule, last, marginals))

    def marginal(self, name: str) -> Marginal:
        return replace(self.tables.marginal(name, self.fit.beliefs[name]), basis=self.options.rule)

    def probability(self, query: Query) -> tuple[float, Convergence]:
        """With the worst status among the runs behind it."""
        whole, fit = query.whole, self.fit
        if len(whole.scope) < 2:
            holds = self.tables.numeric.product([whole], {name: self.tables.meshes[name].nodes for name in whole.scope})
            return min(1.0, float(fit.beliefs[whole.scope[0]] @ holds if whole.scope else holds)), fit.status
        opposite = Factor(whole.role, whole.written, negation(whole.lowered), whole.scope)
        if isinstance(fit.rule, PosterRule):
            return _share(*(self._frozen(fit.rule, side) for side in (whole, opposite))), fit.status
        sides = ([whole], [opposite]) if len(whole.scope) == 2 else (query.holds, query.fails)
        yes, no = (self._with(side) if _in_pairs(side) else None for side in sides)
        for run, side, if_empty in zip((yes, no), sides, (0.0, 1.0), strict=True):
            if run and run.status != "converged" and conflicting(self.model.times(side)):
                return if_empty, fit.status  # with no volume there was nothing to converge to
        status = worst(run.status for run in (fit, yes, no) if run)
        if yes and no:
            return _share(yes.ln_z, no.ln_z), status
        part = math.exp(min(0.0, (yes or no or fit).ln_z - fit.ln_z))
        return part if yes else 1 - part, status

    def _with(self, factors: Iterable[Factor]) -> Fit:
        """A new edge is removed only if it closes a loop."""
        tables, kept, closing = self.tables.times(factors), kept_graph(self.model, self.cuts), []
        for a, b in (edge for edge in tables.kernels if edge not in self.tables.kernels):
            if b in breadth_first(kept, a):
                closing.append((a, b))
            else:
                kept[a].append(b)
                kept[b].append(a)
        return self._fit(tables, centred_forest(kept), [*self.cuts, *orient(self.model, closing)], marginals=False)

    def _frozen(self, rule: PosterRule, query: Factor) -> float:
        """ln Z of the poster's compensated model with the query. Across a new edge, one end takes each node in turn."""
        x, y = query.scope
        if (x, y) in self.tables.kernels:
            tables = self.tables.times([query])
            return float(sweep(tables, self.parents, rule.factors(tables), down=False)[0])
        kernel = self.tables.matrix([query], (x, y))
        extra = [*rule.factors(self.tables), (x, np.eye(len(kernel))), (y, np.maximum(kernel, 0))]
        return float(np.logaddexp.reduce(sweep(self.tables, self.parents, extra, down=False)[0]))


def worst(statuses: Iterable[Convergence]) -> Convergence:
    return max(statuses, key=["converged", "not converged", "oscillating"].index)


def _share(ln_yes: float, ln_no: float) -> float:
    if ln_yes == ln_no == -math.inf:
        raise LimitError("ReCoIn finds no mass for the query or for its negation: the support is too thin.")
    return math.exp(ln_yes - float(np.logaddexp(ln_yes, ln_no)))


def _in_pairs(factors: Iterable[Factor]) -> bool:
    return all(len(factor.scope) < 3 for factor in factors)


def _require_pairs(factors: Iterable[Factor]) -> None:
    for factor in factors:
        if len(factor.scope) > 2:
            raise InputError(
                f"ReCoIn needs each clause, weight and query to join at most two variables, "
                f"and {to_text(factor.written, 80)} joins {len(factor.scope)}",
                line=factor.line,
            )


def _chances(iteration: Iteration) -> Floats:
    return np.concatenate([rows.ravel() for rows in iteration.chances])


def _is_still(iterations: Sequence[Iteration], options: Options) -> bool:
    """The authors' test: no probability has moved by the tolerance, which is meant for a damping of one half."""
    if len(iterations) < 2:
        return False
    change = np.abs(_chances(iterations[-1]) - _chances(iterations[-2])).max()
    return bool(change < PosterRule.tolerance * 2 * (1 - options.damping))


def _oscillates(iterations: Sequence[Iteration]) -> bool:
    """Of late the probabilities have travelled far, and ended near where they began."""
    recent = np.array([_chances(iteration) for iteration in iterations[-21:]])
    return bool(np.abs(recent[-1] - recent[0]).sum() < np.abs(np.diff(recent, axis=0)).sum() / 3)
