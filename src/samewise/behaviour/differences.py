"""For each split, a small input that shows it, replayed in fresh children."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from samewise.behaviour.clusters import conflicts, rows_of
from samewise.behaviour.contestant import Contestant
from samewise.behaviour.suspicions import contradicts
from samewise.behaviour.table import Case, Table
from samewise.core.observation import FAILED, UNKNOWN
from samewise.core.outcome import Outcome
from samewise.inputs.simpler import simpler
from samewise.sandbox.runner import Run, run_all
from samewise.worker.protocol import Limits

MOST_CLUSTERS_SHOWN = 20
_BATCH, _MOST_CANDIDATES, _MOST_BYTES = 12, 96, 400_000


@dataclass(frozen=True)
class Witness:
    case: Case
    outcomes: dict[Contestant, Outcome]


def find_witnesses(table: Table, leaders: Sequence[int]) -> list[Witness]:
    """Inputs that between them tell apart all the leaders, one contestant from each cluster."""
    leaders = leaders[:MOST_CLUSTERS_SHOWN]
    contestants = [table.contestants[number] for number in leaders]
    places = _telling_places(table, leaders)
    starts = [_witness_at(table, place, pair) for place, pair in places]
    shrunk = [_shrunk(table, start, table.budget.program / (1 + len(starts))) for start in starts]
    shown: set[tuple[int, int]] = set()
    witnesses = _needed(table, _replay(table, contestants, shrunk), shown)
    # Shrinking kept one pair apart. If others came together on the way, the first input is still needed.
    originals = _needed(table, [_witness_at(table, place, contestants) for place, _ in places], shown)
    return witnesses + _replay(table, contestants, originals)


def _witness_at(table: Table, place: int, contestants: Sequence[Contestant]) -> Witness:
    return Witness(table.cases[place], {each: each.outcomes[place] for each in contestants})


def _telling_places(table: Table, leaders: Sequence[int]) -> list[tuple[int, list[Contestant]]]:
    rows = rows_of(table)
    chosen: list[tuple[int, list[Contestant]]] = []
    for position, second in enumerate(leaders):
        for first in leaders[:position]:
            places = conflicts(rows[first], rows[second])
            if places and not any(place in places for place, _ in chosen):
                pair = [table.contestants[first], table.contestants[second]]
                chosen.append((min(places, key=lambda place: _worth(table, place, pair)), pair))
    return chosen


def _worth(table: Table, place: int, pair: Sequence[Contestant]) -> tuple[object, ...]:
    """Surely legal first, then one that is quick to show, then one that splits the most."""
    case = table.cases[place]
    return -case.chance, any(each.outcomes[place].exhausted for each in pair), -len(set(case.labels)), case.complexity


def _shrunk(table: Table, witness: Witness, seconds: float) -> Witness:
    outcomes = witness.outcomes
    is_stuck = any(outcome.exhausted and outcome.seconds > 2 * table.budget.call for outcome in outcomes.values())
    if is_stuck or sum(each.pace for each in outcomes) > seconds:
        return witness
    candidates = max(2, min(_MOST_CANDIDATES, _MOST_BYTES // len(witness.case.packed)))
    for _ in range(table.budget.shrink_steps):
        least = _legal(table, witness.case)
        steps = islice(simpler(table.domain, witness.case.plain), candidates)
        while batch := list(islice(steps, _BATCH)):
            cases = [c for c in map(table.case, table.referee.allowed(batch)) if c.chance >= least]
            trials = _run(table, {each: _brief(table, each, seconds) for each in witness.outcomes}, cases)
            seconds -= sum(outcome.cost for trial in trials for outcome in trial.outcomes.values())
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
    return min(case.chance, table.case(case.plain).chance) if case.chance == 1 else case.chance


def _shows_the_same(table: Table, trial: Witness, witness: Witness) -> bool:
    kinds = [[outcome.kind for outcome in each.outcomes.values()] for each in (trial, witness)]
    return kinds[0] == kinds[1] and bool(_splits(table, trial))


def _splits(table: Table, witness: Witness) -> set[tuple[int, int]]:
    labels = table.labels(witness.case.args, list(witness.outcomes), list(witness.outcomes.values()))
    known = [(position, label) for position, label in enumerate(labels) if label != UNKNOWN]
    return {(i, j) for i, one in known for j, other in known if i < j and one != other and {one, other} != {FAILED}}


def _run(table: Table, limits: dict[Contestant, Limits], cases: Sequence[Case]) -> list[Witness]:
    runs = [Run(each.runner, [case.packed for case in cases], its) for each, its in limits.items()]
    columns = zip(*run_all(runs), strict=True)
    return [Witness(case, dict(zip(limits, column, strict=True))) for case, column in zip(cases, columns, strict=True)]


def _replay(table: Table, contestants: Sequence[Contestant], witnesses: Sequence[Witness]) -> list[Witness]:
    """Calls in one child share state. A program that answers otherwise in a new one depends on more than its input."""
    if not witnesses:
        return []
    for each in contestants:
        each.runner.close()
    replayed = _run(table, {each: _ample(table, each) for each in contestants}, [each.case for each in witnesses])
    for before, after in zip(witnesses, replayed, strict=True):
        for each, outcome in before.outcomes.items():
            each.erratic |= contradicts(table, before.case, outcome, after.outcomes[each])
    return replayed


def _brief(table: Table, each: Contestant, seconds: float) -> Limits:
    limits = each.limits(table.budget)
    return limits._replace(total=min(5 * limits.call, seconds))


def _ample(table: Table, each: Contestant) -> Limits:
    """A witness may be a large input, which needs about as long as it did when it was found."""
    limits = each.limits(table.budget)
    slowest = max((outcome.seconds for outcome in each.outcomes if outcome.kind != "timeout"), default=0)
    return limits._replace(call=max(limits.call, 3 * slowest), total=math.inf, halt=False)


def _needed(table: Table, witnesses: Sequence[Witness], shown: set[tuple[int, int]]) -> list[Witness]:
    """Those that show a split that is not yet among `shown`, to which it is added."""
    needed = []
    for witness in witnesses:
        if not (splits := _splits(table, witness)) <= shown:
            shown |= splits
            needed.append(witness)
    return needed
