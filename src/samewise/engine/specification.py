"""All that can be read from a problem without running anything."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from samewise.core.comparison import Rules
from samewise.core.display import show_value
from samewise.core.domain import Domain
from samewise.core.errors import InputError
from samewise.core.facts import facts_of
from samewise.core.problem import Problem
from samewise.core.program import Args, Example, Interface, Program
from samewise.core.proposal import Proposal
from samewise.inputs.annotations import read_annotation
from samewise.inputs.cases import is_opaque
from samewise.inputs.declared import declared_domain, is_known
from samewise.inputs.forms import Built, Form, build_all
from samewise.inputs.guessing.clues import Clues
from samewise.inputs.guessing.lessons import Lessons
from samewise.inputs.guessing.readings import Reading, readings
from samewise.inputs.membership import fits
from samewise.inputs.pool import Pool
from samewise.programs.descriptions import defined_names, shared_docstring
from samewise.statements.constraints import narrow, refine
from samewise.statements.demands import Demands, read_demands
from samewise.statements.examples import parse_examples, read_shown, read_statement
from samewise.statements.leniency import comparison_rules

_PROGRAMS_READ = 12
_SCRATCH = re.compile(r"_\w*|memo\w*|cache|dp|seen|visited|acc|accumulator|lookup")


@dataclass(frozen=True)
class Specification:
    prompt: str
    intent: str
    """The statement or, with none, the docstring that most programs share."""
    demands: Demands
    interface: Interface
    examples: tuple[Example, ...]
    calls: tuple[Args, ...]
    """Inputs that the statement shows without an answer."""
    code: tuple[str, ...]
    """The same, where they are more than literals."""
    demos: tuple[Args, ...]
    """Inputs with which the replies try their own programs."""
    sources: tuple[str, ...]
    rules: Rules
    pool: Pool
    requires: str | None
    forms: tuple[Form, ...]
    """One for each parameter, or none if all take plain data."""

    own_names: frozenset[str] = frozenset()
    """What the programs define."""
    tests_left_out: tuple[str, ...] = ()
    """A sentence for each of the user's tests that could not be read."""
    proposals: tuple[Proposal, ...] = ()
    """What the proposed tests bring."""
    left_out: tuple[str, ...] = ()
    """Parameters that serve only a function's own recursion, and are never passed."""
    is_recorded: bool = False
    """Whether `calls` are the arguments that the examples' code was seen to make."""
    is_guessed: bool = False
    """Whether the type of some input is only a guess."""

    @cached_property
    def uses_data_libraries(self) -> bool:
        is_given_a_table = any(form.columns for form in self.forms)
        return is_given_a_table or Clues(self.interface, self.prompt, self.sources).uses_data_libraries

    def realised(self, plain: Args) -> Args:
        """The arguments that a plain input stands for."""
        return tuple(build_all(self.forms, plain)) if self.forms else plain

    @property
    def shown(self) -> list[Args]:
        """The plain inputs known to be legal."""
        return [example.args for example in _plain(self.examples, self.calls)]

    def readings(self, *, exact: bool, lessons: Lessons | None = None) -> Iterator[Reading]:
        """The domain, or where types are missing, guesses at it, likeliest first."""
        shown = _plain(self.examples, self.calls)
        if self.interface.kind == "script":
            domain = self._refined(declared_domain(self.interface, shown), shown)
            if is_opaque(domain) and not shown:
                from samewise.inputs.guessing.layouts import common_layouts

                yield from (Reading(layout, (), odds) for layout, odds in common_layouts(self.sources))
                return
            if all(is_known(variable.shape) for variable in domain.variables):
                yield Reading(domain, self.forms)
                return
        clues = Clues(self.interface, self.prompt, self.sources, exact, lessons or Lessons())
        forms = self.forms or _annotated(self.interface)
        for reading in readings(clues, forms, self.shown, self.demos):
            yield reading._replace(domain=self._refined(reading.domain, shown))

    def as_read(self, reading: Reading) -> "Specification":
        return replace(self, forms=_if_built(reading.forms))

    def _refined(self, domain: Domain, shown: Sequence[Example]) -> Domain:
        domain = refine(domain, self.prompt, self.interface, shown)
        return narrow(domain, self.requires) if self.requires else domain


def read_specification(problem: Problem, interface: Interface, programs: Sequence[Program]) -> Specification:
    programs = programs[:_PROGRAMS_READ]
    sources = tuple(program.source for program in programs)
    intent = problem.prompt or shared_docstring(sources, interface.name)
    demands = read_demands(intent)
    own = defined_names(sources) | {interface.name}
    is_stateful = demands.keeps_state or all(facts_of(source).keeps_state for source in sources)
    given = [example for text in problem.examples for example in parse_examples(text, interface, own)]
    answered, unanswered, code = read_statement(problem.prompt, interface, own, is_stateful=is_stateful)
    tests_left_out: tuple[str, ...] = ()
    if problem.user_tests:
        from samewise.statements.test_files import read_tests

        tests = read_tests(problem.user_tests, interface, own, is_stateful=is_stateful)
        given, code, tests_left_out = given + tests.examples, (*code, *tests.calls), tuple(tests.left_out)
    unanswered += tuple(args for each in given if each.code for args in _inputs_in(each.code, interface))
    # The user's word overrules the statement's.
    stated = [e for e in answered if all((e.args, e.code) != (mine.args, mine.code) for mine in given)]
    declared = interface.parameters
    interface = interface if interface.members else _without_scratch(interface, [*given, *stated])
    forms = _annotated(interface)
    usable = [*(_with_objects(each, forms) for each in given), *(e for e in stated if _are_plain(e.args, forms))]
    examples = tuple(_as_returned(each, interface, forms) for each in usable)
    demos = [program.demo for program in programs if program.demo]
    tried = [args for demo in demos for args in _inputs_in(demo, interface) if _are_plain(args, forms)]
    proposals: tuple[Proposal, ...] = ()
    if problem.proposed_tests:
        from samewise.statements.test_files.proposed import commonest_inputs, read_proposals

        proposals = read_proposals(problem.proposed_tests, interface, own, is_stateful=is_stateful)
        tried += [args for args in commonest_inputs(proposals) if _are_plain(args, forms)]
    calls = tuple(args for args in unanswered if interface.kind != "script" and _are_plain(args, forms))
    is_script = interface.kind == "script"
    texts = [*sources, problem.requires or ""]
    return Specification(
        prompt=problem.prompt,
        intent=intent,
        demands=demands,
        code=code,
        own_names=own,
        tests_left_out=tests_left_out,
        proposals=proposals,
        left_out=tuple(each.name for each in declared[len(interface.parameters) :]),
        interface=interface,
        examples=examples,
        calls=calls,
        demos=tuple(tried),
        sources=sources,
        rules=replace(comparison_rules(problem.prompt, script=is_script), lines=is_script and _shows_lines(examples)),
        pool=Pool.gather(problem.prompt, texts, _plain(examples, calls) or [*map(Example, tried)]),
        requires=problem.requires,
        forms=_if_built(forms),
        is_guessed=is_guessed(interface, forms, _plain(examples, calls)),
    )


def is_guessed(interface: Interface, forms: Sequence[Form], shown: Sequence[Example]) -> bool:
    if interface.kind == "script":
        return not shown
    variables = declared_domain(interface, shown, forms).variables
    return any(form.is_vague for form in forms) or not all(is_known(variable.shape) for variable in variables)


def _annotated(interface: Interface) -> tuple[Form, ...]:
    return tuple(read_annotation(parameter.annotation) for parameter in interface.parameters)


def _if_built(forms: Sequence[Form]) -> tuple[Form, ...]:
    return tuple(forms) if any(form.build for form in forms) else ()


def _shows_lines(examples: Sequence[Example]) -> bool:
    return any("\n" in str(example.expected).strip() for example in examples)


def _without_scratch(interface: Interface, examples: Sequence[Example]) -> Interface:
    """A recursive function often ends in `memo=None`, which no caller passes."""
    parameters, given = list(interface.parameters), max((len(example.args) for example in examples), default=0)
    while len(parameters) > given and parameters[-1].default and _SCRATCH.fullmatch(parameters[-1].name):
        parameters.pop()
    return replace(interface, parameters=tuple(parameters))


def _plain(examples: Sequence[Example], calls: Sequence[Args]) -> list[Example]:
    return [*(each for each in examples if not each.code and Built not in map(type, each.args)), *map(Example, calls)]


def _is_plain(value: Any, form: Form) -> bool:
    return not form.build or fits(form.shape, value, {}) or (form.is_nullable and value is None)


def _are_plain(args: Args, forms: Sequence[Form]) -> bool:
    return all(map(_is_plain, args, forms))


def _with_objects(example: Example, forms: Sequence[Form]) -> Example:
    pairs = list(zip(example.args, forms, strict=False))
    for value, form in pairs:
        if isinstance(value, int | float) and not _is_plain(value, form):
            raise InputError(f"the example's argument {show_value(value)} is not of the type that its parameter has")
    args = tuple(value if _is_plain(value, form) else Built(value) for value, form in pairs)
    return replace(example, args=args) if forms else example


def _as_returned(example: Example, interface: Interface, forms: Sequence[Form]) -> Example:
    """Statements write a linked list or a tree as a plain list."""
    form = forms[0] if interface.returns == "None" and forms else read_annotation(interface.returns)
    is_nodes = form.is_nullable and isinstance(example.expected, list)
    return replace(example, expected=form.built(example.expected)) if is_nodes else example


def _inputs_in(demo: str, interface: Interface) -> list[Args]:
    """A model's expected outputs are no better than its code, so only the inputs are kept."""
    examples, calls = read_shown(demo, interface)
    return [*calls, *(example.args for example in examples if not example.code)]
