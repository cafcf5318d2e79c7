"""`samewise solve`."""

import argparse
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from samewise.cli import options
from samewise.cli.answers import add_answer_options, answers_line, check_answer_options, may_ask, save_answers
from samewise.cli.demo_options import name_what_is_sent
from samewise.cli.emitting import add_emit_options, check_emit_options, emit_tests
from samewise.cli.files import read_text, require_writable
from samewise.cli.model_options import add_solver_options, solver_from
from samewise.cli.terminal import Line, show, tell
from samewise.cli.witness import show_testimony
from samewise.core.errors import InputError
from samewise.core.files import STDIN
from samewise.core.problem import Problem

if TYPE_CHECKING:
    from samewise.solving.loop import Solver
    from samewise.solving.result import SolveResult

_FEWEST_WORDS = 3
"""In a statement that is typed in place. With fewer, it is more likely the name of a file that is missing."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("prompt", metavar="PROMPT", help="the task: a file, - for standard input, or the words")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="write an accepted program to this new file")
    add_answer_options(parser)
    parser.add_argument(
        "--witness", action="store_true", help="in doubt, ask the first model for tests, a plain reference and rulings"
    )
    add_solver_options(parser, required=True)
    options.add_problem_options(parser, prompt=False)
    options.add_settings_options(parser)
    options.add_output_options(parser)
    add_emit_options(parser)


def run(args: argparse.Namespace) -> int:
    settings = options.start_sandbox(args)
    from samewise.cli.dialogue import ask_at_terminal
    from samewise.cli.views import present

    problem = options.problem_from(args, prompt=_statement(args.prompt))
    output: Path | None = args.output
    if output:
        if os.path.lexists(output) or not output.parent.is_dir():
            raise InputError(f"-o {output} must name a new file in a folder that exists")
        require_writable(output)
    saved = [str(output)] if output else []
    check_emit_options(args, saved, with_program=not output)
    check_answer_options(args)
    interactive = may_ask(args) and args.prompt != STDIN
    progress = tell if sys.stderr.isatty() else lambda message: None
    solver = solver_from(args, settings)
    if args.witness:
        from samewise.witnessing.solving import with_witness

        solver = with_witness(solver)
    if args.demos:
        _name_demonstrations(args, solver, problem)
    result, analysis = solver.study(problem, ask_at_terminal if interactive else None, progress)
    try:
        status = present(result, args)
        show_testimony(result, args)
        show(() if args.json else _closing_lines(result))
        return status
    finally:  # Also when the reader of the output has gone.
        save_answers(args, result.answers, result, str(output or ""))
        if output and result.verdict == "accept" and result.code:
            with output.open("x", encoding="utf-8") as file:
                file.write(result.code.rstrip("\n") + "\n")
        if args.emit_tests:
            emit_tests(args, result, analysis, saved * len(result.samples))


def _name_demonstrations(args: argparse.Namespace, solver: "Solver", problem: Problem) -> None:
    from samewise.demonstrations.selectors import PoolSelector
    from samewise.solving.loop import with_entry_point

    if isinstance(solver.selector, PoolSelector):
        name_what_is_sent(args, solver.selector.choose(with_entry_point(problem)))


def _statement(given: str) -> str:
    """The name of a file that is missing must not be sent to a model as a task."""
    # Unlike pathlib's, these functions do not raise on a long name.
    is_path = os.path.exists(given) or os.path.isdir(os.path.dirname(given))  # noqa: PTH110, PTH112, PTH120
    return read_text(given, "the prompt") if is_path or len(given.split()) < _FEWEST_WORDS else given


def _closing_lines(result: "SolveResult") -> Iterator[Line]:
    yield [(f"Samples drawn: {result.drawn}; {result.tokens}.", "dim")]
    if result.mutual_information is not None:
        yield [f"Mutual information: {result.mutual_information:.3f} nats."]
    yield from answers_line(result.answers)
    if result.code and result.chosen is not None:
        trust = "The program" if result.verdict == "accept" else "The best program, NOT accepted"
        yield []
        yield [(f"{trust} (sample {result.chosen}, by {result.replies[result.chosen].model})", "bold underline")]
        yield from ([line] for line in result.code.strip("\n").split("\n"))
