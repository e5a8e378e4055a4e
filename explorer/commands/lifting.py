"""The subcommands `lift` and `check-partition`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from liftlab.core.base.wording import counted
from liftlab.core.errors import InputError
from liftlab.core.lifting.relaxations.table import LEVEL_CHOICES
from liftlab.explorer.commands.marginals import add_atom_option, listed
from liftlab.explorer.commands.subcommand import Commands, add_command, add_reading_options, as_told

if TYPE_CHECKING:
    from liftlab.core.lifting.debugger import Diagnosis
    from liftlab.core.lifting.result import Lifting


def register(commands: Commands) -> None:
    lift = add_command(commands, "lift", "solve a lifted MAP relaxation or linear program", _lift, _describe_lifting)
    check = add_command(commands, "check-partition", "say whether a lifting is valid", _check, _describe_diagnosis)
    for parser in (lift, check):
        parser.add_argument("model", metavar="MODEL", help="a .uai, .bif, .mln, .mps or .lp file, or a graph (Ising)")
        parser.add_argument("--evidence", metavar="FILE", help="a UAI evidence file, or an Alchemy .db file")
        parser.add_argument("--query", metavar="PREDS", default="", help="an MLN's open predicates, as A,B, or a file")
        add_reading_options(parser)
    lift.add_argument("--ground", action="store_true", help="merge nothing, for comparison")
    add_atom_option(lift)
    lift.add_argument("--level", metavar="L", default="0", help=f"{LEVEL_CHOICES} (default 0)".replace("…", "..."))
    lift.add_argument(
        "--partition",
        choices=["wl", "paper", "lp", "orbits"],
        help="the cheapest valid k-WL (default), the paper's (k+2)-WL, colour refinement of the LP, or orbits",
    )
    lift.add_argument("--whole", action="store_true", help="solve all of a level, not only the rows that are needed")
    lift.add_argument("--write-lp", metavar="FILE.mps", type=Path, help="write the whole lifted LP to a new MPS file")
    check.add_argument("--level", metavar="L", type=int, default=0, help="0 (default), 1, 2, ...")
    classes = check.add_mutually_exclusive_group(required=True)
    classes.add_argument("--classes", metavar="FILE", help="lines of: name,class")
    classes.add_argument("--wl", metavar="K", type=int, help="the classes that K-WL gives")


def _lift(options: argparse.Namespace) -> "Lifting":
    from liftlab.core.lifting.api import lift
    from liftlab.core.lifting.explain.export import whole_program
    from liftlab.core.lp.files import write_mps

    target = options.write_lp
    if target and target.suffix.lower() != ".mps":
        raise InputError("--write-lp writes the MPS format, so the file's name must end in .mps", str(target))
    if target and target.exists():
        raise InputError("this file exists already, and --write-lp never replaces one", str(target))
    model = as_told(options.model, options), options.evidence, options.query
    result = lift(*model, options.level, options.ground, options.partition, options.whole, atoms=options.atom)
    if target:
        if result.exact:
            raise InputError("exact MAP is no LP, so there is none to write; choose another level")
        text = write_mps(whole_program(result.problem, options.level, result.method))
        with target.open("x", encoding="utf-8") as file:
            file.write(text)
    return result


def _check(options: argparse.Namespace) -> "Diagnosis":
    from liftlab.core import check_partition

    partition = options.wl if options.classes is None else options.classes
    model = as_told(options.model, options)
    diagnosis = check_partition(model, partition, options.evidence, options.query, options.level)
    diagnosis.to_dict()  # solves both LPs while progress is shown
    return diagnosis


def _value(status: str, objective: float | None) -> str:
    return status if objective is None else f"{objective + 0.0:.10g}"


def _describe_diagnosis(result: "Diagnosis") -> str:
    lines = [
        f"equitable  {'yes' if result.equitable else 'no'}",
        f"gives      {_value(result.given.status, result.objective)}, with {result.size}",
        f"true value {_value(result.truth.status, result.true_objective)}",
    ]
    if result.witness:
        lines.append(f"witness    {result.witness.reason}")
        lines.append(f"repair     the coarsest equitable refinement has {result.repair.columns.max() + 1:,} classes")
    return "\n".join(lines)


def _describe_lifting(result: "Lifting") -> str:
    lines = [f"status     {result.status}"]
    if result.objective is not None:
        lines.append(f"objective  {_value(result.status, result.objective)}")
    if result.exact:
        lines.append(f"exact      by {result.certificate.basis if result.certificate else 'a complete search'}")
        return "\n".join([*lines, *_states(result), *result.notes])
    lines.append(f"ground     {result.ground}")
    if result.method != "ground":
        lines.append(f"lifted     {result.lifted or 'not counted'} ({result.partition})")
    if result.bounds:
        lines.append(f"generated  {result.used}, in {counted(len(result.bounds), 'round')}")
    if result.certificate:
        lines.append(f"certified  by {result.certificate.basis}")
    if result.beliefs and result.gap is not None:
        fractional = counted(int(result.beliefs.fractional.sum()), "fractional belief")
        lines.append(f"decoded    score {result.beliefs.score:.10g}, gap {result.gap:.6g}; {fractional}")
    return "\n".join([*lines, *_states(result), *result.notes])


def _states(result: "Lifting") -> list[str]:
    """The decoded states of the atoms that were asked for, or of one atom of each class."""
    beliefs = result.beliefs
    if not beliefs or result.gap is None or not beliefs.is_selection:
        return []
    return listed(beliefs.names, (f"= {state}" for state in beliefs.assignment), beliefs.stands_for)
