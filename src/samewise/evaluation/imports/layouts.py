"""How each tool writes its samples. Every layout is read into entries, whose samples are in samewise's own form."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import msgspec

from samewise.core.errors import InputError
from samewise.core.problem import Problem
from samewise.core.records import Record, read_items
from samewise.evaluation.benchmarks import is_task
from samewise.evaluation.benchmarks.livecodebench import LiveCodeBench
from samewise.models.hosted.completions import Choice, Completion, Logprobs, real_logprobs
from samewise.models.hosted.responses import Response
from samewise.solving.replies import UNFINISHED

SAMPLE_FIELDS = ("completion", "solution", "code_list", "output_list", "custom_id", "eval")
"""A record with one of these, and no `samples`, is another tool's."""


@dataclass(frozen=True, slots=True)
class TaskSamples:
    """Some samples for one task."""

    task_id: str | int | None
    samples: list[Record]
    named_by: Literal["id", "request", "position"] = "id"
    """A request's name may add to its task's id, and the bigcode harness names nothing."""
    about: Record = field(default_factory=dict)
    """What the file itself says of the task, as the fields of a problem."""
    is_whole: bool = False
    """A problem in samewise's own format, which stays apart from others with the same id."""
    failure: str | None = None
    """Why a request gave no samples, or one that cannot be used."""


def read_entries(path: Path) -> Iterator[TaskSamples]:
    if path.is_dir():
        yield from _folder(path)
        return
    for position, (place, item) in enumerate(read_items(path, Record | list[str])):
        try:
            yield from _entries(item, position)
        except (InputError, ValueError, msgspec.ValidationError) as error:
            raise InputError(f"{place}: {error}") from None


def fields_of(problem: Problem) -> Record:
    fields: Record = msgspec.to_builtins(problem)
    return {name: value for name, value in fields.items() if value or value == 0}


class _Sample(msgspec.Struct):
    """A line of human-eval's or EvalPlus's samples, or of their results."""

    task_id: str | int
    solution: str | None = None
    completion: str | None = None
    passed: bool | None = None
    base_status: str | None = None
    plus_status: str | None = None
    logprob: float | None = None
    n_tokens: int | None = None
    model: str | None = None
    prompt: str | None = None
    entry_point: str | None = None

    def entry(self) -> TaskSamples:
        # EvalPlus leaves out the second status when it is asked to run only the base tests.
        passed = self.base_status == "pass" and self.plus_status in ("pass", None) if self.base_status else self.passed
        code = self.solution if self.solution is not None else self.completion or ""
        sample = _given(code=code, passed=passed, logprob=self.logprob, n_tokens=self.n_tokens, model=self.model)
        return TaskSamples(self.task_id, [sample], about=_given(prompt=self.prompt, entry_point=self.entry_point))


class _Generations(msgspec.Struct):
    """One problem of LiveCodeBench's output, before or after grading."""

    question_id: str | int
    question_content: str | None = None
    starter_code: str | None = None
    difficulty: str | None = None
    code_list: list[str | None] | None = None
    output_list: list[str | None] | None = None
    graded_list: list[bool] | None = None

    def entry(self) -> TaskSamples:
        codes = self.code_list or self.output_list or []
        if self.graded_list and len(self.graded_list) != len(codes):
            raise ValueError(f"it has {len(codes)} programs, and {len(self.graded_list)} grades in graded_list")
        grades: Sequence[bool | None] = self.graded_list or [None] * len(codes)
        samples = [_given(code=code or "", passed=passed) for code, passed in zip(codes, grades, strict=True)]
        about = _given(difficulty=self.difficulty)
        if self.question_content:
            task = LiveCodeBench(str(self.question_id), self.question_content, "", starter_code=self.starter_code or "")
            about |= fields_of(task.task().problem)
        return TaskSamples(self.question_id, samples, about=about)


class _Response(msgspec.Struct):
    status_code: int = 200
    body: Record | None = None


class _BatchLine(msgspec.Struct):
    """A line of the output of OpenAI's Batch API, from the chat, completions or responses endpoint."""

    custom_id: str
    response: _Response | None = None
    error: Any = None

    def entry(self) -> TaskSamples:
        body = (self.response and self.response.body) or {}
        error = self.error or body.get("error")
        if error or not self.response or self.response.status_code != 200:
            cause = error.get("message") if isinstance(error, dict) else error
            return TaskSamples(self.custom_id, [], "request", failure=f"{self.custom_id}: {cause or 'no reply'}")
        completion = msgspec.convert(body, Response).as_completion() if "output" in body else None
        choices = (completion or msgspec.convert(body, Completion)).choices
        samples = [_given(**_sample_of(choice), model=body.get("model")) for choice in choices]
        faults = (UNFINISHED[each.finish] for each in choices if each.finish != "complete")
        failure = next((f"{self.custom_id}: {fault}" for fault in faults), None)
        return TaskSamples(self.custom_id, samples, "request", failure=failure)


def _sample_of(choice: Choice) -> Record:
    """A reply that is not known to be complete counts as a sample with no code."""
    if choice.finish != "complete":
        return {"code": ""}
    each = real_logprobs(choice.logprobs or Logprobs())
    return {"code": choice.written, **({"logprob": sum(each), "n_tokens": len(each)} if each else {})}


def _entries(item: Record | list[str], position: int) -> Iterator[TaskSamples]:
    match item:
        case list():
            yield TaskSamples(position, [{"code": code} for code in item], "position")
        case {"samples": list(samples)}:
            about = {name: value for name, value in item.items() if name != "samples"}
            task_id = msgspec.convert(item.get("task_id", item.get("question_id")), str | int | None)
            yield TaskSamples(task_id, msgspec.convert(samples, list[Record]), about=about, is_whole=True)
        case {"custom_id": _, "body": _}:
            raise ValueError("it is a request of a batch; give the batch's output, and this file as --problems")
        case {"custom_id": _}:
            yield msgspec.convert(item, _BatchLine).entry()
        case {"code_list": _} | {"output_list": _}:
            yield msgspec.convert(item, _Generations, strict=False).entry()
        case {"solution": _} | {"completion": _}:
            yield msgspec.convert(item, _Sample, strict=False).entry()
        case {"eval": dict(tasks)}:
            for results in msgspec.convert(tasks, dict[str, list[_Sample]]).values():
                yield from (each.entry() for each in results)
        case dict() if is_task(item):
            raise ValueError("this is a benchmark, with no samples; give some with eval --samples, or a --model")
        case _:
            raise ValueError(f"it holds no samples: it has none of the fields samples, {', '.join(SAMPLE_FIELDS)}")


def _folder(path: Path) -> Iterator[TaskSamples]:
    """EvalPlus's other layout: `HumanEval_0/0.py`."""
    files = sorted(path.glob("*/*.py"), key=lambda file: [(len(name), name) for name in file.parts])
    if not files:
        raise InputError(f"{path} is a folder with no samples in it; give a file with one problem on each line")
    for file in files:
        try:
            yield TaskSamples(file.parent.name.replace("_", "/"), [{"code": file.read_text(encoding="utf-8-sig")}])
        except UnicodeError:
            raise InputError(f"{file} is not UTF-8 text; save it as UTF-8") from None


def _given(**fields: Any) -> Record:
    return {name: value for name, value in fields.items() if value is not None}
