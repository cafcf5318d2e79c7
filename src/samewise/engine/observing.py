"""Turns a finished investigation into the plain data that scoring reads."""

from collections.abc import Sequence

from samewise.core.observation import Observation
from samewise.engine.clusters import rows_of
from samewise.engine.investigation import Investigation
from samewise.engine.summary import summarise


def observe(investigation: Investigation, clusters: Sequence[Sequence[int]]) -> Observation:
    table, spec = investigation.table, investigation.spec
    script = spec.interface.kind == "script"
    columns = zip(spec.examples, *(each.marks for each in table.candidates), strict=True)
    doubted = {
        place for place, (example, *marks) in enumerate(columns) if not example.from_user and "passed" not in marks
    }
    homes = {number: home for home, cluster in enumerate(clusters) for number in cluster}
    rows = zip(table.candidates, rows_of(table), strict=True)
    return Observation(
        programs=tuple(
            summarise(table, spec, each, row, homes[number], doubted) for number, (each, row) in enumerate(rows)
        ),
        samples=len(investigation.problem.samples),
        chances=tuple(case.chance for case in table.cases),
        examples=len(spec.examples),
        script=script,
        takes_input=script or bool(spec.interface.parameters),
        bounded=table.domain.bounded,
    )
