"""What all subcommands share."""

import argparse
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Protocol, TypeAlias, TypeVar

if TYPE_CHECKING:
    from liftlab.core.files import Source

    Commands: TypeAlias = argparse._SubParsersAction[argparse.ArgumentParser]
else:
    Commands = argparse._SubParsersAction


class Answer(Protocol):
    def to_dict(self) -> Mapping[str, object]: ...


A = TypeVar("A", bound=Answer)


def add_command(
    commands: Commands, name: str, summary: str, run: Callable[[argparse.Namespace], A], describe: Callable[[A], str]
) -> argparse.ArgumentParser:
    """Add a subcommand. `run` imports what it needs, so that `--help` stays immediate; `describe` writes the report.

    The report starts with the answer's `read_as`, which has a line for each input.
    """

    def report(answer: A) -> str:
        readings = [f"Read as {line}." for line in getattr(answer, "read_as", "").splitlines()]
        return "\n".join([*readings, describe(answer)])

    parser = commands.add_parser(name, help=summary, description=summary)
    parser.add_argument("--json", action="store_true", help="print one JSON object in place of the report")
    parser.set_defaults(run=run, describe=report)
    return parser


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that `as_told` applies."""
    group = parser.add_argument_group("how to read the input, where the file leaves a doubt")
    group.add_argument("--format", metavar="NAME", help="the file's format; a wrong name gets the list of them")
    group.add_argument("--header", action=argparse.BooleanOptionalAction, help="whether a table starts with titles")
    group.add_argument("--columns", metavar="A,B[,W]", help="an edge's ends and weight, by title or by number from 1")


def as_told(path: str, options: argparse.Namespace) -> "str | Source":
    """The input, with what the options say about reading it. With none of them it stays a path."""
    from liftlab.core.files import read_source

    if options.format is None and options.header is None and options.columns is None:
        return path
    return read_source(path, format=options.format, header=options.header, columns=options.columns)
