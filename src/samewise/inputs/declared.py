"""The types of a function's parameters, as far as annotations and example values tell them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from samewise.core.domain import (
    BOOLEAN,
    Choice,
    Collection,
    Domain,
    Either,
    Integer,
    Mapping,
    Real,
    Row,
    Shape,
    Text,
    Unknown,
    Variable,
)
from samewise.core.program import Example, Interface
from samewise.inputs.annotations import CONTAINER_KINDS, either, read_annotation
from samewise.inputs.forms import Form
from samewise.inputs.membership import fits
from samewise.inputs.shapes import parts

_MAX_DEPTH = 6


def declared_domain(interface: Interface, examples: Sequence[Example], forms: Sequence[Form] = ()) -> Domain:
    """`forms`, if given, stand for the annotations."""
    variables = []
    for position, parameter in enumerate(interface.parameters):
        values = [example.args[position] for example in examples if position < len(example.args)]
        form = forms[position] if forms else read_annotation(parameter.annotation)
        annotated, shown = form.shape, shape_of(values)
        if form.build:
            variables.append(Variable(parameter.name, annotated, "annotation"))
        elif annotated == Unknown() or not all(fits(annotated, value, {}) for value in values):
            shape = either([annotated, shown]) if is_known(annotated) and is_known(shown) else shown
            variables.append(Variable(parameter.name, shape, "example" if values else "guess"))
        else:
            variables.append(Variable(parameter.name, filled(annotated, shown), "annotation"))
    required = max((place + 1 for place, each in enumerate(interface.parameters) if each.default is None), default=0)
    return Domain(tuple(replace(variable, optional=place >= required) for place, variable in enumerate(variables)))


def is_known(shape: Shape) -> bool:
    return not any(isinstance(part, Unknown) for part in parts(shape))


def filled(shape: Shape, other: Shape) -> Shape:
    """The shape, with what it leaves unknown taken from the other."""
    match shape, other:
        case Unknown(), _:
            return other
        case Collection(), Collection():
            return replace(shape, item=filled(shape.item, other.item))
        case Mapping(Unknown(), Unknown()), Collection():
            return replace(shape, key=Text(), value=other.item)
        case Collection(item=Unknown()), Row():
            return replace(shape, item=either(other.items))
        case Mapping(fields=()), Mapping():
            return replace(shape, key=filled(shape.key, other.key), value=filled(shape.value, other.value))
        case Either(options), _:
            return Either(tuple(filled(option, other) for option in options))
    return shape


def shape_of(values: Sequence[Any], depth: int = 0) -> Shape:
    """The plainest shape that holds all the values."""
    by_type: dict[type, list[Any]] = {}
    for value in values:
        by_type.setdefault(type(value), []).append(value)
    if depth > _MAX_DEPTH:
        return Unknown()
    shapes = [_shape_of_alike(kind, alike, depth + 1) for kind, alike in by_type.items()]
    if len(by_type) > 2:  # A medley, in which booleans, being integers too, are the classic trap.
        shapes = [filled(shape, Collection(Integer())) for shape in (*shapes, BOOLEAN)]
    return either(shapes)


def _shape_of_alike(kind: type, values: list[Any], depth: int) -> Shape:
    if kind is dict:
        keys = [key for value in values for key in value]
        return Mapping(shape_of(keys, depth), shape_of([item for value in values for item in value.values()], depth))
    if kind.__name__ not in CONTAINER_KINDS:
        scalars: dict[type, Shape] = {bool: BOOLEAN, int: Integer(), float: Real(), str: Text()}
        return scalars.get(kind) or Choice(tuple(value for i, value in enumerate(values) if value not in values[:i]))
    if kind is tuple or (kind is list and depth > 1):
        columns = [shape_of(column, depth) for column in zip(*values, strict=False)]
        mixed = len({type(column) for column in columns} - {Real, Either}) > 1
        # Tuples inside something, all of one small width, are records: points, intervals, edges.
        is_record = kind is tuple and depth > 1 and len(values) > 1 and 1 < len(columns) <= 4
        if (mixed or is_record) and len(set(map(len, values))) == 1 and (len(values) > 1 or len(columns) <= 3):
            return Row(tuple(columns), "tuple" if kind is tuple else "list")
    ordered = (sorted(value, key=repr) if isinstance(value, set | frozenset) else value for value in values)
    return Collection(
        shape_of([item for value in ordered for item in value], depth), kind=CONTAINER_KINDS[kind.__name__]
    )
