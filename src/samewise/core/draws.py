"""Compares two random programs by what holds of every draw: types, shapes, ranges, and the parts that never vary.

Each draw is reduced to features, by their place in the value. Two programs differ if a feature is constant in both
but not the same, or if chance would hardly explain how many draws of one lie beyond all of the other's, or how much
more often it has some value.
"""

import functools
import json
import math
from collections import Counter, defaultdict
from collections.abc import Hashable
from typing import Any

from samewise.core.encoding import decode
from samewise.core.trace import REPEATABLE
from samewise.core.values import Drained, Record
from samewise.core.world import MOST_DRAWS

Place = tuple[Hashable, ...]
Features = dict[tuple[Place, Hashable], Any]

_UNLIKELY = 1e-5
"""The chance, for one feature, that two programs with one distribution are told apart."""
_FEW = 12
_SHORT = 20
_CONSTANTS = ("types", "items", "contents", "sizes")
_DESCRIBED = (int, float, str, list, tuple, dict, frozenset, Record)
_BOUNDS = ("highest", "lowest", "longest", "shortest")


def are_alike(first: str, second: str, aspects: frozenset[str]) -> bool:
    """Of the draws in two traces, which are untrusted."""
    ours, theirs = _features_of(first, aspects), _features_of(second, aspects)
    if not ours or not theirs:
        return False
    for key in dict.fromkeys(key for draw in (*ours, *theirs) for key in draw):
        mine, other = [draw.get(key) for draw in ours], [draw.get(key) for draw in theirs]
        if key[1] in _CONSTANTS and len(set(mine)) == len(set(other)) == 1 and mine[0] != other[0]:
            return False
        if _outruns(key[1], mine, other) or _outruns(key[1], other, mine):
            return False
    return True


def varies(text: str) -> bool:
    draws = _features_of(text, frozenset(["files", "arguments", "output"]))
    return any(draw != draws[0] for draw in draws)


def summary(text: str) -> str:
    """How often the first answer came, where there are only a few. Otherwise the range of numbers, or more answers."""
    draws = _features_of(text, frozenset())
    counts = Counter((kind, str(answer)) for kind, answer, _ in json.loads(text)[: len(draws)]) if draws else Counter()
    if 0 < len(counts) <= len(draws) / _FEW:
        return f"in {next(iter(counts.values()))} of {len(draws)} draws"
    highs, lows = ([v for draw in draws for (_, name), v in draw.items() if name == bound] for bound in _BOUNDS[:2])
    if highs:
        return f"one of {len(draws)} draws, with numbers from {-max(lows):g} to {max(highs):g}"
    others = [answer for kind, answer in counts if kind == "value" and len(answer) <= _SHORT and answer[:1] == '"'][1:5]
    return f"one of {len(draws)} draws" + (
        f", like {', '.join(repr(decode(each)) for each in others)}" if others else ""
    )


def _outruns(feature: Hashable, mine: list[Any], other: list[Any]) -> bool:
    """Fisher's exact test, which assumes nothing of the distribution."""
    if feature in _BOUNDS:
        mine, other = ([each for each in side if each is not None] for side in (mine, other))
        limit = max(other, default=math.inf)
        counts = {(sum(each > limit for each in mine), 0)}
    else:
        seen = Counter(other)
        counts = {(count, seen[value]) for value, count in Counter(mine).items() if count > seen[value]}
    return any(
        sum(math.comb(len(mine), ours + more) * math.comb(len(other), theirs - more) for more in range(theirs + 1))
        < _UNLIKELY * math.comb(len(mine) + len(other), ours + theirs)
        for ours, theirs in counts
    )


@functools.lru_cache(maxsize=64)
def _features_of(text: str, aspects: frozenset[str]) -> list[Features]:
    try:
        return [_features(kind, answer, dict(seen), aspects) for kind, answer, seen in json.loads(text)[:MOST_DRAWS]]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return []


def _features(kind: str, answer: str, seen: dict[str, str], aspects: frozenset[str]) -> Features:
    parts: dict[Place, list[Any]] = defaultdict(list)
    _gather(decode(answer) if kind == "value" else f"raises {answer}", (), parts)
    for name in sorted((aspects | {REPEATABLE}) & seen.keys()):
        _gather(decode(seen[name]), (name,), parts)
    features: Features = {}
    for place, values in parts.items():
        features |= {(place, name): value for name, value in _describe(values).items()}
    return features


def _gather(value: Any, place: Place, parts: dict[Place, list[Any]]) -> None:
    """The items of a collection share a place. Those of a tuple, a short row or a record have their own as well."""
    if isinstance(value, Drained):
        value = list(value.items)
    parts[place].append(value)
    if isinstance(value, Record):
        for name, field in value.fields.items():
            _gather(field, (*place, name), parts)
    elif isinstance(value, dict):
        is_record = len(value) <= _FEW and all(isinstance(key, str) for key in value)
        for key, item in sorted(value.items(), key=lambda pair: str(pair[0])):
            _gather(key, (*place, "keys"), parts)
            _gather(item, (*place, ("key", key) if is_record else "values"), parts)
    elif isinstance(value, list | tuple | frozenset):
        is_row = len(value) <= _FEW and (isinstance(value, tuple) or (isinstance(value, list) and "*" in place[-1:]))
        for position, item in enumerate(sorted(value, key=str) if isinstance(value, frozenset) else value):
            _gather(item, (*place, position if is_row else "*"), parts)


def _describe(values: list[Any]) -> dict[Hashable, Any]:
    numbers = [float(f"{each:.6g}") for each in values if type(each) in (int, float) and abs(each) < 1e300]
    texts = [each for each in values if isinstance(each, str)]
    sizes = [len(each) for each in values if isinstance(each, str | bytes | list | tuple | dict | frozenset)]
    others = [repr(each) for each in values if not isinstance(each, _DESCRIBED) or isinstance(each, bool)]
    features: dict[Hashable, Any] = {
        "types": frozenset("number" if type(each) in (int, float) else type(each).__name__ for each in values),
        "items": hash((*numbers, *texts, *others)),
        "contents": hash((*sorted(numbers), *sorted(texts), *sorted(others))),
    }
    if sizes:
        features |= {"sizes": hash(tuple(sizes)), "longest": max(sizes), "shortest": -min(sizes)}
    if numbers:
        features |= {"highest": max(numbers), "lowest": -min(numbers), "whole": all(map(float.is_integer, numbers))}
    if len(items := numbers or texts) > 1:
        features |= {"repeats": len(set(items)) < len(items), "sorted": items == sorted(items)}
    if len(members := {*numbers, *texts}) <= 3 * _FEW:
        features |= {("has", member): True for member in members}
    letters = set("".join(texts))
    for test in (str.isdigit, str.islower, str.isupper, str.isspace):
        features[test.__name__] = any(map(test, letters))
    features["symbols"] = not all(letter.isalnum() or letter.isspace() for letter in letters)
    return features
