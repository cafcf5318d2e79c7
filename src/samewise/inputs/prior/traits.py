"""The traits that an input may have: negative, empty, ragged and so on."""

import re
import string
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import Any, NamedTuple

from samewise.core.domain import Domain
from samewise.core.program import Args

CHARACTERS = {
    "capitals": string.ascii_uppercase,
    "letters": string.ascii_lowercase,
    "digits": string.digits,
    "spaces": " ",
    "symbols": string.punctuation,
}
_CHARACTER_SETS = {name: frozenset(members) for name, members in CHARACTERS.items()}
_HUGE = 900
"""About where recursion on a number overflows the stack."""
_STRAY_SPACES = re.compile(r"^ | $|  |[\t\n]")


class Trait(NamedTuple):
    kind: str
    names: tuple[str, ...]


class Look(NamedTuple):
    """What all the examples of one variable had in common."""

    width: int | None
    """Of its rows, or of itself if it is a tuple or a text."""
    alphabet: str | None


def look_of(values: list[Any]) -> Look:
    rows = [row for value in values for row in _rows(value)]
    widths = {len(row) for row in rows}
    text = "".join(piece for value in values for piece in _texts(value))
    # Brackets or bits: a few characters, each seen again and again, that are not letters.
    is_code = len(text) >= 3 * len(set(text)) > 0 and len(set(text)) <= 4 and not any(map(str.isalpha, text))
    return Look(
        width=len(rows[0]) if len(values) > 1 and len(rows) > 1 and len(widths) == 1 and widths <= {1, 2, 3} else None,
        alphabet="".join(sorted(set(text))) if is_code else None,
    )


def _texts(value: Any) -> list[str]:
    return [item for item in (value if isinstance(value, (list, tuple)) else [value]) if isinstance(item, str)]


def _rows(value: Any) -> list[Any]:
    if isinstance(value, list):
        return [row for row in value if isinstance(row, (list, tuple))]
    return [value] if isinstance(value, (tuple, str)) else []


def traits_of(domain: Domain, args: Args, looks: dict[str, Look]) -> set[Trait]:
    traits = set()
    named = [(variable.name, value) for variable, value in zip(domain.variables, args, strict=False)]
    for name, value in named:
        kinds = kinds_of(value)
        width, alphabet = looks[name]
        if width and any(len(row) != width for row in _rows(value)):
            kinds.add("of another width")
        if alphabet and any(text.strip(alphabet) for text in _texts(value)):
            kinds.add("with other characters")
        traits |= {Trait(kind, (name,)) for kind in kinds}
    for (first, one), (second, other) in combinations(named, 2):
        traits |= {Trait(kind, (second, first)) for kind in _between(one, other)}
    return traits


def kinds_of(value: Any) -> set[str]:
    """The traits that one argument has by itself."""
    kinds = {"given", "huge"} if type(value) is int and abs(value) >= _HUGE else {"given"}
    if type(value) is int and value < 1:
        kinds.add("no size")
    _note(value, "", kinds)
    return kinds


def _between(one: Any, other: Any) -> Iterator[str]:
    sized = (list, tuple, str)
    if isinstance(one, sized) and isinstance(other, sized) and len(one) != len(other):
        yield "of unequal lengths"
    elif isinstance(one, sized) and isinstance(other, int) and len(one) != other:
        yield from ("not the length", "beyond the length")[: 1 + (other > len(one))]
    elif isinstance(one, int) and isinstance(other, int) and one > other:
        yield "out of order"


def _note(value: Any, suffix: str, kinds: set[str]) -> None:
    if type(value) in (int, float):
        if value <= 0:
            kinds.add(("negative" if value else "zero") + suffix)
    elif isinstance(value, (str, list, tuple, set, frozenset, dict)) and not value:
        kinds.add("empty" + suffix)
    elif isinstance(value, str):
        kinds.update(name for name, members in _CHARACTER_SETS.items() if not members.isdisjoint(value))
        if _STRAY_SPACES.search(value):
            kinds.add("stray spaces")
        if not value.isascii():
            kinds.add("beyond ASCII")
    elif isinstance(value, (list, tuple, set, frozenset, dict)):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            _note(item, " item", kinds)
        if len({len(row) for row in value if isinstance(row, (list, tuple))}) > 1:
            kinds.add("ragged")
        if not suffix and not (all(type(item) in (int, float) for item in value) and _ascends(value)):
            kinds.add("unsorted")


def _ascends(numbers: Any) -> bool:
    return all(one <= other for one, other in pairwise(numbers))
