"""Runs a scenario with many seeds, for a task whose answers are random."""

import json
from collections.abc import Callable

from samewise.core.trace import DRAWS, REPEATABLE, WANTS, Trace
from samewise.core.world import World

_FEWEST_DRAWS, _MOST_TEXT = 4, 100_000


def with_draws(world: World, run: Callable[[int], Trace]) -> Trace:
    """The first draw's trace, which holds the behaviour in all. One that fails stands for all."""
    traces: list[Trace] = []
    size = 0
    while len(traces) < world.draws and (len(traces) < _FEWEST_DRAWS or size < _MOST_TEXT):
        traces.append(trace := run(len(traces)))
        size += trace.size
        if not trace.answered:
            return trace
    first, more = traces[0], []
    if world.varies_own_seeds:
        more.append((REPEATABLE, json.dumps('["chance"]' not in first.aspect(WANTS))))
    drawn = json.dumps([(trace.kind, trace.text, [*trace.aspects, *more]) for trace in traces])
    return first._replace(aspects=(*first.aspects, (DRAWS, drawn)), seconds=sum(trace.seconds for trace in traces))
