"""The cases that are one step simpler than a given one, whatever kind of scenario it has."""

from collections.abc import Iterator
from itertools import islice

from samewise.core.scenario import Scenario
from samewise.engine.case import Case
from samewise.engine.table import Table
from samewise.inputs.code import shorter_code
from samewise.inputs.shrinking import simpler

_BATCH = 12


def smaller_cases(table: Table, case: Case, most: int) -> Iterator[list[Case]]:
    """In batches, the boldest steps first."""
    world = case.scenario.world
    if world is not None:
        from samewise.inputs.worlds.variations import simpler_worlds

        yield [case.in_world(smaller) for smaller in islice(simpler_worlds(world), 2 * _BATCH)]
    for batch in _smaller_inputs(table, case, most):
        yield batch if world is None else [smaller.in_world(world) for smaller in batch]


def _smaller_inputs(table: Table, case: Case, most: int) -> Iterator[list[Case]]:
    if case.plain is None:
        codes = islice(shorter_code(case.scenario.code), most)
        yield [Case(None, Scenario(code=code), chance=case.chance) for code in codes]
        return
    steps = islice(simpler(table.domain, case.plain), most)
    while batch := list(islice(steps, _BATCH)):
        yield table.cases_of(batch, case.variation)
