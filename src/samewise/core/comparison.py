"""What "behaves alike" means: the one definition behind clustering, the solver, shrinking and grading."""

import math
import operator
import re
from collections import Counter, deque
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from itertools import chain, compress, starmap
from typing import Any

from samewise.core.encoding import decode
from samewise.core.trace import ASPECTS, DRAWS, Trace
from samewise.core.values import Drained, Record

_NUMBERS = (int, float, complex, Fraction, Decimal)
_NUMERAL = re.compile(r"[-+]?(?:\d{1,400}(?:\.\d{0,400})?|\.\d{1,400})(?:[eE][-+]?\d{1,3})?", re.ASCII)
_FLOAT = re.compile(r"(?<![\w.])\d{1,17}(?:(?:\.\d{1,20})?e-\d{1,3}|\.\d{1,20}(?:e\+\d{1,3})?)")
_TINY = 1e-4
_STRIDE = 4096
_MOST_KEYED = 200_000
"""More items than this are paired off only if Python can sort them itself."""
_MOST_WASTED_STEPS = 200_000
"""Enough to try every pair of some 300 small items. Answers that need more are not alike."""


NOTICED = frozenset(ASPECTS)
"""The policy of `diff`: whatever a caller could notice counts."""
OF_THE_JOB = frozenset(["state", "files", "requests", "commands"])
"""The policy of `check`, before the statement adds what it speaks of."""
DEFAULT_ABSOLUTE = 1e-9
_INSTEAD_OF_A_VALUE = ("files", "requests", "commands", "figures", "arguments", "output", "logs", "warnings")


@dataclass(frozen=True, slots=True, kw_only=True)
class Rules:
    """How much two answers may differ and still be the same answer."""

    script: bool = False
    relative: float = 1e-7
    absolute: float = DEFAULT_ABSOLUTE
    aspects: frozenset[str] = OF_THE_JOB
    """Those that count besides the answer."""
    ignored: frozenset[str] = frozenset()
    """Those that do not count even for a function that returns nothing."""
    lines: bool = False
    """Where a script breaks its lines counts."""
    any_order: bool = False
    any_case: bool = False
    several_answers: bool = False
    """More than one answer is right, so a difference is weak evidence. It does not change what is alike."""

    def with_tolerance(self, tolerance: float) -> "Rules":
        return replace(self, relative=tolerance, absolute=tolerance)


def alike(first: Trace, second: Trace, rules: Rules) -> bool:
    """Whether both gave the same answer, and agree in each aspect that counts. A failure is not even like itself."""
    if first.aspects and (ours := first.aspect(DRAWS)) and (theirs := second.aspect(DRAWS)):
        from samewise.core.draws import are_alike

        return are_alike(ours, theirs, frozenset(counted_aspects(first, rules) | counted_aspects(second, rules)))
    if not first.answered or first.kind != second.kind or differing_aspects(first, second, rules):
        return False
    if first.text == second.text or first.kind == "raises":
        return first.text == second.text
    if not (rules.script or rules.any_order) and _has_one_spelling(first.text) and _has_one_spelling(second.text):
        return False
    return same_answer(decode(first.text), decode(second.text), rules)


def counted_aspects(trace: Trace, rules: Rules) -> dict[str, str]:
    """What a function does in place of returning a value is its job, so that counts under any policy."""
    seen = dict(trace.aspects)
    job = None
    if trace.text == "null":
        job = next((name for name in _INSTEAD_OF_A_VALUE if name in seen and name not in rules.ignored), None)
    elif trace.kind == "raises" and '{"record"' in seen.get("arguments", "") and "arguments" not in rules.ignored:
        job = "arguments"  # It refused, and yet changed an object, as a transfer may that is half done.
    return {name: text for name, text in seen.items() if name in rules.aspects or name == job}


def differing_aspects(first: Trace, second: Trace, rules: Rules) -> list[str]:
    if first.aspects == second.aspects:
        return []
    ours, theirs = counted_aspects(first, rules), counted_aspects(second, rules)

    def is_same(one: str | None, other: str | None) -> bool:
        return one == other or bool(one and other and _same_aspect(decode(one), decode(other), rules))

    return [name for name in ours | theirs if not is_same(ours.get(name), theirs.get(name))]


def _same_aspect(first: Any, second: Any, rules: Rules) -> bool:
    """Effects that threads had come as a tuple, in no order."""
    if isinstance(first, list | tuple) and isinstance(second, list | tuple) and tuple in (type(first), type(second)):
        return _Comparison(rules).pair_off(first, second)
    return _same_exactly(first, second, rules)


def scale_of(encodings: Iterable[str]) -> float:
    """1, or if most floats in these are tiny, their usual size. Rounding leaves tiny ones too, but few."""
    sizes = sorted(abs(float(each)) for text in encodings for each in _FLOAT.findall(text[:1000]) if float(each))
    usual = sizes[len(sizes) // 2] if sizes else 1.0
    return 1.0 if usual > _TINY else 10.0 ** math.floor(math.log10(usual))


def _has_one_spelling(text: str) -> bool:
    """True for integers, and lists and tuples of them, which can then be told apart without being decoded."""
    text = text.replace('{"tuple":', "")
    return not any(mark in text for mark in '.e"NI')  # Floats, true and false, strings and tags, NaN, Infinity.


def same_answer(first: Any, second: Any, rules: Rules) -> bool:
    """Compares two returned values, or what two scripts printed."""
    if rules.script:
        return isinstance(first, str) and isinstance(second, str) and _same_output(first, second, rules)
    if _same_exactly(first, second, rules):
        return True
    if rules.any_order and isinstance(first, list | tuple) and type(first) is type(second):
        return _Comparison(rules).pair_off(first, second)
    return False


def same_value(first: Any, second: Any, rules: Rules) -> bool:
    """Python's own equality of built-in types, but with floats within the tolerance and NaN equal to NaN."""
    return bool(first == second) or _Comparison(rules).close(first, second)


def _same_exactly(first: Any, second: Any, rules: Rules) -> bool:
    if not same_value(first, second, rules):
        return False
    return rules.aspects.isdisjoint(("types", "order")) or _same_form(first, second, rules)


def _same_form(first: Any, second: Any, rules: Rules) -> bool:
    """Of equal values, whether `1` stands for `True` or `1.0`, or keys are in another order, where that counts."""
    if isinstance(first, _NUMBERS):
        return "types" not in rules.aspects or type(first) is type(second)
    if isinstance(first, set | frozenset):
        return "types" not in rules.aspects or Counter(map(type, first)) == Counter(map(type, second))
    if isinstance(first, Record):
        pairs: Any = ((value, second.fields.get(name)) for name, value in first.fields.items())
    elif isinstance(first, dict) and "order" in rules.aspects:
        if not same_value(list(first), list(second), rules):
            return False
        pairs = zip(first.items(), second.items(), strict=True)
    elif isinstance(first, dict):
        pairs = ((value, second[key]) for key, value in first.items() if key in second)
    elif isinstance(first, Drained):
        pairs = zip(first.items, second.items, strict=True)
    elif isinstance(first, list | tuple):
        pairs = zip(first, second, strict=True)
    else:
        return True
    return all(_same_form(one, other, rules) for one, other in pairs)


class _Comparison:
    """Counts its steps, since looking for partners in collections within collections could take any time."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._steps = self._wasted = 0
        self._keys: dict[int, Any] = {}

    def close(self, first: Any, second: Any) -> bool:
        """Whether two values that Python calls unequal are alike all the same."""
        self._steps += 1
        if isinstance(first, _NUMBERS):
            return isinstance(second, _NUMBERS) and _close(first, second, self._rules)
        if isinstance(first, set | frozenset) and isinstance(second, set | frozenset):
            return self.pair_off(first - second, second - first)
        if type(first) is not type(second):
            return False
        if isinstance(first, list | tuple):
            return len(first) == len(second) and self._in_order(first, second)
        if isinstance(first, dict):
            if first.keys() == second.keys():
                return self._in_order(first.values(), [second[key] for key in first])
            return self.pair_off(first.items(), second.items())
        if isinstance(first, Record):
            return self.close(first.fields, second.fields)
        if isinstance(first, Drained):
            return first.endless == second.endless and self.close(first.items, second.items)
        return False

    def _in_order(self, first: Collection[Any], second: Collection[Any]) -> bool:
        self._steps += len(first) // 8
        unequal = compress(zip(first, second, strict=True), map(operator.ne, first, second))
        return all(starmap(self.close, unequal))

    def pair_off(self, first: Collection[Any], second: Collection[Any]) -> bool:
        """Whether the items match one to one, in some order. Once they are sorted, a partner is seldom far off."""
        if len(first) != len(second) or (len(first) > _MOST_KEYED and not _have_an_order([*first, *second])):
            return False
        self._steps += 2 * len(first)
        ours, theirs = self._sorted(first), self._sorted(second)
        are_unequal = list(map(operator.ne, ours, theirs))
        unmatched = deque(compress(theirs, are_unequal))
        for item in compress(ours, are_unequal):
            if (partner := self._partner(item, unmatched)) is None:
                return False
            del unmatched[partner]
        return True

    def _partner(self, item: Any, unmatched: deque[Any]) -> int | None:
        for place, other in enumerate(unmatched):
            before = self._steps
            if item == other or self.close(item, other):
                return place
            self._wasted += self._steps - before
            if self._wasted > _MOST_WASTED_STEPS:
                break
        return None

    def _sorted(self, items: Collection[Any]) -> list[Any]:
        return sorted(items) if _have_an_order(items) else sorted(items, key=self._key)

    def _key(self, value: Any) -> tuple[str, Any]:
        """Orders values of any types, so that those that are alike are near each other."""
        if isinstance(value, int | float | Fraction):
            return ("number", value) if value == value else ("nan", 0)
        if isinstance(value, list | tuple):
            return "sequence", list(map(self._key, value))
        if isinstance(value, set | frozenset | dict):
            if id(value) not in self._keys:  # Each level above it asks again.
                self._keys[id(value)] = sorted(map(self._key, value.items() if isinstance(value, dict) else value))
            return "unordered", self._keys[id(value)]
        if isinstance(value, Record | Drained):
            return self._key(value.fields if isinstance(value, Record) else value.items)
        if isinstance(value, complex | Decimal):
            return self._key(float(value.real))
        return type(value).__name__, value if isinstance(value, str | bytes) else 0


def _have_an_order(items: Collection[Any]) -> bool:
    """Whether Python can sort them itself, which is many times quicker than with a key."""
    kinds = set(map(type, items))
    if kinds in ({list}, {tuple}):
        return _have_an_order(list(chain.from_iterable(items)))
    return kinds <= {int} or kinds == {str} or (kinds == {float} and not any(map(math.isnan, items)))


def _close(first: Any, second: Any, rules: Rules) -> bool:
    if type(first) is float and type(second) is float:
        return _within(first, second, rules)
    if not isinstance(first, float | complex) and not isinstance(second, float | complex):
        return False
    whole, inexact = (first, second) if isinstance(first, int) else (second, first)
    try:
        # Integers are exact, so a float that has lost an integer's last digits is another answer.
        if isinstance(whole, int) and not (abs(whole - inexact) < 0.5 and round(inexact.real) == whole):
            return False
        return _within(complex(first), complex(second), rules)
    except OverflowError:
        return False


def _within(one: complex, other: complex, rules: Rules) -> bool:
    if one != one or other != other:
        return one != one and other != other
    gap = abs(one - other)
    return (gap <= rules.absolute or gap <= rules.relative * min(abs(one), abs(other))) and gap != math.inf


def _same_output(first: str, second: str, rules: Rules) -> bool:
    if rules.any_case:
        first, second = first.lower(), second.lower()
    if "output" in rules.aspects and not rules.any_order:
        has_same_layout = re.findall(r"\s+", first.rstrip()) == re.findall(r"\s+", second.rstrip())
    else:
        has_same_layout = not rules.lines or rules.any_order or _widths(first) == _widths(second)
    return has_same_layout and _same_tokens(first, second, rules)


def _widths(text: str) -> list[int]:
    return list(filter(None, map(len, map(str.split, text.splitlines()))))


def _same_tokens(first: str, second: str, rules: Rules) -> bool:
    start = 0 if rules.any_order else _shared_start(first, second)
    ours, theirs = first[start:].split(), second[start:].split()
    if ours == theirs:
        return True
    if len(ours) != len(theirs):
        return False
    unequal = compress(zip(ours, theirs, strict=True), map(operator.ne, ours, theirs))
    if all(_same_number(one, other, rules) for one, other in unequal):
        return True
    return rules.any_order and sorted(ours) == sorted(theirs) and _reordered(first, second)


def _shared_start(first: str, second: str) -> int:
    """A place between tokens before which the two are equal. Long outputs mostly differ only near their ends."""
    end = 0
    while end < len(first) and first[end : end + _STRIDE] == second[end : end + _STRIDE]:
        end += _STRIDE
    return max(first.rfind(" ", 0, end), first.rfind("\n", 0, end), 0)


def _reordered(first: str, second: str) -> bool:
    """The same lines in another order, or each line with the same tokens in another order."""
    ours, theirs = ([line.split() for line in text.splitlines() if line.strip()] for text in (first, second))
    return sorted(ours) == sorted(theirs) or list(map(sorted, ours)) == list(map(sorted, theirs))


def _same_number(first: str, second: str, rules: Rules) -> bool:
    if not (_NUMERAL.fullmatch(first) and _NUMERAL.fullmatch(second)):
        return False
    # Two whole numerals compare as text: "007" may be a string of digits, and is not "7".
    return _close(_number(first), _number(second), rules)


def _number(numeral: str) -> int | float:
    return int(numeral) if numeral.lstrip("+-").isdigit() else float(numeral)
