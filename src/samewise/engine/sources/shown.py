"""Scenarios that the statement or the user wrote as code, and others like them."""

from collections.abc import Iterable, Iterator
from random import Random

from samewise.core.scenario import Scenario
from samewise.engine.case import Case
from samewise.engine.investigation import Investigation
from samewise.engine.table import Table
from samewise.inputs.code import mutate_code

_LEGAL_WHEN_CHANGED = 0.5
"""A literal that was changed blindly may break a promise that no domain holds."""


def shown_code(investigation: Investigation, table: Table) -> Iterator[Iterable[Case]]:
    spec = investigation.spec
    yield [Case(None, Scenario(code=code, origin="statement")) for code in spec.code]
    working = [case.scenario.code for case in table.cases if case.scenario.code and 0 in case.labels]
    # Where the code's arguments were recorded, the search mutates those, and within their domain.
    if working and not investigation.problem.requires and not spec.is_recorded:
        rng = Random(investigation.settings.seed)
        changed = (mutate_code(rng.choice(working), rng, spec.pool) for _ in range(table.budget.round_size // 2))
        yield [Case(None, Scenario(code=code), chance=_LEGAL_WHEN_CHANGED) for code in changed if code]
