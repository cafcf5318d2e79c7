"""Assertions on a value. All that a program gave is written as a literal, and so stays text."""

import ast
import cmath
import math
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from samewise.core.comparison import Rules
from samewise.core.display import show_value
from samewise.core.values import Drained, Record
from samewise.emitted_tests.libraries import is_a_librarys, library_asserts
from samewise.emitted_tests.names import Names

TASK = "TASK"
"""The file's constant for the statement."""
_CONTAINERS = "list | tuple | set | frozenset | dict | str | bytes"
_SIMPLE = (int, float, str, bytes, type(None), Decimal, Fraction, list, tuple, dict, frozenset)
_BUILT_FROM_FIELDS = {
    "datetime.date": ("year", "month", "day"),
    "datetime.datetime": ("year", "month", "day", "hour", "minute", "second", "microsecond", "tzinfo"),
    "datetime.time": ("hour", "minute", "second", "microsecond", "tzinfo"),
    "datetime.timedelta": ("days", "seconds", "microseconds"),
    "collections.deque": ("iterable",),
}


class Writer:
    def __init__(self, rules: Rules, names: Names, task: str = "") -> None:
        """`task` is the statement by which the sandbox described the values of libraries, if it had one."""
        self.rules, self.names, self.task = rules, names, task
        self.uses_approx = self.uses_task = False

    def argument(self, value: Any) -> str:
        return self.names.expression(show_value(value))

    def described(self, actual: str) -> str:
        self.uses_task = bool(self.task)
        return f"{self.names.helper('described')}({actual}{f', {TASK}' if self.task else ''})"

    def asserts(self, actual: str, value: Any, rivals: Sequence[Any], *, any_order: bool = False) -> Iterator[str]:
        """A plain `==` wherever that tells the value from its rivals as samewise's own comparison does."""
        is_iterator = isinstance(value, Drained) and not value.endless
        plain = list(value.items) if is_iterator else value
        if is_a_librarys(value):
            is_disputed = any(getattr(each, "name", None) != value.name for each in rivals)
            yield from library_asserts(self.names, self.rules, actual, value, is_disputed=is_disputed)
        elif isinstance(value, tuple) and any(map(is_a_librarys, value)):
            yield from self._parts(actual, value, rivals)
        elif not self._can_be_written(plain) or any(self._may_lie(each, value) for each in rivals):
            yield f"assert {self.described(actual)} == {show_value(value)!r}"
        elif value is None:
            yield f"assert {actual} is None"
        elif is_iterator:
            if rivals:
                yield f"assert not isinstance({actual}, {_CONTAINERS})"
            yield f"assert list({actual}) == {self._literal(plain, disputed=bool(rivals))}"
        elif any_order and isinstance(value, list) and value[1:] and all(type(each) is list for each in rivals):
            yield f"assert sorted({actual}, key=repr) == sorted({self.argument(value)}, key=repr)"
        elif isinstance(value, bool):
            # Not `is`, which numpy's booleans fail.
            yield (
                f"assert {actual} == {value}"
                if _rivals_share_its_truth(value, rivals)
                else f"assert {'' if value else 'not '}{actual}"
            )
        else:
            yield f"assert {actual} == {self._literal(value, disputed=bool(rivals))}"

    def _parts(self, actual: str, value: tuple[Any, ...], rivals: Sequence[Any]) -> Iterator[str]:
        yield f"assert isinstance({actual}, tuple) and len({actual}) == {len(value)}"
        alike = [each for each in rivals if isinstance(each, tuple) and len(each) == len(value)]
        for place, part in enumerate(value):
            yield from self.asserts(f"{actual}[{place}]", part, [each[place] for each in alike])

    def _may_lie(self, rival: Any, value: Any) -> bool:
        """An object may claim to equal anything, and a dictionary's keys equal a set."""
        is_strange = any(isinstance(part, Record) and not self._is_built_again(part) for part in parts_of(rival))
        return is_strange or (holds(value, frozenset) and holds(rival, Drained))

    def _can_be_written(self, value: Any) -> bool:
        return all(
            isinstance(part, _SIMPLE)
            or (isinstance(part, complex) and cmath.isfinite(part))
            or (isinstance(part, Record) and self._is_built_again(part))
            for part in parts_of(value)
        )

    def _is_built_again(self, record: Record) -> bool:
        """Whether calling its class on its fields gives an equal object."""
        if record.name in _BUILT_FROM_FIELDS:
            return tuple(record.fields) == _BUILT_FROM_FIELDS[record.name]
        defined = self.names.classes.get(record.name)
        if defined is None or holds(record, Drained) or any(part != part for part in parts_of(record)):
            return False
        if any(ast.unparse(base).endswith("Enum") for base in defined.bases):
            return tuple(record.fields) == ("value",) and not holds(record.fields["value"], Record)
        return tuple(record.fields) == _dataclass_fields(defined)

    def _literal(self, value: Any, *, disputed: bool = False, hashed: bool = False) -> str:
        def each(items: Iterable[Any], hashed: bool = hashed) -> list[str]:
            return [self._literal(item, disputed=disputed, hashed=hashed) for item in items]

        match value:
            # Within the tolerance of a large float lies an integer, which samewise takes for another answer.
            case float() if not (hashed or math.isinf(value) or (disputed and abs(value) * self.rules.relative >= 0.5)):
                self.uses_approx = True
                return f"approx({show_value(value)})"
            case list():
                return f"[{', '.join(each(value))}]"
            case tuple():
                return f"({', '.join(each(value))}{',' * (len(value) == 1)})"
            case dict():
                pairs = zip(each(value, hashed=True), each(value.values()), strict=True)
                return f"{{{', '.join(f'{key}: {item}' for key, item in pairs)}}}"
            case frozenset():
                members = f"{{{', '.join(sorted(each(value, hashed=True)))}}}" if value else "set()"
                return f"frozenset({members})" if hashed else members
        return self.argument(value)


def _rivals_share_its_truth(value: bool, rivals: Sequence[Any]) -> bool:
    return any(isinstance(each, Drained) or bool(each) == value for each in rivals)


def _dataclass_fields(defined: ast.ClassDef) -> tuple[str, ...] | None:
    """None unless it is a dataclass that neither builds nor compares itself in a way of its own."""
    decorators = [ast.unparse(each).removeprefix("dataclasses.") for each in defined.decorator_list]
    methods = {each.name for each in defined.body if isinstance(each, ast.FunctionDef)}
    options = {node.arg for node in ast.walk(defined) if isinstance(node, ast.keyword)}
    if defined.bases or [each.partition("(")[0] for each in decorators] != ["dataclass"]:
        return None
    if methods & {"__init__", "__post_init__", "__eq__"} or options & {"init", "eq", "compare"}:
        return None
    return tuple(ast.unparse(each.target) for each in defined.body if isinstance(each, ast.AnnAssign))


def holds(value: Any, *kinds: type) -> bool:
    return any(isinstance(part, kinds) for part in parts_of(value))


def parts_of(value: Any) -> Iterator[Any]:
    yield value
    match value:
        case dict():
            inner: Iterable[Any] = value.items()
        case Record(fields=fields):
            inner = fields.values()
        case Drained(items):
            inner = items
        case _:
            inner = value if isinstance(value, list | tuple | set | frozenset) else ()
    for item in inner:
        yield from parts_of(item)
