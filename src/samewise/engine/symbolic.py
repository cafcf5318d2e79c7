"""Asks the solver for an input that splits programs which concrete runs could not, and replays what it finds."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from samewise.core.domain import Unknown
from samewise.core.encoding import decode
from samewise.core.program import Args
from samewise.core.trace import WANTS
from samewise.core.values import Source
from samewise.engine.candidate import Candidate
from samewise.engine.clusters import find_clusters
from samewise.engine.effort import Budget
from samewise.engine.investigation import Investigation
from samewise.engine.open_conditions import has_open_condition
from samewise.engine.oracle import expression_as_function
from samewise.engine.reruns import settle_timeouts
from samewise.inputs.membership import contains
from samewise.inputs.shapes import in_order, parts
from samewise.worker.protocol import Job
from samewise.worker.solver_query import PROVED, SolverQuery

SOLVER = ("samewise.worker.symbolic",)
_MOST_PROGRAMS = 4
_MOST_SECONDS = 10
_LONGEST_FIND = 10_000
_FAR_FETCHED = re.compile(r'\{"record"|NaN|Infinity|e\+\d{3}|0x\w{32}')
"""Objects, which a find has no business holding, and numbers that nobody means by `int` or `float`."""


def challenge_leader(investigation: Investigation) -> None:
    """Spends the solver on the cluster about to be accepted, where it has different programs to tell apart."""
    table = investigation.table
    if not table.budget.solver_paths or _is_beyond_the_solver(investigation):
        return
    viable = set(investigation.viable())
    for cluster in find_clusters(table):
        members = [each for number in cluster if (each := table.candidates[number]) in viable]
        if members:
            # Where concrete runs took every condition both ways, the solver was never seen to add a split.
            unexplored = [each for each in members if len(members) > 1 and has_open_condition(each)]
            group = [*unexplored[: _MOST_PROGRAMS - 1], *(each for each in members if each not in unexplored)]
            if len(members) > 1 and (unexplored or investigation.settings.effort == "thorough"):
                compare_symbolically(investigation, group[:_MOST_PROGRAMS])
            return


def solver_seconds(budget: Budget, patience: int) -> float:
    return min(budget.solver_seconds * patience, _MOST_SECONDS)


def compare_symbolically(investigation: Investigation, group: Sequence[Candidate], patience: int = 1) -> bool:
    """Adds what the solver finds to the table, and says whether it proved the programs alike."""
    table, problem, interface = investigation.table, investigation.problem, investigation.spec.interface
    needs_world = any(trace.aspect(WANTS) for each in group for trace in each.traces)
    projects = {each.subject.project for each in group}
    if not table.budget.solver_paths or needs_world or len(projects) > 1 or _is_beyond_the_solver(investigation):
        return False
    puzzle = SolverQuery(
        subjects=tuple(replace(each.subject, coverage=None) for each in group),
        domain=table.domain,
        order=tuple(variable.name for variable in in_order(table.domain)),
        contains=partial(contains, table.domain),
        requires=problem.requires and expression_as_function("requires", problem.requires, interface),
        is_strict=investigation.exact,
        paths=table.budget.solver_paths * patience,
        seconds=solver_seconds(table.budget, patience),
    )
    with investigation.sandbox.child(SOLVER, group[0].subject.project) as child:
        child.send(Job("symbolic", (puzzle,)))
        allowed = 1.5 * puzzle.seconds
        reply = child.receive(first=allowed, each=allowed, total=0)
    if finds := _inputs_in(reply.lines[: puzzle.paths], investigation):
        for each in group:
            each.spent = 0.0  # So that none is out of time for the inputs that matter most.
        table.add(table.cases_of(finds))
        settle_timeouts(table, group)
    return reply.ending == "done" and reply.lines == [PROVED] and all(each.facts.is_modelled for each in group)


def _is_beyond_the_solver(investigation: Investigation) -> bool:
    """CrossHair is installed beside samewise, not in the user's interpreter. It is given plain arguments only."""
    spec = investigation.spec
    if investigation.settings.python or spec.forms or spec.interface.kind in ("script", "class"):
        return True
    shapes = [part for variable in investigation.table.domain.variables for part in parts(variable.shape)]
    values = (value for shape in shapes for value in getattr(shape, "values", ()))
    return Unknown() in shapes or any(isinstance(value, Source) for value in values)


def _inputs_in(lines: Sequence[str], investigation: Investigation) -> list[Args]:
    """The child ran untrusted code, so what it sends is checked like any other claim."""
    values = [decode(line) for line in lines if len(line) < _LONGEST_FIND and not _FAR_FETCHED.search(line)]
    inputs = [tuple(value) for value in values if isinstance(value, list)]
    return [args for args in inputs if contains(investigation.table.domain, args)]
