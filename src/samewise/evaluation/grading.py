"""Runs a benchmark's tests on programs, in the sandbox."""

import dataclasses
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from samewise.core.comparison import Rules, same_answer
from samewise.core.encoding import decode
from samewise.core.errors import InputError
from samewise.core.problem import Sample
from samewise.core.program import Interface
from samewise.core.settings import Settings
from samewise.core.trace import Trace
from samewise.core.values import Drained
from samewise.evaluation.benchmarks.task import Assertions, Cases, Inputs, Task
from samewise.evaluation.saved import Grade
from samewise.programs import extract
from samewise.sandbox.environment import snapshot
from samewise.sandbox.runner import Runner
from samewise.sandbox.sandbox import Sandbox, shared_sandbox
from samewise.worker.protocol import Limits, Subject

TEST_SECONDS = 5.0
"""CPU time for one test, as in Sharma and David."""
MAX_TIMEOUTS = 3
"""After so many, a program's remaining tests count as failed without being run."""

_REFERENCE_SECONDS = 30.0
_SLOWDOWN = 4
_CONTEST_TOLERANCE = 1e-6
_EXACT = Rules(relative=0, absolute=0)
_DEFAULT_SETTINGS = Settings()

# Both sides of a test's `==` come back as data, so that a program's own `__eq__` cannot pass it.
_HARNESS = """

def _samewise_check(steps, actual, expected):
    from builtins import eval, exec, globals
    names = {**globals()}
    exec(steps, names)
    return [eval(actual, names), eval(expected, names)]
"""


@dataclass(frozen=True, slots=True)
class _Exam:
    inputs: Sequence[Any]
    is_right: Callable[[int, Trace], bool]
    """Given an input's number, and a value that the program gave for it."""
    least_seconds: float = 0.0


def grade(
    task: Task, samples: Sequence[Sample], settings: Settings = _DEFAULT_SETTINGS, *, seconds: float = TEST_SECONDS
) -> tuple[Grade, ...]:
    """A grade for each sample, which may be a program or a model's raw reply."""
    counts = _count_passes(task, samples, settings, seconds, sum)
    return tuple(Grade(passed == tests > 0, passed / (tests or 1), tests) for passed, tests in counts)


def passes(
    task: Task, samples: Sequence[Sample], settings: Settings = _DEFAULT_SETTINGS, *, seconds: float = TEST_SECONDS
) -> tuple[bool, ...]:
    """Quicker than `grade`, since it stops at a program's first failure."""
    counts = _count_passes(task, samples, settings, seconds, lambda marks: sum(takewhile(bool, marks)))
    return tuple(passed == tests > 0 for passed, tests in counts)


def _count_passes(
    task: Task, samples: Sequence[Sample], settings: Settings, seconds: float, count: Callable[[Iterable[bool]], int]
) -> list[tuple[int, int]]:
    """For each sample, the tests that it passed and the tests that it was set."""
    interface, programs = extract(dataclasses.replace(task.problem, samples=tuple(samples)))
    valid = {program.fingerprint: program for program in programs if not program.flaw}
    if interface is None or not valid:
        return [(0, 0)] * len(samples)
    sandbox = shared_sandbox(settings)
    exam = _set_exam(task, interface, sandbox)
    project = settings.project and snapshot(settings.project)
    counts = {}
    for fingerprint, program in valid.items():
        subject = dataclasses.replace(_subject(task, program.source, interface), project=project)
        with closing(_traces(subject, exam.inputs, max(seconds, exam.least_seconds), sandbox)) as traces:
            counts[fingerprint] = count(
                each.kind == "value" and exam.is_right(i, each) for i, each in enumerate(traces)
            )
    return [(0, 0) if program.flaw else (counts[program.fingerprint], len(exam.inputs)) for program in programs]


def _subject(task: Task, source: str, interface: Interface) -> Subject:
    if isinstance(task.tests, Assertions):
        source, interface = source + _HARNESS, Interface("function", "_samewise_check")
    return Subject(source=source, interface=interface, preamble=task.problem.preamble)


def _traces(subject: Subject, inputs: Sequence[Any], seconds: float, sandbox: Sandbox) -> Generator[Trace, None, None]:
    """Each run stops once it has used one test's time, so that timeouts are counted as they come."""
    done = timeouts = 0
    with Runner(sandbox, subject) as runner:
        while done < len(inputs) and timeouts < MAX_TIMEOUTS:
            for trace in runner.run(inputs[done:], Limits(call=seconds, total=seconds, load=seconds)):
                if trace.kind == "skipped":
                    break
                done += 1
                timeouts += trace.kind == "timeout"
                yield trace


def _set_exam(task: Task, interface: Interface, sandbox: Sandbox) -> _Exam:
    match task.tests:
        case Assertions(checks):
            exam = _Exam([tuple(check) for check in checks], _sides_are_equal)
        case Cases():
            exam = _exam_of_cases(task.tests, interface)
        case Inputs():
            exam = _exam_by_reference(task, task.tests, interface, sandbox)
    if not exam.inputs:
        raise InputError(f"{task.problem.task_id} has no test that can be run")
    return exam


def _sides_are_equal(_: int, trace: Trace) -> bool:
    match decode(trace.text):
        case [actual, expected]:
            return same_answer(actual, expected, _EXACT)
    return False


def _exam_of_cases(tests: Cases, interface: Interface) -> _Exam:
    examples = tests.load()
    rules = Rules(script=interface.kind == "script", relative=_CONTEST_TOLERANCE, absolute=_CONTEST_TOLERANCE)

    def is_right(number: int, trace: Trace) -> bool:
        value = decode(trace.text)
        # The expected value came from JSON, which has no tuples.
        return same_answer(list(value) if isinstance(value, tuple) else value, examples[number].expected, rules)

    return _Exam([example.args for example in examples], is_right)


def _exam_by_reference(task: Task, tests: Inputs, interface: Interface, sandbox: Sandbox) -> _Exam:
    """An input on which the reference gives no answer here, for want of memory, say, is no test."""
    reference = _subject(task, task.reference or "", Interface("function", interface.name))
    traces = _traces(reference, tests.inputs, _REFERENCE_SECONDS, sandbox)
    answered = [(args, trace) for args, trace in zip(tests.inputs, traces, strict=False) if trace.kind == "value"]
    rules = Rules(absolute=tests.tolerance)
    view = _VIEWS[tests.view]

    def is_right(number: int, trace: Trace) -> bool:
        expected = answered[number][1].text
        return trace.text == expected or same_answer(view(decode(trace.text)), view(decode(expected)), rules)

    slowest = max((trace.seconds for _, trace in answered), default=0.0)
    return _Exam([args for args, _ in answered], is_right, _SLOWDOWN * slowest)


def _members(value: Any) -> Any:
    try:
        return frozenset(value.items if isinstance(value, Drained) else value)
    except TypeError:
        return value


_VIEWS: dict[str, Callable[[Any], Any]] = {"value": lambda value: value, "set": _members, "truth": bool}
