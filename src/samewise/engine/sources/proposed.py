"""The calls of unchecked tests. They are likely to be legal, but not sure to be."""

from collections.abc import Iterable, Iterator, Sequence

from samewise.core.scenario import Scenario
from samewise.engine.case import Case
from samewise.engine.examples import is_broken
from samewise.engine.investigation import Investigation
from samewise.engine.polling import legal_proposals, traces_aside
from samewise.engine.table import Table

_LEGAL_CALL, _LEGAL_CODE = 0.9, 0.5
"""Below 1, so that a crash or a long wait on one of them alone is never a finding."""


def proposed_calls(investigation: Investigation, table: Table) -> Iterator[Iterable[Case]]:
    proposals = legal_proposals(investigation, table)
    if not proposals:
        return
    cases = [table.case(args) for each in proposals for args in each.inputs]
    for case in cases:
        case.chance = min(case.chance, _LEGAL_CALL)
    if not investigation.problem.requires:
        coded = [Case(None, Scenario(code=each.code), chance=_LEGAL_CODE) for each in proposals if each.code]
        cases += _sensible(table, coded)
    for candidate in table.candidates:
        candidate.spent = 0.0  # The search may have used up its time.
    yield sorted(cases, key=lambda case: case.complexity[:2])


def _sensible(table: Table, cases: Sequence[Case]) -> Iterator[Case]:
    """What a test's own code gets wrong, or is denied, must not be laid at a program's door."""
    traces = traces_aside(table, cases)
    for case in cases:
        column = [traces[each][case.packed] for each in table.candidates]
        is_at_fault = any(trace.kind == "blocked" or is_broken(trace) for trace in column)
        if any(trace.answered for trace in column) and not is_at_fault:
            yield case
