"""What all subcommands share."""

import argparse
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Protocol, TypeAlias, TypeVar

if TYPE_CHECKING:
    Commands: TypeAlias = argparse._SubParsersAction[argparse.ArgumentParser]
else:
    Commands = argparse._SubParsersAction


class Answer(Protocol):
    def to_dict(self) -> Mapping[str, object]: ...


A = TypeVar("A", bound=Answer)


def add_command(
    commands: Commands, name: str, summary: str, run: Callable[[argparse.Namespace], A], describe: Callable[[A], str]
) -> argparse.ArgumentParser:
    """Add a subcommand. `run` imports what it needs, so that `--help` stays immediate; `describe` writes the report."""
    parser = commands.add_parser(name, help=summary, description=summary)
    parser.add_argument("--json", action="store_true", help="print one JSON object in place of the report")
    parser.set_defaults(run=run, describe=describe)
    return parser
