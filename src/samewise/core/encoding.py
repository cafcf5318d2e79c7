"""Values as tagged JSON, which is how they leave the sandbox. Decoding runs no code and trusts nothing.

None, booleans, machine-sized integers, floats, strings and lists are themselves. All else is an object with one key:
its tag. `worker.flattening` writes this form.
"""

import functools
import json
import operator
from collections import Counter
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from typing import Any

from samewise.core.values import Drained, Record

MAX_DEPTH = 100
_MOST_DIGITS = 2_500
"""Arithmetic on longer fractions and decimals is quadratic, so they are kept as records, which compare exactly."""
_MOST_COLLISIONS = 100
_REMEMBERED_SIZE = 2000
_SCALARS = frozenset([bool, int, float, str])


class Unreadable:
    """Stands for text that is no encoding. It equals nothing else, not even another of its kind."""


class _Decimal(Decimal):
    def __eq__(self, other: object) -> bool:
        # Python would first convert the integer, in quadratic time, though one so long equals no decimal of ours.
        return not (isinstance(other, int) and other.bit_length() > 8 * _MOST_DIGITS) and super().__eq__(other)

    __hash__ = Decimal.__hash__


def _decimal(text: str) -> Decimal | float | Record:
    number = _Decimal(text)
    if not number.is_finite():
        return float(number)
    is_short = len(text) < _MOST_DIGITS and abs(number.adjusted()) < _MOST_DIGITS
    return number if is_short else Record("Decimal", {"value": text})


def _fraction(numerator: int, denominator: int) -> Fraction | Record:
    if max(int.bit_length(numerator), int.bit_length(denominator)) < 4 * _MOST_DIGITS:
        return Fraction(numerator, denominator)
    return Record("Fraction", {"numerator": numerator, "denominator": denominator})


def _hashed(kind: Callable[[list[Any]], Any], items: list[Any], keys: list[Any]) -> Any:
    """Keys that share one hash would take quadratic time to store."""
    if len(keys) > _MOST_COLLISIONS:
        sizes = Counter(map(hash, keys)).values()
        if sum(map(operator.mul, sizes, sizes)) > _MOST_COLLISIONS * len(keys):
            raise ValueError("too many keys collide")
    return kind(items)


_READERS: dict[str, Callable[[Any], Any]] = {
    "int": lambda digits: int(digits, 16),
    "tuple": tuple,
    "set": lambda items: _hashed(frozenset, items, items),
    "dict": lambda pairs: _hashed(dict, pairs, [key for key, _ in pairs]),
    "bytes": bytes.fromhex,
    "complex": lambda parts: complex(*parts),
    "fraction": lambda parts: _fraction(*parts),
    "decimal": lambda text: _decimal(str(text)),
    "drained": lambda parts: Drained(tuple(parts[0]), bool(parts[1])),
    "record": lambda parts: Record(str(parts[0]), {str(name): value for name, value in parts[1]}),
}


def _read_tagged(tagged: dict[str, Any]) -> Any:
    [(tag, content)] = tagged.items()
    return _READERS[tag](content)


_decoder = json.JSONDecoder(object_hook=_read_tagged)


def decode(text: str) -> Any:
    """The value may be shared with other callers, so it must not be changed."""
    return _decode_remembered(text) if len(text) < _REMEMBERED_SIZE else _decode(text)


def _decode(text: str) -> Any:
    try:
        value = _decoder.decode(text)
    except (ValueError, TypeError, LookupError, ArithmeticError, RecursionError):
        return Unreadable()
    return value if text.count("[") <= MAX_DEPTH or _is_shallow(value) else Unreadable()


_decode_remembered = functools.lru_cache(maxsize=256)(_decode)


def _is_shallow(value: Any) -> bool:
    """Whatever compares or shows a value recurses, so depth is checked once, here, level by level."""
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        wholes = [each if type(each) is list else _parts(each) for each in level if each and type(each) not in _SCALARS]
        level = list(chain.from_iterable(wholes))
        if not level:
            return True
    return False


def _parts(value: Any) -> Any:
    match value:
        case list() | tuple() | frozenset():
            return value
        case dict():
            return [*value, *value.values()]
        case Record():
            return value.fields.values()
        case Drained():
            return value.items
    return ()
