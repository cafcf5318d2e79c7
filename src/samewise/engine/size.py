"""Finds the programs that will not cope with the largest legal input, by growing the input and extrapolating.

Every size in an input is its largest legal value to the power of a fraction. A polynomial running time is then a
straight line, in logarithms, against that fraction, and a steeper one only makes the prediction too kind.
"""

import math
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from random import Random

from samewise.core.observation import UNKNOWN
from samewise.core.trace import SKIPPED, Trace
from samewise.engine.candidate import Candidate, in_waves
from samewise.engine.case import Case
from samewise.engine.clusters import find_clusters
from samewise.engine.investigation import Investigation
from samewise.engine.table import Table
from samewise.inputs.large import PATTERNS, extent, large
from samewise.sandbox.runner import Run, Runner, run_all
from samewise.statements.constraints import time_limit
from samewise.worker.protocol import Limits

DEFAULT_TIME_LIMIT = 5.0
_GROWTH = 3
_FEWEST_STEPS, _MOST_STEPS = 7, 16
_MEASURABLE = 0.012
"""Shorter times say too little about growth."""
_STEADY = 0.04
"""From here on, noise is a small part of a time, and half the margin will do."""
_LONGEST_WAIT = 0.4
_HOPELESS = 10_000
_MARGIN = 4
"""A prediction this far from the limit, either way, needs no further look."""


@dataclass
class _Climb:
    """One program's times on one pattern of growing inputs."""

    candidate: Candidate
    runner: Runner
    points: list[tuple[float, float]] = field(default_factory=list)

    def predicted(self, fraction: float) -> float:
        """Seconds at that fraction. What it costs to start does not grow, so it is left out of the slope."""
        start = min(self.candidate.startup, *(seconds for _, seconds in self.points))
        last, seconds = self.points[-1]
        if len(self.points) < 2:
            return seconds
        slopes = [
            math.log(max(seconds - start, 1e-5) / max(earlier - start, 1e-5)) / (last - before)
            for before, earlier in self.points[-3:-1]
        ]
        # One noisy time must not condemn a program, so the gentler of the last two slopes counts.
        return start + (seconds - start) * math.exp(min(max(min(slopes), 0) * (fraction - last), 200))

    def is_settled(self, limit: float, following: float) -> bool:
        """The next step would take several times as long as all before it, so it is taken only in doubt."""
        startup, predicted = self.candidate.startup, self.predicted(1)
        seconds = self.points[-1][1] - startup
        if seconds < max(_MEASURABLE / 3 if predicted > limit * _HOPELESS else _MEASURABLE, startup / 2):
            return False
        is_clear = not limit / (_MARGIN / 2 if seconds > _STEADY else _MARGIN) < predicted < limit * _MARGIN
        return (is_clear and len(self.points) > 2) or self.predicted(following) > self.wait(limit)

    def wait(self, limit: float) -> float:
        return min(limit, _LONGEST_WAIT + 2 * self.candidate.startup)


def probe_size(investigation: Investigation) -> None:
    table, settings = investigation.table, investigation.settings
    if not table.domain.bounded or not table.budget.size_patterns:
        return
    limit = settings.time_limit or time_limit(investigation.spec.prompt) or DEFAULT_TIME_LIMIT
    answering = [each for each in investigation.viable() if any(trace.answered for trace in each.traces)]
    if any(case.scenario.world and case.wants and case.scenario.world.files for case in table.cases):
        return  # A large input would find none of its files.
    for wave in in_waves(answering):
        rng = Random(settings.seed)
        with ExitStack() as stack:
            # Probes for coverage would slow the programs down.
            runners = {
                each: stack.enter_context(
                    Runner(investigation.sandbox, replace(each.subject, coverage=None, all_aspects=False))
                )
                for each in wave
            }
            for pattern in PATTERNS[: table.budget.size_patterns]:
                climbs = [_Climb(each, runner) for each, runner in runners.items() if each.speed != "slow"]
                _climb(table, climbs, pattern, limit, rng)


def _climb(table: Table, climbs: list[_Climb], pattern: str, limit: float, rng: Random) -> None:
    steps = min(max(round(math.log(max(extent(table.domain, 1), 2), _GROWTH)), _FEWEST_STEPS), _MOST_STEPS)
    has_split = False
    for step in range(2, steps + 1):
        if not climbs:
            return
        args = large(table.domain, step / steps, pattern, rng)
        if args is None or not table.oracle.allowed([args]):
            continue
        case = table.case(args)
        traces = run_all([Run(c.runner, [case.packed], Limits(call=c.wait(limit))) for c in climbs])
        ran = {climb.candidate: trace for climb, [trace] in zip(climbs, traces, strict=True)}
        climbs = [c for c in climbs if not _settle(c, case, ran[c.candidate], step / steps, 1 / steps, limit)]
        has_split = has_split or _record_if_split(table, case, ran)


def _settle(climb: _Climb, case: Case, trace: Trace, fraction: float, stride: float, limit: float) -> bool:
    """Takes in one more measurement, and says whether it is the last that this climb needs."""
    each = climb.candidate
    each.slow_input = case.args
    if trace.exhausted and trace.kind != "timeout":
        lacking = {"memory": "memory", "flood": "room for output"}.get(trace.kind, "stack")
        each.speed, each.speed_detail = "slow", f"runs out of {lacking} on a large legal input"
        return True
    if not trace.answered and trace.kind != "timeout":
        return False
    climb.points.append((fraction, trace.seconds))
    timed_out = trace.kind == "timeout"
    if timed_out and climb.wait(limit) < limit and climb.predicted(1) < limit:
        # It was cut off too early to tell, so for once it is waited for.
        [[trace]] = run_all([Run(climb.runner, [case.packed], Limits(call=limit))])
        climb.points[-1] = (fraction, trace.seconds)
    if not (timed_out or fraction == 1 or climb.is_settled(limit, fraction + stride)):
        return False
    if climb.predicted(1) >= limit * 0.999:
        each.speed, each.speed_detail = "slow", f"would need more than {limit:g} s on the largest legal input"
        each.hopelessly_slow = climb.predicted(1) > limit * _HOPELESS
    elif each.speed != "borderline":
        each.speed = "borderline" if climb.predicted(1) > limit / _MARGIN else "fast"
    return True


def _record_if_split(table: Table, case: Case, ran: dict[Candidate, Trace]) -> bool:
    """How far a program climbs depends on the clock, so for repeatable results only what splits a cluster is kept."""
    traces = [ran.get(each, SKIPPED) for each in table.candidates]
    traces = [SKIPPED if trace.kind == "timeout" else trace._replace(covered=0) for trace in traces]
    labels = table.labels(case.args, table.candidates, traces)
    if not _splits_a_group(table, labels):
        return False
    table.record([case], [[trace] for trace in traces])
    return True


def _splits_a_group(table: Table, labels: Sequence[int]) -> bool:
    if len(set(labels) - {UNKNOWN}) < 2:
        return False
    groups = [[labels[number] for number in cluster] for cluster in find_clusters(table)]
    return any(len(set(group) - {UNKNOWN}) > 1 for group in groups)
