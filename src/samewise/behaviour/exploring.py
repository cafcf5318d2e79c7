"""Runs the programs on small inputs, and takes a second look at what is doubtful.

Only so many children can live at once, and starting one costs as much as a hundred calls. So of many programs, one wave
steers the search. Each later wave is then started once, for all the inputs that were found.
"""

from collections.abc import Sequence
from copy import copy
from random import Random

from samewise.behaviour.contestant import WAVE, in_waves
from samewise.behaviour.investigation import Investigation
from samewise.behaviour.search import search
from samewise.behaviour.suspicions import find_erratic, find_pace, settle_timeouts
from samewise.behaviour.table import Case, Table
from samewise.core.program import Args
from samewise.inputs.membership import contains
from samewise.inputs.proposer import Proposer


def explore(investigation: Investigation, extra_inputs: Sequence[Args] = ()) -> None:
    table = investigation.table
    if len(table.contestants) <= WAVE:
        _steer(investigation, table, extra_inputs)
        _look_again(investigation, table)
        return
    likeliest_first = sorted(table.contestants, key=lambda e: (not investigation.is_candidate(e), -len(e.samples)))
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
    settings = investigation.settings
    table.add(args for args in extra_inputs if contains(table.domain, args))
    is_exacting = settings.effort == "thorough" or investigation.exact
    proposer = Proposer(investigation.task, table.habits, Random(settings.seed), extremes=is_exacting)
    search(table, proposer, investigation.candidates(table))


def _follow(table: Table, cases: Sequence[Case]) -> None:
    first_round = table.budget.round_size
    table.run([copy(case) for case in cases[:first_round]])
    find_pace(table)
    table.run([copy(case) for case in cases[first_round:]])


def _look_again(investigation: Investigation, table: Table) -> None:
    settle_timeouts(table, investigation.candidates(table))
    find_erratic(table)
