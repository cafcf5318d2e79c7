"""Turns what a program returned into the tagged JSON of `core.encoding`, by structure alone.

Subclasses of built-in types are read through the built-in's own methods, so a program's `__eq__`, `__repr__` or
`__iter__` never decides what its value is.
"""

import array
import collections
import datetime
import enum
import itertools
import json
import re
import types
from collections.abc import ItemsView, Iterable, Iterator, KeysView, ValuesView
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from samewise.core.encoding import MAX_DEPTH
from samewise.core.nodes import BINARY_TREE, LINKED_LIST, unlink
from samewise.core.values import Record

MAX_DRAINED = 10_000

_PLAIN = frozenset({type(None), bool, float, str})
_HEAP_TYPE = 1 << 9
_dumps = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode

# What identifies a value of a library's type, where its attributes would not: the arguments that build it again.
_FIELDS: dict[type, tuple[str, ...]] = {
    datetime.datetime: ("year", "month", "day", "hour", "minute", "second", "microsecond", "tzinfo"),
    datetime.date: ("year", "month", "day"),
    datetime.time: ("hour", "minute", "second", "microsecond", "tzinfo"),
    datetime.timedelta: ("days", "seconds", "microseconds"),
    re.Match: ("string", "regs"),
    re.Pattern: ("pattern", "flags"),
    slice: ("start", "stop", "step"),
}


class OpaqueError(Exception):
    """The value has nothing to compare. Calling two such values equal would be agreement without evidence."""


@dataclass(frozen=True, slots=True)
class Flattened:
    """A part of a value that was flattened earlier."""

    data: Any


def encode(value: Any) -> str:
    kind = type(value)
    if kind is bool:
        return "true" if value else "false"
    return str(value) if kind is int and value.bit_length() < 64 else _dumps(flatten(value, {}))


def flatten(value: Any, above: dict[int, int]) -> Any:
    """`above` gives the depth of each container that holds this value, which is how cycles end."""
    kind = type(value)
    if kind in _PLAIN:
        return value
    if kind is int:
        return value if value.bit_length() < 64 else {"int": hex(value)}
    if kind is Flattened:
        return value.data
    identity = id(value)
    if identity in above:
        return {"record": ["cycle", [["up", len(above) - above[identity]]]]}
    if len(above) >= MAX_DEPTH - 1:
        raise OpaqueError(f"nested more than {MAX_DEPTH} deep")
    above[identity] = len(above)
    try:
        return _flatten_compound(value, above)
    finally:
        del above[identity]


def _each(items: Iterable[Any], above: dict[int, int]) -> list[Any]:
    return [item if type(item) is int and item.bit_length() < 64 else flatten(item, above) for item in items]


def _flatten_compound(value: Any, above: dict[int, int]) -> Any:
    kind = type(value)
    if issubclass(kind, list):
        return _each(list.__iter__(value), above)
    if issubclass(kind, tuple):
        return {"tuple": _each(tuple.__iter__(value), above)}
    if issubclass(kind, dict):
        return {"dict": [_each(pair, above) for pair in dict.items(value)]}
    if issubclass(kind, (set, frozenset)):
        members = set.__iter__(value) if issubclass(kind, set) else frozenset.__iter__(value)
        return {"set": _each(members, above)}
    if (scalar := _flatten_scalar(value, above)) is not None:
        return scalar
    if kind.__module__.partition(".")[0] == "numpy" and hasattr(value, "tolist") and not value.shape:
        return flatten(value.item(), above)
    if isinstance(value, (Iterator, range, KeysView, ValuesView, ItemsView)):
        items = list(itertools.islice(value, MAX_DRAINED + 1))
        return {"drained": [_each(items[:MAX_DRAINED], above), len(items) > MAX_DRAINED]}
    record = _as_record(value)
    return {"record": [record.name, [[name, flatten(field, above)] for name, field in record.fields.items()]]}


def _flatten_scalar(value: Any, above: dict[int, int]) -> Any:
    kind = type(value)
    if issubclass(kind, int):
        return flatten(int.__add__(value, 0), above)
    if issubclass(kind, float):
        return float.__mul__(value, 1.0)
    if issubclass(kind, str):
        return "".join(str.__iter__(value))
    if issubclass(kind, (bytes, bytearray, memoryview)):
        return {"bytes": memoryview(value).hex()}
    if issubclass(kind, complex):
        return {"complex": [float(value.real), float(value.imag)]}
    if issubclass(kind, Decimal):
        return {"decimal": Decimal.__str__(value)}
    if isinstance(value, Fraction):
        return {"fraction": _each((value.numerator, value.denominator), above)}
    return None


def _as_record(value: Any) -> Record:
    kind = type(value)
    if kind.__name__ in (LINKED_LIST, BINARY_TREE) and (values := unlink(kind.__name__, value)) is not None:
        return Record(kind.__name__, {"values": values})
    if kind in _FIELDS:
        return Record(f"{kind.__module__}.{kind.__name__}", {name: getattr(value, name) for name in _FIELDS[kind]})
    match value:
        case enum.Enum():
            return Record(kind.__name__, {"value": value.value})
        case collections.deque():
            return Record("collections.deque", {"iterable": list(collections.deque.__iter__(value))})
        case array.array():
            return Record("array.array", {"items": value.tolist()})
        case datetime.tzinfo():
            return Record("datetime.timezone", {"offset": value.utcoffset(None), "name": str(value)})
        case types.MappingProxyType():
            return Record("types.MappingProxyType", {"mapping": dict(value)})
        case BaseException():
            return Record(kind.__name__, {"exception": kind.__name__})
        case type():
            return Record("type", {"name": value.__qualname__})
    return _library_record(value) or Record(kind.__name__, _attributes(value))


def _library_record(value: Any) -> Record | None:
    """Types are recognised by name, so that their libraries are not imported for programs that do not use them."""
    kind = type(value)
    match kind.__module__.partition(".")[0], kind.__name__:
        case "numpy", _ if hasattr(value, "tolist"):
            return Record("numpy.array", {"object": value.tolist()})
        case "pandas", "DataFrame":
            rows = value.to_numpy(dtype=object).tolist()
            return Record("pandas.DataFrame", {"data": rows, "columns": list(value), "index": list(value.index)})
        case "pandas", "Series":
            return Record("pandas.Series", {"data": value.tolist(), "index": list(value.index)})
        case "pandas", _ if hasattr(value, "tolist"):
            return Record("pandas.Index", {"data": value.tolist()})
        case (("pandas" | "pathlib" | "uuid" | "ipaddress") as library, name) if value.__hash__ and not callable(value):
            return Record(f"{library}.{name}", {"text": str(value)})
    return None


def _attributes(value: Any) -> dict[str, Any]:
    kinds = type(value).__mro__[:-1]
    # State kept by a class written in C cannot be seen.
    if not kinds or not all(kind.__flags__ & _HEAP_TYPE or kind is types.SimpleNamespace for kind in kinds):
        raise OpaqueError(type(value).__name__)
    fields = dict(getattr(value, "__dict__", {}))
    for kind in kinds:
        for name, slot in vars(kind).items():
            if isinstance(slot, types.MemberDescriptorType) and not name.startswith("__") and hasattr(value, name):
                fields[name] = slot.__get__(value)
    if not fields and not hasattr(value, "__dict__"):
        raise OpaqueError(type(value).__name__)
    return fields
