"""Names a value's type, with all about it that changes how the value behaves later."""

import array
import collections
import datetime
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import Any

from samewise.worker.adapters import exact_type

IMPLIED_TYPES = frozenset(
    [list, tuple, dict, set, bytes, complex, Decimal, Fraction, datetime.date, datetime.datetime, datetime.timedelta]
)
"""Their encodings already say what they are."""

_SIMPLE = (type(None), bool, int, float, str)


def describe_type(value: Any) -> str:
    """All iterators are one type, since a caller can only read them."""
    name = type(value).__name__
    if isinstance(value, Iterator):
        return "iterator"
    if isinstance(value, collections.defaultdict):
        return f"{name} of {_default(value)}"
    if isinstance(value, collections.deque):
        return name if value.maxlen is None else f"{name} with maxlen {value.maxlen}"
    if isinstance(value, array.array):
        return f"{name} of {value.typecode!r}"
    if isinstance(value, BaseException):
        return f"{name}({', '.join(repr(each) for each in value.args if type(each) in _SIMPLE)})"
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return f"{name}({', '.join(value._fields)})"
    return exact_type(value) or name


def how_raised(error: BaseException, returned: Any) -> list[str]:
    """What decides whether a caller's `except` meets it: its bases, and whether it waits until the result is read."""
    bases = [kind.__name__ for kind in type(error).__mro__[1:] if kind not in Exception.__mro__]
    notes = [f"a kind of {', '.join(bases)}"] if bases and type(error).__module__ != "builtins" else []
    return notes if returned is None else [*notes, "once its result is read"]


def _default(mapping: collections.defaultdict[Any, Any]) -> str:
    """By what the factory makes, since `int` and `lambda: 0` are alike."""
    if mapping.default_factory is None:
        return "nothing"
    made = mapping.default_factory()
    return repr(made) if type(made) in _SIMPLE else type(made).__name__
