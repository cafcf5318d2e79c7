"""Objects in the user's examples, written as samewise shows them: `Point(x=1)`, `ListNode(1, ListNode(2))`.

Only a few types of the standard library are made here. Any other object is a `Record`, which the sandbox builds.
"""

import datetime
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from samewise.core import nodes
from samewise.core.encoding import decode
from samewise.core.values import Drained, Record
from samewise.worker.flattening import encode

_LIBRARY_RECORDS = ("numpy.array", "pandas.DataFrame", "pandas.Series", "collections.deque")


def make_object(name: str, arguments: list[Any], keywords: dict[str, Any]) -> Any:
    """Raises ValueError, TypeError or ArithmeticError."""
    library, _, kind = name.rpartition(".")
    if library in ("", "datetime", "decimal", "fractions") and kind in _MAKERS:
        return _MAKERS[kind](*arguments, **keywords)
    if name not in _LIBRARY_RECORDS and (library or not name[0].isupper()):
        raise ValueError("it holds code, where only literal values and objects can be read")
    if arguments:
        raise ValueError(f"the fields of {name} need their names, as in {name}(field=...)")
    return Record(name, keywords)


def _moment(kind: type) -> Callable[..., Any]:
    """With all the fields that a program's answer would have."""
    return lambda *arguments, **keywords: decode(encode(kind(*arguments, **keywords)))


def _node(kind: type) -> Callable[..., Record]:
    def linked(value: Any) -> Any:
        return nodes.link(value.name, value.fields["values"], kind) if isinstance(value, Record) else value

    def make(*arguments: Any, **keywords: Any) -> Record:
        root = kind(*map(linked, arguments), **{name: linked(value) for name, value in keywords.items()})
        if (values := nodes.unlink(kind.__name__, root)) is None:
            raise ValueError(f"a {kind.__name__} links only to others, or to None")
        return Record(kind.__name__, {"values": values})

    return make


def _decimal(value: str | int | float) -> Decimal:
    if (number := Decimal(value)).is_snan():
        raise ValueError("a signalling NaN cannot be compared")
    return number


def _fraction(numerator: int, denominator: int = 1) -> Fraction:
    """Not from text, in which a short exponent could ask for any number of digits."""
    return Fraction(numerator, denominator)


_MAKERS: dict[str, Callable[..., Any]] = {
    **{kind.__name__: _moment(kind) for kind in (datetime.date, datetime.datetime, datetime.time, datetime.timedelta)},
    **{kind.__name__: _node(kind) for kind in (nodes.ListNode, nodes.TreeNode)},
    "Decimal": _decimal,
    "Fraction": _fraction,
    "iter": lambda items: Drained(tuple(items)),
}
