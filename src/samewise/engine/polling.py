"""Holds each program against claims that may be wrong. Nothing here enters the table, so no status rests on it."""

from collections.abc import Sequence
from dataclasses import replace

from samewise.core.observation import Observation, Vote
from samewise.core.program import Example
from samewise.core.proposal import Proposal
from samewise.core.trace import OVER_A_LIMIT, WANTS, Trace
from samewise.engine.candidate import Candidate, in_waves
from samewise.engine.case import Case
from samewise.engine.examples import example_case
from samewise.engine.investigation import Investigation
from samewise.engine.marking import mark
from samewise.engine.table import Table
from samewise.engine.user_tests import cannot_run
from samewise.inputs.membership import contains
from samewise.sandbox.runner import Run, run_all


def with_votes(observation: Observation, investigation: Investigation) -> Observation:
    """With how each program fares on the assertions of the proposed tests."""
    proposals = legal_proposals(investigation, investigation.table)
    # One that repeats an example shows nothing new, and one that goes against an example is wrong.
    settled = [_question(example) for example in investigation.spec.examples] if proposals else []
    claims = [(each.claim, each.times) for each in proposals if each.claim and _question(each.claim) not in settled]
    if not claims:
        return observation
    rows = poll(investigation.table, [claim for claim, _ in claims])
    numbers: dict[str, int] = {}
    votes = (Vote(numbers.setdefault(_question(claim), len(numbers)), times) for claim, times in claims)
    programs = (replace(each, votes=row) for each, row in zip(observation.programs, rows, strict=True))
    return replace(observation, programs=tuple(programs), votes=tuple(votes))


def legal_proposals(investigation: Investigation, table: Table) -> list[Proposal]:
    """Those that keep to the domain and the precondition. A model often tests refusals that nobody asked for."""
    spec = investigation.spec

    def is_legal(proposal: Proposal) -> bool:
        if proposal.claim and proposal.claim.raises and f"raises {proposal.claim.raises}" not in spec.demands.outcomes:
            return False
        inside = [args for args in proposal.inputs if contains(table.domain, args)]
        return len(table.oracle.allowed(inside)) == len(proposal.inputs)

    return list(filter(is_legal, spec.proposals))


def _question(claim: Example) -> str:
    return claim.code or repr(claim.args)


def poll(table: Table, claims: Sequence[Example]) -> list[tuple[int, ...]]:
    """For each program and claim: 1 if it bears the claim out, -1 if it goes against it, and 0 if nothing is known."""
    cases = [example_case(table, claim) for claim in claims]
    traces = traces_aside(table, cases)
    columns = []
    for claim, case in zip(claims, cases, strict=True):
        column = [traces[each][case.packed] for each in table.candidates]
        if cannot_run(column) and not claim.raises:
            columns.append([0] * len(column))
        else:
            distinct = {(trace.kind, trace.text, trace.aspects): trace for trace in column}
            sides = {key: _side(table, claim, trace) for key, trace in distinct.items()}
            columns.append([sides[trace.kind, trace.text, trace.aspects] for trace in column])
    return list(zip(*columns, strict=True)) or [()] * len(table.candidates)


def traces_aside(table: Table, cases: Sequence[Case]) -> dict[Candidate, dict[bytes, Trace]]:
    """Those that the table has, and new ones for the other cases, which do not enter it."""
    known = [case.packed for case in table.cases]
    traces = {each: dict(zip(known, each.traces, strict=True)) for each in table.candidates}
    missing = list(dict.fromkeys(case.packed for case in cases if case.packed not in traces[table.candidates[0]]))
    for wave in in_waves(table.candidates) if missing else ():
        limits = [each.patient_limits(table.budget) for each in wave]
        runs = [
            Run(each.runner, missing, its._replace(call=its.call / 4, total=its.call, halt=False), 0)
            for each, its in zip(wave, limits, strict=True)
        ]
        for each, row in zip(wave, run_all(runs), strict=True):
            traces[each].update(zip(missing, row, strict=True))
    return traces


def _side(table: Table, claim: Example, trace: Trace) -> int:
    if trace.kind in ("skipped", "blocked", "opaque", *OVER_A_LIMIT):
        return 0
    found = mark(table.oracle, claim, trace)
    if found == "passed":
        return 1
    # One that looked for a file or drew at random may differ through no fault of its own.
    return -1 if found == "failed" and not trace.aspect(WANTS) else 0
