"""Questions about shapes and domains that every generator asks."""

import math
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import Any, TypeVar

from samewise.core.domain import (
    Choice,
    Collection,
    Domain,
    Either,
    Format,
    Integer,
    Mapping,
    Real,
    Row,
    Shape,
    Text,
    Variable,
)
from samewise.core.forks import no_fork
from samewise.inputs.expressions import Scope, evaluator, names_in

T = TypeVar("T")

CONTAINERS: dict[str, Any] = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}
_REMEMBERED = 32


def per_domain(prepare: Callable[[Domain], T]) -> Callable[[Domain], T]:
    """Remembers by identity, since hashing a domain costs as much as drawing from it."""
    known: dict[int, tuple[Domain, T]] = {}
    lock = threading.Lock()

    def remembered(domain: Domain) -> T:
        if (entry := known.get(id(domain))) is None:
            entry = (domain, prepare(domain))
            with no_fork(), lock:
                known[id(domain)] = entry
                if len(known) > _REMEMBERED:
                    del known[next(iter(known))]
        return entry[1]

    return remembered


def parts(shape: Shape) -> Iterator[Shape]:
    """The shape and all those inside it, lengths included."""
    yield shape
    inner: tuple[Shape, ...] = ()
    match shape:
        case Text():
            inner = (shape.length,)
        case Collection():
            inner = (shape.length, shape.item)
        case Mapping():
            inner = (shape.length, shape.key, shape.value)
        case Row(inner) | Either(inner):
            pass
    for part in inner:
        yield from parts(part)


def names_used(shape: Shape) -> frozenset[str]:
    """The variables, row names and positions that a shape's bounds read."""
    names: frozenset[str] = frozenset()
    for part in parts(shape):
        if isinstance(part, (Integer, Real)):
            names |= names_in(part.low) | names_in(part.high)
        if isinstance(part, Integer):
            names |= names_in(part.where)
    return names


def limits(shape: Integer, scope: Scope) -> tuple[Any, Any]:
    """The whole numbers at the ends of a range, with an infinity for an open end."""
    low, high = shape.low, shape.high
    if type(low) is not int:
        low = -math.inf if low is None else math.ceil(evaluator(low)(scope))
    if type(high) is not int:
        high = math.inf if high is None else math.floor(evaluator(high)(scope))
    return low, high


def real_limits(shape: Real, scope: Scope) -> tuple[float, float]:
    low, high = evaluator(shape.low)(scope), evaluator(shape.high)(scope)
    return -math.inf if low is None else low, math.inf if high is None else high


def exact_length(shape: Shape) -> int | float | str | None:
    """The one length that a text or collection can have, if there is only one."""
    if isinstance(shape, (Text, Collection)) and shape.length.low == shape.length.high:
        return shape.length.low
    return None


def format_of(shape: Shape) -> Format | None:
    """A text's format, unless the statement has since said what its characters are, or bounded its length."""
    if not isinstance(shape, Text) or shape.alphabet or shape.template or shape.length.high is not None:
        return None
    return shape.format


def record_shape(fields: dict[str, Shape], optional: Iterable[str] = ()) -> Mapping:
    """A dictionary with these keys."""
    values = tuple(dict.fromkeys(fields.values()))
    value = values[0] if len(values) == 1 else Either(values)
    missable = tuple(key for key in optional if key in fields)
    length = Integer(len(fields) - len(missable), len(fields))
    return Mapping(Choice(tuple(fields)), value, length, tuple(fields.items()), missable)


def with_strictness(shape: Shape, strict: bool) -> Shape:
    """The shape, with every format in it made strict, or not."""
    match shape:
        case Text(format=Format() as format):
            shape = replace(shape, format=replace(format, strict=strict))
        case Collection():
            shape = replace(shape, item=with_strictness(shape.item, strict))
        case Mapping(fields=(_, *_)):
            shape = record_shape({key: with_strictness(value, strict) for key, value in shape.fields}, shape.optional)
        case Mapping():
            shape = replace(shape, key=with_strictness(shape.key, strict), value=with_strictness(shape.value, strict))
        case Row():
            shape = replace(shape, items=tuple(with_strictness(item, strict) for item in shape.items))
        case Either(options):
            shape = Either(tuple(with_strictness(option, strict) for option in options))
    return shape


@per_domain
def in_order(domain: Domain) -> tuple[Variable, ...]:
    """The variables, each after those that its bounds read."""
    by_name = {variable.name: variable for variable in domain.variables}
    needs = {name: sorted(names_used(v.shape) & by_name.keys() - {name}) for name, v in by_name.items()}
    try:
        return tuple(by_name[name] for name in TopologicalSorter(needs).static_order())
    except CycleError:
        return domain.variables


@per_domain
def counts(domain: Domain) -> frozenset[str]:
    """The names of the numbers that some length follows."""
    sized = (part for v in domain.variables for part in parts(v.shape) if isinstance(part, (Text, Collection)))
    return frozenset(name for part in sized for name in names_in(part.length.low))
