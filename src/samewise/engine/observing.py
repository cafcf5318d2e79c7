"""Turns a finished investigation into the plain data that scoring reads."""

from collections.abc import Sequence
from dataclasses import replace

from samewise.core.observation import Observation
from samewise.engine.case import Case
from samewise.engine.clusters import rows_of
from samewise.engine.investigation import Investigation
from samewise.engine.polling import with_votes
from samewise.engine.quirks import count_quirks
from samewise.engine.summary import summarise


def _topic(case: Case) -> str:
    return case.args[0][-1][0].partition("(")[0] if case.args and case.args[0] else ""


def observe(investigation: Investigation, clusters: Sequence[Sequence[int]]) -> Observation:
    table, spec = investigation.table, investigation.spec
    script = spec.interface.kind == "script"
    columns = zip(spec.examples, *(each.marks for each in table.candidates), strict=True)
    doubted = {
        place for place, (example, *marks) in enumerate(columns) if not example.from_user and "passed" not in marks
    }
    programs = [
        summarise(investigation, each, row, doubted) for each, row in zip(table.candidates, rows_of(table), strict=True)
    ]
    for home, cluster in enumerate(clusters):
        quirks = count_quirks(investigation, [table.candidates[number] for number in cluster])
        for number, count in zip(cluster, quirks, strict=True):
            programs[number] = replace(programs[number], cluster=home, quirks=count)
    observation = Observation(
        programs=tuple(programs),
        samples=len(investigation.problem.samples),
        chances=tuple(case.chance for case in table.cases),
        topics=tuple(map(_topic, table.cases)) if spec.interface.members else (),
        examples=len(spec.examples),
        takes_input=script or bool(spec.interface.parameters),
        bounded=table.domain.bounded,
        from_contest=script or (table.domain.bounded and spec.interface.kind == "method"),
    )
    return with_votes(observation, investigation)
