"""The options that several commands share, and what they are turned into."""

import argparse
from pathlib import Path
from typing import cast, get_args

from samewise.api.arguments import Options, as_settings
from samewise.cli.files import read_proposed_tests, read_text
from samewise.cli.terminal import tell, warnings_told
from samewise.core.errors import InputError
from samewise.core.problem import Problem, Sample
from samewise.core.settings import DEFAULT_MIN_CONFIDENCE, Effort, Settings
from samewise.core.trace import ASPECTS


def add_problem_options(parser: argparse.ArgumentParser, *, prompt: bool = True) -> None:
    """What `problem_from` reads. Without `prompt`, the command gives it the statement itself."""
    group = parser.add_argument_group("the problem")
    if prompt:
        group.add_argument("--prompt", metavar="FILE", help="the task's statement (- for standard input)")
    group.add_argument("--entry", metavar="NAME", help="the function, class or method to call (default: found)")
    group.add_argument(
        "--example",
        action="append",
        default=[],
        metavar="TEXT",
        help=r"a known answer, such as 'f([1, 2]) == 3', or '1 2\n => 3' for a script; can be repeated",
    )
    group.add_argument(
        "--tests",
        action="append",
        default=[],
        metavar="PATH",
        help="a pytest, unittest or doctest file, or a folder of tests: its assertions are examples; can be repeated",
    )
    group.add_argument(
        "--proposed-tests",
        action="append",
        default=[],
        metavar="PATH",
        help="a file or folder of unchecked tests, such as a model's: its assertions are only votes; can be repeated",
    )
    group.add_argument(
        "--requires", metavar="EXPR", help="what every input satisfies: an expression over the parameters, or stdin"
    )
    group.add_argument(
        "--compare", metavar="EXPR", help="when two answers are alike: an expression over a, b and the parameters"
    )
    group.add_argument("--starter", metavar="FILE", help="the starter code that the programs complete")
    group.add_argument("--preamble", metavar="FILE", help="code that the target environment runs before each program")


def add_ignore_option(group: argparse._ArgumentGroup) -> None:
    group.add_argument(
        "--ignore",
        action="append",
        choices=ASPECTS,
        metavar="ASPECT",
        help=f"leave this out of the comparison; can be repeated: {', '.join(ASPECTS)}",
    )


def add_settings_options(parser: argparse.ArgumentParser, *, verdict: bool = True) -> None:
    """What `settings_from` reads. Without `verdict`, for a command that accepts nothing."""
    group = parser.add_argument_group("how to judge")
    group.add_argument(
        "--effort", choices=get_args(Effort), default="normal", help="how hard to search (default: normal)"
    )
    group.add_argument("--seed", type=int, default=0, metavar="N", help="one seed gives one result (default: 0)")
    group.add_argument(
        "--time-limit",
        type=float,
        metavar="SECONDS",
        help="CPU time allowed at the largest legal input (default: the statement's, or 5)",
    )
    if verdict:
        group.add_argument(
            "--min-confidence",
            type=float,
            metavar="P",
            help=f"accept at this confidence, from 0 to 1 (default: the calibration's, or {DEFAULT_MIN_CONFIDENCE})",
        )
        group.add_argument("--calibration", type=Path, metavar="FILE", help="a file from samewise calibrate")
    group.add_argument(
        "--python",
        metavar="PATH",
        help="run the programs on this interpreter or virtual environment, with its packages",
    )
    group.add_argument("--project", metavar="DIR", help="let the programs import this folder's modules")
    group.add_argument(
        "--unsafe-no-sandbox", action="store_true", help="let the programs do anything that you can do on this machine"
    )


def add_output_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("output")
    group.add_argument("--json", action="store_true", help="print the result as one line of JSON")
    group.add_argument("--explain", action="store_true", help="also show what was assumed, and what weighed the most")


def problem_from(args: argparse.Namespace, samples: tuple[Sample, ...] = (), *, prompt: str | None = None) -> Problem:
    def contents(option: str) -> str:
        name = getattr(args, option)
        text = "" if name is None else read_text(name, f"the {option}")
        if option == "prompt" and name is not None and not text.strip():
            raise InputError(f"the prompt {name} is empty")
        return text

    return Problem(
        samples=samples,
        prompt=contents("prompt") if prompt is None else prompt,
        entry_point=args.entry,
        starter_code=contents("starter"),
        preamble=contents("preamble"),
        examples=tuple(args.example),
        user_tests=_read_tests(args.tests),
        proposed_tests=read_proposed_tests(args.proposed_tests),
        requires=args.requires,
        compare=args.compare,
    )


def _read_tests(paths: list[str]) -> tuple[str, ...]:
    if not paths:
        return ()
    from samewise.api.test_files import read_test_files

    return read_test_files(paths)


def settings_from(args: argparse.Namespace) -> Settings:
    if args.unsafe_no_sandbox:
        tell("samewise: warning: the programs run with no sandbox, and can do anything that you can")
    with warnings_told():
        return as_settings(cast(Options, {name: getattr(args, name, None) for name in Options.__annotations__}))


def start_sandbox(args: argparse.Namespace) -> Settings:
    """The settings, with the sandbox's server already starting on another core while this one imports the rest."""
    from samewise.sandbox.sandbox import shared_sandbox

    shared_sandbox(settings := settings_from(args)).warm()
    return settings
