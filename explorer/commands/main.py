"""Parse the command line, run the subcommand, and print its answer or its refusal."""

import argparse
import json
import sys
from importlib import import_module

from liftlab.core.errors import LiftlabError

REFUSED = 2


def main() -> int:
    parser = argparse.ArgumentParser(prog="liftlab")
    commands = parser.add_subparsers(metavar="COMMAND")
    for family in ("refinement", "lifting", "integration"):
        try:
            import_module(f"liftlab.explorer.commands.{family}").register(commands)
        except ModuleNotFoundError:
            continue
    options = parser.parse_args()
    try:
        answer = options.run(options)
    except LiftlabError as error:
        print(f"liftlab: {error}", file=sys.stderr)
        return REFUSED
    print(json.dumps(answer.to_dict(), allow_nan=False) if options.json else options.describe(answer))
    return 0
