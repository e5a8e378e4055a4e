"""Parse the command line, then start the app or run the subcommand and print its answer or its refusal."""

import argparse
import io
import json
import os
import signal
import sys
from typing import cast

from liftlab.core.errors import LiftlabError
from liftlab.core.limits import LIMITS
from liftlab.explorer.commands import batch, classify, integration, lifting, marginals, refinement
from liftlab.explorer.commands.terminal import showing_progress

REFUSED = 2


def _limit(text: str) -> str:
    """Put a limit in the environment, where worker processes find it too."""
    name, _, value = text.partition("=")
    if name not in LIMITS or not value.isdecimal():
        raise argparse.ArgumentTypeError(f"give NAME=NUMBER, with one of the names {', '.join(LIMITS)}")
    os.environ[LIMITS[name].variable] = value
    return text


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError("give a number from 0 to 65535")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="liftlab", description="See how inference exploits structure. With no command, start the app."
    )
    parser.add_argument("--port", type=_port, metavar="N", help="default: the first free one from 8501")
    parser.add_argument("--host", default="127.0.0.1", metavar="H", help="the address to listen on (default: loopback)")
    parser.add_argument(
        "--public-name", action="append", default=[], metavar="NAME", help="the host name of a reverse proxy"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open the app in a browser")
    commands = parser.add_subparsers(metavar="COMMAND", dest="command")
    for family in (refinement, classify, lifting, marginals, integration, batch):
        family.register(commands)
    for each in (parser, *commands.choices.values()):
        each.add_argument("--limit", type=_limit, metavar="NAME=N", help="change a limit; may be repeated")
    return parser


def _serve(options: argparse.Namespace) -> None:
    from liftlab.explorer.jobs import upkeep

    upkeep.start()  # before Streamlit is imported, so that the two load side by side
    from liftlab.explorer.server import serve

    serve(options.host, options.port, options.public_name, not options.no_browser)


def _answer(options: argparse.Namespace) -> None:
    with showing_progress():
        answer = options.run(options)
    print(json.dumps(answer.to_dict(), allow_nan=False) if options.json else options.describe(answer), flush=True)


def main() -> int:
    # Python's own handler would wait for a compiled loop or a solver to return. Workers leave with their parent.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    cast(io.TextIOWrapper, sys.stdout).reconfigure(errors="backslashreplace")
    options = _parser().parse_args()
    try:
        (_answer if options.command else _serve)(options)
    except LiftlabError as error:
        print(f"liftlab: {error}", file=sys.stderr)
        return REFUSED
    except MemoryError:
        print("liftlab: the job ran out of memory", file=sys.stderr)
        return REFUSED
    except BrokenPipeError:
        os._exit(1)  # the reader, such as `head`, has what it wanted; a normal exit would flush and fail again
    except OSError as error:
        print(f"liftlab: {error.filename or 'cannot go on'}: {error.strerror or error}", file=sys.stderr, flush=True)
        os._exit(REFUSED)  # on a full disk, too, a normal exit would flush and fail again
    return 0
