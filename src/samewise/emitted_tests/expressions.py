"""Python source for calls and expected values. All that a program gave is written as a literal, and so stays text."""

import ast
import cmath
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from samewise.core.comparison import Rules
from samewise.core.display import show_value
from samewise.core.limits import parse_python
from samewise.core.nodes import BINARY_TREE, LINKED_LIST
from samewise.core.values import Drained, Record

_LIBRARY_CLASSES = {"Decimal": "decimal", "Fraction": "fractions"}
_BUILT_IN_NAMES = ("float", "set", "frozenset", "complex", "bytearray", "range", "iter")
_CONTAINERS = "list | tuple | set | frozenset | dict | str | bytes"


class Writer:
    """Notes in `modules` and `helpers` what its source needs."""

    def __init__(self, rules: Rules, source: str, entry: str) -> None:
        self.rules, self._source = rules, source
        self._own = {entry, "Solution", LINKED_LIST, BINARY_TREE}
        self.modules: set[str] = set()
        self.helpers: set[str] = set()

    def expression(self, pasteable: str) -> ast.expr:
        """With each name led to the program, or to a module."""
        [statement] = parse_python(pasteable).body
        assert isinstance(statement, ast.Expr)
        for node in list(ast.walk(statement)):
            match node:
                case ast.Call(ast.Name(name)):
                    node.func = ast.Name(self._callable(name))
                case ast.Attribute(ast.Name(name)):
                    self.modules.add(name)
                case ast.Constant(int(number)) if number.bit_length() > 10_000:
                    node.value = _Hexadecimal(number)
        return statement.value

    def argument(self, value: Any) -> str:
        return ast.unparse(self.expression(show_value(value)))

    def described(self, actual: str) -> str:
        self.helpers.add("described")
        return f"described({actual})"

    def asserts(self, actual: str, value: Any, rivals: Sequence[Any], *, any_order: bool = False) -> Iterator[str]:
        """A plain `==` wherever that tells the value from its rivals as samewise's own comparison does."""
        is_iterator = isinstance(value, Drained) and not value.endless
        plain = list(value.items) if is_iterator else value
        # An object may claim to equal anything, and a dictionary's keys equal a set.
        liars = (Record, Drained) if holds(value, frozenset) else (Record,)
        if not _is_plain(plain) or any(holds(each, *liars) for each in rivals):
            yield f"assert {self.described(actual)} == {show_value(value)!r}"
        elif value is None:
            yield f"assert {actual} is None"
        elif is_iterator and rivals:
            yield f"result = {actual}"
            yield f"assert not isinstance(result, {_CONTAINERS})"
            yield f"assert list(result) == {self._literal(plain, disputed=True)}"
        elif is_iterator:
            yield f"assert list({actual}) == {self._literal(plain)}"
        elif any_order and isinstance(value, list) and value[1:] and all(type(each) is list for each in rivals):
            yield f"assert sorted({actual}, key=repr) == sorted({self.argument(value)}, key=repr)"
        else:
            yield f"assert {actual} == {self._literal(value, disputed=bool(rivals))}"

    def _literal(self, value: Any, *, disputed: bool = False, hashed: bool = False) -> str:
        def each(items: Iterable[Any], hashed: bool = hashed) -> list[str]:
            return [self._literal(item, disputed=disputed, hashed=hashed) for item in items]

        match value:
            # Within the tolerance of a large float lies an integer, which samewise takes for another answer.
            case float() if not (hashed or math.isinf(value) or (disputed and abs(value) * self.rules.relative >= 0.5)):
                self.helpers.add("approx")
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

    def _callable(self, name: str) -> str:
        if name in self._own or re.search(rf"(?m)^(?:class {name}\b|{name} *=)", self._source):
            return f"program.{name}"
        if name in _BUILT_IN_NAMES:
            return name
        if name in _LIBRARY_CLASSES:
            self.modules.add(_LIBRARY_CLASSES[name])
            return f"{_LIBRARY_CLASSES[name]}.{name}"
        if re.search(rf"(?m)^from \S+ import .*\b{name}\b", self._source):
            return f"program.{name}"
        self.helpers.add("class_of")
        return f"class_of(program, {name!r})"


class _Hexadecimal(int):
    """Python refuses to write or read so many decimal digits."""

    def __repr__(self) -> str:
        return hex(self)


def holds(value: Any, *kinds: type) -> bool:
    return any(isinstance(part, kinds) for part in _parts(value))


def _is_plain(value: Any) -> bool:
    simple = (int, float, str, bytes, type(None), Decimal, Fraction, list, tuple, dict, frozenset)
    return all(isinstance(p, simple) or (isinstance(p, complex) and cmath.isfinite(p)) for p in _parts(value))


def _parts(value: Any) -> Iterator[Any]:
    yield value
    inner = value.items() if isinstance(value, dict) else value.items if isinstance(value, Drained) else value
    if isinstance(value, list | tuple | set | frozenset | dict | Drained):
        for item in inner:
            yield from _parts(item)
