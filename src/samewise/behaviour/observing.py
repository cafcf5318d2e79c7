"""Turns a finished investigation into the plain data that scoring reads."""

from collections.abc import Sequence

from samewise.behaviour.clusters import rows_of
from samewise.behaviour.conduct import conduct_of
from samewise.behaviour.investigation import Investigation
from samewise.core.observation import Observation


def observe(investigation: Investigation, clusters: Sequence[Sequence[int]]) -> Observation:
    table, task = investigation.table, investigation.task
    script = task.interface.kind == "script"
    columns = zip(task.examples, *(each.marks for each in table.contestants), strict=True)
    doubted = {
        place for place, (example, *marks) in enumerate(columns) if not example.from_user and "passed" not in marks
    }
    homes = {number: home for home, cluster in enumerate(clusters) for number in cluster}
    rows = zip(table.contestants, rows_of(table), strict=True)
    return Observation(
        programs=tuple(
            conduct_of(table, task, each, row, homes[number], doubted) for number, (each, row) in enumerate(rows)
        ),
        samples=len(investigation.problem.samples),
        chances=tuple(case.chance for case in table.cases),
        examples=len(task.examples),
        script=script,
        takes_input=script or bool(task.interface.parameters),
        bounded=table.domain.bounded,
    )
