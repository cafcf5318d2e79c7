"""Builds legal values of a domain, leaving every free choice to a `Style`.

Each shape is compiled once to a maker of many values at a time. Rows are made a column at a time, so the same code
serves a list of three items and one of a million.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

from samewise.core.domain import (
    INDICES,
    SELF,
    Choice,
    Collection,
    Either,
    Integer,
    Mapping,
    Real,
    Row,
    Shape,
    Text,
    Variable,
)
from samewise.inputs.drawing.arranging import arranged, room_for
from samewise.inputs.drawing.style import DeadEndError, Style
from samewise.inputs.expressions import Scope, holds, names_in
from samewise.inputs.rules import identity
from samewise.inputs.shapes import CONTAINERS, format_of, limits, names_used, real_limits

Columns = dict[str, Sequence[Any]]
"""The names whose value differs from one item to the next."""
Maker = Callable[[Style, Scope, Columns, int], list[Any]]

_SPENT = " spent"
"""The key in a scope, which no variable can have, for the sum of all the lengths so far."""
_STEPS = [step for distance in range(1, 120) for step in (distance, -distance)]


@dataclass(frozen=True, slots=True)
class _Place:
    """Where in an input a shape stands."""

    counts: frozenset[str] = frozenset()
    name: str = ""
    depth: int = 0
    varying: frozenset[str] = frozenset()


def variable_maker(variable: Variable, counts: frozenset[str]) -> Maker:
    """`counts` names the numbers that some length follows."""
    return _maker(variable.shape, _Place(counts, variable.name))


def make_one(shape: Shape, style: Style, scope: Scope) -> Any:
    return _maker(shape, _Place(depth=1))(style, scope, {}, 1)[0]


def _maker(shape: Shape, place: _Place) -> Maker:
    if isinstance(shape, Row):
        return _rows(shape, place)
    if isinstance(shape, Either):
        return _alternatives([_maker(option, place) for option in shape.options])
    if place.varying and (used := sorted(names_used(shape) & place.varying)):
        if isinstance(shape, Integer):
            return _dependent_integers(shape, used)
        return _one_by_one(_maker(shape, _Place(place.counts, place.name, place.depth)), used)
    match shape:
        case Integer():
            return _integers(shape, place)
        case Real():
            return _reals(shape)
        case Choice(values):
            return lambda style, _scope, _columns, count: style.picks(values, count)
        case Text():
            return _texts(shape, place.depth)
        case Collection():
            return _collections(shape, place)
        case Mapping(fields=(_, *_)):
            return _records(shape, place)
        case Mapping():
            pairs = _maker(Collection(Row((shape.key, shape.value)), shape.length), place)
            return lambda *request: [{identity(k): v for k, v in items} for items in pairs(*request)]
    return lambda style, scope, columns, count: _maker(style.anything(), place)(style, scope, columns, count)


def _range(shape: Integer, scope: Scope) -> tuple[Any, Any]:
    low, high = limits(shape, scope)
    if low > high:
        raise DeadEndError
    return low, high


def _nearest_allowed(where: str, value: int, low: Any, high: Any, scope: Scope) -> int:
    scope[SELF] = value
    if holds(where, scope):
        return value
    for step in _STEPS:
        scope[SELF] = value + step
        if low <= value + step <= high and holds(where, scope):
            return value + step
    raise DeadEndError(where)


def _length(shape: Integer, style: Style, scope: Scope, depth: int, room: Any = None) -> int:
    low, high = limits(shape, scope)
    low, high = max(low, 0), high if room is None else min(high, room)
    if low > high:
        raise DeadEndError
    length = low if low == high else style.length(shape, low, high, depth)
    scope[_SPENT] = scope.get(_SPENT, 0) + length
    if scope[_SPENT] > style.budget:
        raise DeadEndError("the input would be too large")
    return _nearest_allowed(shape.where, length, low, high, scope) if shape.where else length


def _integers(shape: Integer, place: _Place) -> Maker:
    def make(style: Style, scope: Scope, _columns: Columns, count: int) -> list[Any]:
        low, high = _range(shape, scope)
        values = style.integers(shape, low, high, count) if place.depth else [style.scalar(shape, low, high)]
        if not shape.where:
            return values
        moved = {value: _nearest_allowed(shape.where, value, low, high, scope) for value in set(values)}
        return [moved[value] for value in values]

    if place.name in place.counts:
        return lambda style, scope, _columns, count: [_length(shape, style, scope, place.depth) for _ in range(count)]
    return make


def _dependent_integers(shape: Integer, used: list[str]) -> Maker:
    """A value is `_UNMADE` where its range is empty."""

    def ends(side: int, scope: Scope, columns: Columns, count: int) -> list[Any]:
        bound = (shape.low, shape.high)[side]
        alone = Integer(bound) if side == 0 else Integer(None, bound)
        if names_in(bound).isdisjoint(used):
            return [limits(alone, scope)[side]] * count
        if bound in columns:
            return list(columns[str(bound)])
        return [limits(alone, row)[side] for row in _each_row(scope, columns, used)]

    def make(style: Style, scope: Scope, columns: Columns, count: int) -> list[Any]:
        lows, highs = ends(0, scope, columns, count), ends(1, scope, columns, count)
        values: list[Any] = style.between(shape, lows, highs)
        if shape.where:
            for position, row in enumerate(_each_row(scope, columns, used)):
                try:
                    values[position] = _nearest_allowed(
                        shape.where, values[position], lows[position], highs[position], row
                    )
                except DeadEndError:
                    lows[position], highs[position] = 1, 0
        return [value if low <= high else _UNMADE for value, low, high in zip(values, lows, highs, strict=True)]

    return make


class _Unmade(int):
    """Stands where a cell's range came out empty. Being a number, it lets the later columns be made."""


_UNMADE = _Unmade()


def _each_row(scope: Scope, columns: Columns, used: list[str]) -> Iterator[Scope]:
    """The scope, set in turn to each row."""
    if len(used) == 1:
        for value in columns[used[0]]:
            scope[used[0]] = value
            yield scope
        return
    for values in zip(*[columns[name] for name in used], strict=True):
        scope.update(zip(used, values, strict=True))
        yield scope


def _one_by_one(make: Maker, used: list[str]) -> Maker:
    return lambda style, scope, columns, _count: [make(style, row, {}, 1)[0] for row in _each_row(scope, columns, used)]


def _reals(shape: Real) -> Maker:
    def make(style: Style, scope: Scope, _columns: Columns, count: int) -> list[Any]:
        low, high = real_limits(shape, scope)
        if low > high:
            raise DeadEndError
        values = style.reals(low, high, count)
        return values if shape.places is None else [round(value, shape.places) + 0.0 for value in values]

    return make


def _texts(shape: Text, depth: int) -> Maker:
    def one(style: Style, scope: Scope) -> str:
        if shape.template:
            return "".join(map(style.rng.choice, shape.template))
        length = _length(shape.length, style, scope, depth)
        low, high = (length, length) if shape.length.where else limits(shape.length, scope)
        return style.text(shape.alphabet, length, max(low, 0), high)

    if not (format := format_of(shape)):
        return lambda style, scope, _columns, count: [one(style, scope) for _ in range(count)]

    from samewise.inputs.drawing.formatted import formatted_text

    def one_formatted(style: Style, scope: Scope) -> str:
        text = formatted_text(format, style, scope)
        return one(style, scope) if text is None else text

    return lambda style, scope, _columns, count: [one_formatted(style, scope) for _ in range(count)]


def _records(shape: Mapping, place: _Place) -> Maker:
    keys = [key for key, _ in shape.fields]
    make_rows = _rows(Row(tuple(value for _, value in shape.fields)), place)

    def make(style: Style, scope: Scope, columns: Columns, count: int) -> list[Any]:
        records = [dict(zip(keys, row, strict=True)) for row in make_rows(style, scope, columns, count)]
        for key in shape.optional:
            for record in compress(records, style.picks((False, True, False, False), count)):
                del record[key]
        return records

    return make


def _alternatives(makers: list[Maker]) -> Maker:
    def make(style: Style, scope: Scope, columns: Columns, count: int) -> list[Any]:
        chosen = style.rng.choices(range(len(makers)), k=count)
        made = {}
        for option in sorted(set(chosen)):
            own: Columns = {
                name: list(compress(column, map(option.__eq__, chosen))) for name, column in columns.items()
            }
            made[option] = iter(makers[option](style, scope, own, chosen.count(option)))
        return [next(made[option]) for option in chosen]

    return make


def _rows(shape: Row, place: _Place) -> Maker:
    names = shape.names or ("",) * len(shape.items)
    makers = [
        _maker(item, _Place(place.counts, name, max(place.depth, 1), place.varying | set(names[:position])))
        for position, (name, item) in enumerate(zip(names, shape.items, strict=True))
    ]
    may_fail = bool(names_used(shape) & (place.varying | set(shape.names)))
    container = CONTAINERS[shape.kind]

    def make(style: Style, scope: Scope, columns: Columns, count: int) -> list[Any]:
        columns, cells = dict(columns), []
        for name, make_column in zip(names, makers, strict=True):
            cells.append(make_column(style, scope, columns, count))
            columns[name] = cells[-1]
        rows = list(map(container, zip(*cells, strict=True))) if cells else [container() for _ in range(count)]
        if may_fail and any(_Unmade in set(map(type, column)) for column in cells):
            whole = [row for row in rows if _Unmade not in map(type, row)]
            return [container(style.rng.choice(whole)) if _Unmade in map(type, row) else row for row in rows]
        return rows

    return make


def _collections(shape: Collection, place: _Place) -> Maker:
    index = INDICES[min(place.depth, 2)]
    item = shape.item
    width_name = f"{index}_width"
    if shape.rectangular and isinstance(item, Text | Collection):
        width: Integer | None = item.length
        item = replace(item, length=Integer(width_name, width_name))
    else:
        width = None
    make_items = _maker(item, _Place(place.counts, "", place.depth + 1, frozenset([index])))
    is_free = names_used(item).isdisjoint(INDICES)
    may_fail = not is_free and isinstance(item, Integer)
    container = CONTAINERS[shape.kind]

    def one(style: Style, scope: Scope) -> Any:
        length = _length(shape.length, style, scope, place.depth, room_for(shape, scope))
        # Items may be bounded by the size of the very collection that they are in.
        scope[place.name] = range(length)
        if width:
            scope[width_name] = _length(width, style, scope, place.depth + bool(place.depth))
            scope[place.name] = [range(scope[width_name])] * length

        def more(count: int) -> list[Any]:
            items = make_items(style, scope, {index: range(count)}, count) if count else []
            if may_fail and _Unmade in set(map(type, items)):
                raise DeadEndError
            return items

        items = arranged(shape, style, scope, more, length, is_free)
        return items if container is list else container(map(identity, items) if "set" in shape.kind else items)

    return lambda style, scope, _columns, count: [one(style, scope) for _ in range(count)]
