"""After one variable has been changed, brings the others back in line with it."""

from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from typing import Any

from samewise.core.domain import INDICES, Collection, Domain, Integer, Row, Shape, Text
from samewise.inputs.expressions import UNDEFINED, Scope, evaluator, names_in
from samewise.inputs.membership import allows_case
from samewise.inputs.shapes import exact_length, in_order, limits, parts

_MOST_GROWTH = 64


def changed(
    domain: Domain, case: Scope, name: str, value: Any, edit: Callable[[Any], Any] | None = None
) -> Scope | None:
    """The case with a new value for one variable, or None if no legal case has it.

    `edit` is the change of length that gave the value, to be made as well to the sequences that run parallel to it.
    """
    result = {**case, name: value}
    if not domain.relations or not allows_case(domain, result):
        with suppress(*UNDEFINED):
            _follow_lengths(domain, case, result, name, edit)
            scope = dict(result)
            for variable in in_order(domain):
                if variable.name in result:
                    result[variable.name] = scope[variable.name] = _fitted(variable.shape, result[variable.name], scope)
    return result if allows_case(domain, result) else None


def _follow_lengths(domain: Domain, old: Scope, new: Scope, name: str, edit: Callable[[Any], Any] | None) -> None:
    shapes = {variable.name: variable.shape for variable in domain.variables if variable.name in old}
    own = exact_length(shapes[name])
    if edit:
        for other, shape in shapes.items():
            length = exact_length(shape)
            is_tied = (isinstance(own, str) and own in (length, f"len({other})")) or length == f"len({name})"
            if other != name and is_tied:
                new[other] = edit(old[other])
    value, shape = new[name], shapes[name]
    while isinstance(shape, (Text, Collection)):
        _recount(exact_length(shape), len(value), new)
        if isinstance(shape, Text) or not value:
            return
        value, shape = next(iter(value)), shape.item


def _recount(expression: Any, length: int, case: Scope) -> None:
    """Moves the one number that a length follows until it gives that length."""
    names = [name for name in names_in(expression) if type(case.get(name)) is int]
    if len(names) == 1 and len(names_in(expression)) == 1 and evaluator(expression)(case) != length:
        for count in (length, length + 1, length - 1, length + 2, length // 2, length // 3):
            if evaluator(expression)({**case, names[0]: count}) == length:
                case[names[0]] = count
                return


def _fitted(shape: Shape, value: Any, scope: Scope, depth: int = 0) -> Any:
    """The value clamped, cut or padded to the shape's ranges."""
    if isinstance(shape, Integer) and type(value) is int:
        low, high = limits(shape, scope)
        return max(low, min(value, high))
    if isinstance(shape, Row) and len(value) == len(shape.items):
        cells = []
        for position, item in enumerate(shape.items):
            cells.append(_fitted(item, value[position], scope, depth))
            scope[shape.names[position] if shape.names else ""] = cells[-1]
        return type(value)(cells)
    if isinstance(shape, Text):
        return _resized(value, *limits(shape.length, scope))
    if isinstance(shape, Collection) and isinstance(value, (list, tuple)):
        items = list(_resized(value, *limits(shape.length, scope)))
        if _is_bounded(shape.item):
            index = INDICES[min(depth, 2)]
            items = [_fitted(shape.item, items[scope[index]], scope, depth + 1) for scope[index] in range(len(items))]
        return type(value)(sorted(items, reverse=shape.order == "descending") if shape.order else items)
    return value


def _is_bounded(shape: Shape) -> bool:
    return any(isinstance(part, Integer) and (part.low is not None or part.high is not None) for part in parts(shape))


def _resized(value: Any, low: Any, high: Any) -> Any:
    if len(value) > high:
        return value[: max(high, 0)]
    if value and 0 < low - len(value) <= _MOST_GROWTH:
        padding = [deepcopy(value[position % len(value)]) for position in range(low - len(value))]
        return value + ("".join(padding) if isinstance(value, str) else type(value)(padding))
    return value
