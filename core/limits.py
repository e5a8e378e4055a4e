"""Every limit on the size of a job. `LIFTLAB_LIMIT_<NAME>` in the environment overrides a default."""

import os
from dataclasses import dataclass

from liftlab.core.errors import InputError, LimitError


@dataclass(frozen=True)
class Limit:
    name: str
    default: int
    unit: str

    @property
    def variable(self) -> str:
        return f"LIFTLAB_LIMIT_{self.name.upper().replace('-', '_')}"

    @property
    def value(self) -> int:
        text = os.environ.get(self.variable, str(self.default))
        if not text.isdecimal():
            raise InputError(f"the limit {self.name} must be a whole number, not {text!r}")
        return int(text)

    def check(self, amount: int, subject: str, advice: str = "") -> None:
        """Refuse `subject` if it needs more than the limit. `advice` is a sentence on what would fit."""
        if amount > self.value:
            needed = f"{amount:,}" if amount < 10**18 else "over 10^18"
            cause = f"{subject} needs {needed} {self.unit}, and the limit {self.name} allows {self.value:,}."
            raise LimitError(f"{cause} {advice}".strip())


FILE_BYTES = Limit("file-bytes", 200_000_000, "bytes, once unzipped")
NODES = Limit("nodes", 5_000_000, "nodes")
EDGES = Limit("edges", 20_000_000, "edges")
SET_SIZE = Limit("set-size", 100_000_000, "nodes and edges in a data set")
TUPLES = Limit("tuples", 10_000_000, "tuples of nodes (n^k)")
WL_DIMENSION = Limit("wl-dimension", 12, "positions in a tuple (k)")
ISO_LP_NODES = Limit("iso-lp-nodes", 64, "nodes in AUT-LP or ISO-LP")
EQ4_ENTRIES = Limit("eq4-entries", 100_000_000, "values of partial maps in a check of k-AUT-LP")
GROUNDINGS = Limit("groundings", 5_000_000, "ground atoms, formulas or factors")
CONSTANTS = Limit("constants", 1_000_000_000, "constants of one type in a Markov logic network")
TABLE_ENTRIES = Limit("table-entries", 50_000_000, "entries in factor tables")
ELIMINATION = Limit("elimination", 100_000_000, "entries in the tables of variable elimination")
LP_ENTRIES = Limit("lp-entries", 30_000_000, "non-zero entries in a linear program")
SETS = Limit("sets", 3_000_000, "sets of variables to be listed")
LEVEL = Limit("level", 10, "levels of Sherali–Adams")
ITERATIONS = Limit("iterations", 1_000_000, "iterations of message passing")
FORMULA_DEPTH = Limit("formula-depth", 20_000, "levels of nesting")
FORMULA_SIZE = Limit("formula-size", 1_000_000, "subterms")
DEGREE = Limit("degree", 1_000, "degrees of a polynomial")
DIGITS = Limit("digits", 10_000, "digits in a number")
PIECES = Limit("pieces", 1_000_000, "polynomial pieces")
LITERALS = Limit("literals", 256, "compensating literals (K)")
TREEWIDTH = Limit("treewidth", 100, "variables joined in one step of an exact integration")
EXACT_WORK = Limit("exact-work", 3_000_000, "steps of about a microsecond, before auto turns to an estimate")
EXACT_MEGABYTES = Limit("exact-megabytes", 500, "MB for the polynomials of one exact integration")
CELLS = Limit("cells", 2_000, "cells on one variable in ReCoIn")
SAMPLES = Limit("samples", 100_000_000, "random points")
SAMPLING_WORK = Limit("sampling-work", 2_000_000_000, "steps of a few nanoseconds, to narrow an interval")
SUBSET_NUMBERS = Limit("subset-numbers", 12, "numbers in a subset-sum demonstration")
DRAWN_VARIABLES = Limit("drawn-variables", 1_000, "variables in a picture of a primal graph")
LESSON_BYTES = Limit("lesson-bytes", 500_000, "characters in a lesson")
TASKS = Limit("tasks", 1_000_000, "tasks in a batch")
JOB_MEGABYTES = Limit("job-megabytes", 4_096, "MB of memory for one job of the app or of a batch")
CACHE_MEGABYTES = Limit("cache-megabytes", 512, "MB of results kept by the app")
WORKERS = Limit("workers", 16, "jobs running at once in the app")

LIMITS = {limit.name: limit for limit in list(globals().values()) if isinstance(limit, Limit)}
