"""Runs the programs on small inputs, and takes a second look at what is doubtful.

Only so many children can live at once, and starting one costs as much as a hundred calls. So of many programs, one wave
steers the search. Each later wave is then started once, for all the inputs that were found.
"""

from collections.abc import Sequence
from copy import copy

from samewise.core.program import Args
from samewise.engine.candidate import WAVE, in_waves
from samewise.engine.case import Case
from samewise.engine.investigation import Investigation
from samewise.engine.reruns import find_erratic, measure_startup, settle_timeouts
from samewise.engine.sources.standard import SOURCES
from samewise.engine.table import Table
from samewise.inputs.membership import contains


def explore(investigation: Investigation, extra_inputs: Sequence[Args] = ()) -> None:
    table = investigation.table
    if len(table.candidates) <= WAVE:
        _steer(investigation, table, extra_inputs)
        _look_again(investigation, table)
        return
    likeliest_first = sorted(table.candidates, key=lambda e: (not investigation.is_viable(e), -len(e.samples)))
    waves = map(table.among, in_waves(likeliest_first))
    first = next(waves)
    _steer(investigation, first, extra_inputs)
    _look_again(investigation, first)
    found = first.cases[len(table.cases) :]
    for part in waves:
        _follow(part, found)
        _look_again(investigation, part)
    table.adopt(found)


def _steer(investigation: Investigation, table: Table, extra_inputs: Sequence[Args]) -> None:
    table.add(table.cases_of(args for args in extra_inputs if contains(table.domain, args)))
    for source in SOURCES:
        for batch in source(investigation, table):
            table.add(batch)


def _follow(table: Table, cases: Sequence[Case]) -> None:
    first_round = table.budget.round_size
    table.run([copy(case) for case in cases[:first_round]])
    measure_startup(table)
    table.run([copy(case) for case in cases[first_round:]])


def _look_again(investigation: Investigation, table: Table) -> None:
    settle_timeouts(table, investigation.viable(table))
    find_erratic(table)
