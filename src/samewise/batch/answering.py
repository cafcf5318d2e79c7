"""From one line of input to its line of output. This is the part that runs in a worker."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal

from samewise.batch.problems import Line, decode_line, problem_from_dict, samples_digest
from samewise.batch.results import error_result, result_to_dict, to_json
from samewise.core.errors import InputError, SamewiseError, SandboxError
from samewise.core.problem import Problem
from samewise.core.result import Result
from samewise.core.settings import Settings
from samewise.sandbox.sandbox import shared_sandbox

Judge = Callable[[Problem], Result]
Kind = Literal["accept", "abstain", "bad_input", "fault"]
"""A fault is no property of the input (a dead worker, a model that does not answer), so a later run tries again."""


def judge_in_worker(problem: Problem, settings: Settings) -> Result:
    """`samewise.judge`, which the parent can name without importing it. The sandbox starts while it is imported."""
    shared_sandbox(settings).warm()
    from samewise.api.check import judge

    return judge(problem, settings)


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    """The line of JSON."""
    kind: Kind
    error: str | None = None
    needs_new_worker: bool = False


@dataclass(frozen=True, slots=True)
class LineJudge:
    """What an executor does with each line. It can be pickled if `judge` can."""

    judge: Judge
    settings_digest: str

    def __call__(self, line: Line) -> Answer:
        try:
            problem = problem_from_dict(decode_line(line))
            result = replace(self.judge(problem), task_id=problem.task_id)
            extra = {"samples_digest": samples_digest(problem)} if problem.samples else {}
            return Answer(self._text(line, result, **extra), result.verdict)
        except InputError as error:
            return self.failed(line, str(error), "bad_input")
        except SamewiseError as error:
            return replace(self.failed(line, str(error)), needs_new_worker=isinstance(error, SandboxError))
        except Exception as error:
            return replace(self.failed(line, f"unexpected {type(error).__name__}: {error}"), needs_new_worker=True)

    def failed(self, line: Line, cause: str, kind: Kind = "fault") -> Answer:
        message = f"line {line.number}: {cause}"
        text = self._text(line, error_result(message, _task_id(line)), error=message, retry=kind == "fault")
        return Answer(text, kind, message)

    def _text(self, line: Line, result: Result, **extra: Any) -> str:
        # The digest comes first, so that even a line torn after a few bytes is known to be ours.
        stamp = {"settings_digest": self.settings_digest, "input_digest": line.digest, "line": line.number}
        return to_json({**stamp, **extra, **result_to_dict(result)})


def _task_id(line: Line) -> str | int | None:
    with suppress(InputError):
        if isinstance(task_id := decode_line(line).get("task_id"), str | int) and not isinstance(task_id, bool):
            return task_id
    return None
