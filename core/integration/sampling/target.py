"""What is to be integrated, compiled: its code, the blocks of variables that move, and what each block costs."""

from collections.abc import Sequence
from functools import reduce
from itertools import accumulate

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.errors import LimitError
from liftlab.core.integration.formula.expressions import Expr
from liftlab.core.integration.formula.model import Model
from liftlab.core.integration.formula.primal_graph import breadth_first, from_edges
from liftlab.core.integration.formula.rationals import ZERO, logarithm, to_float
from liftlab.core.integration.formula.splitting import conjuncts
from liftlab.core.integration.sampling import kernels
from liftlab.core.integration.sampling.circuit import multiple, size, split
from liftlab.core.integration.sampling.kernels import ACCUMULATE, EXP, LOG, PENALISE, TOTAL, VIOLATION, Blocks
from liftlab.core.integration.sampling.translation import HOLDS, UNIT, Translation

INSTRUCTION_WORK, SLOW_INSTRUCTION_WORK, VARIABLE_WORK, MOVE_WORK = 0.08, 2.5, 0.6, 0.6
RESAMPLING_WORK = 20.0
"""What each costs for one particle, in the steps of the limit sampling-work."""


class Target:
    """A model's weight where its clauses and some `more` hold. `probes` are formulas and terms to measure there."""

    def __init__(self, model: Model, more: Sequence[Expr] = (), probes: Sequence[Expr] = ()) -> None:
        self.model, self.more, self.dimension = model, tuple(more), len(model.box)
        self.is_boolean = np.array([name in model.booleans for name in model.box], bool)
        translation = Translation(model.box)
        weights = [translation.weight(factor.written) for factor in model.weights]
        formulas = [*(clause.written for clause in model.clauses), *(c for each in more for c in conjuncts(each))]
        margins = [*map(translation.value, formulas), *(weight.present for weight in weights)]
        logs = [split(weight.log) for weight in weights]
        self.log_scale = to_float(sum((constant for constant, _ in logs), ZERO))
        self.log_scale += sum(logarithm(high - low) for low, high in model.box.values())

        outputs = [(PENALISE, margin) for margin in margins if margin != HOLDS]
        self._clauses = len(outputs)
        outputs += [(ACCUMULATE, rest) for _, rest in logs if rest]
        self._factors = np.arange(len(outputs))
        outputs.append((ACCUMULATE, reduce(translation.circuit.product, [weight.sign for weight in weights], UNIT)))
        self.probes, self.probe_units = tuple(probes), list[tuple[float, float]]()
        """The offset and the scale that turn what `measure` gives into each probe's value."""
        for probe in probes:
            offset, rest = (ZERO, translation.indicator(probe)) if probe.is_formula else split(translation.value(probe))
            self.probe_units.append((to_float(offset), to_float(size(rest))))
            outputs.append((ACCUMULATE, multiple(rest, 1 / size(rest))))
        self.code, self.height, scopes = translation.circuit.assemble(outputs)
        self._make_blocks(scopes[: len(self._factors)])

    def _make_blocks(self, scopes: list[set[int]]) -> None:
        """Each variable is a block, and after them each connected part with several variables."""
        readers: list[list[int]] = [[] for _ in range(self.dimension)]
        for segment, scope in enumerate(scopes):
            for variable in scope:
                readers[variable].append(segment)
        links = ((str(a), str(b)) for scope in map(list, scopes) for a in scope[:1] for b in scope[1:])
        neighbours = from_edges(map(str, range(self.dimension)), links)
        members, seen = [[variable] for variable in range(self.dimension)], set[str]()
        for name, around in neighbours.items():
            if around and name not in seen:
                seen.update(part := breadth_first(neighbours, name))
                members.append(sorted(map(int, part), key=lambda variable: (self.is_boolean[variable], variable)))
        segments = [sorted({segment for variable in block for segment in readers[variable]}) for block in members]
        is_slow = np.isin(self.code.instructions[:, 0], (EXP, LOG))
        before = np.append(0, np.where(is_slow, SLOW_INSTRUCTION_WORK, INSTRUCTION_WORK).cumsum())
        self._segment_work = np.diff(before[self.code.starts])
        spans, work = [], []
        starts = (accumulate(map(len, lists), initial=0) for lists in (members, segments))
        for block, read, start, first in zip(members, segments, *starts, strict=False):
            reals, clauses = np.count_nonzero(~self.is_boolean[block]), int(np.searchsorted(read, self._clauses))
            spans.append((start, start + reals, start + len(block), first, first + clauses, first + len(read)))
            work.append([self._segment_work[some].sum() for some in (read[:clauses], read)])
        self.members, self._block_work = members, np.array(work)
        self.blocks = Blocks(_joined(members), _joined(segments), np.array(spans, np.int64))

    def work(self, blocks: Ints, weighted: bool) -> Floats:
        """What a move of each of these blocks costs for one particle. The first of a run also finds the old energy."""
        is_first = np.diff(blocks, prepend=-1) != 0
        sizes = self.blocks.spans[blocks, 2] - self.blocks.spans[blocks, 0]
        looks = self._block_work[blocks, int(weighted)] * np.where(is_first, 2, 1)
        return np.asarray(looks + MOVE_WORK + VARIABLE_WORK * sizes)

    @property
    def survey_work(self) -> float:
        """What it costs to evaluate and resample one particle."""
        return float(self._segment_work.sum()) + VARIABLE_WORK * self.dimension + RESAMPLING_WORK

    def uniform(self, count: int, random: np.random.Generator) -> Floats:
        rows = np.zeros((self.height, count))
        points = random.random((self.dimension, count))
        rows[: self.dimension] = np.where(self.is_boolean[:, None], points.round(), points)
        return rows

    def violations(self, rows: Floats) -> Floats:
        kernels.execute.compiled(self.code, self._factors[: self._clauses], rows)
        return np.array(rows[VIOLATION])

    def log_weights(self, rows: Floats) -> Floats:
        """Of the weight's size, less `log_scale`."""
        return self._total(self._factors[self._clauses :], rows)

    def signs(self, rows: Floats) -> Floats:
        return self._total(np.array([len(self._factors)]), rows)

    def measure(self, rows: Floats) -> Floats:
        """A row for each probe."""
        segments = len(self._factors) + 1 + np.arange(len(self.probe_units))
        return np.array([self._total(segment, rows) for segment in segments[:, None]]).reshape(-1, rows.shape[1])

    def means(self, points: Floats) -> Floats:
        """Each probe's mean over these points."""
        rows = np.vstack([points, np.zeros((self.height - self.dimension, points.shape[1]))])
        offsets, scales = np.reshape(self.probe_units, (-1, 2)).T
        return np.asarray(offsets + scales * self.measure(rows).mean(1))

    def _total(self, segments: Ints, rows: Floats) -> Floats:
        kernels.execute.compiled(self.code, segments, rows)
        if not np.isfinite(rows[TOTAL]).all():
            raise LimitError("A term is too large for floating point, so sampling cannot integrate it.")
        return np.array(rows[TOTAL])


def _joined(lists: list[list[int]]) -> Ints:
    return np.array([item for some in lists for item in some], np.int64)
