"""Strings that match the regular expressions in the programs, which random text almost never does."""

import ast
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from random import Random
from re import _parser  # type: ignore[attr-defined, unused-ignore]
from typing import Any

from samewise.core.limits import guarded_parsing

_PATTERN = re.compile(r"""(?:\bre\.\w+\(\s*|(?i:pattern|regex)\w{0,30} ?= ?)(r?(?:'[^'\n]{2,200}'|"[^"\n]{2,200}"))""")
_CATEGORIES = {"CATEGORY_DIGIT": "0159", "CATEGORY_WORD": "abZ1_", "CATEGORY_SPACE": "  \t"}
_ANYTHING = "ab1 .-Z"
_MOST_PATTERNS, _EACH, _LONGEST = 6, 4, 80


def matching_strings(sources: Iterable[str]) -> list[str]:
    literals = dict.fromkeys(literal for source in sources if "re." in source for literal in _PATTERN.findall(source))
    rng, strings = Random(0), []
    for literal in list(literals)[:_MOST_PATTERNS]:
        with suppress(re.error, SyntaxError), guarded_parsing():
            tree = _parser.parse(ast.literal_eval(literal))
            strings += ["".join(_spell(tree, rng, [4 * _LONGEST])) for _ in range(_EACH)]
    return [string for string in strings if 0 < len(string) <= _LONGEST]


def _spell(tree: Any, rng: Random, fuel: list[int]) -> Iterator[str]:
    """Anchors and look-arounds are passed over, so a string may just miss, which is as telling."""
    for operation, value in tree:
        fuel[0] -= 1
        match str(operation):
            case _ if fuel[0] < 0:
                return
            case "LITERAL":
                yield chr(value)
            case "ANY" | "NOT_LITERAL":
                yield rng.choice(_ANYTHING)
            case "IN":
                yield _member(value, rng)
            case "SUBPATTERN":
                yield from _spell(value[-1], rng, fuel)
            case "BRANCH":
                yield from _spell(rng.choice(value[1]), rng, fuel)
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                low, high, inside = value
                for _ in range(min(rng.randint(low, min(high, low + 3)), _LONGEST)):
                    yield from _spell(inside, rng, fuel)


def _member(options: list[Any], rng: Random) -> str:
    if str(options[0][0]) == "NEGATE":
        return rng.choice(_ANYTHING)
    kind, value = rng.choice(options)
    if str(kind) == "RANGE":
        return chr(rng.choice((*value, rng.randint(*value))))
    return chr(value) if str(kind) == "LITERAL" else rng.choice(_CATEGORIES.get(str(value), _ANYTHING))
