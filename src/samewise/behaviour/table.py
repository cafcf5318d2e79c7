"""Every program's outcome on every shared input. Running is linear in programs, and so is comparing."""

from collections.abc import Hashable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from samewise.behaviour.contestant import Contestant
from samewise.behaviour.effort import Budget
from samewise.behaviour.referee import Referee
from samewise.core.observation import FAILED, RAISED, UNKNOWN
from samewise.core.outcome import OVER_A_LIMIT, SKIPPED, Outcome
from samewise.core.program import Args
from samewise.inputs.habits import Habits, Trait, chance
from samewise.inputs.simpler import complexity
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
    def __init__(self, contestants: Sequence[Contestant], referee: Referee, habits: Habits, budget: Budget) -> None:
        self.contestants, self.referee, self.habits, self.budget = contestants, referee, habits, budget
        self.domain = habits.domain
        self.cases: list[Case] = []
        self._seen: set[bytes] = set()

    def case(self, plain: Args, *, sure: bool = False) -> Case:
        args = self.referee.realised(plain)
        if sure:
            return Case(plain, args, pack(args), frozenset(), 1.0)
        broken = self.habits.broken(plain)
        return Case(plain, args, pack(args), broken, chance(broken) * (_UNREAD_PROMISE if self.domain.unread else 1))

    def add(self, inputs: Iterable[Args]) -> range:
        """Runs every program on those inputs that are new and allowed, and returns their places."""
        fresh = {case.packed: case for case in map(self.case, self.referee.allowed(list(inputs)))}
        return self.run([c for packed, c in fresh.items() if packed not in self._seen and c.chance >= _LEAST_CHANCE])

    def run(self, cases: Sequence[Case]) -> range:
        results = [[SKIPPED] * len(cases) for _ in self.contestants]
        waiting = {number: list(range(len(cases))) for number in range(len(self.contestants))}
        while waiting := self._worth_running(waiting, cases):
            waiting = self._run_until_timeout(waiting, cases, results)
        return self.record(cases, results)

    def record(self, cases: Sequence[Case], results: Sequence[Sequence[Outcome]]) -> range:
        for each, outcomes in zip(self.contestants, results, strict=True):
            each.outcomes += outcomes
        return self.adopt(cases)

    def adopt(self, cases: Sequence[Case]) -> range:
        """Takes in cases whose outcomes the contestants already hold."""
        start = len(self.cases)
        self.cases += cases
        self._seen.update(case.packed for case in cases)
        for place in range(start, len(self.cases)):
            self.relabel(place)
        return range(start, len(self.cases))

    def among(self, contestants: Sequence[Contestant]) -> "Table":
        """The cases so far, with labels of their own, for some of the contestants."""
        part = Table(contestants, self.referee, self.habits, self.budget)
        part.adopt([copy(case) for case in self.cases])
        return part

    def relabel(self, place: int) -> None:
        case = self.cases[place]
        case.labels = self.labels(case.args, self.contestants, [each.outcomes[place] for each in self.contestants])

    def labels(self, args: Args, contestants: Sequence[Contestant], outcomes: Sequence[Outcome]) -> tuple[int, ...]:
        if outcomes[0].kind == "value" and len({outcome[:3] for outcome in outcomes}) == 1:
            return (0,) * len(outcomes)
        known: dict[tuple[str, ...], int] = {}
        values: list[Outcome] = []
        raised: dict[str, int] = {}
        for outcome in outcomes:
            if outcome.kind == "value" and outcome[:3] not in known:
                rivals = enumerate(values[:_MOST_RIVALS])
                label = next((i for i, rival in rivals if self.referee.alike(args, rival, outcome)), len(values))
                values += [outcome] * (label == len(values))
                known[outcome[:3]] = label
            elif outcome.kind == "raises":
                known[outcome[:3]] = raised.setdefault(outcome.text, RAISED - len(raised))

        def failure(each: Contestant, outcome: Outcome) -> int:
            is_merely_slow = outcome.kind in OVER_A_LIMIT and not each.hangs and each.speed != "slow"
            # Where none answers, the input is probably illegal. Tripping over what another raises is no difference.
            is_blameless = not known or outcome.kind in ("skipped", "opaque") or outcome.text in raised
            return UNKNOWN if is_merely_slow or is_blameless else FAILED

        return tuple(
            known[outcome[:3]] if outcome.answered else failure(each, outcome)
            for each, outcome in zip(contestants, outcomes, strict=True)
        )

    def _worth_running(self, waiting: dict[int, list[int]], cases: Sequence[Case]) -> dict[int, list[int]]:
        worth = {}
        for number, places in waiting.items():
            each = self.contestants[number]
            if each.timeouts:
                places = [place for place in places if not _would_time_out(each, cases[place])]
            if places and each.limits(self.budget).total > 0:
                worth[number] = places
        return worth

    def _run_until_timeout(
        self, waiting: dict[int, list[int]], cases: Sequence[Case], results: list[list[Outcome]]
    ) -> dict[int, list[int]]:
        """Fills in results, and returns what is left for the programs that stopped at a timeout."""
        runs = []
        for number, places in waiting.items():
            each = self.contestants[number]
            seed = hash((number, len(self.cases), len(places)))
            runs.append(Run(each.runner, [cases[place].packed for place in places], each.limits(self.budget), seed))
        left = {}
        for (number, places), outcomes in zip(waiting.items(), run_all(runs), strict=True):
            each = self.contestants[number]
            for position, (place, outcome) in enumerate(zip(places, outcomes, strict=True)):
                results[number][place] = outcome
                each.spent += outcome.cost
                if outcome.kind == "timeout":
                    each.timeouts[cases[place].kind].append(cases[place].complexity)
                    left[number] = places[position + 1 :]
        return left


def _would_time_out(each: Contestant, case: Case) -> bool:
    """Waiting is most of the cost of a search, so a program is spared what is no simpler than what it could not do."""
    earlier = each.timeouts.get(case.kind, ())
    needed = 1 if case.broken else _TIMEOUTS_TO_LEARN
    return sum(simpler[:2] <= case.complexity[:2] for simpler in earlier) >= needed
