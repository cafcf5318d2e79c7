"""Benchmarks, read from their files as their authors publish them. Nothing here runs code."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from samewise.core.errors import InputError
from samewise.core.records import read_records
from samewise.evaluation.benchmarks.assertions import HumanEval, Mbpp
from samewise.evaluation.benchmarks.evalplus import EvalPlus
from samewise.evaluation.benchmarks.livecodebench import LiveCodeBench
from samewise.evaluation.benchmarks.task import Task

__all__ = ["Task", "is_task", "read_benchmark", "task_from"]

# A field that only that layout has. HumanEval+ has HumanEval's fields too, so it comes first.
_LAYOUTS: dict[str, type[EvalPlus | HumanEval | Mbpp | LiveCodeBench]] = {
    "base_input": EvalPlus,
    "canonical_solution": HumanEval,
    "test_list": Mbpp,
    "public_test_cases": LiveCodeBench,
}


def read_benchmark(path: Path) -> Iterator[Task]:
    """The file's tasks in order, one at a time, since LiveCodeBench's tests come to gigabytes."""
    return (task_from(place, record) for place, record in read_records(path))


def task_from(place: str, record: dict[str, Any]) -> Task:
    layout = next((layout for field, layout in _LAYOUTS.items() if field in record), None)
    if layout is None:
        raise InputError(f"{place} is not a task of HumanEval, MBPP, their plus versions, or LiveCodeBench")
    try:
        return msgspec.convert(record, layout).task()
    except (ValueError, TypeError, SyntaxError, msgspec.ValidationError) as error:
        raise InputError(f"{place} cannot be read as a task: {error}") from error


def is_task(record: dict[str, Any]) -> bool:
    return any(field in record for field in _LAYOUTS)
