"""The ways to read a function's parameters, likeliest first: each a domain, and how its values are built."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from samewise.core.domain import Choice, Collection, Domain, Integer, Row, Shape, Variable
from samewise.core.program import Args, Example, Parameter
from samewise.inputs.annotations import read_annotation
from samewise.inputs.declared import declared_domain, is_known, shape_of
from samewise.inputs.forms import ANY_MOMENT, AWARE_MOMENT, MOMENT, Form, list_form
from samewise.inputs.guessing.clues import Clues
from samewise.inputs.guessing.specialising import specialised

_SPEAKS_OF_ZONES = re.compile(r"(?i)time ?zone|\butc\b|\baware\b|\bnaive\b|tzinfo|\btz\b")


class Reading(NamedTuple):
    domain: Domain
    forms: tuple[Form, ...]
    odds: float = 0.0
    """Log-odds, against the likeliest."""


def readings(
    clues: Clues, forms: Sequence[Form], shown: Sequence[Args] = (), demos: Sequence[Args] = ()
) -> Iterator[Reading]:
    """`forms` are those that are declared. `shown` are inputs known to be legal, and `demos` the programs' own."""
    parameters = clues.interface.parameters
    forms = [_with_zones(form, each, clues) for form, each in zip(forms, parameters, strict=True)]
    declared = declared_domain(clues.interface, [*map(Example, shown)], forms)
    variables = [_by_default(*pair, clues) for pair in zip(declared.variables, parameters, strict=True)]
    known = [form._replace(shape=each.shape) for form, each in zip(forms, variables, strict=True)]
    choices: Iterator[tuple[Sequence[Form], float]] = iter([(known, 0.0)])
    if any(form.is_vague or not is_known(form.shape) for form in known):
        from samewise.inputs.guessing.candidates import guesses

        choices = guesses(clues, known, demos)
    for chosen, odds in choices:
        shapes = _with_columns([form.shape for form in chosen], chosen, clues, shown)
        domain = replace(declared, variables=tuple(replace(v, shape=s) for v, s in zip(variables, shapes, strict=True)))
        yield Reading(specialised(domain, clues, shown, [bool(form.build) for form in chosen]), tuple(chosen), odds)


def likely_forms(clues: Clues) -> list[Form]:
    """The likeliest type of each parameter, for where trial runs cannot choose, as for the methods of a class."""
    reading = next(readings(clues, [read_annotation(each.annotation) for each in clues.interface.parameters]))
    return [form._replace(shape=each.shape) for form, each in zip(reading.forms, reading.domain.variables, strict=True)]


def _by_default(variable: Variable, parameter: Parameter, clues: Clues) -> Variable:
    """A default shows the type as an example does."""
    if variable.source == "annotation" and not parameter.annotation:  # Its form was recorded.
        return replace(variable, source="example")
    if is_known(variable.shape) or not parameter.default or parameter.annotation:
        return variable
    default = clues.default(parameter)
    if default is None and re.search(r"(?i)seed|random_state", parameter.name):
        return replace(variable, shape=Integer())
    shape = shape_of([default])
    return replace(variable, shape=shape) if default not in (None, ...) and is_known(shape) else variable


def _with_zones(form: Form, parameter: Parameter, clues: Clues) -> Form:
    """A datetime may have a zone, if any caller may give one, or the task speaks of them. A list's all do, or none."""
    if "datetime" not in (parameter.annotation or "") or not (clues.exact or _SPEAKS_OF_ZONES.search(clues.statement)):
        return form
    if form == MOMENT:
        is_aware = not clues.exact and "aware" in clues.statement and "naive" not in clues.statement
        return AWARE_MOMENT if is_aware else ANY_MOMENT
    is_list = form.shape == Collection(MOMENT.shape)
    return list_form(AWARE_MOMENT) if is_list and clues.mention("tz", "zone", "utc") else form


def _with_columns(shapes: list[Shape], forms: Sequence[Form], clues: Clues, shown: Sequence[Args]) -> list[Shape]:
    """A parameter that names a column gets one that the table has: its own, or another that holds the same."""
    columns = {
        name: item
        for form in forms
        if form.columns and isinstance(form.shape, Collection) and isinstance(form.shape.item, Row)
        for name, item in zip(form.columns, form.shape.item.items, strict=True)
    }
    if not columns:
        return shapes
    from samewise.inputs.guessing.library_types import column_parameters, names_several

    guessed = column_parameters(clues)
    for position, parameter in enumerate(clues.interface.parameters):
        values = [args[position] for args in shown if position < len(args)]
        is_several = any(isinstance(each, list) for each in values) if values else names_several(clues, parameter)
        given = [name for each in values for name in (each if isinstance(each, list) else [each])]
        names = given or guessed.get(parameter.name, [])
        if forms[position].build or not names or not all(isinstance(n, str) and n in columns for n in names):
            continue
        own = Choice(tuple(dict.fromkeys(names)))
        is_fixed = is_several and isinstance(clues.default(parameter), list | tuple) and not values
        if is_fixed:
            shapes[position] = Row(tuple(Choice((name,)) for name in names), "list")
        elif is_several:
            shapes[position] = Collection(own, Integer(min(len(own.values), 2), len(own.values)), distinct=True)
        else:
            shapes[position] = own
    return shapes
