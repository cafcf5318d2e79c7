"""The calls of unchecked tests. They are likely to be legal, but not sure to be."""

from collections.abc import Iterable, Iterator

from samewise.core.proposal import Proposal
from samewise.core.scenario import Scenario
from samewise.engine.case import Case
from samewise.engine.investigation import Investigation
from samewise.engine.table import Table
from samewise.inputs.membership import contains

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
        cases += [Case(None, Scenario(code=each.code), chance=_LEGAL_CODE) for each in proposals if each.code]
    for candidate in table.candidates:
        candidate.spent = 0.0  # The search may have used up its time.
    yield sorted(cases, key=lambda case: case.complexity[:2])


def legal_proposals(investigation: Investigation, table: Table) -> list[Proposal]:
    """Those that keep to the domain and the precondition. A model often tests refusals that nobody asked for."""
    spec = investigation.spec

    def is_legal(proposal: Proposal) -> bool:
        if proposal.claim and proposal.claim.raises and f"raises {proposal.claim.raises}" not in spec.demands.outcomes:
            return False
        inside = [args for args in proposal.inputs if contains(table.domain, args)]
        return len(table.oracle.allowed(inside)) == len(proposal.inputs)

    return list(filter(is_legal, spec.proposals))
