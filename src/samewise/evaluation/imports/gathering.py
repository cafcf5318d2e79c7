"""Gathers each task's samples, wherever they stand in a file, into one problem."""

import json
import re
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from samewise.batch.problems import decode_line, read_lines
from samewise.core.errors import InputError
from samewise.core.files import write_whole
from samewise.core.records import Record
from samewise.evaluation.imports.layouts import SAMPLE_FIELDS, TaskSamples, fields_of
from samewise.evaluation.imports.statements import Statements, task_key

_OPENS_A_DOCUMENT = re.compile(r'\[\s*(?:[\[{]|$)|\{$|\{\s*"(?:date|hash|eval)"\s*:\s*["{]')
_BARE_BODY = re.compile(r"(?>(?:[ \t]*+\r?\n)*)[ \t]")


@dataclass(slots=True)
class Gathered:
    problems: list[Record]
    """In samewise's format, with any labels, in the order in which the tasks first appear."""
    unmatched: list[str] = field(default_factory=list)
    """The ids of the problems for which there is no statement."""
    failures: list[str] = field(default_factory=list)

    def save(self, path: Path) -> None:
        write_whole(path, (f"{json.dumps(problem)}\n".encode() for problem in self.problems))


def is_foreign(path: Path) -> bool:
    """Whether it must be gathered, rather than read one problem a line, where a bad line spoils only itself."""
    if not path.is_file():
        return path.is_dir()
    with closing(read_lines(path)) as lines:
        if (first := next(lines, None)) is None:
            return False
    with suppress(InputError):
        record = decode_line(first)
        return record.get("samples") is None and any(name in record for name in SAMPLE_FIELDS)
    return bool(_OPENS_A_DOCUMENT.match(first.text))


def gather(entries: Sequence[TaskSamples], statements: Statements | None = None) -> Gathered:
    """What the file itself says of a task overrules its statement."""
    problems: dict[object, Record] = {}
    for number, entry in enumerate(entries):
        found = statements and statements.find(entry, len(entries))
        if entry.named_by == "position" and statements and not found:
            continue  # The harness leaves an empty list for a task that it did not reach.
        task_id = found.task_id if found else entry.task_id
        if (key := number if entry.is_whole else task_key(task_id)) not in problems:
            problems[key] = {"task_id": task_id, **(fields_of(found) if found else {}), "samples": []}
        problem = problems[key]
        problem |= {name: value for name, value in entry.about.items() if value and name != "task_id"}
        problem["samples"] += entry.samples
    unmatched = [str(each["task_id"]) for each in problems.values() if not _is_stated(each)]
    return Gathered(list(problems.values()), unmatched, [entry.failure for entry in entries if entry.failure])


def require_statements(path: Path, gathered: Gathered, advice: str) -> None:
    """A bare body is no program without the prompt that it continues."""
    for problem in gathered.problems:
        codes = [str(sample.get("code")) for sample in problem["samples"]]
        if (
            not _is_stated(problem)
            and codes
            and all(_BARE_BODY.match(c) and not re.search(r"(?m)^def ", c) for c in codes)
        ):
            raise InputError(
                f"the samples of {problem['task_id']} in {path} continue a prompt that is missing; {advice}"
            )


def _is_stated(problem: Record) -> bool:
    return bool(problem.get("prompt") or problem.get("starter_code"))
