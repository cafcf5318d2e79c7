"""Judges programs that have already been written."""

from collections.abc import Sequence
from typing import Unpack

from samewise.api.arguments import Options, as_problem, as_settings
from samewise.api.results import Findings, assemble
from samewise.behaviour.clusters import find_clusters
from samewise.behaviour.contestant import contestants_of
from samewise.behaviour.differences import find_witnesses
from samewise.behaviour.examples import run_examples
from samewise.behaviour.exploring import explore
from samewise.behaviour.investigation import investigate
from samewise.behaviour.observing import observe
from samewise.behaviour.size import probe_size
from samewise.behaviour.solver import challenge_leader
from samewise.core.errors import InputError
from samewise.core.problem import Problem, Sample
from samewise.core.program import Args, Interface, Program
from samewise.core.result import Result
from samewise.core.settings import Settings
from samewise.sampling.extraction import extract
from samewise.sandbox.sandbox import shared_sandbox


def check(
    programs: Sequence[str | Sample],
    *,
    prompt: str | None = None,
    entry_point: str | None = None,
    starter_code: str | None = None,
    preamble: str | None = None,
    examples: Sequence[str] = (),
    requires: str | None = None,
    compare: str | None = None,
    **options: Unpack[Options],
) -> Result:
    """Runs programs written for one task in the sandbox, and says which of them to trust, if any.

    Each program is source code, or a model's raw reply. See `Problem` and `Settings` for the other arguments.
    """
    problem = as_problem(programs, prompt, entry_point, starter_code, preamble, examples, requires, compare)
    return judge(problem, as_settings(options))


def judge(problem: Problem, settings: Settings, *, extra_inputs: Sequence[Args] = ()) -> Result:
    """`check`, for a problem that is already put together. Extra inputs are tried if they lie inside the domain."""
    return study(problem, settings, extra_inputs)[0]


def study(problem: Problem, settings: Settings, extra_inputs: Sequence[Args] = ()) -> tuple[Result, Findings | None]:
    """The result, and the runs behind it."""
    if not problem.samples:
        raise InputError("there are no programs to judge; give at least two")
    shared_sandbox(settings).warm()
    interface, programs = extract(problem)
    findings = study_programs(problem, settings, interface, programs, extra_inputs) if interface else None
    return assemble(problem, settings, interface, programs, findings), findings


def study_programs(
    problem: Problem,
    settings: Settings,
    interface: Interface,
    programs: Sequence[Program],
    extra_inputs: Sequence[Args] = (),
) -> Findings | None:
    """Runs and groups the programs. None if there is none that can run."""
    distinct = contestants_of(programs)
    if not distinct:
        return None
    with investigate(shared_sandbox(settings), problem, settings, interface, distinct) as investigation:
        run_examples(investigation)
        explore(investigation, extra_inputs)
        probe_size(investigation)
        challenge_leader(investigation)
        clusters = find_clusters(investigation.table)
        witnesses = find_witnesses(investigation.table, [cluster[0] for cluster in clusters])
        return Findings(investigation, observe(investigation, clusters), clusters, witnesses)
