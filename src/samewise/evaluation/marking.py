"""Turns a benchmark's tasks into labelled problems: finds or draws their samples, and grades them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from samewise.batch.problems import problem_from_dict
from samewise.core.errors import InputError
from samewise.core.files import STDIN
from samewise.core.problem import Problem, Sample
from samewise.core.settings import Settings
from samewise.evaluation.benchmarks import Task, read_benchmark
from samewise.evaluation.grading import grade
from samewise.evaluation.imports.gathering import gather
from samewise.evaluation.imports.layouts import read_entries
from samewise.evaluation.imports.statements import read_statements, task_key
from samewise.evaluation.labelled import Labelled, Selection
from samewise.evaluation.saved import Grade
from samewise.evaluation.workspace import Workspace
from samewise.models.protocol import Decoding, Model
from samewise.solving.panel import Panel
from samewise.solving.replies import as_vote


class Answers(NamedTuple):
    """One source's samples for one task."""

    source: str
    samples: tuple[Sample, ...]
    second_round: tuple[Sample, ...] = ()


Supply = Callable[[Problem], list[Answers]]


class RecordedSamples:
    """A `Supply` from files, as samewise or another tool writes them. Each file is a source."""

    def __init__(self, paths: Sequence[Path], count: int | None, benchmarks: Sequence[Path]) -> None:
        self._count = count
        self._files = [(path.name, _samples_by_task(path, benchmarks)) for path in paths]
        self.unused = {task_id for _, samples in self._files for task_id in samples}

    def __call__(self, problem: Problem) -> list[Answers]:
        key = task_key(problem.task_id)
        self.unused.discard(key)
        return [Answers(name, tuple(found[key][: self._count])) for name, found in self._files if found.get(key)]


@dataclass(frozen=True, slots=True)
class DrawnSamples:
    """A `Supply` from models, which take turns."""

    models: Sequence[Model]
    count: int
    decoding: Decoding
    seed: int
    second_round: bool

    def __call__(self, problem: Problem) -> list[Answers]:
        panel = Panel(self.models, self.decoding, self.seed)
        panel.draw(problem, self.count)
        second = panel.draw_second_round(problem) if self.second_round else []
        source = ", ".join(model.name for model in self.models)
        return [Answers(source, tuple(map(as_vote, panel.replies)), tuple(map(as_vote, second)))]


def select_tasks(path: Path, selection: Selection) -> Iterator[Task]:
    return selection.apply(read_benchmark(path), lambda task: task.problem.task_id)


def mark(
    path: Path, selection: Selection, supply: Supply, settings: Settings, seconds: float, workspace: Workspace
) -> list[Labelled]:
    """The file is read twice, so that its tests need not fit in memory while the samples are drawn."""
    if str(path) == STDIN or (path.exists() and not path.is_file()):
        raise InputError(f"the benchmark {path} is not a plain file; save it as one")
    problems = [task.problem for task in select_tasks(path, selection)]
    supplied = workspace.each("getting samples", supply, problems, len(problems))
    edition = path.stat().st_size, path.stat().st_mtime_ns

    def mark_one(work: tuple[Task, list[Answers]]) -> list[Labelled]:
        task, answers = work
        samples = [sample for each in answers for sample in each.samples]
        key = "grades", edition, task.problem, samples, seconds, settings.python
        grades = iter(workspace.kept(key, tuple[Grade, ...], partial(grade, task, samples, settings, seconds=seconds)))
        return [
            Labelled(
                problem=replace(task.problem, samples=each.samples),
                grades=tuple(next(grades) for _ in each.samples),
                source=each.source,
                difficulty=task.difficulty,
                second_round=each.second_round,
            )
            for each in answers
        ]

    answered = (work for work in zip(select_tasks(path, selection), supplied, strict=True) if work[1])
    return [each for some in workspace.each("grading", mark_one, answered, sum(map(bool, supplied))) for each in some]


def _samples_by_task(path: Path, benchmarks: Sequence[Path]) -> dict[str, list[Sample]]:
    entries = list(read_entries(path))
    needs_matching = any(entry.named_by != "id" for entry in entries)
    samples: dict[str, list[Sample]] = defaultdict(list)
    for problem in gather(entries, read_statements(*benchmarks) if needs_matching else None).problems:
        if (task_id := problem["task_id"]) is None:
            raise InputError(f"a problem in {path} has no task_id")
        try:
            samples[task_key(task_id)] += problem_from_dict({"samples": problem["samples"]}).samples
        except InputError as error:
            raise InputError(f"{path}, task {task_id}: {error}") from None
    return dict(samples)
