"""The numbers that make sense for a parameter, going by its name and its default."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from samewise.core.domain import Choice, Collection, Domain, Either, Integer, Real, Row, Shape, Text
from samewise.core.program import Args
from samewise.inputs.guessing.clues import Clues
from samewise.inputs.guessing.wording import words_of

_SEED = re.compile(r"\bseed\b|^random state$")
_COUNT = re.compile(r"^(?:n|num|number of) \w|\w (?:count|size|length|len)$|^(?:rows|cols|columns|periods|bins)$")
_SPREAD = re.compile(r"^(?:sigma|std|std dev|stddev|standard deviation)$")
_SHARE = re.compile(r"\b(?:probability|prob|fraction|ratio|test size)$")
_SPEAKS_OF_SIGNS = re.compile(r"(?i)\bnegative|\bpositive|less than (?:0|1|zero|or equal)|\bzero\b")
_LOW, _HIGH = frozenset(["min", "start", "low", "lower", "begin"]), frozenset(["max", "end", "high", "upper", "stop"])


def sensible_number(shape: Shape, name: str, default: Any, clues: Clues) -> Shape | None:
    """None if nothing is known, or the shape is no plain number or pair of them."""
    words = " ".join(words_of(name))
    if isinstance(default, tuple) and len(default) == 2 and all(type(each) in (int, float) for each in default):
        low, high = default
        return (
            Choice((default, (low, high + high - low), (low + 1, high + 1)))
            if isinstance(shape, Collection | Row)
            else None
        )
    if shape not in (Integer(), Real(), Either((Integer(), Real()))):
        return None
    if _SEED.search(words):
        return Choice(tuple(dict.fromkeys([default if type(default) is int else 0, 0, 1, 42])))
    if (_SHARE.search(words) and shape != Integer()) or (type(default) is float and 0 < default < 1):
        return Choice(tuple(dict.fromkeys([default if type(default) is float else 0.5, 0.5, 0.25, 0.75])))
    if type(default) in (int, float) and (_LOW | _HIGH) & set(words.split()):
        # The other end may be left at its default, which this one must not pass.
        step = -1 if _LOW & set(words.split()) else 1
        return Choice((default, default + 1, default + step * (abs(default) // 2)))
    is_count = _COUNT.search(words) or (words in ("n", "size", "length") and clues.uses_data_libraries)
    is_size = is_count or _SPREAD.search(words) or (type(default) in (int, float) and default > 0)
    if not is_size or _SPEAKS_OF_SIGNS.search(clues.statement):
        return None
    if "more rows" in clues.lessons.wanted and is_count and not (type(default) is int and default < 10):
        return Integer(20)
    if shape == Integer() or is_count:
        return Integer(1 if clues.uses_data_libraries else 0)
    return Real(0.5 if clues.uses_data_libraries else 0)


def ordered_pairs(domain: Domain, clues: Clues, shown: Sequence[Args]) -> Iterator[str]:
    """Such as `start_date <= end_date`, unless the statement speaks of what to do otherwise."""
    for (one, low), (other, high) in combinations(enumerate(domain.variables), 2):
        below, above = words_of(low.name), words_of(high.name)
        is_pair = (
            (len(below) > 1 or clues.uses_data_libraries)
            and _LOW & set(below)
            and _HIGH & set(above)
            and set(below) - _LOW == set(above) - _HIGH
        )
        if not is_pair or not _has_order(low.shape) or not _has_order(high.shape):
            continue
        is_kept = all(args[one] <= args[other] for args in shown if other < len(args))
        if is_kept and not re.search(r"(?i)\b(?:greater|later|earlier|before|after|less)\b", clues.statement):
            yield f"{low.name} <= {high.name}"


def _has_order(shape: Shape) -> bool:
    if isinstance(shape, Text):
        format = shape.format
        return bool(format and format.name == "date" and format.strict and format.details[0].startswith("%Y-%m"))
    return isinstance(shape, Integer | Real) or shape == Either((Integer(), Real()))
