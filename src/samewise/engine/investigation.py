"""What the stages of the search share: the task as it was read, the programs, and their outcomes so far."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from random import Random

from samewise.core.display import shorten
from samewise.core.domain import Domain
from samewise.core.problem import Problem
from samewise.core.program import Interface, Program
from samewise.core.settings import Settings
from samewise.core.values import Source
from samewise.engine.candidate import Candidate
from samewise.engine.effort import BUDGETS
from samewise.engine.hints import resolve_types
from samewise.engine.oracle import Oracle
from samewise.engine.policy import with_policy
from samewise.engine.recording import with_recorded_arguments
from samewise.engine.specification import Specification, read_specification
from samewise.engine.table import Table
from samewise.engine.trials import choose_reading
from samewise.engine.worlds import Worlds
from samewise.inputs.description import describe
from samewise.inputs.prior import read_prior
from samewise.inputs.steps import member_domains
from samewise.sandbox.environment import snapshot
from samewise.sandbox.runner import Runner
from samewise.sandbox.sandbox import Sandbox
from samewise.statements.leniency import describe_rules
from samewise.worker.protocol import Subject

_LONGEST_PATIENCE = 60.0
_MOST_SENT = 6000
"""Of a statement's characters, to each child."""


@dataclass(frozen=True)
class Investigation:
    sandbox: Sandbox
    problem: Problem
    settings: Settings
    spec: Specification
    table: Table
    exact: bool
    """The question is whether programs differ, not whether they are right, so examples rule none out."""

    def is_viable(self, each: Candidate) -> bool:
        """Whether it may yet be right, and so is worth waiting for, and worth the costlier stages."""
        return not each.erratic and (self.exact or "failed" not in each.marks)

    def viable(self, part: Table | None = None) -> list[Candidate]:
        return list(filter(self.is_viable, (part or self.table).candidates))

    def assumptions(self) -> tuple[str, ...]:
        requires = [f"requires {self.problem.requires}"] if self.problem.requires else []
        if self.spec.interface.kind == "class":
            given, members = member_domains(self.table.domain)
            return (*describe(given), *(_describe_step(*each) for each in members.items()), *requires)
        parameters = zip(self.spec.interface.parameters, self.spec.forms, strict=False)
        built = [
            f"{each.name} is built from that, as {shorten(each.annotation or '')}"
            for each, form in parameters
            if form.build and not form.name
        ]
        return (*describe(self.table.domain, self.spec.forms), *built, *requires, *describe_rules(self.spec.rules))


def _describe_step(template: Source, domain: Domain) -> str:
    step = " ".join(template.text.format(*(each.name for each in domain.variables)).split())
    return "; ".join([step, *(line.rpartition(" (")[0] for line in describe(domain))])


@contextmanager
def investigate(
    sandbox: Sandbox,
    problem: Problem,
    settings: Settings,
    interface: Interface,
    programs: Sequence[tuple[Program, list[int]]],
    *,
    exact: bool = False,
) -> Iterator[Investigation]:
    """Reads the task and its domain. `exact` is the policy of `diff`."""
    budget = BUDGETS[settings.effort]
    if interface.kind == "class":  # Coverage says little about which states have been seen.
        budget = replace(
            budget, patience=budget.most_rounds, round_size=3 * budget.round_size, program=2 * budget.program
        )
    if exact:  # There are only two programs, and each answer is evidence.
        budget = replace(budget, program=3 * budget.program, least_chance=0.005)
    if settings.time_limit:
        budget = replace(budget, patient_call=min(max(settings.time_limit, budget.patient_call), _LONGEST_PATIENCE))
    project = settings.project and snapshot(settings.project)
    common = Subject(source="", interface=interface, preamble=problem.preamble, coverage="conditions", all_aspects=True)
    common = replace(common, needs_world=bool(problem.user_tests))
    common = replace(common, statement="" if exact else problem.prompt[:_MOST_SENT])
    subjects = [
        replace(common, source=each.source, module=each.module, project=each.project or project) for each, _ in programs
    ]
    spec = read_specification(
        problem, resolve_types(sandbox, interface, subjects), [program for program, _ in programs]
    )
    spec = with_recorded_arguments(sandbox, spec, subjects, [program.demo for program, _ in programs])
    spec = replace(spec, rules=with_policy(spec.rules, spec.demands, settings.ignore, exact=exact))
    with ExitStack() as stack:
        candidates = [
            Candidate(program, samples, subject, stack.enter_context(Runner(sandbox, subject)))
            for (program, samples), subject in zip(programs, subjects, strict=True)
        ]
        oracle = Oracle(sandbox, problem, spec, subjects[0], stack, exact=exact)
        worlds = Worlds(spec, settings.seed, exact=exact)
        if interface.kind == "class":
            from samewise.engine.classes import read_class

            spec, domain = read_class(sandbox, spec, candidates, budget, Random(settings.seed), exact=exact)
            oracle.realised, oracle.is_guessed = spec.realised, spec.is_guessed
        else:
            spec, domain = choose_reading(spec, candidates, oracle, worlds, budget, Random(settings.seed), exact=exact)
        table = Table(candidates, oracle, read_prior(domain, spec.shown, spec.intent), budget, worlds)
        yield Investigation(sandbox, problem, settings, spec, table, exact)
