"""Values seen in a problem, which are likelier than others to sit on a program's boundaries."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from samewise.core.program import Example
from samewise.inputs.patterns import matching_strings, near_misses

T = TypeVar("T")

_MOST = 64
_LONGEST_TEXT = 80
_SCANNED = 20_000
_SIZES = tuple(1024**power for power in range(2, 6))
"""Where code that counts bytes changes its unit."""
_NUMBER = r"(?<![\w.])-?\d{1,19}(?:\.\d{1,12})?(?![\w])"
_IN_CODE = re.compile(
    rf"""\"\"\"[\s\S]*?(?:\"\"\"|\Z)|'''[\s\S]*?(?:'''|\Z)|#.*|"([^"\n]{{0,80}})"|'([^'\n]{{0,80}})'|({_NUMBER})"""
)
_MEMBER = re.compile(r"(?m)^[ \t]{1,8}([A-Z]\w{0,30}) = ")
"""Of an enumeration, which may be looked up by name."""
_IN_PROSE = re.compile(rf"""(?<!")"([^"\n]{{1,40}})"|(?<!\w)'([^'\n]{{1,40}})'(?!\w)|({_NUMBER})""")


@dataclass(frozen=True, slots=True)
class Pool:
    ints: tuple[int, ...] = ()
    floats: tuple[float, ...] = ()
    strings: tuple[str, ...] = ()
    """Literals in the programs and the statement, and the examples' strings."""
    words: tuple[str, ...] = ()
    characters: str = ""
    texts: tuple[str, ...] = ()
    """The examples' strings alone, which show what real input looks like."""
    disputed: tuple[str, ...] = ()
    """The strings that some programs have and others lack."""
    matches: tuple[str, ...] = ()
    """Strings that match the programs' regular expressions, and then some that just miss."""

    @classmethod
    def gather(cls, prompt: str, sources: Iterable[str], examples: Sequence[Example]) -> Self:
        shown = [leaf for example in examples for leaf in _leaves(example.args)]
        sources = list(sources)
        holders = Counter(value for source in sources for value in dict.fromkeys(_literals(_IN_CODE, source)))
        # A constant that some programs lack is where they are likeliest to differ, so it goes first.
        disputed = [value for value, count in holders.items() if count < len(sources)]
        matches = matching_strings(sources)
        members = [name for source in sources if "Enum)" in source for name in _MEMBER.findall(source[:_SCANNED])]
        written = [*disputed[: _MOST // 4], *matches, *members, *map(str.lower, members), *holders]
        values = [*written, *_literals(_IN_PROSE, prompt), *shown]
        texts = _first(v for v in shown if isinstance(v, str) and "\n" not in v and len(v) <= _LONGEST_TEXT)
        strings = _first([*texts, *(v for v in values if isinstance(v, str) and len(v) <= _LONGEST_TEXT)])
        strings = tuple(string for string in strings if string.isprintable())
        return cls(
            ints=_first([*(value for value in values if type(value) is int), *(_SIZES if 1024 in values else ())]),
            floats=_first(value for value in values if type(value) is float and abs(value) < 1e18),
            strings=strings,
            words=_first(word for string in strings for word in string.split()),
            characters="".join(dict.fromkeys("".join(strings))),
            texts=texts,
            disputed=_first(value for value in disputed if value in strings),
            matches=_first([*matches, *near_misses(matches)]),
        )


def _first(values: Iterable[T]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(values))[:_MOST]


def _literals(pattern: re.Pattern[str], text: str) -> Iterator[Any]:
    for double, single, number in pattern.findall(text[:_SCANNED]):
        if number:
            yield float(number) if "." in number else int(number)
        elif (string := double or single) and string != "__main__" and "\\" not in string:
            yield string


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, dict):
        value = list(value.items())
    elif isinstance(value, set | frozenset):
        value = sorted(value, key=repr)
    if isinstance(value, list | tuple):
        for item in value:
            yield from _leaves(item)
    else:
        yield value
