"""The domain of a class: the types that its constructor and its members take, and the steps that examples show."""

import ast
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from random import Random
from typing import Any, NamedTuple

from samewise.core.domain import Domain
from samewise.core.limits import parse_python
from samewise.core.program import Args, Example, Interface, Member, Parameter
from samewise.core.trace import WRONG_TYPE
from samewise.core.values import Source
from samewise.engine.candidate import Candidate
from samewise.engine.effort import Budget
from samewise.engine.hints import resolve_types
from samewise.engine.specification import Specification, is_guessed
from samewise.inputs.annotations import read_annotation
from samewise.inputs.drawing import draw
from samewise.inputs.forms import Form, build_all
from samewise.inputs.guessing.clues import Clues
from samewise.inputs.guessing.readings import Reading, readings
from samewise.inputs.membership import fits
from samewise.inputs.pool import Pool
from samewise.inputs.steps import steps_variable
from samewise.programs.constructors import with_later_uses
from samewise.programs.members import functions_of
from samewise.sandbox.runner import Run, run_all
from samewise.sandbox.sandbox import Sandbox
from samewise.statements.constraints import narrow
from samewise.statements.examples.histories import History, class_sessions, read_history
from samewise.worker.protocol import pack

_MOST_READINGS, _TRIAL_INPUTS, _TRIAL_PROGRAMS = 5, 4, 3


class _Typed(NamedTuple):
    """The constructor or a member, with the ways to read its parameters."""

    member: Member
    readings: list[Reading]
    is_guessed: bool


def read_class(
    sandbox: Sandbox, spec: Specification, candidates: Sequence[Candidate], budget: Budget, rng: Random, *, exact: bool
) -> tuple[Specification, Domain]:
    """The specification, with what builds steps and with those that the examples show, and its domain."""
    interface, histories = spec.interface, _histories(spec)
    shown: dict[Member, list[Args]] = {member: [] for member in interface.members}
    for member, values in (step for history in histories for step in history.steps):
        shown.setdefault(next((each for each in shown if each.template == member.template), member), []).append(values)
    constructor = Member("__init__", "", interface.parameters[1:])
    shown = {constructor: [history.given for history in histories if history.given], **shown}
    resolved = _resolved(sandbox, list(shown), interface, candidates)
    making, *members = (_read(new, shown[old], spec, exact) for old, new in zip(shown, resolved, strict=True))
    pool = Pool.gather(spec.prompt, spec.sources, [Example(args) for its in shown.values() for args in its])
    trial = _Trial(candidates[:_TRIAL_PROGRAMS], budget, rng, pool)
    made = trial.best_constructor(making)
    chosen = {Source(each.member.template): trial.best_member(each, made) for each in members}
    variable = steps_variable({key: reading.domain for key, reading in chosen.items()})
    steps = Form(variable.shape, lambda plain: [_built(step, chosen) for step in plain])
    domain = Domain((variable, *made.domain.variables))
    calls = [([(Source(m.template), False, *values) for m, values in each.steps], *each.given) for each in histories]
    calls = [([step for step in its if fits(variable.shape, [step], {})], *given) for its, *given in calls]
    spec = replace(
        spec,
        interface=replace(interface, members=tuple(each.member for each in members)),
        forms=(steps, *made.forms),
        calls=tuple(calls),
        pool=pool,
        is_guessed=any(each.is_guessed for each in (making, *members)),
    )
    return spec, narrow(domain, spec.requires) if spec.requires else domain


def _built(step: tuple[Any, ...], chosen: dict[Source, Reading]) -> tuple[Any, ...]:
    key, is_guarded, *values = step
    return key.text, is_guarded, *build_all(chosen[key].forms, values)


def _histories(spec: Specification) -> list[History]:
    sessions = [[step.statement for step in steps] for steps in class_sessions(spec.prompt, spec.interface)]
    sessions += [parse_python(each.code).body for each in spec.examples if each.code and each.expected_text is None]
    required = sum(each.default is None for each in spec.interface.parameters[1:])
    found = (read_history(statements, spec.interface) for statements in sessions)
    return [history for history in found if history and len(history.given) >= required]


def _resolved(
    sandbox: Sandbox, members: Sequence[Member], interface: Interface, candidates: Sequence[Candidate]
) -> list[Member]:
    """With the program's own types spelt out, all in one visit to the sandbox."""
    typed = {each.annotation: each for member in members for each in member.parameters if each.annotation}
    together = replace(interface, parameters=tuple(typed.values()))
    spelt = resolve_types(sandbox, together, [each.subject for each in candidates]).parameters
    meanings = {old: new.annotation for old, new in zip(typed, spelt, strict=True)}

    def parameters(member: Member) -> Iterator[Parameter]:
        for each in member.parameters:
            yield replace(each, annotation=meanings[each.annotation] if each.annotation else None)

    return [replace(member, parameters=tuple(parameters(member))) for member in members]


def _read(member: Member, shown: Sequence[Args], spec: Specification, exact: bool) -> _Typed:
    if not member.parameters:
        return _Typed(member, [Reading(Domain(), ())], False)
    name = member.name.removesuffix("=")
    interface = Interface("method", name, member.parameters)
    forms = [read_annotation(each.annotation) for each in member.parameters]
    shown = [
        args for args in shown if all(not f.build or fits(f.shape, v, {}) for f, v in zip(forms, args, strict=False))
    ]
    sources = tuple(filter(None, (_alone(source, spec.interface.name, member.name) for source in spec.sources)))
    clues = Clues(interface, _said_of(name, spec.prompt), sources, exact)
    found = list(islice(readings(clues, forms, shown), _MOST_READINGS))
    return _Typed(member, found, is_guessed(interface, forms, [*map(Example, shown)]))


def _alone(source: str, owner: str, name: str) -> str | None:
    """The method as a program of its own, after the imports, so that no other class's is taken for it."""
    body = parse_python(source).body
    classes = [node for node in body if isinstance(node, ast.ClassDef)]
    functions = functions_of(sorted(classes, key=lambda node: node.name != owner))
    function = with_later_uses(functions) if name == "__init__" and name in functions else functions.get(name)
    imports = [node for node in body if isinstance(node, ast.Import | ast.ImportFrom)]
    return "\n".join(map(ast.unparse, [*imports, function])) if function else None


def _said_of(name: str, prompt: str) -> str:
    """The method's part of a skeleton, or else the sentences that name it."""
    if f"def {name}(" in prompt:
        return prompt.partition(f"def {name}(")[2].partition("\n")[2].partition(" def ")[0]
    return " ".join(sentence for sentence in prompt.split(". ") if name in sentence)


class _Trial(NamedTuple):
    """Takes the first reading whose types no program objects to."""

    candidates: Sequence[Candidate]
    budget: Budget
    rng: Random
    pool: Pool

    def best_constructor(self, making: _Typed) -> Reading:
        if len(making.readings) == 1:
            return making.readings[0]
        return self._first_taken(making.readings, lambda values: ([], *values))

    def best_member(self, each: _Typed, made: Reading) -> Reading:
        given = next(self._drawn(made), None)
        if len(each.readings) == 1 or given is None:
            return each.readings[0]
        step = (each.member.template, False)
        return self._first_taken(each.readings, lambda values: ([(*step, *values)], *given))

    def _first_taken(self, choices: Sequence[Reading], scenario: Callable[[Args], Args]) -> Reading:
        objections = []
        for reading in choices:
            inputs = [pack(scenario(values)) for values in self._drawn(reading)]
            rows = run_all([Run(each.runner, inputs, each.limits(self.budget)) for each in self.candidates])
            objections.append(min(sum(trace.text in WRONG_TYPE for trace in row) for row in rows))
            if not objections[-1]:
                break
        return choices[objections.index(min(objections))]

    def _drawn(self, reading: Reading) -> Iterator[Args]:
        for size in range(_TRIAL_INPUTS):
            if (plain := draw(reading.domain, self.rng, 3 + size, self.pool)) is not None:
                yield tuple(build_all(reading.forms, plain))
