"""The sources that every problem gets, in order: the later ones build on what the earlier ones found."""

from samewise.engine.sources import ScenarioSource
from samewise.engine.sources.aliasing import aliasing
from samewise.engine.sources.conventions import by_name, long_inputs, one_shot_iterators
from samewise.engine.sources.later_calls import later_calls
from samewise.engine.sources.proposed import proposed_calls
from samewise.engine.sources.refusals import refusals
from samewise.engine.sources.search import search
from samewise.engine.sources.shown import shown_code
from samewise.engine.sources.with_blocks import with_blocks
from samewise.engine.sources.worlds import many_draws, other_worlds, other_zones

SOURCES: tuple[ScenarioSource, ...] = (
    shown_code,
    refusals,
    search,
    proposed_calls,
    with_blocks,
    later_calls,
    aliasing,
    by_name,
    one_shot_iterators,
    long_inputs,
    other_worlds,
    other_zones,
    many_draws,
)
