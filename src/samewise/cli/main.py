"""The `samewise` command. Only the chosen command's module is imported, so that each starts as fast as it can."""

import argparse
import atexit
import gc
import importlib
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from samewise.cli.terminal import tell
from samewise.core.errors import InputError, SamewiseError

COMMANDS = {
    "check": "judge programs that you already have",
    "solve": "sample programs from a model, judge them, and print the one to trust",
    "diff": "find out whether two programs, or two commits, behave alike",
    "batch": "judge many problems, one result a line; can be resumed",
    "convert": "turn another tool's samples or results into problems",
    "calibrate": "fit the confidence to your own labelled problems",
    "eval": "grade samples on a benchmark, and measure the scores",
    "report": "make one HTML page from saved results",
    "demos": "learn and select demonstrations for prompts",
    "mcp": "serve check and diff to a coding agent",
    "doctor": "show what the sandbox enforces on this machine",
}
"""Each is a module of this package with `configure(parser)` and `run(args) -> int`."""

ERROR = 2
INTERRUPTED = 130
_EXIT_STATUS = "Exit status: 0 for accept or no difference, 1 for abstain or a difference, 2 for an error."


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def main(argv: Sequence[str] | None = None) -> int:
    """No failure may end in status 1, which a script would take for a verdict."""
    _fill_closed_streams()
    _heed_children()
    atexit.register(gc.freeze)  # A last collection of all that was imported would take a tenth of a quick check.
    try:
        status = _dispatch(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        tell("samewise: interrupted")
        return INTERRUPTED
    except BrokenPipeError:
        pass  # Whoever was reading has gone, as `head` does.
    except (SamewiseError, OSError) as error:
        tell(f"samewise: error: {error}")
    except Exception as error:
        if os.environ.get("SAMEWISE_DEBUG"):
            sys.excepthook(type(error), error, error.__traceback__)
        tell(f"samewise: error: unexpected {type(error).__name__}: {error} (set SAMEWISE_DEBUG=1 for a traceback)")
    _abandon_unwritable_output()
    return ERROR


def _heed_children() -> None:
    """A host that ignores SIGCHLD passes that on, and every process of ours would then seem to end with status 0."""
    if sys.platform != "win32" and signal.getsignal(signal.SIGCHLD) == signal.SIG_IGN:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)


def _dispatch(argv: Sequence[str]) -> int:
    if not argv or argv[0] not in COMMANDS:
        return _without_command(argv)
    name = argv[0]
    command = importlib.import_module(f"samewise.cli.{name}")
    parser = Parser(prog=f"samewise {name}", description=f"{COMMANDS[name][0].upper()}{COMMANDS[name][1:]}.")
    command.configure(parser)
    # Options may stand between files. That way of parsing does not support subcommands, which others have.
    is_mixed = name in ("check", "diff")
    status: int = command.run(
        parser.parse_intermixed_args(_undashed(argv[1:])) if is_mixed else parser.parse_args(argv[1:])
    )
    return status


def _undashed(argv: Sequence[str]) -> list[str]:
    """Intermixed parsing forgets that all after `--` is a file."""
    split = argv.index("--") if "--" in argv else len(argv)
    return [
        *argv[:split],
        *(f"./{name}" if name.startswith("-") and name != "-" else name for name in argv[split + 1 :]),
    ]


def _without_command(argv: Sequence[str]) -> int:
    parser = Parser(
        prog="samewise",
        description="Tells you whether to trust model-written Python code when there are no tests for it.",
        epilog=_EXIT_STATUS,
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    if not parser.parse_args(argv).version:
        parser.print_help(sys.stderr)
        return ERROR
    from importlib.metadata import version

    print(f"samewise {version('samewise')}")
    return 0


def _fill_closed_streams() -> None:
    """Otherwise the next file or socket to be opened would take the number of one, and be read or written as it."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: PTH123, SIM115


def _abandon_unwritable_output() -> None:
    """Otherwise Python tries again as it exits, prints a second error, and changes the status."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
