"""Second looks: is a program that ran out of time hanging or only slow, and does it give the same answer twice?"""

from collections.abc import Collection, Iterator, Sequence

from samewise.core.trace import DRAWS, OVER_A_LIMIT, Trace
from samewise.core.world import USUAL_TIME, World
from samewise.engine.candidate import Candidate
from samewise.engine.case import Case
from samewise.engine.smaller import smaller_cases
from samewise.engine.table import Table
from samewise.inputs.worlds.wants import wants_in
from samewise.sandbox.runner import Run, run_all
from samewise.worker.protocol import Limits

_SHRINK_STEPS, _SHRINK_WIDTH = 4, 30
_SMALL_SIZE, _SMALL_WEIGHT = 60, 2000
_REPEATS, _MOST_REPEATS = 8, 300
_A_WHILE = 3_456_789.123


def measure_startup(table: Table) -> None:
    """A program that has answered nothing may just need longer for every call."""
    places = {
        each: min(timed_out, key=lambda place: _order(table.cases[place]))
        for each in table.candidates
        if not each.hangs and (timed_out := _timed_out(each)) and not any(o.answered for o in each.traces)
    }
    runs = [_patient_run(table, each, table.cases[place]) for each, place in places.items()]
    for (each, place), [trace] in zip(places.items(), run_all(runs), strict=True):
        each.traces[place], each.hangs = trace, trace.exhausted
        if not each.hangs:
            each.startup, each.spent = trace.seconds, 0.0
            each.timeouts.clear()
    for place in set(places.values()):
        table.relabel(place)


def settle_timeouts(table: Table, candidates: Sequence[Candidate]) -> None:
    """A timeout counts against a program only if it hangs on the simplest such input even when given ample time."""
    runs = {}
    for each in candidates:
        answered_by_others = [p for p in _timed_out(each) if max(table.cases[p].labels) >= 0]
        fair = [table.cases[place] for place in answered_by_others if _is_fair(table, each, place)]
        if fair and not each.hangs and (table.budget.doubts_slowness or not _slows_down(table, each)):
            case = _simplest_timeout(table, each, min(fair, key=_order))
            # On a doubtful input, less is at stake.
            runs[each] = _patient_run(table, each, case, max(case.chance, 0.2))
    for each, [trace] in zip(runs, run_all(list(runs.values())), strict=True):
        each.hangs = trace.exhausted
    for place in {place for each in candidates if each.hangs for place in _timed_out(each)}:
        table.relabel(place)


def find_erratic(table: Table) -> None:
    """Runs programs again with other random numbers: on a few inputs, or many if they mention chance or the clock."""
    chosen = []
    excused = table.worlds.excused(table.candidates)
    for each in table.candidates:
        answered = [place for place, trace in enumerate(each.traces) if trace.answered and not trace.aspect(DRAWS)]
        if each.is_costly:  # All its chance is the world's, which notices when it is used.
            wanted = ((place, {want[0] for want in wants_in(each.traces[place])}) for place in answered)
            chosen.append([place for place, used in wanted if used & {"chance", "clock"} - excused][:_REPEATS])
        elif each.facts.may_vary:
            spread = answered[:: len(answered) // _MOST_REPEATS + 1]
            chosen.append(spread * -(-_REPEATS * 3 // (len(spread) or 1)))
        else:
            quick = [place for place in answered if each.traces[place].cost < table.budget.call / 10]
            chosen.append(quick[-_REPEATS:] or answered[-1:])
    runs = [
        Run(each.runner, list(_elsewhere(table, each, places, excused)), _afresh(each, table), seed=-1 - number)
        for number, (each, places) in enumerate(zip(table.candidates, chosen, strict=True))
    ]
    for each, places, traces in zip(table.candidates, chosen, run_all(runs), strict=True):
        pairs = zip(places, traces, strict=True)
        each.erratic = any(contradicts(table, table.cases[p], each.traces[p], again) for p, again in pairs)


def _elsewhere(table: Table, each: Candidate, places: Sequence[int], excused: Collection[str]) -> Iterator[bytes]:
    """The cases, with another seed and at another time, unless the task is one of chance or of the clock."""
    for number, place in enumerate(places, start=1):
        case, used = table.cases[place], {want[0] for want in wants_in(each.traces[place])}.difference(excused)
        world = case.scenario.world or World()
        if "chance" in used:
            world = world._replace(seed=(world.seed or 0) + number)
        if "clock" in used:
            world = world._replace(now=(world.now or USUAL_TIME) + number * _A_WHILE)
        yield case.in_world(world).packed if used & {"chance", "clock"} else case.packed


def contradicts(table: Table, case: Case, first: Trace, again: Trace) -> bool:
    if any(trace.exhausted or trace.kind == "skipped" for trace in (first, again)):
        return False
    if not first.covered:  # The size probe runs with no probes, and records answers alone.
        first, again = first._replace(aspects=()), again._replace(aspects=())
    return first.behaviour != again.behaviour and not table.oracle.alike(case.args, first, again)


def _afresh(each: Candidate, table: Table) -> Limits:
    return each.limits(table.budget)._replace(total=table.budget.program / 4)


def _timed_out(each: Candidate) -> list[int]:
    return [place for place, trace in enumerate(each.traces) if trace.kind in OVER_A_LIMIT]


def _slows_down(table: Table, each: Candidate) -> bool:
    """A loop that never ends gives no warning, but costly work shows on the inputs that it does finish."""
    slow = sum(trace.answered and trace.seconds > table.budget.call / 10 for trace in each.traces)
    return slow > 1  # A child's first call may be slow for no fault of the program's.


def _is_fair(table: Table, each: Candidate, place: int) -> bool:
    """Counting to a billion is not hanging. A large input is fair only if the program answered one about as large."""
    size, weight, _ = table.cases[place].complexity
    if size <= _SMALL_SIZE and weight <= _SMALL_WEIGHT:
        return True
    answered = (case.complexity for case, trace in zip(table.cases, each.traces, strict=True) if trace.answered)
    return any(other_size >= size / 2 and other_weight >= weight / 2 for other_size, other_weight, _ in answered)


def _order(case: Case) -> tuple[float, object]:
    return -case.chance, case.complexity


def _patient_run(table: Table, each: Candidate, case: Case, share: float = 1.0) -> Run:
    limits = each.patient_limits(table.budget)
    return Run(each.runner, [case.packed], limits._replace(call=max(limits.call * share, 6 * each.startup)))


def _simplest_timeout(table: Table, each: Candidate, case: Case) -> Case:
    """A program that is only slow times out, at its simplest, just past the short limit, and so makes the long one."""
    limits = each.limits(table.budget)._replace(total=table.budget.program)
    for _ in range(_SHRINK_STEPS):
        width = _SHRINK_WIDTH if case.complexity[0] <= _SMALL_SIZE else 3
        simpler_cases = [
            step for batch in smaller_cases(table, case, width) for step in batch if step.chance >= case.chance
        ]
        [traces] = run_all([Run(each.runner, [step.packed for step in simpler_cases], limits)])
        smaller = [c for c, trace in zip(simpler_cases, traces, strict=True) if trace.kind == "timeout"]
        if not smaller:
            break
        case = smaller[0]
    return case
