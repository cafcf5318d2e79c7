"""Every program's trace on every shared input. Running is linear in programs, and so is comparing."""

from collections.abc import Iterable, Sequence
from copy import copy

from samewise.core.observation import FAILED, RAISED, UNKNOWN
from samewise.core.program import Args
from samewise.core.scenario import Origin, Scenario
from samewise.core.trace import OVER_A_LIMIT, SKIPPED, Behaviour, Trace
from samewise.engine.candidate import Candidate
from samewise.engine.case import Case, Variation
from samewise.engine.effort import Budget
from samewise.engine.oracle import Oracle
from samewise.engine.partial_answers import split_partial_answers
from samewise.engine.worlds import Worlds
from samewise.inputs.prior import Prior, chance
from samewise.sandbox.runner import Run, run_all

_UNREAD_PROMISE = 0.7
"""The chance that a made input is legal, when the statement promises something that was not understood."""
_MOST_RIVALS = 24
"""Among more different answers than this, only identical ones are grouped, which keeps the comparing linear."""
_TIMEOUTS_TO_LEARN = 2
_FOR_A_WORLD = 0.003
"""Seconds that it takes to make a world, lay it out and clear it away."""


class Table:
    def __init__(
        self, candidates: Sequence[Candidate], oracle: Oracle, prior: Prior, budget: Budget, worlds: Worlds
    ) -> None:
        self.worlds = worlds
        self.candidates, self.oracle, self.prior, self.budget = candidates, oracle, prior, budget
        self.domain = prior.domain
        self.cases: list[Case] = []
        self._seen: set[bytes] = set()

    @property
    def is_out_of_time(self) -> bool:
        return all(each.limits(self.budget).total <= 0 for each in self.candidates)

    def case(self, plain: Args, variation: Variation | None = None, origin: Origin = "made") -> Case:
        args = self.oracle.realised(plain)
        scenario = Scenario(args, variation.write(args) if variation else "", origin)
        if origin != "made":
            return Case(plain, scenario, variation=variation)
        broken = self.prior.broken(plain)
        return Case(plain, scenario, broken, chance(broken) * (_UNREAD_PROMISE if self.domain.unread else 1), variation)

    def cases_of(self, inputs: Iterable[Args], variation: Variation | None = None) -> list[Case]:
        """For those inputs that the precondition allows."""
        return [self.case(plain, variation) for plain in self.oracle.allowed(list(inputs))]

    def add(self, cases: Iterable[Case]) -> range:
        """Runs every program in those cases that are new and may be legal, and returns their places."""
        fresh = {case.packed: case for case in cases}
        return self.run(
            [c for packed, c in fresh.items() if packed not in self._seen and c.chance >= self.budget.least_chance]
        )

    def run(self, cases: Sequence[Case]) -> range:
        self._seen.update(case.packed for case in cases)  # As they are before they get their worlds.
        results = self._traces(cases)

        def run_again(moved: Sequence[Case]) -> list[list[Trace]]:
            """A run that only showed what the world lacked is not charged."""
            places = [place for place, case in enumerate(cases) if case in moved]
            for each, traces in zip(self.candidates, results, strict=True):
                each.spent -= sum(traces[place].cost for place in places)
            return self._traces(moved)

        self.worlds.furnish(cases, results, run_again)
        for each in self.candidates:
            each.spent += _FOR_A_WORLD * sum(case.scenario.world is not None for case in cases)
        return self.record(cases, results)

    def _traces(self, cases: Sequence[Case]) -> list[list[Trace]]:
        results = [[SKIPPED] * len(cases) for _ in self.candidates]
        waiting = {number: list(range(len(cases))) for number in range(len(self.candidates))}
        while waiting := self._worth_running(waiting, cases):
            waiting = self._run_until_timeout(waiting, cases, results)
        return results

    def record(self, cases: Sequence[Case], results: Sequence[Sequence[Trace]]) -> range:
        for each, traces in zip(self.candidates, results, strict=True):
            each.traces += traces
        return self.adopt(cases)

    def adopt(self, cases: Sequence[Case]) -> range:
        """Takes in cases whose traces the candidates already hold."""
        start = len(self.cases)
        self.cases += cases
        self._seen.update(case.packed for case in cases)
        is_rescaled = self.oracle.learn_scale([each.traces for each in self.candidates], start)
        for place in range(0 if is_rescaled else start, len(self.cases)):
            self.relabel(place)
        return range(start, len(self.cases))

    def among(self, candidates: Sequence[Candidate]) -> "Table":
        """The cases so far, with labels of their own, for some of the candidates."""
        part = Table(candidates, self.oracle, self.prior, self.budget, self.worlds)
        part.adopt([copy(case) for case in self.cases])
        return part

    def relabel(self, place: int) -> None:
        case = self.cases[place]
        case.labels = self.labels(case.args, self.candidates, [each.traces[place] for each in self.candidates])

    def labels(self, args: Args, candidates: Sequence[Candidate], traces: Sequence[Trace]) -> tuple[int, ...]:
        behaviours = [trace.behaviour for trace in traces]
        if traces[0].kind == "value" and behaviours.count(behaviours[0]) == len(traces):
            return (0,) * len(traces)
        if self.oracle.crashes_differ(traces):
            return tuple(RAISED - number for number in range(len(traces)))
        known: dict[Behaviour, int] = {}
        distinct: dict[str, list[Trace]] = {"value": [], "raises": []}
        for trace in traces:
            if trace.answered and trace.behaviour not in known:
                earlier = distinct[trace.kind]
                rivals = enumerate(earlier[:_MOST_RIVALS])
                number = next((i for i, rival in rivals if self.oracle.alike(args, rival, trace)), len(earlier))
                if number == len(earlier):
                    earlier.append(trace)
                known[trace.behaviour] = number if trace.kind == "value" else RAISED - number
        raised = {trace.text for trace in distinct["raises"]}

        def failure(each: Candidate, trace: Trace) -> int:
            is_merely_slow = trace.kind in OVER_A_LIMIT and not each.hangs and each.speed != "slow"
            # Where none answers, the input is probably illegal. Tripping over what another raises is no difference.
            is_blameless = not known or trace.kind in ("skipped", "opaque") or trace.text in raised
            return UNKNOWN if is_merely_slow or is_blameless else FAILED

        labels = [
            known[trace.behaviour] if trace.answered else failure(each, trace)
            for each, trace in zip(candidates, traces, strict=True)
        ]
        split_partial_answers(labels, traces, lambda one, other: self.oracle.alike(args, one, other))
        if len(set(known.values())) > 1:
            for number in self.worlds.mere_draws(candidates, traces):
                labels[number] = UNKNOWN
        return tuple(labels)

    def _worth_running(self, waiting: dict[int, list[int]], cases: Sequence[Case]) -> dict[int, list[int]]:
        worth = {}
        for number, places in waiting.items():
            each = self.candidates[number]
            if each.timeouts:
                places = [place for place in places if not _would_time_out(each, cases[place])]
            if places and each.limits(self.budget).total > 0:
                worth[number] = places
        return worth

    def _run_until_timeout(
        self, waiting: dict[int, list[int]], cases: Sequence[Case], results: list[list[Trace]]
    ) -> dict[int, list[int]]:
        """Fills in results, and returns what is left for the programs that stopped at a timeout."""
        runs = []
        for number, places in waiting.items():
            each = self.candidates[number]
            seed = hash((number, len(self.cases), len(places)))
            runs.append(Run(each.runner, [cases[place].packed for place in places], each.limits(self.budget), seed))
        left = {}
        for (number, places), traces in zip(waiting.items(), run_all(runs), strict=True):
            each = self.candidates[number]
            for position, (place, trace) in enumerate(zip(places, traces, strict=True)):
                results[number][place] = trace
                each.spent += trace.cost
                if trace.kind == "timeout":
                    each.timeouts[cases[place].kind].append(cases[place].complexity)
                    left[number] = places[position + 1 :]
        return left


def _would_time_out(each: Candidate, case: Case) -> bool:
    """Waiting is most of the cost of a search, so a program is spared what is no simpler than what it could not do."""
    earlier = each.timeouts.get(case.kind, ())
    needed = 1 if case.broken else _TIMEOUTS_TO_LEARN
    return sum(simpler[:2] <= case.complexity[:2] for simpler in earlier) >= needed
