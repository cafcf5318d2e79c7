"""The statements that samples answer, and which statement an entry belongs to."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from samewise.batch.problems import problem_from_dict
from samewise.core.errors import InputError
from samewise.core.problem import Problem
from samewise.core.records import Record, read_records
from samewise.evaluation.benchmarks import is_task, task_from
from samewise.evaluation.imports.layouts import TaskSamples

_LONGEST_NAME = 200


def task_key(task_id: object) -> str:
    """MBPP's own ids are bare numbers, and EvalPlus's have a prefix."""
    return str(task_id).removeprefix("Mbpp/")


class Statements:
    """Found by name. Several names may lead to one problem, as the requests of a batch that repeat a prompt do."""

    def __init__(self, named: Iterable[tuple[object, Problem]]) -> None:
        self._by_key: dict[str, Problem] = {}
        for name, problem in named:
            if self._by_key.setdefault(task_key(name), problem).prompt != problem.prompt:
                raise InputError(f"two different statements have the id {name}")
        self._in_order = list(self._by_key.values())

    def find(self, entry: TaskSamples, entries: int) -> Problem | None:
        if entry.named_by == "position":
            return self._by_position(entry, entries)
        name = task_key(entry.task_id)
        # Requests must have different names, so those for one task are told apart by an ending: `HumanEval/3-7`.
        ends = [found.start() for found in re.finditer(r"[\W_]", name[:_LONGEST_NAME])]
        names = [name, *(name[:end] for end in reversed(ends) if entry.named_by == "request")]
        return next((self._by_key[each] for each in names if each in self._by_key), None)

    def _by_position(self, entry: TaskSamples, entries: int) -> Problem | None:
        """The harness may have run a part of the benchmark, so the prompt that a generation repeats counts first."""
        position, code = int(entry.task_id or 0), entry.samples[0]["code"] if entry.samples else ""
        own = self._in_order[position : position + 1]
        repeated = (each for each in (*own, *self._in_order) if each.prompt.strip() and each.prompt.strip() in code)
        if (found := next(repeated, None)) or not entry.samples:
            return found
        if entries != len(self._in_order):
            raise InputError(
                f"list {position + 1} of the generations repeats no statement, and their order cannot tell its task: "
                f"there are {entries:,} lists and {len(self._in_order):,} tasks; give a file of just those tasks"
            )
        return own[0]


def read_statements(*paths: Path) -> Statements:
    """From a benchmark as it is published, a file of problems, or the requests of an OpenAI batch."""
    return Statements(each for path in paths for each in _named(path))


def _named(path: Path) -> Iterator[tuple[object, Problem]]:
    asked: dict[str, Problem] = {}
    for place, record in read_records(path):
        if is_task(record):
            problem = task_from(place, record).problem
            yield problem.task_id, problem
        elif "custom_id" in record and (prompt := _asked(record.get("body"))):
            name = str(record["custom_id"])
            yield name, asked.setdefault(prompt, Problem(task_id=name, prompt=prompt))
        elif record.get("task_id") is not None and (record.get("prompt") or record.get("starter_code")):
            yield record["task_id"], _problem(place, record)
        else:
            raise InputError(f"{place} is not a benchmark's task, a request, or a problem with a task_id and a prompt")


def _problem(place: str, record: Record) -> Problem:
    try:
        return problem_from_dict(record | {"samples": None})
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _asked(content: Any) -> str:
    """The text of a request's last message from the user. Those before it are demonstrations."""
    match content:
        case str():
            return content
        case {"messages": inner} | {"input": inner} | {"prompt": inner} | {"content": inner} | {"text": inner}:
            return _asked(inner)
        case [*_, {"role": _}]:
            users = (each for each in reversed(content) if isinstance(each, dict) and each.get("role") == "user")
            return _asked(next(users, None))
        case list():
            return "".join(map(_asked, content))
    return ""
