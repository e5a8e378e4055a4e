"""The subcommand `wmi`."""

import argparse
import csv
import io
from typing import TYPE_CHECKING

from liftlab.core.integration.methods import METHODS
from liftlab.explorer.commands.subcommand import Commands, add_command

if TYPE_CHECKING:
    from liftlab.core.integration.answer import Integral
    from liftlab.core.integration.marginals import Marginal

LONGEST_FRACTION = 60
KEYWORDS = (
    "weight",
    "query",
    "given",
    "mean",
    "method",
    "marginals",
    "draws",
    "seed",
    "samples",
    "K",
    "damping",
    "strategy",
)


def register(commands: Commands) -> None:
    parser = add_command(commands, "wmi", "Integrate a weight over a formula, and answer queries.", _run, describe)
    parser.add_argument("problem", metavar="PROBLEM", help="formula text, SMT-LIB or density JSON")
    parser.add_argument("--format", metavar="NAME", help="text, smtlib or json, in place of telling by the content")
    parts = parser.add_argument_group("more parts, each a file or the text itself")
    parts.add_argument("--weight", metavar="TERM", help="multiplies the problem's weight")
    parts.add_argument("--given", metavar="FORMULA", help="is known to hold")
    parts.add_argument("--query", metavar="FORMULA", action="append", default=[], help="its probability; repeatable")
    parts.add_argument("--mean", metavar="TERM", action="append", default=[], help="its expectation; repeatable")
    parser.add_argument(
        "--marginal", dest="marginals", metavar="NAME", action="append", default=[], help="a distribution; repeatable"
    )
    parser.add_argument("--draws", type=int, default=0, metavar="N", help="end with N random points, as CSV")
    parser.add_argument(
        "--method",
        default="auto",
        choices=METHODS,
        help="the default, auto, is exact where that is affordable, and otherwise samples, with 95 %% intervals",
    )
    estimates = parser.add_argument_group("estimates")
    estimates.add_argument("--seed", type=int, default=0, metavar="S", help="for every random choice (0)")
    estimates.add_argument("--samples", type=int, metavar="N", help="particles (as many as narrow intervals need)")
    estimates.add_argument("-K", type=int, default=8, metavar="N", help="ReCoIn's literals for each copy (8)")
    estimates.add_argument("--damping", type=float, default=0.5, metavar="D", help="share of old weights kept (0.5)")
    estimates.add_argument(
        "--strategy",
        default="balanced",
        choices=("balanced", "strongest", "shallowest", "random", "every"),
        help="how ReCoIn chooses the edges to remove (balanced)",
    )


def _run(options: argparse.Namespace) -> "Integral":
    from liftlab.core.files import read_source
    from liftlab.core.integration.api import wmi

    problem = read_source(options.problem, format=options.format) if options.format else options.problem
    return wmi(problem, **{keyword: getattr(options, keyword) for keyword in KEYWORDS})


def describe(answer: "Integral") -> str:
    lines = [*answer.notes]
    for at, (label, quantity) in enumerate(zip(answer.labels, answer.quantities, strict=True)):
        line = f"{label} {quantity.text(LONGEST_FRACTION)}"
        if answer.check and (other := answer.check.quantities[at]).basis != quantity.basis:
            line += f" by ReCoIn; {'exactly' if other.fraction else 'by sampling'}, {other.text(0).removeprefix('≈ ')}"
        elif quantity.fraction and len(quantity.fraction) > LONGEST_FRACTION:
            line += f" (--json has the exact fraction, of {len(quantity.fraction):,} characters)"
        elif quantity.fraction and not answer.exact:
            line += ", exactly"
        lines.append(line)
    lines += answer.remarks()
    lines += [f"  {f'line {clause.line}: ' if clause.line else ''}{clause.text}" for clause in answer.conflict]
    for name, marginal in answer.marginals.items():
        lines += ["", *_marginal(name, marginal)]
        if answer.check:
            lines += _marginal(name, answer.check.marginals[name])
    if answer.draws:
        table = io.StringIO()
        rows = zip(*(column.tolist() for column in answer.draws.values()), strict=True)
        csv.writer(table, lineterminator="\n").writerows([answer.draws, *rows])
        lines += ["", table.getvalue().rstrip()]
    return "\n".join(lines)


def _marginal(name: str, marginal: "Marginal") -> list[str]:
    if marginal.formula:
        rows = [f"  {where}: {polynomial}" for where, polynomial in marginal.formula]
        more = marginal.pieces - len(rows)
        return [f"The marginal of {name}, exactly:", *rows, *([f"  and {more:,} more pieces"] if more > 0 else [])]
    if marginal.is_boolean:
        return [f"The marginal of {name}, by {marginal.basis}: true with probability ≈ {marginal.density[1]:.2f}"]
    quantiles = ", ".join(f"{share:.0%} below {value}" for share, value in marginal.quantiles().items())
    return [f"The marginal of {name}, by {marginal.basis}: about {quantiles}"]
