"""Whether an input lies inside a domain."""

from typing import Any

from samewise.core.domain import (
    INDICES,
    SELF,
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
)
from samewise.core.program import Args
from samewise.inputs.cases import is_opaque, unpack
from samewise.inputs.expressions import UNDEFINED, Scope, evaluator, holds, names_in
from samewise.inputs.rules import all_distinct, is_ordered, keeps
from samewise.inputs.shapes import CONTAINERS, format_of, limits, real_limits


def contains(domain: Domain, args: Args) -> bool:
    if is_opaque(domain):
        return len(args) == 1 and isinstance(args[0], str)
    cases = unpack(domain, args)
    return cases is not None and allows(domain, cases)


def allows(domain: Domain, cases: list[Scope]) -> bool:
    """`contains`, for an input that is already unpacked."""
    return all(allows_case(domain, case) for case in cases) and within_totals(domain, cases)


def within_totals(domain: Domain, cases: list[Scope]) -> bool:
    layout = domain.layout
    if layout is None or layout.cases is None:
        return True
    try:
        return fits(layout.cases, len(cases), {}) and all(
            sum(map(evaluator(expression), cases)) <= limit for expression, limit in layout.totals
        )
    except UNDEFINED:
        return False


def allows_case(domain: Domain, case: Scope) -> bool:
    scope = dict(case)
    try:
        for variable in domain.variables:
            if variable.name in case and not fits(variable.shape, case[variable.name], scope):
                return False
    except UNDEFINED:
        return False
    # A relation says nothing about a call that leaves off an optional argument of it.
    return all(holds(relation, case) for relation in domain.relations if names_in(relation) <= case.keys())


def fits(shape: Shape, value: Any, scope: Scope, depth: int = 0) -> bool:
    """Whether a value has a shape. Writes positions and row names into `scope`, and may raise one of `UNDEFINED`."""
    match shape:
        case Integer():
            low, high = limits(shape, scope)
            scope[SELF] = value
            return isinstance(value, int) and low <= value <= high and (not shape.where or holds(shape.where, scope))
        case Collection():
            return isinstance(value, CONTAINERS[shape.kind]) and _fits_collection(shape, list(value), scope, depth)
        case Text():
            return isinstance(value, str) and fits(shape.length, len(value), scope) and _fits_letters(shape, value)
        case Row():
            return isinstance(value, CONTAINERS[shape.kind]) and _fits_row(shape, value, scope, depth)
        case Real():
            low, high = real_limits(shape, scope)
            return isinstance(value, (int, float)) and not (value < low or value > high)
        case Choice(values):
            return value in values
        case Either(options):
            return any(fits(option, value, scope, depth) for option in options)
        case Mapping(fields=(_, *_)):
            return isinstance(value, dict) and _fits_record(shape, value, scope)
        case Mapping():
            return (
                isinstance(value, dict)
                and fits(shape.length, len(value), scope)
                and all(fits(shape.key, k, scope) and fits(shape.value, v, scope) for k, v in value.items())
            )
    return True


def _fits_letters(shape: Text, value: str) -> bool:
    if shape.template:
        return len(value) == len(shape.template) and all(map(str.__contains__, shape.template, value))
    if (format := format_of(shape)) and format.strict:
        from samewise.inputs.formats import is_well_formed

        return is_well_formed(format, value)
    return shape.alphabet is None or not value.strip(shape.alphabet)


def _fits_record(shape: Mapping, value: dict[Any, Any], scope: Scope) -> bool:
    fields = dict(shape.fields)
    has_its_keys = fields.keys() - shape.optional <= value.keys() <= fields.keys()
    return has_its_keys and all(fits(fields[key], item, scope) for key, item in value.items())


def _fits_row(shape: Row, value: Any, scope: Scope, depth: int) -> bool:
    if len(value) != len(shape.items):
        return False
    scope.update(zip(shape.names, value, strict=False))
    return all(fits(item, cell, scope, depth) for item, cell in zip(shape.items, value, strict=True))


def _fits_collection(shape: Collection, items: list[Any], scope: Scope, depth: int) -> bool:
    if not fits(shape.length, len(items), scope):
        return False
    item = shape.item
    if items and isinstance(item, Integer) and not item.where and not _varies(item):
        low, high = limits(item, scope)
        if not (all(isinstance(value, int) for value in items) and low <= min(items) and max(items) <= high):
            return False
    else:
        for scope[INDICES[min(depth, 2)]], value in enumerate(items):
            if not fits(item, value, scope, depth + 1):
                return False
    return (
        (not shape.distinct or all_distinct(items))
        and (not shape.order or is_ordered(items, shape.order))
        and (not shape.rectangular or len(set(map(len, items))) <= 1)
        and all(keeps(rule, shape, items, scope) for rule in shape.rules)
    )


def _varies(shape: Integer) -> bool:
    return not (names_in(shape.low).isdisjoint(INDICES) and names_in(shape.high).isdisjoint(INDICES))
