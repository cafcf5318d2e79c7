"""The types of the frames, arrays and dates that examples pass, and those values as plain data to be mutated.

The values come out of the sandbox, so they are untrusted: only their numbers and texts are ever sent back in.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from samewise.core.domain import BOOLEAN, Choice, Collection, Either, Integer, Real, Shape, Text
from samewise.core.values import Record
from samewise.inputs.declared import filled, shape_of
from samewise.inputs.forms import (
    AWARE_MOMENT,
    MOMENT,
    Form,
    array_form,
    list_form,
    series_form,
    table_form,
    timestamp_form,
)

_MANY_ROWS, _MOST_ROWS, _MOST_COLUMNS, _MOST_LABELS = 12, 30, 20, 30
_LARGEST = 1e18
_SCALARS = (type(None), bool, int, float, str)


class Observed(NamedTuple):
    form: Form
    plain: Callable[[Any], Any]
    """From such a value to the plain one that the form builds it from, or to `...` if there is none."""


def is_plain_data(value: Any) -> bool:
    if isinstance(value, dict):
        return is_plain_data(list(value.items()))
    return all(map(is_plain_data, value)) if isinstance(value, list | tuple) else isinstance(value, _SCALARS)


def observed_form(value: Any) -> Observed | None:
    match value:
        case Record("pandas.DataFrame", {"data": list(rows), "columns": list(columns)}):
            return _frame(rows, columns)
        case Record("pandas.Series", {"data": [_, *_] as items}) if column := _column(items):
            shape = Collection(column.shape, _rows(items))
            return None if column.build else Observed(series_form(shape), lambda it: _cells(_field(it, "data")))
        case Record("numpy.array", {"object": [_, *_] as items}) if inner := _array_item(items):
            return Observed(array_form(Collection(inner, _rows(items))), lambda it: _cells(_field(it, "object")))
        case Record("datetime.datetime", fields):
            return Observed(AWARE_MOMENT if fields.get("tzinfo") else MOMENT, lambda _: ...)
        case [first, *_] if isinstance(value, list) and (item := observed_form(first)):
            form = list_form(item.form, Integer(1))
            return Observed(form, lambda items: list(map(item.plain, items)) if isinstance(items, list) else ...)
    return None


def _field(value: Any, name: str) -> list[Any]:
    found = value.fields.get(name) if isinstance(value, Record) else None
    return found[:_MOST_ROWS] if isinstance(found, list) else [...]


def _frame(rows: list[Any], names: list[Any]) -> Observed | None:
    is_table = all(isinstance(row, list) and len(row) == len(names) for row in rows)
    if not (rows and is_table and 0 < len(names) <= _MOST_COLUMNS and all(isinstance(n, str | int) for n in names)):
        return None
    columns = {name: _column([row[at] for row in rows]) for at, name in enumerate(names)}
    known = {name: form for name, form in columns.items() if form}
    if len(known) < len(names):
        return None

    def plain(frame: Any) -> Any:
        is_alike = _field(frame, "columns") == names
        return [tuple(_cells(row)) for row in _field(frame, "data") if isinstance(row, list)] if is_alike else ...

    return Observed(table_form("pandas.DataFrame", known, _rows(rows)), plain)


def _cells(values: list[Any]) -> list[Any]:
    def cell(value: Any) -> Any:
        match value:
            case float() if math.isnan(value):
                return None
            case float():
                return round(value, 3)
            case Record("pandas.Timestamp", {"text": str(text)}):
                return text
            case list():
                return _cells(value)
        return value

    return list(map(cell, values))


def _column(values: list[Any]) -> Form | None:
    cells = _cells(values[:_MOST_ROWS])
    present = [cell for cell in cells if cell is not None]
    if not present or not is_plain_data(present):
        return None
    if isinstance(values[0], Record):
        return timestamp_form(Choice(tuple(dict.fromkeys(map(str, present)))))
    if all(isinstance(cell, str) for cell in present):
        shape: Shape = Choice(tuple(dict.fromkeys(present))[:_MOST_LABELS])
    elif all(isinstance(cell, list) for cell in present) and (item := _array_item(present)):
        shape = item
    else:
        shape = _numbers(present) or filled(shape_of(present), Collection(Text()))
    return Form(Either((shape, shape, shape, Choice((None,)))) if len(present) < len(cells) else shape)


def _numbers(values: Sequence[Any]) -> Shape | None:
    """About their range, so that a threshold among the other arguments still falls inside it."""
    kinds = set(map(type, values))
    if kinds == {bool}:
        return BOOLEAN
    if not kinds <= {int, float} or not all(abs(value) < _LARGEST for value in values):
        return None
    low, high = math.floor(min(values)), math.ceil(max(values))
    if set(values) <= {0, 1} and len(values) > 3:
        return Choice((0, 1))
    return Integer(low, max(high, low + 9)) if kinds == {int} else Real(low, max(high, low + 1))


def _array_item(items: list[Any]) -> Shape | None:
    """The shape of one of these items, with every length but the outermost fixed."""
    if not items or not all(isinstance(item, list) for item in items):
        cells = _cells(items)
        shape = _numbers([cell for cell in cells if cell is not None] or [""])
        return Either((shape, shape, shape, Choice((None,)))) if shape and None in cells else shape
    widths = set(map(len, items))
    inner = _array_item([cell for item in items for cell in item])
    return Collection(inner, Integer(min(widths), max(widths))) if inner else None


def _rows(rows: list[Any]) -> Integer:
    """An example with many rows may need them, for a model to be fitted."""
    return Integer(_MANY_ROWS if len(rows) > _MANY_ROWS else min(len(rows), 2))
