"""The pipeline of `check`: from samples to a verdict."""

from collections.abc import Sequence

from samewise.core.errors import InputError
from samewise.core.problem import Problem
from samewise.core.program import Args, Interface, Program
from samewise.core.result import Result
from samewise.core.settings import Settings
from samewise.engine.candidate import distinct_programs
from samewise.engine.clusters import find_clusters
from samewise.engine.examples import run_examples
from samewise.engine.exploring import explore
from samewise.engine.investigation import investigate
from samewise.engine.observing import observe
from samewise.engine.results import Analysis, assemble
from samewise.engine.size import probe_size
from samewise.engine.symbolic import challenge_leader
from samewise.engine.witnesses import find_witnesses
from samewise.programs import extract
from samewise.sandbox.sandbox import shared_sandbox


def study(problem: Problem, settings: Settings, extra_inputs: Sequence[Args] = ()) -> tuple[Result, Analysis | None]:
    """The result, and the runs behind it."""
    if not problem.samples:
        raise InputError("there are no programs to judge; give at least two")
    shared_sandbox(settings).warm()
    interface, programs = extract(problem)
    analysis = study_programs(problem, settings, interface, programs, extra_inputs) if interface else None
    return assemble(problem, settings, interface, programs, analysis), analysis


def study_programs(
    problem: Problem,
    settings: Settings,
    interface: Interface,
    programs: Sequence[Program],
    extra_inputs: Sequence[Args] = (),
) -> Analysis | None:
    """Runs and groups the programs. None if there is none that can run."""
    distinct = distinct_programs(programs)
    if not distinct:
        return None
    with investigate(shared_sandbox(settings), problem, settings, interface, distinct) as investigation:
        run_examples(investigation)
        explore(investigation, extra_inputs)
        probe_size(investigation)
        challenge_leader(investigation)
        clusters = find_clusters(investigation.table)
        witnesses = find_witnesses(investigation.table, [cluster[0] for cluster in clusters])
        return Analysis(investigation, observe(investigation, clusters), clusters, witnesses)
