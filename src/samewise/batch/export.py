"""The chosen programs as a file of samples that EvalPlus and human-eval grade."""

import ast
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from samewise.batch.locking import replace_locked
from samewise.batch.output import ResultsFile, writing_to
from samewise.batch.problems import Line, decode_line, read_lines
from samewise.batch.results import to_json
from samewise.core.errors import InputError
from samewise.core.files import STDOUT
from samewise.core.limits import parse_python


class _Choice(msgspec.Struct):
    task_id: str | int | None
    code: str | None
    verdict: str
    confidence: float
    error: str | None = None


def check_export(source: str | Path, results: Path, target: Path, inputs: Sequence[Path | None]) -> None:
    """Before the run. An earlier export may be replaced, since the same command resumes, but no other file."""
    if not Path(source).is_file() or str(results) == STDOUT or (results.exists() and not results.is_file()):
        raise InputError("--export reads the input and the results again, so both must be plain files")
    if any(each and target.resolve() == each.resolve() for each in (results, *inputs)):
        raise InputError(f"--export {target} is the input or the results; give another name")
    if str(target) == STDOUT or not target.resolve().parent.is_dir() or (target.exists() and not target.is_file()):
        raise InputError(f"--export {target} must be a plain file, in a folder that exists")
    if target.exists() and not all(map(_is_exported, read_lines(target))):
        raise InputError(f"{target} exists, and is no earlier export; delete it, or give another --export")


def export_samples(source: str | Path, results: ResultsFile, target: Path) -> None:
    """One line for each problem of a finished batch, in the input's order."""
    with writing_to(target):
        os.close(replace_locked(target, _samples(source, results)))


def _samples(source: str | Path, results: ResultsFile) -> Iterator[bytes]:
    """Both graders refuse a file in which a task is missing, so a problem with no program gets an empty one."""
    decoder = msgspec.json.Decoder(_Choice)
    for line, saved in results.matched_to(read_lines(source)):
        choice = decoder.decode(saved)
        if choice.task_id is None and choice.error:
            continue
        preamble = choice.code and decode_line(line).get("preamble")
        sample = {"task_id": choice.task_id, **_as_graded(choice.code or "", preamble or "")}
        yield f"{to_json(sample | {'verdict': choice.verdict, 'confidence': choice.confidence})}\n".encode()


def _as_graded(code: str, preamble: str) -> dict[str, str]:
    """EvalPlus runs the solution. human-eval runs the prompt and the completion, which replaces its function."""
    lines, head = code.split("\n"), _future_lines(code)
    whole = "\n".join([*lines[:head], preamble, *lines[head:]]) if preamble else code
    # An import from __future__ must come first, so after a prompt it can only stand in code that is compiled apart.
    completion = f"exec({whole!r})\n" if _future_lines(whole) else whole
    return {"solution": whole, "completion": f"\n{completion}"}


def _future_lines(code: str) -> int:
    """How many lines there are up to the end of the last import from `__future__`."""
    try:
        nodes = parse_python(code).body if "__future__" in code else []
    except SyntaxError:
        return 0
    imports = (node for node in nodes if isinstance(node, ast.ImportFrom) and node.module == "__future__")
    return max((node.end_lineno or 0 for node in imports), default=0)


def _is_exported(line: Line) -> bool:
    try:
        return decode_line(line).keys() == {"task_id", "solution", "completion", "verdict", "confidence"}
    except InputError:
        return False
