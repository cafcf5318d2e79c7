"""Does a study's costly steps on every core, and keeps what is finished in a folder, so that a rerun carries on."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from joblib import Parallel, delayed

from samewise.api.check import judge
from samewise.batch.problems import samples_digest
from samewise.batch.processes import Processes
from samewise.batch.results import Saved, read_results, result_to_dict, to_json
from samewise.batch.run import digest_of, run_batch, settings_digest
from samewise.core.calibration import EVIDENCE_EDITION
from samewise.core.cores import usable_cores
from samewise.core.errors import InputError
from samewise.core.files import write_whole
from samewise.core.problem import Problem
from samewise.core.settings import Settings

Item = TypeVar("Item")
Value = TypeVar("Value")


@dataclass(frozen=True, slots=True)
class Workspace:
    folder: Path
    jobs: int | None = None
    progress: Callable[[str, int, int], None] = lambda stage, done, total: None

    def judge(self, problems: Sequence[Problem], settings: Settings, stage: str = "judging") -> list[Saved]:
        """A result for each problem, in order. One that cannot be judged has an error, and abstains."""
        if not problems:
            return []
        # The id is withheld too: it can be looked up in a benchmark.
        lines = [f"{to_json(result_to_dict(replace(problem, task_id=None)))}\n".encode() for problem in problems]
        digest = settings_digest(settings, EVIDENCE_EDITION, [hashlib.sha256(line).hexdigest() for line in lines])
        source, target = (self.folder / f"{name}-{digest}.jsonl" for name in ("problems", "results"))
        write_whole(source, lines)
        run_batch(
            source,
            target,
            partial(judge, settings=settings),
            digest,
            executor=Processes(self.jobs),
            progress=lambda tally: self.progress(stage, tally.done, len(problems)),
        )
        return list(map(_named, _in_order(target), problems))

    def each(self, stage: str, work: Callable[[Item], Value], items: Iterable[Item], total: int) -> list[Value]:
        """In threads, which suits work that the sandbox's children do. Items are taken only as there is room."""
        threads = Parallel(self.jobs or usable_cores(), backend="threading", return_as="generator")
        values = []
        for value in threads(map(delayed(work), items)):
            values.append(value)
            self.progress(stage, len(values), total)
        return values

    def kept(self, key: Sequence[Any], kind: type[Value], compute: Callable[[], Value]) -> Value:
        """The value from an earlier run with the same key, or else a fresh one."""
        file = self.folder / "steps" / f"{digest_of(ascii(key))}.json"
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(file.read_bytes(), type=kind)
        value = compute()
        write_whole(file, msgspec.json.encode(value))
        return value


def saved_results(problems: Sequence[Problem], path: Path) -> list[Saved]:
    """What `batch` wrote for these problems, in the place of `Workspace.judge`."""
    results = _in_order(path)
    advice = "give what batch wrote for exactly these problems and samples"
    if len(results) != len(problems):
        raise InputError(f"{path} holds {len(results):,} results for {len(problems):,} problems; {advice}")
    for number, (problem, saved) in enumerate(zip(problems, results, strict=True), 1):
        given = saved.result.task_id, saved.result.prompt, len(saved.result.samples)
        # Two models' files for one benchmark differ in nothing but the programs.
        same_programs = saved.samples_digest in (None, samples_digest(problem))
        if not saved.error and not (same_programs and given == (problem.task_id, problem.prompt, len(problem.samples))):
            raise InputError(f"result {number} of {path} is not that of problem {number}; {advice}")
    return results


def _in_order(path: Path) -> list[Saved]:
    return sorted(read_results(path), key=lambda saved: saved.line or 0)


def _named(saved: Saved, problem: Problem) -> Saved:
    """With its id back. An error's line number is one of our own file, which would mislead."""
    result = replace(saved.result, task_id=problem.task_id)
    if saved.error is None:
        return replace(saved, result=result)
    cause = saved.error.removeprefix(f"line {saved.line}: ")
    error = cause if problem.task_id is None else f"task {problem.task_id}: {cause}"
    return replace(saved, result=replace(result, reason=error), error=error)
