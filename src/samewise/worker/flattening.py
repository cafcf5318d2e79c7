"""Turns what a program returned into the tagged JSON of `core.encoding`, by structure alone.

Subclasses of built-in types are read through the built-in's own methods, so a program's `__eq__`, `__repr__` or
`__iter__` never decides what its value is.
"""

import array
import collections
import contextlib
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
from samewise.worker.adapters import Task, described
from samewise.worker.exact_types import IMPLIED_TYPES, describe_type
from samewise.worker.objects import OpaqueError, public_view

MAX_DRAINED = 10_000
UNENTERED = "ContextManager"
"""The name of what a function under `@contextmanager` returns. It has nothing to show until it is entered."""

_PLAIN = frozenset({type(None), bool, float, str})
_ITERABLE_AGAIN = (range, KeysView, ValuesView, ItemsView)
_KNOWN_BY_TEXT = ("pathlib", "uuid", "ipaddress")
_EVERYTHING = Task()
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


@dataclass(frozen=True, slots=True)
class Flattened:
    """A part of a value that was flattened earlier."""

    data: Any


def encode(value: Any) -> str:
    kind = type(value)
    if kind is bool:
        return "true" if value else "false"
    return str(value) if kind is int and value.bit_length() < 64 else Flattener().encode(value)


class Flattener:
    """Also notes what the encoding leaves out."""

    def __init__(self, task: Task = _EVERYTHING, *, takes_parts: bool = False) -> None:
        """`takes_parts`: a part with nothing to compare is marked, and noted in `opaque`, where otherwise it raises."""
        self._task, self._takes_parts = task, takes_parts
        self.opaque: list[str] = []
        self.types: set[str] = set()
        """Those that the encoding does not imply, such as `defaultdict` for what reads as a dictionary."""
        self.drained: dict[int, list[Any]] = {}
        """What each iterator gave, by its id."""
        self._above: dict[int, int] = {}
        """The depth of each container that holds the value at hand, which is how cycles end."""
        self._is_asking = False

    def encode(self, value: Any) -> str:
        return _dumps(self.flatten(value))

    def flatten(self, value: Any) -> Any:
        kind = type(value)
        if kind in _PLAIN:
            return value
        if kind is int:
            return value if value.bit_length() < 64 else {"int": hex(value)}
        if kind is Flattened:
            return value.data
        identity, above = id(value), self._above
        if identity in above:
            return {"record": ["cycle", [["up", len(above) - above[identity]]]]}
        if len(above) >= MAX_DEPTH - 1:
            raise OpaqueError(f"nested more than {MAX_DEPTH} deep")
        if kind not in IMPLIED_TYPES:
            self.types.add("holding " + describe_type(value) if above else describe_type(value))
        above[identity] = len(above)
        try:
            return self._compound(value)
        except OpaqueError as error:
            if len(above) == 1 or self._is_asking or not self._takes_parts:
                raise
            self.opaque.append(str(error))
            return {"record": ["opaque", []]}
        finally:
            del above[identity]

    def _each(self, items: Iterable[Any]) -> list[Any]:
        flatten = self.flatten
        return [item if type(item) is int and item.bit_length() < 64 else flatten(item) for item in items]

    def _compound(self, value: Any) -> Any:
        kind = type(value)
        if issubclass(kind, list):
            return self._each(list.__iter__(value))
        if issubclass(kind, tuple):
            return {"tuple": self._each(tuple.__iter__(value))}
        if issubclass(kind, dict):
            base: Any = collections.OrderedDict if issubclass(kind, collections.OrderedDict) else dict
            return {"dict": [self._each(pair) for pair in base.items(value)]}
        if issubclass(kind, (set, frozenset)):
            return {"set": self._each(set.__iter__(value) if issubclass(kind, set) else frozenset.__iter__(value))}
        if (scalar := self._scalar(value)) is not None:
            return scalar
        if kind.__module__.partition(".")[0] == "numpy" and hasattr(value, "tolist") and not value.shape:
            return self.flatten(value.item())
        if isinstance(value, (Iterator, *_ITERABLE_AGAIN)):
            return self._drain(value)
        if record := _as_record(value, self._task):
            return {"record": [record.name, self._fields(record.fields)]}
        return self._object(value)

    def _scalar(self, value: Any) -> Any:
        kind = type(value)
        if issubclass(kind, int):
            return self.flatten(int.__add__(value, 0))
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
            return {"fraction": self._each((value.numerator, value.denominator))}
        return None

    def _drain(self, iterable: Iterable[Any]) -> Any:
        """As `list` would see it. But an item with an iterator in it is read at once, as `groupby` needs."""
        items = self.drained[id(iterable)] = []
        for item in itertools.islice(iterable, MAX_DRAINED + 1):
            is_lazy = (
                any(hasattr(part, "__next__") for part in item) if type(item) is tuple else hasattr(item, "__next__")
            )
            items.append(Flattened(self.flatten(item)) if is_lazy else item)
        return {"drained": [self._each(items[:MAX_DRAINED]), len(items) > MAX_DRAINED]}

    def _object(self, value: Any) -> Any:
        """An object in a getter's answer is not asked in turn, which might never end."""
        if isinstance(value, contextlib._GeneratorContextManager):
            return {"record": [UNENTERED, []]}
        was_asking = self._is_asking
        fields, answers = public_view(value, may_ask=not was_asking)
        flattened = self._fields(fields)
        self._is_asking = True
        for name, answer in answers.items():
            with contextlib.suppress(OpaqueError):
                flattened.append([name, self.flatten(answer)])
        self._is_asking = was_asking
        return {"record": [type(value).__name__, flattened]}

    def _fields(self, fields: dict[str, Any]) -> list[Any]:
        return [[name, self.flatten(field)] for name, field in fields.items()]


def _as_record(value: Any, task: Task) -> Record | None:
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
    if kind.__module__.partition(".")[0] in _KNOWN_BY_TEXT and value.__hash__ and not callable(value):
        return Record(f"{kind.__module__.partition('.')[0]}.{kind.__name__}", {"text": str(value)})
    return described(value, task)
