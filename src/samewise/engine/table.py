"""Every program's trace on every shared input. Running is linear in programs, and so is comparing."""

from collections.abc import Hashable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from samewise.core.observation import FAILED, RAISED, UNKNOWN
from samewise.core.program import Args
from samewise.core.trace import OVER_A_LIMIT, SKIPPED, Trace
from samewise.engine.candidate import Candidate
from samewise.engine.effort import Budget
from samewise.engine.oracle import Oracle
from samewise.inputs.prior import Prior, Trait, chance
from samewise.inputs.shrinking import complexity
from samewise.sandbox.runner import Run, run_all
from samewise.worker.protocol import pack

_UNREAD_PROMISE = 0.7
"""The chance that a made input is legal, when the statement promises something that was not understood."""
_LEAST_CHANCE = 0.04
"""An input that is less likely than this to be legal is not worth a run, nor a split."""
_MOST_RIVALS = 24
"""Among more different answers than this, only identical ones are grouped, which keeps the comparing linear."""
_TIMEOUTS_TO_LEARN = 2


@dataclass(eq=False)
class Case:
    plain: Args
    """As the domain has it."""
    args: Args
    """As the programs get it."""
    packed: bytes
    broken: frozenset[Trait]
    chance: float
    """That the input is legal."""
    labels: tuple[int, ...] = ()

    @cached_property
    def complexity(self) -> Any:
        return complexity(self.plain)

    @cached_property
    def kind(self) -> Hashable:
        """Loops that count down never end on negative numbers, however small, so those are a kind apart."""
        return self.broken, any(type(arg) in (int, float) and arg < 0 for arg in self.plain)


class Table:
    def __init__(self, candidates: Sequence[Candidate], oracle: Oracle, prior: Prior, budget: Budget) -> None:
        self.candidates, self.oracle, self.prior, self.budget = candidates, oracle, prior, budget
        self.domain = prior.domain
        self.cases: list[Case] = []
        self._seen: set[bytes] = set()

    def case(self, plain: Args, *, sure: bool = False) -> Case:
        args = self.oracle.realised(plain)
        if sure:
            return Case(plain, args, pack(args), frozenset(), 1.0)
        broken = self.prior.broken(plain)
        return Case(plain, args, pack(args), broken, chance(broken) * (_UNREAD_PROMISE if self.domain.unread else 1))

    def add(self, inputs: Iterable[Args]) -> range:
        """Runs every program on those inputs that are new and allowed, and returns their places."""
        fresh = {case.packed: case for case in map(self.case, self.oracle.allowed(list(inputs)))}
        return self.run([c for packed, c in fresh.items() if packed not in self._seen and c.chance >= _LEAST_CHANCE])

    def run(self, cases: Sequence[Case]) -> range:
        results = [[SKIPPED] * len(cases) for _ in self.candidates]
        waiting = {number: list(range(len(cases))) for number in range(len(self.candidates))}
        while waiting := self._worth_running(waiting, cases):
            waiting = self._run_until_timeout(waiting, cases, results)
        return self.record(cases, results)

    def record(self, cases: Sequence[Case], results: Sequence[Sequence[Trace]]) -> range:
        for each, traces in zip(self.candidates, results, strict=True):
            each.traces += traces
        return self.adopt(cases)

    def adopt(self, cases: Sequence[Case]) -> range:
        """Takes in cases whose traces the candidates already hold."""
        start = len(self.cases)
        self.cases += cases
        self._seen.update(case.packed for case in cases)
        for place in range(start, len(self.cases)):
            self.relabel(place)
        return range(start, len(self.cases))

    def among(self, candidates: Sequence[Candidate]) -> "Table":
        """The cases so far, with labels of their own, for some of the candidates."""
        part = Table(candidates, self.oracle, self.prior, self.budget)
        part.adopt([copy(case) for case in self.cases])
        return part

    def relabel(self, place: int) -> None:
        case = self.cases[place]
        case.labels = self.labels(case.args, self.candidates, [each.traces[place] for each in self.candidates])

    def labels(self, args: Args, candidates: Sequence[Candidate], traces: Sequence[Trace]) -> tuple[int, ...]:
        if traces[0].kind == "value" and len({trace[:3] for trace in traces}) == 1:
            return (0,) * len(traces)
        known: dict[tuple[str, ...], int] = {}
        values: list[Trace] = []
        raised: dict[str, int] = {}
        for trace in traces:
            if trace.kind == "value" and trace[:3] not in known:
                rivals = enumerate(values[:_MOST_RIVALS])
                label = next((i for i, rival in rivals if self.oracle.alike(args, rival, trace)), len(values))
                values += [trace] * (label == len(values))
                known[trace[:3]] = label
            elif trace.kind == "raises":
                known[trace[:3]] = raised.setdefault(trace.text, RAISED - len(raised))

        def failure(each: Candidate, trace: Trace) -> int:
            is_merely_slow = trace.kind in OVER_A_LIMIT and not each.hangs and each.speed != "slow"
            # Where none answers, the input is probably illegal. Tripping over what another raises is no difference.
            is_blameless = not known or trace.kind in ("skipped", "opaque") or trace.text in raised
            return UNKNOWN if is_merely_slow or is_blameless else FAILED

        return tuple(
            known[trace[:3]] if trace.answered else failure(each, trace)
            for each, trace in zip(candidates, traces, strict=True)
        )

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
