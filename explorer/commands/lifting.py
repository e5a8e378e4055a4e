"""The subcommands `lift`, `marginals` and `check-partition`."""

import argparse
from typing import TYPE_CHECKING

from liftlab.explorer.commands.subcommand import Commands, add_command

if TYPE_CHECKING:
    from liftlab.core.lifting.debugger import Diagnosis
    from liftlab.core.lifting.messages.passing import Marginals
    from liftlab.core.lifting.result import Lifting
    from liftlab.core.lp.program import Size

_LINES_SHOWN = 40


def register(commands: Commands) -> None:
    lift = add_command(commands, "lift", "solve a lifted MAP relaxation or linear program", _lift, _describe_lifting)
    marginals = add_command(commands, "marginals", "run lifted belief propagation", _marginals, _describe_marginals)
    check = add_command(commands, "check-partition", "say whether a lifting is valid", _check, _describe_diagnosis)
    for parser in (lift, marginals, check):
        parser.add_argument("model", metavar="MODEL", help="a .uai, .mln, .mps or .lp file, or a graph (Ising)")
        parser.add_argument("--evidence", metavar="FILE", help="a UAI evidence file, or an Alchemy .db file")
        parser.add_argument("--query", metavar="PREDS", default="", help="an MLN's open predicates, as A,B")
    for parser in (lift, marginals):
        parser.add_argument("--ground", action="store_true", help="merge nothing, for comparison")
    lift.add_argument("--level", metavar="L", default="0", help="0 (default), 1, 2, ..., cycle or exact")
    lift.add_argument(
        "--partition",
        choices=["wl", "paper", "lp", "orbits"],
        help="the cheapest valid k-WL (default), the paper's (k+2)-WL, colour refinement of the LP, or orbits",
    )
    lift.add_argument("--whole", action="store_true", help="solve all of level 1, not only the rows that are needed")
    marginals.add_argument("--algorithm", choices=["bp", "mplp"], default="bp", help="mplp gives max-marginals")
    marginals.add_argument("--iterations", metavar="N", type=int, default=1000, help="at most this many (default 1000)")
    marginals.add_argument("--tolerance", metavar="T", type=float, default=1e-8, help="stop at this change (1e-8)")
    marginals.add_argument("--damping", metavar="D", type=float, help="the share of the old message that is kept")
    check.add_argument("--level", metavar="L", type=int, default=0, help="0 (default), 1, 2, ...")
    classes = check.add_mutually_exclusive_group(required=True)
    classes.add_argument("--classes", metavar="FILE", help="lines of: name,class")
    classes.add_argument("--wl", metavar="K", type=int, help="the classes that K-WL gives")


def _lift(options: argparse.Namespace) -> "Lifting":
    from liftlab.core.lifting.api import lift

    model = options.model, options.evidence, options.query
    return lift(*model, options.level, options.ground, options.partition, options.whole)


def _marginals(options: argparse.Namespace) -> "Marginals":
    from liftlab.core.lifting.api import marginals

    model = options.model, options.evidence, options.query
    return marginals(*model, options.ground, options.algorithm, options.iterations, options.tolerance, options.damping)


def _check(options: argparse.Namespace) -> "Diagnosis":
    from liftlab.core.lifting.api import check_partition

    partition = options.wl if options.classes is None else options.classes
    diagnosis = check_partition(options.model, partition, options.evidence, options.query, options.level)
    diagnosis.to_dict()  # solves both LPs while progress is shown
    return diagnosis


def _value(status: str, objective: float | None) -> str:
    return status if objective is None else f"{round(objective, 11) + 0.0:.10g}"


def _describe_diagnosis(result: "Diagnosis") -> str:
    lines = [
        f"equitable  {'yes' if result.equitable else 'no'}",
        f"gives      {_value(result.given.status, result.objective)}, with {_size(result.size)}",
        f"true value {_value(result.truth.status, result.true_objective)}",
    ]
    if result.witness:
        lines.append(f"witness    {result.witness.reason}")
        lines.append(f"repair     the coarsest equitable refinement has {result.repair.columns.max() + 1:,} classes")
    return "\n".join(lines)


def _size(size: "Size | None") -> str:
    return f"{size.variables:,} variables, {size.constraints:,} constraints" if size else "too many classes to count"


def _describe_lifting(result: "Lifting") -> str:
    from liftlab.core.base.wording import counted

    lines = [f"status     {result.status}"]
    if result.objective is not None:
        lines.append(f"objective  {_value(result.status, result.objective)}")
    lines.append(f"ground     {_size(result.ground)}")
    if result.partition != "none":
        lines.append(f"lifted     {_size(result.lifted)} ({result.partition})")
    if result.bounds:
        lines.append(f"generated  {_size(result.used)}, in {counted(len(result.bounds), 'round')}")
    if result.certificate and result.certified:
        lines.append(f"certified  by {result.certificate.basis}")
    if result.beliefs and result.gap is not None:
        fractional = counted(int(result.beliefs.fractional.sum()), "fractional belief")
        lines.append(f"decoded    score {result.beliefs.score:.10g}, gap {result.gap:.6g}; {fractional}")
    return "\n".join([*lines, *result.notes])


def _describe_marginals(result: "Marginals") -> str:
    from liftlab.core.base.wording import counted

    ending = "converged" if result.converged else "did not converge"
    lines = [
        f"{result.algorithm.upper()} {ending} in {counted(len(result.changes), 'iteration')}, "
        f"with {result.messages:,} messages for {result.ground_messages:,} ground ones"
    ]
    if result.bound is not None:
        lines.append(f"upper bound on the MAP value: {result.bound:.10g}")
    names = result.names[:_LINES_SHOWN]
    width = max(map(len, names))
    for name, row, states in zip(names, result.beliefs, result.states, strict=False):
        lines.append(f"{name:{width}}  {'  '.join(f'{value:.6f}' for value in row[:states])}")
    if len(result.names) > len(names):
        lines.append(f"... and {len(result.names) - len(names):,} more; --json lists them all")
    return "\n".join(lines)
