"""From a statement to a verdict: draw a few samples, judge them, and draw or ask more while there is doubt."""

import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import partial

from samewise.core.errors import InputError
from samewise.core.limits import MAX_SAMPLES
from samewise.core.problem import Problem, Sample
from samewise.core.program import Args, Interface
from samewise.core.result import Result
from samewise.core.settings import Settings
from samewise.demonstrations.protocol import Selector
from samewise.engine.checking import study
from samewise.engine.oracle import expression_as_function
from samewise.engine.results import Analysis
from samewise.models.protocol import Decoding, Model, Reply
from samewise.programs import extract
from samewise.sandbox.sandbox import shared_sandbox
from samewise.scoring.information import mutual_information
from samewise.solving.asking import Ask, ask_until_settled
from samewise.solving.demonstrating import demonstrations_for, with_imports_lent
from samewise.solving.panel import Panel
from samewise.solving.proposals import propose_inputs
from samewise.solving.replies import as_vote, fault_of
from samewise.solving.result import SolveResult, Testimony, count_tokens
from samewise.solving.stopping import DEFAULT_SAMPLES, first_draw, is_settled, next_draw
from samewise.statements.examples import parse_example

Progress = Callable[[str], None]
Judged = tuple[Result, Analysis | None]
Examine = Callable[[Judged, Callable[[Problem], Judged]], tuple[Judged, Testimony]]
"""From a verdict, and the way to reach it anew, to the verdict after a witness has been heard."""

_CALL_WITH_ANSWER = re.compile(r"\s*+([^\W\d]\w*+)\(.*\)\s*+(?:==|raises )", re.DOTALL)


@dataclass(frozen=True, slots=True, kw_only=True)
class SamplingPlan:
    """What to buy from the models."""

    n: int = DEFAULT_SAMPLES
    decoding: Decoding = field(default_factory=Decoding)
    early_stopping: bool = True
    propose_inputs: bool = True
    mutual_information: bool = False

    def __post_init__(self) -> None:
        # Both rounds of mutual information are judged together.
        if not 1 <= self.n <= MAX_SAMPLES // 2:
            raise InputError(f"the number of samples is {self.n}; give a number from 1 to {MAX_SAMPLES // 2:,}")


@dataclass(frozen=True, slots=True)
class Solver:
    """It may solve several problems at once, from several threads."""

    models: Sequence[Model]
    plan: SamplingPlan
    settings: Settings
    selector: Selector | None = None
    judges: threading.Semaphore = field(default_factory=threading.Semaphore)
    """How many problems may be judged at once."""
    examiner: Callable[[Progress], Examine] | None = None
    """Gives each problem its witness."""

    def __post_init__(self) -> None:
        if not 1 <= len(self.models) <= self.plan.n:
            raise InputError(f"there are {len(self.models)} models; give at least one, and no more than samples (-n)")

    def solve(self, problem: Problem, ask: Ask | None = None) -> SolveResult:
        return self.study(problem, ask)[0]

    def study(
        self, problem: Problem, ask: Ask | None = None, progress: Progress = lambda message: None
    ) -> tuple[SolveResult, Analysis | None]:
        """The result, and the runs behind it."""
        # Whatever would stop the judging should do so before any sample is paid for.
        _check(problem)
        shared_sandbox(self.settings).child().close()
        attempt = _Attempt(self, with_entry_point(problem), progress)
        result = attempt.examined(attempt.settle())
        if ask:
            result = ask_until_settled(result, ask, lambda example: attempt.examined(attempt.learn(example)))
        return attempt.report(result), attempt.analysis

    def complete(self, problem: Problem) -> Result:
        """Judges the problem's own samples, if it brings any."""
        return self.judge(problem)[0] if problem.samples else self.solve(problem)

    def judge(self, problem: Problem, extra_inputs: Sequence[Args] = ()) -> tuple[Result, Analysis | None]:
        with self.judges:
            return study(problem, self.settings, extra_inputs)


class _Attempt:
    def __init__(self, solver: Solver, problem: Problem, progress: Progress) -> None:
        self._solver, self._progress = solver, progress
        self._plan, self._settings, self._problem = solver.plan, solver.settings, problem
        self._demonstrations = demonstrations_for(problem, solver.selector)
        self._panel = Panel(solver.models, self._plan.decoding, self._settings.seed, self._demonstrations)
        self._stops_early = self._plan.early_stopping and not self._plan.mutual_information
        self._first_draw = first_draw(len(solver.models)) if self._stops_early else self._plan.n
        self._budget = self._plan.n
        self._proposed: tuple[Args, ...] | None = None if self._plan.propose_inputs else ()
        self._answers: list[str] = []
        self._examine = solver.examiner(progress) if solver.examiner else None
        self._testimony: Testimony | None = None
        self.analysis: Analysis | None = None
        """The runs behind the latest verdict."""

    def settle(self) -> Result:
        self._draw(self._first_draw)
        return self._draw_while_in_doubt(self._judge_votes())

    def learn(self, example: str) -> Result:
        self._answers.append(example)
        self._problem = replace(self._problem, examples=(*self._problem.examples, example))
        result = self._judge_votes()
        if all(sample.status != "ok" for sample in result.samples):
            self._budget = self._panel.drawn + self._plan.n
            return self.settle()
        return self._draw_while_in_doubt(result)

    def examined(self, result: Result) -> Result:
        if not self._examine or len(self._panel.replies) < 2:
            return result
        judge = partial(self._solver.judge, extra_inputs=self._proposed or ())
        (result, self.analysis), self._testimony = self._examine((result, self.analysis), judge)
        return _with_faults_named(result, self._panel.replies)

    def report(self, result: Result) -> SolveResult:
        normalised, raw = self._information() if self._plan.mutual_information else (None, None)
        return SolveResult(
            **{each.name: getattr(result, each.name) for each in fields(Result)},
            replies=self._panel.replies,
            drawn=self._panel.drawn,
            tokens=count_tokens(self._panel.bought),
            proposed_inputs=len(self._proposed or ()),
            answers=tuple(self._answers),
            mutual_information=normalised,
            mutual_information_raw=raw,
            witness=self._testimony,
        )

    def _draw(self, count: int) -> bool:
        drawn = self._panel.drawn
        if (count := min(count, self._budget - drawn)) < 1:
            return False
        self._progress(f"drawing samples {drawn + 1} to {drawn + count}, of at most {self._budget}")
        return self._panel.draw(self._problem, count)

    def _draw_while_in_doubt(self, result: Result) -> Result:
        while not is_settled(result, self._settings.threshold) and self._draw(next_draw(self._panel.drawn)):
            result = self._judge_votes()
        return result

    def _judge_votes(self) -> Result:
        replies = self._panel.replies
        if self._proposed is None:
            interface, programs = extract(self._with(replies))
            if interface and sum(not program.flaw for program in programs) > 1:
                self._progress("asking for inputs to try")
                self._proposed = propose_inputs(self._panel, self._problem, interface, self._settings)
        result, self.analysis = self._judge(replies)
        result = _with_faults_named(result, replies)
        if len(replies) > 1 or not (unvarying := self._panel.unvarying):
            return result
        cause = "At this temperature, top-k or top-p," if self._plan.decoding.greedy else "Even to an open question,"
        reason = f"{cause} {unvarying[0]} gives the same reply every time, so its agreeing with itself shows nothing."
        return replace(result, verdict="abstain", reason=reason)

    def _judge(self, replies: Sequence[Reply]) -> tuple[Result, Analysis | None]:
        return self._solver.judge(self._with(replies), self._proposed or ())

    def _with(self, replies: Sequence[Reply]) -> Problem:
        samples = map(as_vote, replies)
        return replace(with_imports_lent(self._problem, self._demonstrations), samples=tuple(samples))

    def _information(self) -> tuple[float, float | None]:
        """The second round has seen the first, so it is clustered with it but never votes."""
        half = len(self._panel.replies)
        replies = [*self._panel.replies, *self._panel.draw_second_round(self._problem)]
        clusters = [sample.cluster for sample in self._judge(replies)[0].samples]
        raw = [reply.logprob for reply in replies if reply.logprob is not None and reply.n_tokens]
        if len(raw) < len(replies):
            return mutual_information(clusters[:half], clusters[half:]), None
        normalised = [logprob / (reply.n_tokens or 1) for logprob, reply in zip(raw, replies, strict=True)]
        return (
            mutual_information(clusters[:half], clusters[half:], normalised[:half], normalised[half:]),
            mutual_information(clusters[:half], clusters[half:], raw[:half], raw[half:]),
        )


def _check(problem: Problem) -> None:
    if not (problem.prompt.strip() or problem.starter_code.strip()):
        raise InputError("the prompt is empty; say what the program must do")
    for name, expression in (("requires", problem.requires), ("compare", problem.compare)):
        if expression is not None:
            expression_as_function(name, expression, Interface("script"))
    interface, _ = extract(replace(problem, samples=(Sample(problem.starter_code),)))
    if interface and interface.parameters:
        for example in problem.examples:
            parse_example(example, interface)


def with_entry_point(problem: Problem) -> Problem:
    """The user's example names the function, even if no reply has defined it yet, and the model is told so."""
    if problem.entry_point or problem.starter_code or not problem.examples:
        return problem
    call = _CALL_WITH_ANSWER.match(problem.examples[0])
    return replace(problem, entry_point=call[1]) if call and "=>" not in problem.examples[0] else problem


def _with_faults_named(result: Result, replies: Sequence[Reply]) -> Result:
    faults = list(map(fault_of, replies))
    samples = (replace(each, detail=fault or each.detail) for each, fault in zip(result.samples, faults, strict=True))
    reason = f"No reply can be used: in the first case, {faults[0]}." if all(faults) else result.reason
    return replace(result, samples=tuple(samples), reason=reason)
