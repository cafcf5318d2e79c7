"""What `eval` and `calibrate` share: choosing part of a file, and a place to keep work for a rerun."""

import argparse
import importlib.util
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from samewise.cli.stages import stage_progress
from samewise.core.errors import InputError, MissingExtraError
from samewise.core.files import STDOUT

if TYPE_CHECKING:
    from samewise.evaluation.labelled import Selection
    from samewise.evaluation.workspace import Workspace


def add_study_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the run").add_argument
    add(
        "--tasks",
        type=_spans,
        default=(),
        metavar="RANGES",
        help="only these ids: 11-510, or Mbpp/11-510,HumanEval/0-59",
    )
    add("--limit", type=positive, metavar="N", help="only the first N problems of each file")
    add("-j", "--jobs", type=positive, metavar="N", help="problems at a time (default: one for each core)")
    add("--results", type=Path, metavar="FILE", help="what batch wrote for these problems, in place of judging them")
    add(
        "--work",
        type=Path,
        metavar="DIR",
        help="keep finished steps here, for this run and later ones (default: beside OUT, until the run succeeds)",
    )


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _spans(text: str) -> tuple[tuple[str, range], ...]:
    spans = []
    for part in text.split(","):
        if not (found := re.fullmatch(r"(\D*)(\d+)(?:-(\d+))?", part.strip())):
            raise argparse.ArgumentTypeError(f"{part!r} is not a range of ids, such as 11-510 or HumanEval/0-59")
        if not (numbers := range(int(found[2]), int(found[3] or found[2]) + 1)):
            raise argparse.ArgumentTypeError(f"{part!r} runs backwards; give the lower number first")
        spans.append((found[1], numbers))
    return tuple(spans)


def require_extra(command: str) -> None:
    if not all(map(importlib.util.find_spec, ("numpy", "scipy", "joblib", "rapidfuzz"))):
        raise MissingExtraError(f"samewise {command}", "eval")


def refuse_unused(args: argparse.Namespace, when: str, **defaults: object) -> None:
    """Ignored, an option that has no effect would give results for other settings than the user believes."""
    for name, default in defaults.items():
        if getattr(args, name) != default:
            option = f"-{name}" if len(name) == 1 else f"--{name.replace('_', '-')}"
            raise InputError(f"{option} has no use {when}")


def defaults_of(add_options: Callable[[argparse.ArgumentParser], None]) -> dict[str, object]:
    add_options(parser := argparse.ArgumentParser())
    return vars(parser.parse_args([]))


def selection_from(args: argparse.Namespace) -> "Selection":
    from samewise.evaluation.labelled import Selection

    if args.n is not None and args.n < 1:
        raise InputError(f"the number of samples is {args.n}; give 1 or more")
    return Selection(args.tasks, args.limit, args.n)


@contextmanager
def workshop_from(args: argparse.Namespace) -> Iterator["Workspace"]:
    """The folder beside the output outlives a failure, so that the same command carries on."""
    from samewise.core.scratch import ScratchFolder
    from samewise.evaluation.workspace import Workspace

    output: Path | None = args.output
    beside = output and str(output) != STDOUT and (output.is_file() or not output.exists()) and not args.work
    with ExitStack() as stack:
        if output and beside:
            folder = output.with_name(f"{output.name}.samewise-work")
        else:
            folder = args.work or stack.enter_context(ScratchFolder())
        yield Workspace(folder, args.jobs, stack.enter_context(stage_progress()))
    if beside:
        shutil.rmtree(folder, ignore_errors=True)
