"""Count the work of an exact solver, so that `auto` can give up at the same point on every machine."""

import math
from dataclasses import dataclass

from liftlab.core.errors import LimitError
from liftlab.core.limits import PIECES
from liftlab.core.progress import report

REPORT_EVERY = 50_000


@dataclass
class Budget:
    """A unit of work takes about a microsecond."""

    allowed: float = math.inf
    spent: float = 0
    most_pieces: int = 0
    where: str = ""
    _next_report: float = REPORT_EVERY

    def spend(self, work: float) -> None:
        self.spent += work
        if self.spent > self.allowed:
            raise LimitError(f"the exact answer is too costly, with {self.most_pieces:,} pieces {self.where}")
        if self.spent > self._next_report:
            self._next_report = self.spent + REPORT_EVERY
            report("Integrating exactly", f"{self.most_pieces:,} pieces {self.where}")

    def hold(self, pieces: int) -> None:
        """Note the size of a function that is being built."""
        if pieces > self.most_pieces:
            self.most_pieces = pieces
            if pieces > 64:
                PIECES.check(pieces, "The exact answer", "The method recoin gives an estimate.")
