"""Learns types from the arguments that doctests and the replies' own demonstrations build, by running that code."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from samewise.core.encoding import decode
from samewise.core.program import Args, Example
from samewise.engine.specification import Specification, is_guessed
from samewise.inputs.annotations import read_annotation
from samewise.inputs.forms import Form
from samewise.inputs.membership import fits
from samewise.sandbox.sandbox import Sandbox
from samewise.worker.protocol import Job, Subject

_MOST_CODES, _MOST_CALLS, _PROGRAMS_ASKED = 4, 8, 2
_SECONDS = 2
_LONGEST = 200_000


def with_recorded_arguments(
    sandbox: Sandbox, spec: Specification, subjects: Sequence[Subject], demos: Sequence[str]
) -> Specification:
    """Only where types are missing, and literals have not shown them."""
    parameters = spec.interface.parameters
    is_simple = spec.interface.kind == "function" and not any(each.stars or each.call for each in parameters)
    if not (spec.is_guessed and is_simple) or spec.shown:
        return spec
    stated = list(dict.fromkeys([*(each.code for each in spec.examples if each.code), *spec.code]))[:_MOST_CODES]
    if stated:
        found = (list(_record(sandbox, subject, stated)) for subject in subjects[:_PROGRAMS_ASKED])
        return _with_calls(spec, next(filter(None, found), []), are_legal=True)
    if not spec.demos:
        for subject, demo in zip(subjects, demos, strict=True):
            if f"{spec.interface.name}(" in demo:
                return _with_calls(spec, list(_record(sandbox, subject, [demo])), are_legal=False)
    return spec


def _record(sandbox: Sandbox, subject: Subject, codes: list[str]) -> Iterator[Args]:
    with sandbox.child_for(subject) as child:
        child.send(Job("recording", (replace(subject, coverage=None), codes)))
        lines = child.receive(first=_SECONDS, each=_SECONDS, total=_SECONDS).lines
    calls = (decode(line) for line in lines[:_MOST_CALLS] if len(line) < _LONGEST)
    yield from (tuple(call) for call in calls if isinstance(call, list))


def _with_calls(spec: Specification, calls: Sequence[Args], *, are_legal: bool) -> Specification:
    from samewise.inputs.guessing.observed import is_plain_data, observed_form

    forms = list(spec.forms or (read_annotation(each.annotation) for each in spec.interface.parameters))
    plains = [list(call) for call in calls if len(call) <= len(forms)]
    for position, declared in enumerate(forms):
        having = [call for call in plains if position < len(call)]
        is_open = declared.is_vague or not spec.interface.parameters[position].annotation
        if having and is_open and (seen := observed_form(having[0][position])):
            forms[position] = seen.form
            for call in having:
                call[position] = seen.plain(call[position])
    usable = tuple(tuple(call) for call in plains if is_plain_data(call) and all(map(_fits, forms, call)))
    spec = replace(spec, forms=tuple(forms) if any(form.build for form in forms) else ())
    spec = replace(spec, calls=usable, is_recorded=bool(usable)) if are_legal else replace(spec, demos=usable)
    return replace(spec, is_guessed=not are_legal or is_guessed(spec.interface, forms, [*map(Example, spec.shown)]))


def _fits(form: Form, value: object) -> bool:
    return not form.build or fits(form.shape, value, {})
