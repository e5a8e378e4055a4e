"""The subcommand `batch`."""

import argparse
import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from liftlab.core.errors import InputError
from liftlab.explorer.commands.subcommand import Commands, add_command, add_reading_options

if TYPE_CHECKING:
    from liftlab.explorer.batch.table import Summary

JOBS = ("refine", "orbits", "compare", "lift", "ising", "smokers", "wmi")


def register(commands: Commands) -> None:
    parser = add_command(commands, "batch", "Run many jobs on all cores, into one table.", _run, _describe)
    parser.add_argument("job", choices=JOBS, metavar="JOB", help=", ".join(JOBS))
    parser.add_argument("files", nargs="+", metavar="FILE", help="each graph, model or problem in these is a case")
    parser.add_argument("--out", required=True, type=Path, metavar="TABLE", help="a CSV file; the same one resumes")
    parser.add_argument(
        "--set", action="append", default=[], metavar="NAME=VALUES", help="an option: k=2, K=1,2,4 or field=-1:1:0.1"
    )
    parser.add_argument(
        "--pairs",
        choices=("consecutive", "all", "lines"),
        default="consecutive",
        help="what compare compares: graphs 1 and 2, 3 and 4, … (default), all pairs, or the two graph6 on each line",
    )
    parser.add_argument("--directed", action="store_true", help="read each edge as an arc")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--cores", type=int, metavar="N", help="default: all")
    where.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    add_reading_options(parser)


def _run(options: argparse.Namespace) -> "Summary":
    from liftlab.core.files import read_source
    from liftlab.explorer.batch import runners, table, tasks

    cores = _usable_cores() if options.cores is None else options.cores
    if cores < 1:
        raise InputError("--cores must be at least 1")
    runner = partial(runners.on_dask, options.scheduler) if options.scheduler else partial(runners.on_cores, cores)
    sources = [
        read_source(source, format=options.format, header=options.header, columns=options.columns)
        for path in options.files
        for source in tasks.sources_in(path)
    ]
    planned = tasks.plan(options.job, sources, options.set, options.pairs, options.directed)
    return table.fill(options.out, planned, runner)


def _usable_cores() -> int:
    """Those that this process may run on, which a container or a cluster's scheduler may have narrowed."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _describe(summary: "Summary") -> str:
    resumed = f" ({summary.resumed:,} were there already)" if summary.resumed else ""
    return f"{summary.table} has the answers to {summary.tasks:,} task(s){resumed}."
