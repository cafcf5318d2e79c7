"""Inputs that have worked, in other worlds: where files are missing, requests fail, or the dice fall otherwise."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest
from random import Random

from samewise.core.trace import DRAWS, WANTS
from samewise.core.world import MOST_DRAWS, World
from samewise.engine.case import Case
from samewise.engine.investigation import Investigation
from samewise.engine.table import Table
from samewise.inputs.worlds.wants import wants_in
from samewise.sandbox.runner import Run, run_all

_BASES, _FRESH_WORLDS, _SEEDS = 3, 24, 6
_MISHAP = 0.7
"""The chance that a world in which something goes wrong is one that the programs must cope with."""
_FEWEST_DRAWS, _DRAWS_TO_CHECK, _MOST_DISPUTES = 4, 32, 5
_OTHER_ZONE = "EST5"


def other_worlds(investigation: Investigation, table: Table) -> Iterator[Iterable[Case]]:
    if not table.worlds.is_used:
        return
    places = _telling_places(table, [p for p in range(len(table.cases)) if _is_worldly(table, p)])[:_BASES]
    if not places:
        return
    excused = table.worlds.excused(table.candidates)
    kinds = [kind for place in places for kind in _variants(investigation, table, place, excused, len(places))]
    for each in table.candidates:  # The search may have used all that a slow program was allowed.
        more = table.budget.program / (12 if each.is_costly else 3)
        each.spent -= max(more - each.limits(table.budget).total, 0)
    yield islice(filter(None, chain.from_iterable(zip_longest(*kinds))), table.budget.round_size)


def _variants(
    investigation: Investigation, table: Table, place: int, excused: set[str], bases: int
) -> Iterator[list[Case]]:
    from samewise.inputs.worlds.variations import MOMENTS, mishaps, reworded

    case, worlds, seed = table.cases[place], table.worlds, investigation.settings.seed
    world = case.scenario.world or World()
    used = excused & {want[0] for each in table.candidates for want in wants_in(each.traces[place])}
    if case.wants is not None:
        furnisher = worlds.furnisher
        yield [
            case.in_world(each, 1 if investigation.exact else _MISHAP)
            for each in mishaps(world, furnisher.expected, exact=investigation.exact)
        ]
        fresh = [
            furnisher.furnish(case.scenario, case.wants, worlds.style, seed + number, is_used=number % 3 < 2)
            for number in range(_FRESH_WORLDS // bases)
        ]
        yield [case.in_world(each) for each in fresh if each != World()]
        if investigation.spec.interface.kind == "script" and table.domain.unread:
            texts = [(reworded(case.args[0], Random(seed + number)),) for number in range(len(fresh))]
            yield [other.in_world(each) for other, each in zip(table.cases_of(texts), fresh, strict=False) if each.argv]
    if investigation.exact and len(world.files) > 1:
        yield [case.in_world(world._replace(lists_backwards=True))]
    if "clock" in used:
        yield [case.in_world(world._replace(now=now)) for now in MOMENTS]
    if "chance" in used and not _is_disputed(table, place):
        yield [case.in_world(world._replace(seed=seed + number)) for number in range(1, _SEEDS)]


def other_zones(investigation: Investigation, table: Table) -> Iterator[Iterable[Case]]:
    """In UTC, local and universal time look alike. A caller elsewhere would notice one in place of the other."""
    if not investigation.exact or all(each.facts.names.isdisjoint(("datetime", "time")) for each in table.candidates):
        return
    places = _telling_places(table, [place for place, case in enumerate(table.cases) if 0 in case.labels])
    cases = [table.cases[place] for place in places[: table.budget.round_size // 2]]
    worlds = [case.scenario.world or World() for case in cases]
    yield [
        case.in_world(world._replace(environment=(*world.environment, ("TZ", _OTHER_ZONE))))
        for case, world in zip(cases, worlds, strict=True)
    ]


def many_draws(investigation: Investigation, table: Table) -> Iterator[Iterable[Case]]:
    """Where random programs gave different answers, each draws many times. That takes longer than a call may."""
    if not table.worlds.is_used:
        return
    disputed = _telling_places(table, [p for p in range(len(table.cases)) if _is_disputed(table, p)])
    # Large answers show ranges and shapes. A small one shows what holds of a large one by mere chance.
    sure = [place for place in disputed if table.cases[place].chance == table.cases[disputed[0]].chance]
    disputed = list(
        dict.fromkeys([*disputed[:1], *sorted(sure, key=lambda p: table.cases[p].complexity)[1:2], *disputed])
    )
    start, allowance = len(table.cases), table.budget.program / 2
    if any(each.is_costly for each in table.candidates):
        allowance /= 2
    most = MOST_DRAWS if investigation.exact else _DRAWS_TO_CHECK
    for place in disputed[:_MOST_DISPUTES]:
        case = table.cases[place]
        seconds = max(trace.cost for each in table.candidates if (trace := each.traces[place]).answered) + 1e-4
        if allowance < _FEWEST_DRAWS * seconds and len(table.cases) > start:
            continue
        draws = max(_FEWEST_DRAWS, min(most, int(allowance / seconds)))
        allowance -= draws * seconds
        world = (case.scenario.world or World())._replace(draws=draws, varies_own_seeds=table.worlds.takes_a_seed)
        drawn = case.in_world(world)
        runs = []
        for each in table.candidates:
            limits = each.patient_limits(table.budget)
            runs.append(Run(each.runner, [drawn.packed], limits._replace(call=max(limits.call, 3 * draws * seconds))))
        table.record([drawn], run_all(runs))
    if len(table.cases) > start:
        _find_steady(table, start)
    yield ()


def _find_steady(table: Table, start: int) -> None:
    """A sort that picks its pivot at random is no random program: each of its answers counts."""
    from samewise.core.draws import varies

    for each in table.candidates:
        draws = [text for trace in each.traces[start:] if (text := trace.aspect(DRAWS))]
        if draws and not any(map(varies, draws)):
            table.worlds.steady.add(each)
    for place in range(start if table.worlds.steady else 0):
        table.relabel(place)


def _is_worldly(table: Table, place: int) -> bool:
    case = table.cases[place]
    return 0 in case.labels and bool(case.wants or any(each.traces[place].aspect(WANTS) for each in table.candidates))


def _is_disputed(table: Table, place: int) -> bool:
    if len(set(labels := table.cases[place].labels)) == 1 and labels[0] == 0:
        return False
    traces = [each.traces[place] for each in table.candidates]
    return any(labels[number] < 0 for number in table.worlds.mere_draws(table.candidates, traces))


def _telling_places(table: Table, places: list[int]) -> list[int]:
    """Those that most programs answer, surely legal, with the most to see. First one for each way through the code."""

    def worth(place: int) -> tuple[float, ...]:
        traces = [trace for each in table.candidates if (trace := each.traces[place]).kind == "value"]
        size = min((trace.size for trace in traces), default=0)
        return -len(traces), -table.cases[place].chance, size > 3000, -size if size <= 3000 else size

    places.sort(key=worth)
    by_path: dict[object, int] = {}
    for place in places:
        by_path.setdefault(tuple(each.traces[place].covered for each in table.candidates), place)
    return list(dict.fromkeys([*list(by_path.values())[:2], *places]))
