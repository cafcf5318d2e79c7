"""Strings that match the programs' own regular expressions, or nearly do, which random text almost never does.

The expressions are untrusted, so they are only ever spelt out here, and never matched against anything.
"""

import ast
import re
import string
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import zip_longest
from random import Random
from typing import Any

from samewise.core.limits import guarded_parsing, parse_python

_TAKE_A_PATTERN = frozenset(
    ["compile", "match", "fullmatch", "search", "findall", "finditer", "sub", "subn", "split", "contains", "extract"]
)
_MAY_HAVE_ONE = ("re.", "from re ", "regex", ".str.", "pattern")
_ORDINARY = frozenset(string.ascii_letters + string.digits + " ")
_MOST_PATTERNS, _EACH, _LONGEST, _LONGEST_PATTERN = 6, 4, 80, 300
_FUEL = 100_000


def matching_strings(sources: Iterable[str]) -> list[str]:
    """A few for each pattern, the first patterns' first."""
    suspects = (source for source in sources if any(sign in source for sign in _MAY_HAVE_ONE))
    patterns = list(dict.fromkeys(pattern for source in suspects for pattern in _patterns_in(source)))
    each_ones = [strings_matching(pattern, Random(0), _EACH) for pattern in patterns[:_MOST_PATTERNS]]
    return list(dict.fromkeys(text for texts in zip_longest(*each_ones) for text in texts if text))


def strings_matching(pattern: str, rng: Random, count: int) -> list[str]:
    """At most `count`, shorter ones first. Anchors and look-arounds may be passed over, so one may just miss."""
    from rstr.xeger import Xeger

    strings = []
    for attempt in range(count if len(pattern) <= _LONGEST_PATTERN else 0):
        # A pattern may be invalid, or hold what cannot be spelt: a condition, a class with no printable member.
        with suppress(re.error, SyntaxError, LookupError, _TooLongError), guarded_parsing():
            strings.append(Xeger(_Frugal(rng.random()), star_plus_limit=1 + attempt % 4).xeger(pattern))
    return [each for each in dict.fromkeys(strings) if 0 < len(each) <= _LONGEST]


def near_misses(matches: Sequence[str]) -> list[str]:
    """Each match with the slips on which anchors, `match` and `fullmatch`, flags and `\\d` part ways."""
    return [
        slip
        for text in matches
        for slip in (text + "\n", text + "!", " " + text, text.swapcase(), text[:-1], re.sub("[0-9]", "٣", text))
        if slip not in matches
    ]


def _patterns_in(source: str) -> Iterator[str]:
    """Constants that are given to `re` or to pandas' `.str`, or whose name says that they are patterns."""
    try:
        nodes = list(ast.walk(parse_python(source)))
    except SyntaxError:
        return
    bound = dict(pair for node in nodes for pair in _bindings(node))
    found = [value for name, value in bound.items() if re.search("(?i)pattern|regex", name)]
    for node in nodes:
        match node:
            case ast.Call(ast.Attribute(ast.Name("re" | "regex") | ast.Attribute(_, "str"), name), [first, *_]):
                pass
            case ast.Call(ast.Name(name), [first, *_]) if "from re " in source:
                pass
            case _:
                continue
        if name in _TAKE_A_PATTERN:
            found.append(bound.get(first.id, first) if isinstance(first, ast.Name) else first)
    texts = (each.value for each in found if isinstance(each, ast.Constant) and isinstance(each.value, str))
    yield from (text for text in texts if len(text) > 1)


def _bindings(node: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    match node:
        case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
            yield name, value
        case ast.arguments(args=parameters, defaults=defaults):
            yield from zip((each.arg for each in reversed(parameters)), reversed(defaults), strict=False)


class _TooLongError(Exception):
    pass


class _Frugal(Random):
    """Chance for `Xeger` that favours ordinary characters, is the same in every process, and limits its work."""

    _fuel = _FUEL

    def choice(self, options: Any) -> Any:
        self._spend(len(options))
        if options and isinstance(options[0], str):  # They may come in the order of a set.
            ordinary = sorted(_ORDINARY.intersection(options))
            options = ordinary if ordinary and self.random() < 0.85 else sorted(options)
        return super().choice(options)

    def randint(self, low: int, high: int) -> int:
        count = low if high < low else super().randint(low, min(high, low + 3) if self.random() < 0.8 else high)
        self._spend(count * _LONGEST_PATTERN)
        return count

    def _spend(self, amount: int) -> None:
        self._fuel -= amount
        if self._fuel < 0:
            raise _TooLongError
