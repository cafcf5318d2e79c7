"""`--emit-tests`: writes the pytest file, and beside it the program if that is not in a file of its own yet."""

import argparse
import ast
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from samewise.cli.files import read_program, require_writable
from samewise.cli.terminal import tell
from samewise.core.errors import InputError
from samewise.core.files import STDIN

if TYPE_CHECKING:
    from samewise.core.result import Result
    from samewise.engine.results import Analysis

_PYTEST_SETTINGS = ("pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")


def add_emit_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("tests").add_argument
    add("--emit-tests", type=Path, metavar="FILE", help="write a pytest file that pins what the chosen program does")
    add("--overwrite", action="store_true", help="let --emit-tests replace files that exist")


def check_emit_options(args: argparse.Namespace, files: Sequence[str], *, with_program: bool = False) -> None:
    """Before the work, so that it is not lost. `with_program`: it is known that the program will need a file."""
    if args.emit_tests is None:
        if args.overwrite:
            raise InputError("--overwrite is for --emit-tests, which is not given")
        return
    if args.emit_tests.suffix != ".py":
        raise InputError(f"--emit-tests is {args.emit_tests}; pytest needs a name such as test_solution.py")
    for name in emitted_files(args)[: 1 + with_program]:
        _require_free(Path(name), args, files)


def emitted_files(args: argparse.Namespace) -> list[str]:
    """The tests, and where the program goes if it needs a file."""
    target: Path | None = args.emit_tests
    return [str(target), str(target.parent / f"{target.stem.removeprefix('test_')}_program.py")] if target else []


def emit_tests(args: argparse.Namespace, result: "Result", analysis: "Analysis | None", files: Sequence[str]) -> None:
    """`files` hold the samples."""
    from samewise.core.files import write_whole
    from samewise.emitted_tests import write_tests

    if result.chosen is None or result.code is None or analysis is None:
        tell("samewise: no tests were written, because no program could be chosen")
        return
    target, program = map(Path, emitted_files(args))
    is_ready = files and _runs_as_it_is(files[result.chosen], result.code, script=result.kind == "script")
    program = Path(files[result.chosen]) if is_ready else program
    folder = target.resolve().parent
    project = args.project and os.path.relpath(Path(args.project).resolve(), folder)
    tests = write_tests(
        result, analysis, os.path.relpath(program.resolve(), folder), project, is_on_path=_is_on_path(folder)
    )
    _require_free(target, args, files)
    if not is_ready:
        _require_free(program, args, files)
        write_whole(program, f"{result.code.rstrip()}\n".encode())
    write_whole(target, tests.text.encode())
    tell(f"wrote {target}, which tests {program}; marked CONFIRM: {tests.disputed} of {tests.count}")
    if tests.passing_clusters:
        tell(f"no test is sure to fail on cluster {', '.join(map(str, tests.passing_clusters))}")


def _is_on_path(folder: Path) -> bool:
    """pytest puts a test's folder on the path, unless that is a package or the project tells it not to."""
    settings = (each / name for each in (folder, *folder.parents) for name in _PYTEST_SETTINGS)
    is_told = any(file.is_file() and b"import-mode" in file.read_bytes() for file in settings)
    return not is_told and not (folder / "__init__.py").exists()


def _require_free(path: Path, args: argparse.Namespace, files: Sequence[str]) -> None:
    inputs = [*files, args.prompt, args.starter, args.preamble]
    if path.is_dir() or any(each and os.path.realpath(each) == os.path.realpath(path) for each in inputs):
        raise InputError(f"{path} is a folder or one of the inputs; give --emit-tests another name")
    if os.path.lexists(path) and not args.overwrite:
        raise InputError(f"{path} exists; give --emit-tests another name, or add --overwrite")
    require_writable(path)


def _runs_as_it_is(file: str | Path, code: str, *, script: bool) -> bool:
    """Whether importing or starting the file runs just the code that was judged."""
    from samewise.core.limits import parse_python

    def essence(text: str) -> list[str]:
        nodes = parse_python(text).body
        return [ast.dump(node) for node in nodes if script or not ast.unparse(node).startswith("if __name__ ==")]

    try:
        return file != STDIN and Path(file).is_file() and essence(read_program(file)) == essence(code)
    except (SyntaxError, RecursionError, ValueError):
        return False
