"""One distinct program, and what has been learned about running it."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from samewise.core.facts import Facts, facts_of
from samewise.core.observation import Speed
from samewise.core.program import Args, Program
from samewise.core.trace import Trace, share_covered
from samewise.engine.effort import Budget
from samewise.sandbox.child import MOST_LIVING
from samewise.sandbox.needs import needs_of
from samewise.sandbox.runner import Runner
from samewise.worker.protocol import Limits, Subject

WAVE = MOST_LIVING - 8
"""How many programs are run together, leaving room for the oracle's children and the solver's."""
_TABLE_PATIENCE = 5
_SLOW_CALLS = 4
"""A program that is slow to start still gets this many inputs."""
_SLOW_LIBRARIES = ("matplotlib", "seaborn", "sklearn", "statsmodels")
_COSTLY_LIBRARIES = (*_SLOW_LIBRARIES, "pandas", "scipy")
_COSTLY_SHARE, _COSTLY_ANSWERS, _COSTLY_TRIES = 0.2, 3, 12


@dataclass(eq=False)
class Candidate:
    program: Program
    samples: list[int]
    subject: Subject
    runner: Runner
    traces: list[Trace] = field(default_factory=list)
    marks: list[str] = field(default_factory=list)
    """For each example: passed, failed, unsettled or skipped."""
    spent: float = 0.0
    startup: float = 0.0
    """The least time in which it has answered an example: some programs build large tables before they read a thing."""
    hangs: bool = False
    """It went over a limit on a small input, even when given ample time."""
    erratic: bool = False
    speed: Speed = "unknown"
    hopelessly_slow: bool = False
    speed_detail: str | None = None
    slow_input: Args | None = None
    """The input from which it was judged too slow."""
    timeouts: dict[Hashable, list[Any]] = field(default_factory=lambda: defaultdict(list))
    """For each kind of input, the complexities at which it ran out of time."""

    @cached_property
    def facts(self) -> Facts:
        return facts_of(self.program.source)

    @property
    def has_several_answers(self) -> bool:
        answers = (trace.behaviour for trace in self.traces if trace.kind == "value")
        first = next(answers, None)
        return any(answer != first for answer in answers)

    @property
    def coverage(self) -> float:
        return share_covered(self.traces)

    def limits(self, budget: Budget) -> Limits:
        if self.is_costly:
            return self._costly_limits(budget)
        allowance = max(budget.program, _SLOW_CALLS * self.startup)
        call = max(budget.call, 3 * self.startup)
        return self.patient_limits(budget)._replace(call=call, total=allowance - self.spent)

    def _costly_limits(self, budget: Budget) -> Limits:
        """It gets more time until it has answered a few inputs, and a call may take a few times as long as those."""
        times = [trace.seconds for trace in self.traces if trace.kind == "value"]
        share, limits = budget.program * _COSTLY_SHARE, self.patient_limits(budget)
        left = share - self.spent
        tries = sum(trace.kind != "skipped" for trace in self.traces)
        if len(times) < _COSTLY_ANSWERS and tries < _COSTLY_TRIES and self.spent < budget.program:
            left = max(left, share / 2)
        call = min(limits.call, max(budget.program, 4 * max(times))) if times else limits.call
        return limits._replace(call=call, total=left)

    def patient_limits(self, budget: Budget) -> Limits:
        seconds = budget.patient_call * self.patience
        return Limits(call=seconds, load=2 * seconds, halt=True)

    @property
    def patience(self) -> float:
        """Waiting on endless loops is costly, so only a program that may fill a table, draw or learn gets longer.

        Once it has answered, its table is made, and `startup` says how long that takes.
        """
        may_fill_a_table = self.facts.fills_large_table and not any(trace.answered for trace in self.traces)
        return _TABLE_PATIENCE if may_fill_a_table or self._imports_slow else 1

    @cached_property
    def is_self_contained(self) -> bool:
        """Whether its code shows that no call can leave anything behind in its process. A script is run anew."""
        _, needs_world = needs_of(self.subject.preamble, self.subject.source)
        keeps_state = self.facts.keeps_state and self.subject.interface.kind != "script"
        return facts_of(self.subject.preamble).only_imports and not (needs_world or keeps_state or self.facts.may_vary)

    @property
    def is_costly(self) -> bool:
        """A call into such a library takes as long as a thousand plain ones. It gets the time, but few such calls."""
        return self._imports_costly or "pandas" in self.runner.libraries

    @cached_property
    def _imports_slow(self) -> bool:
        return self._imports(_SLOW_LIBRARIES)

    @cached_property
    def _imports_costly(self) -> bool:
        is_contest = self.subject.interface.kind in ("script", "method")
        return self._imports(_COSTLY_LIBRARIES) or (self._imports(("numpy",)) and not is_contest)

    def _imports(self, libraries: tuple[str, ...]) -> bool:
        imports = (*self.facts.imports, *facts_of(self.subject.preamble).imports)
        return any(name.partition(".")[0] in libraries for name in imports)


def distinct_programs(programs: Sequence[Program]) -> list[tuple[Program, list[int]]]:
    """Each distinct program that can run, with the samples that hold it."""
    distinct: dict[str, tuple[Program, list[int]]] = {}
    for index, program in enumerate(programs):
        if program.flaw is None:
            distinct.setdefault(program.fingerprint, (program, []))[1].append(index)
    return list(distinct.values())


def in_waves(candidates: Sequence[Candidate]) -> Iterator[Sequence[Candidate]]:
    """Groups of about one size. Before each, children are ended unless there is room for each to have a second."""
    count = -(-len(candidates) // WAVE)
    earlier = candidates if 2 * len(candidates) > WAVE else ()
    for number in range(count):
        for each in earlier:
            each.runner.close()
        earlier = candidates[number * len(candidates) // count : (number + 1) * len(candidates) // count]
        yield earlier
