"""Asking at a terminal, and `--save-answers`, which keeps what was said as tests that `--tests` reads back."""

import argparse
import os
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from samewise.cli.files import require_writable
from samewise.cli.terminal import Line, tell
from samewise.core.errors import InputError
from samewise.core.result import Result


def add_answer_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("questions").add_argument
    add("--no-ask", action="store_true", help="abstain rather than ask, even at a terminal")
    add("--save-answers", type=Path, metavar="FILE", help="add your answers to this pytest file, for --tests to read")


def check_answer_options(args: argparse.Namespace) -> None:
    """Before any question, so that no answer is lost."""
    if args.save_answers:
        if args.save_answers.suffix != ".py" or args.save_answers.is_dir():
            raise InputError(f"--save-answers is {args.save_answers}; pytest needs a name such as test_answers.py")
        require_writable(args.save_answers)


def may_ask(args: argparse.Namespace) -> bool:
    return all(map(os.isatty, (0, 2))) and not (args.no_ask or args.json)


def answers_line(answers: Sequence[str]) -> Iterator[Line]:
    if answers:
        yield ["Your answers, for another run: ", " ".join(f"--example {shlex.quote(each)}" for each in answers)]


def save_answers(args: argparse.Namespace, answers: Sequence[str], result: Result, program: str) -> None:
    """What the file already holds is kept. The tests import from the file `program`, as a module beside them."""
    if not (args.save_answers and answers):
        return
    from samewise.core.files import write_whole
    from samewise.emitted_tests.answers import with_answers

    if result.kind == "script":
        tell("samewise: a script's answers cannot be saved as tests; give them as the --example options shown")
        return
    module = Path(program).stem if Path(program).stem.isidentifier() else "solution"
    earlier = args.save_answers.read_bytes() if args.save_answers.exists() else b""
    write_whole(args.save_answers, earlier + with_answers(earlier.decode(errors="replace"), answers, module).encode())
    tell(f"saved your answers in {args.save_answers}; give it as --tests next time")
