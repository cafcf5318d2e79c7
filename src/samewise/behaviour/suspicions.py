"""Second looks: is a program that ran out of time hanging or only slow, and does it give the same answer twice?"""

import re
from collections.abc import Sequence
from itertools import islice

from samewise.behaviour.contestant import Contestant
from samewise.behaviour.table import Case, Table
from samewise.core.outcome import OVER_A_LIMIT, Outcome
from samewise.inputs.simpler import simpler
from samewise.sandbox.runner import Run, run_all
from samewise.worker.protocol import Limits

_SHRINK_STEPS, _SHRINK_WIDTH = 4, 30
_SMALL_SIZE, _SMALL_WEIGHT = 60, 2000
_REPEATS = 8
_CHANCE_OR_CLOCK = re.compile(r"rand|choice|shuffle|sample|uniform|gauss|secrets|uuid|time|today|now\(|\bid\(|getpid")


def find_pace(table: Table) -> None:
    """A program that has answered nothing may just need longer for every call."""
    places = {
        each: min(timed_out, key=lambda place: _order(table.cases[place]))
        for each in table.contestants
        if not each.hangs and (timed_out := _timed_out(each)) and not any(o.answered for o in each.outcomes)
    }
    runs = [_patient_run(table, each, table.cases[place]) for each, place in places.items()]
    for (each, place), [outcome] in zip(places.items(), run_all(runs), strict=True):
        each.outcomes[place], each.hangs = outcome, outcome.exhausted
        if not each.hangs:
            each.pace, each.spent = outcome.seconds, 0.0
            each.timeouts.clear()
    for place in set(places.values()):
        table.relabel(place)


def settle_timeouts(table: Table, contestants: Sequence[Contestant]) -> None:
    """A timeout counts against a program only if it hangs on the simplest such input even when given ample time."""
    runs = {}
    for each in contestants:
        answered_by_others = [p for p in _timed_out(each) if max(table.cases[p].labels) >= 0]
        fair = [table.cases[place] for place in answered_by_others if _is_fair(table, each, place)]
        if fair and not each.hangs and (table.budget.doubts_slowness or not _slows_down(table, each)):
            case = _simplest_timeout(table, each, min(fair, key=_order))
            # On a doubtful input, less is at stake.
            runs[each] = _patient_run(table, each, case, max(case.chance, 0.2))
    for each, [outcome] in zip(runs, run_all(list(runs.values())), strict=True):
        each.hangs = outcome.exhausted
    for place in {place for each in contestants if each.hangs for place in _timed_out(each)}:
        table.relabel(place)


def find_erratic(table: Table) -> None:
    """Runs programs again with other random numbers: on a few inputs, or on all if they mention chance or the clock."""
    chosen = []
    for each in table.contestants:
        answered = [place for place, outcome in enumerate(each.outcomes) if outcome.answered]
        suspect = _CHANCE_OR_CLOCK.search(each.program.source)
        if suspect:
            chosen.append(answered * -(-_REPEATS * 3 // (len(answered) or 1)))
        else:
            quick = [place for place in answered if each.outcomes[place].cost < table.budget.call / 10]
            chosen.append(quick[-_REPEATS:] or answered[-1:])
    runs = [
        Run(each.runner, [table.cases[p].packed for p in places], _afresh(each, table), seed=-1 - number)
        for number, (each, places) in enumerate(zip(table.contestants, chosen, strict=True))
    ]
    for each, places, outcomes in zip(table.contestants, chosen, run_all(runs), strict=True):
        pairs = zip(places, outcomes, strict=True)
        each.erratic = any(contradicts(table, table.cases[p], each.outcomes[p], again) for p, again in pairs)


def contradicts(table: Table, case: Case, first: Outcome, again: Outcome) -> bool:
    if any(outcome.exhausted or outcome.kind == "skipped" for outcome in (first, again)):
        return False
    return first[:3] != again[:3] and not table.referee.alike(case.args, first, again)


def _afresh(each: Contestant, table: Table) -> Limits:
    return each.limits(table.budget)._replace(total=table.budget.program / 4)


def _timed_out(each: Contestant) -> list[int]:
    return [place for place, outcome in enumerate(each.outcomes) if outcome.kind in OVER_A_LIMIT]


def _slows_down(table: Table, each: Contestant) -> bool:
    """A loop that never ends gives no warning, but costly work shows on the inputs that it does finish."""
    slow = sum(outcome.answered and outcome.seconds > table.budget.call / 10 for outcome in each.outcomes)
    return slow > 1  # A child's first call may be slow for no fault of the program's.


def _is_fair(table: Table, each: Contestant, place: int) -> bool:
    """Counting to a billion is not hanging. A large input is fair only if the program answered one about as large."""
    size, weight, _ = table.cases[place].complexity
    if size <= _SMALL_SIZE and weight <= _SMALL_WEIGHT:
        return True
    answered = (case.complexity for case, outcome in zip(table.cases, each.outcomes, strict=True) if outcome.answered)
    return any(other_size >= size / 2 and other_weight >= weight / 2 for other_size, other_weight, _ in answered)


def _order(case: Case) -> tuple[float, object]:
    return -case.chance, case.complexity


def _patient_run(table: Table, each: Contestant, case: Case, share: float = 1.0) -> Run:
    limits = each.patient_limits(table.budget)
    return Run(each.runner, [case.packed], limits._replace(call=max(limits.call * share, 6 * each.pace)))


def _simplest_timeout(table: Table, each: Contestant, case: Case) -> Case:
    """A program that is only slow times out, at its simplest, just past the short limit, and so makes the long one."""
    limits = each.limits(table.budget)._replace(total=table.budget.program)
    for _ in range(_SHRINK_STEPS):
        width = _SHRINK_WIDTH if case.complexity[0] <= _SMALL_SIZE else 3
        steps = map(table.case, table.referee.allowed(list(islice(simpler(table.domain, case.plain), width))))
        candidates = [step for step in steps if step.chance >= case.chance]
        outcomes = each.runner.run([candidate.args for candidate in candidates], limits)
        smaller = [c for c, outcome in zip(candidates, outcomes, strict=True) if outcome.kind == "timeout"]
        if not smaller:
            break
        case = smaller[0]
    return case
