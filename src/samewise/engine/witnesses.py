"""For each split, a small input that shows it, replayed where no earlier call can have a part in it."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from samewise.core.comparison import alike
from samewise.core.observation import FAILED, UNKNOWN
from samewise.core.trace import SKIPPED, Trace
from samewise.engine.candidate import Candidate
from samewise.engine.case import Case
from samewise.engine.clusters import conflicts, rows_of
from samewise.engine.reruns import contradicts
from samewise.engine.smaller import smaller_cases
from samewise.engine.table import Table
from samewise.inputs.shrinking import is_natural
from samewise.inputs.worlds.wants import wants_in
from samewise.sandbox.runner import Run, run_all
from samewise.worker.protocol import Limits

MOST_CLUSTERS_SHOWN = 20
_COSTLY_HASTE = 4
_MOST_STEPS, _MOST_BYTES = 96, 400_000


@dataclass(frozen=True)
class Witness:
    case: Case
    traces: dict[Candidate, Trace]


def find_witnesses(table: Table, leaders: Sequence[int]) -> list[Witness]:
    """Inputs that between them tell apart all the leaders, one candidate from each cluster."""
    leaders = leaders[:MOST_CLUSTERS_SHOWN]
    candidates = [table.candidates[number] for number in leaders]
    places = _telling_places(table, leaders)
    starts = [_witness_at(table, place, pair) for place, pair in places]
    shrunk = [_shrunk(table, start, table.budget.program / (1 + len(starts))) for start in starts]
    shown: set[tuple[int, int]] = set()
    witnesses = _needed(table, _replay(table, candidates, shrunk), shown)
    # Shrinking kept one pair apart. If others came together on the way, the first input is still needed.
    originals = _needed(table, [_witness_at(table, place, candidates) for place, _ in places], shown)
    witnesses += _replay(table, candidates, originals)
    return [Witness(table.worlds.spelled_out(each.case, each.traces), each.traces) for each in witnesses]


def _witness_at(table: Table, place: int, candidates: Sequence[Candidate]) -> Witness:
    return Witness(table.cases[place], {each: each.traces[place] for each in candidates})


def _telling_places(table: Table, leaders: Sequence[int]) -> list[tuple[int, list[Candidate]]]:
    rows = rows_of(table)
    chosen: list[tuple[int, list[Candidate]]] = []
    for position, second in enumerate(leaders):
        for first in leaders[:position]:
            places = conflicts(rows[first], rows[second])
            if places and not any(place in places for place, _ in chosen):
                pair = [table.candidates[first], table.candidates[second]]
                chosen.append((min(places, key=lambda place: _worth(table, place, pair)), pair))
    return chosen


def _worth(table: Table, place: int, pair: Sequence[Candidate]) -> tuple[object, ...]:
    """Natural first, then surely legal, then the gravest, then quick to show, then one that splits the most."""
    case, traces = table.cases[place], [each.traces[place] for each in pair]
    is_slow = any(trace.exhausted for trace in traces)
    is_odd = not is_natural(table.domain, case.plain or ())
    return is_odd, -case.chance, _subtlety(table, traces), is_slow, -len(set(case.labels)), case.complexity


def _subtlety(table: Table, traces: Collection[Trace]) -> int:
    """Another answer is graver than another effect, and that than the same answer in another form."""
    first, *others = traces
    rules = table.oracle.rules
    if not all(alike(first, other, replace(rules, aspects=frozenset())) for other in others):
        return 0
    effects = replace(rules, aspects=rules.aspects - {"types", "order", "sharing"})
    return 2 if all(alike(first, other, effects) for other in others) else 1


def _shrunk(table: Table, witness: Witness, seconds: float) -> Witness:
    traces = witness.traces
    if any(each.is_costly for each in traces):
        seconds /= _COSTLY_HASTE
        if _COSTLY_HASTE * sum(trace.seconds for trace in traces.values()) > seconds:
            return witness
    is_stuck = any(trace.exhausted and trace.seconds > 2 * table.budget.call for trace in traces.values())
    if is_stuck or sum(each.startup for each in traces) > seconds:
        return witness
    most_steps = max(2, min(_MOST_STEPS, _MOST_BYTES // len(witness.case.packed)))
    for _ in range(table.budget.shrink_steps):
        least = _legal(table, witness.case)
        for batch in smaller_cases(table, witness.case, most_steps):
            cases = [case for case in batch if case.chance >= least]
            trials = _run(table, {each: _brief(table, each, seconds) for each in witness.traces}, cases)
            seconds -= sum(trace.cost for trial in trials for trace in trial.traces.values())
            smaller = next((trial for trial in trials if _shows_the_same(table, trial, witness)), None)
            witness = smaller or witness
            if seconds < 0:
                return witness
            if smaller:
                break
        else:
            break
    return witness


def _legal(table: Table, case: Case) -> float:
    """An example is surer than anything made from it, which must not stop it from shrinking."""
    return table.case(case.plain).chance if case.chance == 1 and case.plain is not None else case.chance


def _shows_the_same(table: Table, trial: Witness, witness: Witness) -> bool:
    kinds = [
        [(trace.kind, trace.kind == "crash" and trace.text) for trace in each.traces.values()]
        for each in (trial, witness)
    ]
    is_as_grave = _subtlety(table, trial.traces.values()) <= _subtlety(table, witness.traces.values())
    misses_more = _missed(trial) > _missed(witness)
    return kinds[0] == kinds[1] and is_as_grave and not misses_more and bool(_splits(table, trial))


def _missed(witness: Witness) -> int:
    """A world without the file that the call needs is smaller, but shows something else."""
    return len(
        {want for trace in witness.traces.values() for want in wants_in(trace) if want[0] in ("read", "find", "list")}
    )


def _splits(table: Table, witness: Witness) -> set[tuple[int, int]]:
    labels = table.labels(witness.case.args, list(witness.traces), list(witness.traces.values()))
    known = [(position, label) for position, label in enumerate(labels) if label != UNKNOWN]
    return {(i, j) for i, one in known for j, other in known if i < j and one != other and {one, other} != {FAILED}}


def _run(table: Table, limits: dict[Candidate, Limits], cases: Sequence[Case]) -> list[Witness]:
    runs = [Run(each.runner, [case.packed for case in cases], its) for each, its in limits.items()]
    columns = zip(*run_all(runs), strict=True)
    return [Witness(case, dict(zip(limits, column, strict=True))) for case, column in zip(cases, columns, strict=True)]


def _replay(table: Table, candidates: Sequence[Candidate], witnesses: Sequence[Witness]) -> list[Witness]:
    """Calls in one child share state. A program that answers otherwise in a new one depends on more than its input."""
    if not witnesses:
        return []
    if all(each.is_costly for each in candidates):
        return [_completed(table, candidates, witness) for witness in witnesses]
    for each in candidates:
        if not each.is_self_contained:
            each.runner.close()
    replayed = _run(table, {each: _ample(table, each) for each in candidates}, [each.case for each in witnesses])
    for before, after in zip(witnesses, replayed, strict=True):
        for each, trace in before.traces.items():
            each.erratic |= contradicts(table, before.case, trace, after.traces[each])
    return replayed


def _completed(table: Table, candidates: Sequence[Candidate], witness: Witness) -> Witness:
    """In place of a replay, for programs whose children are slow to start. Only those that have no trace are run."""
    known = witness.traces
    if witness.case in table.cases:
        known = _witness_at(table, table.cases.index(witness.case), candidates).traces
    missing = {each: _ample(table, each) for each in candidates if known.get(each, SKIPPED).kind == "skipped"}
    if missing:
        known = known | _run(table, missing, [witness.case])[0].traces
    return Witness(witness.case, {each: known[each] for each in candidates})


def _brief(table: Table, each: Candidate, seconds: float) -> Limits:
    limits = each.limits(table.budget)
    return limits._replace(total=min(5 * limits.call, seconds))


def _ample(table: Table, each: Candidate) -> Limits:
    """A witness may be a large input, which needs about as long as it did when it was found."""
    limits = each.limits(table.budget)
    if not each.timeouts and not each.hangs:  # A fresh child has yet to do its lazy imports.
        limits = each.patient_limits(table.budget)
    slowest = max((trace.seconds for trace in each.traces if trace.kind != "timeout"), default=0)
    return limits._replace(call=max(limits.call, 3 * slowest), total=math.inf, halt=False)


def _needed(table: Table, witnesses: Sequence[Witness], shown: set[tuple[int, int]]) -> list[Witness]:
    """Those that show a split that is not yet among `shown`, to which it is added."""
    needed = []
    for witness in witnesses:
        if not (splits := _splits(table, witness)) <= shown:
            shown |= splits
            needed.append(witness)
    return needed
