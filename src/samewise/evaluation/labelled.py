"""Problems whose samples are known to pass or fail. The labels travel beside the `Problem`, never in it."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
from scipy.cluster.hierarchy import DisjointSet

from samewise.batch.problems import problem_from_dict
from samewise.core.errors import InputError
from samewise.core.problem import Problem, Sample
from samewise.core.records import read_records
from samewise.evaluation.benchmarks import is_task
from samewise.evaluation.imports.gathering import gather, is_foreign, require_statements
from samewise.evaluation.imports.layouts import read_entries
from samewise.evaluation.saved import Grade

Item = TypeVar("Item")

_NUMBERED = re.compile(r"(\D*+)(\d{1,18})")


@dataclass(frozen=True, slots=True, kw_only=True)
class Labelled:
    problem: Problem
    grades: tuple[Grade, ...]
    source: str
    difficulty: str | None = None
    second_round: tuple[Sample, ...] = ()
    """For mutual information: for each sample, the answer that the model gave when shown that one."""
    scores: dict[str, float] = field(default_factory=dict)
    """Of other scorers, to be measured alongside. Higher means that the first sample is more likely right."""


@dataclass(frozen=True, slots=True)
class Selection:
    """Which part of each file to use."""

    spans: tuple[tuple[str, range], ...] = ()
    """What a task's id starts with, and the range of the number that follows. None at all selects every task."""
    limit: int | None = None
    samples: int | None = None
    """The first so many of each problem."""

    def apply(self, items: Iterable[Item], task_id: Callable[[Item], object]) -> Iterator[Item]:
        def is_wanted(item: Item) -> bool:
            parts = _NUMBERED.match(str(task_id(item)))
            return parts is not None and any(start in ("", parts[1]) and int(parts[2]) in s for start, s in self.spans)

        return islice(filter(is_wanted, items) if self.spans else items, self.limit)


class _Label(msgspec.Struct):
    passed: bool
    share: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None


class _Labels(msgspec.Struct):
    samples: Annotated[list[_Label], msgspec.Meta(min_length=1)]
    difficulty: str | int | None = None
    second_round: list[dict[str, Any]] | None = None
    scores: dict[str, float | None] | None = None


def read_labelled(path: Path, selection: Selection) -> Iterator[Labelled]:
    for place, record in selection.apply(_records(path), lambda pair: pair[1].get("task_id")):
        if "samples" not in record and is_task(record):
            raise InputError(f"{path} is a benchmark, with no samples; eval takes some with --samples or --model")
        try:
            yield _labelled(record, path.name, selection.samples)
        except msgspec.ValidationError as error:
            raise InputError(f'{place}: {error}; every sample needs a label, "passed": true or false') from None
        except InputError as error:
            raise InputError(f"{place}: {error}") from None


def _records(path: Path) -> Iterable[tuple[str, dict[str, Any]]]:
    if not is_foreign(path):
        return read_records(path)
    gathered = gather(list(read_entries(path)))
    require_statements(path, gathered, "add it with samewise convert --problems")
    return [(f"{path}, task {each['task_id']}", each) for each in gathered.problems]


def _labelled(record: dict[str, Any], source: str, count: int | None) -> Labelled:
    labels = msgspec.convert(record, _Labels, strict=False)
    problem = problem_from_dict(record)
    second = problem_from_dict({"samples": labels.second_round}).samples
    if second and len(second) != len(problem.samples):
        raise InputError(
            f"second_round has {len(second)} samples, and needs one for each of the {len(problem.samples)}"
        )
    grades = [Grade(each.passed, float(each.passed) if each.share is None else each.share) for each in labels.samples]
    scores = labels.scores or {}
    return Labelled(
        problem=replace(problem, samples=problem.samples[:count]),
        grades=tuple(grades[:count]),
        source=source,
        difficulty=None if labels.difficulty is None else str(labels.difficulty).strip().lower() or None,
        second_round=second[:count],
        scores={name: score for name, score in scores.items() if score is not None and math.isfinite(score)},
    )


def problem_numbers(problems: Sequence[Problem]) -> list[int]:
    """Lines with the same id or the same statement are one problem, sampled again, and so are not independent."""
    same = DisjointSet(range(len(problems)))
    first_with: dict[object, int] = {}
    for number, problem in enumerate(problems):
        keys: list[object] = [] if problem.task_id is None else [problem.task_id]
        keys += [(problem.prompt, problem.starter_code, problem.entry_point)] if problem.prompt.strip() else []
        for key in keys:
            same.merge(number, first_with.setdefault(key, number))
    return [same[number] for number in range(len(problems))]
