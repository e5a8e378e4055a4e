"""Count the work of an exact solver, so that `auto` gives up at the same point on every machine, and its memory."""

import math
from dataclasses import dataclass

from liftlab.core.errors import LimitError
from liftlab.core.limits import EXACT_MEGABYTES, PIECES
from liftlab.core.progress import report

REPORT_EVERY = 50_000
ADVICE = "The method auto gives an estimate."


@dataclass
class Budget:
    """A unit of work takes about a microsecond."""

    allowed: float = math.inf
    spent: float = 0
    most_pieces: int = 0
    where: str = "at the start"
    _next_report: float = REPORT_EVERY

    def spend(self, work: float) -> None:
        self.spent += work
        if self.spent > self.allowed:
            self.spent -= work
            raise self._refusal()
        if self.spent > self._next_report:
            self._next_report = self.spent + REPORT_EVERY
            report("Integrating exactly", f"{self.most_pieces:,} pieces {self.where}")

    def foresee(self, work: float, size: float) -> None:
        """Refuse a step before FLINT starts on it: FLINT cannot be interrupted, and aborts when memory runs out."""
        if self.spent + work > self.allowed:
            raise self._refusal()
        check_bytes(size)

    def hold(self, pieces: int) -> None:
        """Note the size of a function that is being built."""
        if pieces > self.most_pieces:
            self.most_pieces = pieces
            if pieces > 64:
                PIECES.check(pieces, "The exact answer", ADVICE)

    def _refusal(self) -> LimitError:
        return LimitError(f"the exact answer is too costly, with {self.most_pieces:,} pieces {self.where}")


def check_bytes(size: float) -> None:
    """Refuse polynomials of too many bytes."""
    if size > 1e6:
        EXACT_MEGABYTES.check(int(size / 1e6), "The exact answer", ADVICE)
