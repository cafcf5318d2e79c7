"""Puts each of a benchmark's problems to a model once for each selector, and grades what comes back."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from samewise.core.errors import InputError
from samewise.core.settings import Settings
from samewise.demonstrations.copies import Gist, Gists
from samewise.demonstrations.pool import Solved, tidied
from samewise.demonstrations.protocol import Demonstration
from samewise.demonstrations.selectors import PoolSelector
from samewise.evaluation import grading
from samewise.evaluation.benchmarks import Task
from samewise.evaluation.selector_metrics import similarity
from samewise.models.protocol import Decoding, Model, Reply, Request
from samewise.programs import extract
from samewise.solving.demonstrating import with_imports_lent
from samewise.solving.prompts import build_prompt
from samewise.solving.replies import as_sample, requests_for

Shown = tuple[Demonstration, ...]

_REQUESTS_AT_ONCE = 240
"""Enough for a local model to batch prompts of like length, and little to lose to an interruption."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Design:
    samples: int = 5
    decoding: Decoding = dataclasses.field(default_factory=Decoding)
    test_seconds: float = grading.TEST_SECONDS

    def __post_init__(self) -> None:
        if self.samples < 1:
            raise InputError(f"the number of samples is {self.samples}; give a whole number from 1 up")


PAPER = Design(samples=5, decoding=Decoding(temperature=0.7, top_k=50, max_tokens=200))
"""The sampling settings of Joshua and Sreejith."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Attempt:
    """One selector's samples for one problem."""

    passed: tuple[bool, ...]
    similarity: tuple[float, ...]
    """To the reference solution. Empty if the benchmark has none."""
    cut_off: int
    """How many replies ran into the limit on tokens."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Trial:
    task_id: str | int | None
    benchmark: str
    attempts: dict[str, Attempt]


def unseen(tasks: Sequence[Task], trained_on: Sequence[Solved]) -> list[Task]:
    """The tasks of which no near copy was trained on. The others may not be scored."""
    known = Gists(Gist(solved.prompt, solved.code) for solved in trained_on)
    return [task for task in tasks if not known.any_near(Gist(task.problem.prompt, _solution(task)))]


def interleaved(tasks: Sequence[Task]) -> list[Task]:
    """The benchmarks advance in step, so that a run that is cut short has the same share of each."""
    by_benchmark = defaultdict(list)
    for task in tasks:
        by_benchmark[task.benchmark].append(task)
    placed = [(i / len(group), task) for group in by_benchmark.values() for i, task in enumerate(group)]
    return [task for _, task in sorted(placed, key=lambda pair: pair[0])]


def run_trials(
    tasks: Sequence[Task], selectors: Mapping[str, PoolSelector], model: Model, design: Design, settings: Settings
) -> Iterator[Trial]:
    """Problem by problem, with every selector, so that any prefix is a paired study."""
    waiting = iter(tasks)
    while chunk := list(islice(waiting, max(1, _REQUESTS_AT_ONCE // (len(selectors) * design.samples)))):
        shown = [{name: _shown(task, selector) for name, selector in selectors.items()} for task in chunk]
        # Selectors that show the same demonstrations share the replies and their grades.
        wanted = [
            {each: _requests(task, each, model, design, settings.seed) for each in by_name.values()}
            for task, by_name in zip(chunk, shown, strict=True)
        ]
        distinct = list(dict.fromkeys(request for each in wanted for request in chain.from_iterable(each.values())))
        replies = dict(zip(distinct, model.sample(distinct), strict=True))
        for task, by_name, requests in zip(chunk, shown, wanted, strict=True):
            graded = {
                each: _attempt(task, each, [replies[request] for request in own], design, settings)
                for each, own in requests.items()
            }
            attempts = {name: graded[each] for name, each in by_name.items()}
            yield Trial(task_id=task.problem.task_id, benchmark=task.benchmark, attempts=attempts)


def _shown(task: Task, selector: PoolSelector) -> Shown:
    return tuple(solved.shown() for solved in selector.choose(task.problem, _solution(task)))


def _requests(task: Task, shown: Shown, model: Model, design: Design, seed: int) -> list[Request]:
    prompt = build_prompt(task.problem, model, design.decoding, shown)
    return requests_for(prompt, range(design.samples), design.decoding, seed)


def _attempt(task: Task, shown: Shown, replies: Sequence[Reply], design: Design, settings: Settings) -> Attempt:
    task = dataclasses.replace(task, problem=with_imports_lent(task.problem, shown))
    samples = tuple(map(as_sample, replies))
    _, programs = extract(dataclasses.replace(task.problem, samples=samples))
    return Attempt(
        passed=grading.passes(task, samples, settings, seconds=design.test_seconds),
        similarity=tuple(similarity(program.source, task.reference) for program in programs) if task.reference else (),
        cut_off=sum(reply.finish == "cut_off" for reply in replies),
    )


def _solution(task: Task) -> str:
    return tidied(task.reference or "")
