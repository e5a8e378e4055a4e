"""Time liftlab beside its peers, and print a Markdown table: python -m tests.benchmarks --help."""

import argparse
import sys
from collections import defaultdict
from importlib import import_module
from pathlib import Path
from statistics import geometric_mean

from tests.benchmarks.harness import measure
from tests.benchmarks.report import duration, figure, header, row

FAMILIES = ("refinement", "lifting", "integration", "data_sets", "interfaces")
HEADER = ("job", "case", "liftlab", "MB", "peer", "its time", "its MB", "ratio", "answers")


def cost(run):
    return "> " * (not run.finished) + duration(run.seconds), "" if run.megabytes is None else f"{run.megabytes:.0f}"


def run_family(races):
    """Print each race, then the geometric means. Returns whether all answers agreed."""
    ratios, agreed = defaultdict(list), True
    for race in races:
        ours = measure(race.ours, race.timeout)
        if not race.theirs:
            row(race.job, race.case, *cost(ours), *[""] * 5)
            continue
        theirs = measure(race.theirs, race.timeout)
        ratio = theirs.seconds / ours.seconds
        answers = "one stopped"
        if ours.finished and theirs.finished:
            answers = "agree" if race.agree(ours.answer, theirs.answer) else "**differ**"
        agreed &= answers != "**differ**"
        shown = f"{'> ' if not theirs.finished else '< ' if not ours.finished else ''}{figure(ratio)}×"
        row(race.job, race.case, *cost(ours), race.peer, *cost(theirs), shown, answers)
        ratios[race.job, race.peer].append(ratio)
    for (job, peer), values in ratios.items():
        if len(values) > 3:
            row(job, "geometric mean", "", "", peer, "", "", f"{figure(geometric_mean(values))}×", "")
    return agreed


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("families", nargs="*", metavar="FAMILY", help=f"any of {', '.join(FAMILIES)} (default: all)")
    parser.add_argument("--peer", action="append", default=[], metavar="NAME=PATH", help="a peer or data set on disk")
    parser.add_argument("--only", default="", metavar="TEXT", help="run the races with this in their job, case or peer")
    parser.add_argument("--seed", type=int, default=0, help="from which the inputs are generated")
    options = parser.parse_args()
    peers = {name: Path(path).absolute() for name, path in (peer.split("=", 1) for peer in options.peer)}
    agreed = True
    for family in options.families or FAMILIES:
        module = import_module(f"tests.benchmarks.{family}")
        if family == "interfaces":
            module.report(options.seed)
            continue
        header(*HEADER)
        races = module.races(peers, options.seed)
        agreed &= run_family(race for race in races if options.only in f"{race.job} {race.case} {race.peer}")
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
