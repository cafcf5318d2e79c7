"""Other ways in which a caller may pass what a plain call passes: by name, as an iterator, or at length."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from samewise.core.calls import calls_for
from samewise.core.display import show_call, show_entry, show_value
from samewise.core.program import Args, Parameter
from samewise.core.values import Drained, Source
from samewise.engine.case import Case, Variation
from samewise.engine.investigation import Investigation
from samewise.engine.sources.bases import call_on, has_calls, standing_alone, telling_inputs
from samewise.engine.table import Table
from samewise.inputs.membership import contains
from samewise.programs.signatures import parameter_names

_INPUTS = 8
_PAST_THE_STACK = 1500
"""Python's own limit is 1,000 calls deep."""


def by_name(investigation: Investigation, table: Table) -> Iterator[Iterable[Case]]:
    """An option is passed by name, also with those before it left out. A required parameter may be renamed."""
    interface = investigation.spec.interface
    if not (investigation.exact and has_calls(investigation)):
        return
    old, new = (parameter_names(each.program.source, interface) for each in table.candidates)
    plain = [each for each in interface.parameters if not (each.stars or each.call)]
    named = [each.name for each in plain if each.name in old and (each.default or each.name in new)]
    options = [each for each in plain if each.default and each.name in named]
    ways: list[tuple[str, ...]] = [(option.name,) for option in options]
    if named:
        ways.append(tuple(named))
    inputs = [args for args in telling_inputs(table, 6 * _INPUTS) if len(args) >= len(plain)][:_INPUTS]
    yield [table.case(args, Variation(partial(_named, investigation, names))) for names in ways for args in inputs]


def _named(investigation: Investigation, names: Sequence[str], args: Args) -> str:
    interface = investigation.spec.interface
    kept: list[Parameter] = []
    values = []
    for parameter, value in zip(interface.parameters, args, strict=False):
        if parameter.call or parameter.name in names or not parameter.default:
            follows_a_name = bool(kept) and kept[-1].keyword_only and not parameter.call
            kept.append(
                replace(parameter, keyword_only=parameter.keyword_only or parameter.name in names or follows_a_name)
            )
            values.append(value)
    return standing_alone(investigation, show_entry(interface) + "".join(map(show_call, calls_for(kept, values))))


def one_shot_iterators(investigation: Investigation, table: Table) -> Iterator[Iterable[Case]]:
    """What takes any iterable must make do with one that can be read once, and has no length."""
    parameters = investigation.spec.interface.parameters
    places = [place for place, each in enumerate(parameters) if _is_iterable(each)]
    if places and has_calls(investigation):
        variation = Variation(partial(_as_iterators, investigation, places))
        yield [table.case(args, variation) for args in telling_inputs(table, 2 * _INPUTS)]


def _is_iterable(parameter: Parameter) -> bool:
    return bool(re.match(r"(?:Optional\[)?(?:\w+\.)*iterable", parameter.annotation or parameter.name, re.IGNORECASE))


def _as_iterators(investigation: Investigation, places: Sequence[int], args: Args) -> str:
    given = (Drained(tuple(each)) if at in places and isinstance(each, list) else each for at, each in enumerate(args))
    return standing_alone(investigation, call_on(investigation, tuple(given)))


def long_inputs(investigation: Investigation, table: Table) -> Iterator[Iterable[Case]]:
    """Recursion in place of a loop overflows the stack on an input that is still of an ordinary size."""
    if not (investigation.exact and has_calls(investigation)):
        return
    if not any(each.facts.is_recursive for each in table.candidates):
        return
    cases = []
    for args in telling_inputs(table, _INPUTS):
        for place, value in enumerate(args):
            for long, text in _lengthened(value):
                plain = (*args[:place], long, *args[place + 1 :])
                if contains(table.domain, plain) and table.oracle.allowed([plain]):
                    cases.append((len(text), place, text, plain))
    firsts = {(place, text[:5]): (text, plain) for _, place, text, plain in sorted(cases, key=lambda c: -c[0])}
    yield [_long_case(investigation, table, place, *found) for (place, _), found in list(firsts.items())[:_INPUTS]]


def _lengthened(value: Any) -> Iterator[tuple[Any, str]]:
    """Each with a short expression for it."""
    if type(value) is int:
        yield _PAST_THE_STACK, str(_PAST_THE_STACK)
    elif isinstance(value, list | tuple | str) and value:
        yield value[:1] * _PAST_THE_STACK, f"{show_value(value[:1])} * {_PAST_THE_STACK}"
        if type(value) is list and type(value[0]) is int:
            yield list(range(_PAST_THE_STACK)), f"list(range({_PAST_THE_STACK}))"


def _long_case(investigation: Investigation, table: Table, place: int, text: str, plain: Args) -> Case:
    """It is not shrunk, since it shows nothing once it is short."""
    case = table.case(plain)
    if investigation.spec.forms and investigation.spec.forms[place].build:
        return case
    code = call_on(investigation, (*case.args[:place], Source(text), *case.args[place + 1 :]))
    return Case(None, case.scenario._replace(code=standing_alone(investigation, code)), case.broken, case.chance)
