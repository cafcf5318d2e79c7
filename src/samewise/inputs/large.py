"""Inputs up to the largest that a domain allows, for finding the programs that will not finish on them."""

import math
import string
import sys
from contextlib import suppress
from itertools import cycle, islice
from random import Random
from typing import Any

from samewise.core.domain import Domain, Integer, Shape
from samewise.core.program import Args
from samewise.inputs.cases import fewest_cases, is_opaque, pack
from samewise.inputs.drawing.peaks import MOST_TOKENS, Peaks, peaks_of
from samewise.inputs.drawing.plan import plan_for
from samewise.inputs.expressions import UNDEFINED, Scope
from samewise.inputs.membership import allows_case, within_totals

PATTERNS = ("random", "short", "maximal", "ascending", "few", "descending", "minimal")
"""Most useful first.

random: wide values, a random tree. maximal: every value at its top and all equal, the widest ranges, a star.
ascending: sorted values, all different if the range allows, so that no search for a repeat ends early; a path.
descending: sorted values, a path. few: two or three values, at the bottom. minimal: all at the bottom.
short: wide values in a few items, which shows rounding, and loops over a range that many items would cut short.
"""

_ATTEMPTS = 3
_TREES = {"maximal": "star", "ascending": "path", "descending": "path", "minimal": "path"}
_SHORT = 50
"""Where no length reaches this, the size of an input is that of its numbers."""
_FEW_VALUES, _FEW_ITEMS = 100, 4
_CHEAP = 2000
_DIFFERENT_CASES = 100


def extent(domain: Domain, fraction: float) -> float:
    """The dominant size of the inputs that `large` makes at this fraction."""
    peaks = None if is_opaque(domain) else peaks_of(domain)
    if peaks is None:
        return 1.0
    longest = max(peaks.lengths.values(), default=1)
    return float(max(1, longest if longest >= _SHORT else max([longest, *peaks.numbers.values()])) ** fraction)


def large(domain: Domain, fraction: float, pattern: str, rng: Random) -> Args | None:
    """A legal input in which each size is about its largest to the power of `fraction`, or None if none was found."""
    peaks = None if is_opaque(domain) else peaks_of(domain)
    if peaks is None:
        return None
    count = max(fewest_cases(domain), round(peaks.cases**fraction) if pattern != "short" else 1)
    cases = []
    for _ in range(min(count, _DIFFERENT_CASES)):
        if (case := _case(domain, peaks, fraction, pattern, rng)) is None:
            return None
        cases.append(case)
    cases = list(islice(cycle(cases), count))
    return pack(domain, cases) if within_totals(domain, cases) else None


def _case(domain: Domain, peaks: Peaks, fraction: float, pattern: str, rng: Random) -> Scope | None:
    plan = plan_for(domain)
    for attempt in range(_ATTEMPTS if extent(domain, fraction) > _CHEAP else 4 * _ATTEMPTS):
        with suppress(*UNDEFINED):
            case = plan.build(_Large(rng, peaks, fraction, pattern, attempt))
            if plan.is_exact or allows_case(domain, case):
                return case
    return None


class _Large:
    """The style of one large input. Later attempts back away from the limits, in case a relation forbids them."""

    budget = 2 * MOST_TOKENS

    def __init__(self, rng: Random, peaks: Peaks, fraction: float, pattern: str, attempt: int) -> None:
        self.rng, self.tree = rng, _TREES.get(pattern, "random")
        self._peaks, self._fraction, self._pattern, self._attempt = peaks, fraction, pattern, attempt

    def _scaled(self, peak: int) -> int:
        return peak if self._fraction >= 1 else round(max(peak, 1) ** self._fraction)

    def length(self, shape: Integer, low: int, high: Any, depth: int) -> int:
        if self._pattern == "short":
            return int(min(high, low + _FEW_ITEMS))
        return int(max(low, min(high, self._scaled(self._peaks.lengths.get(id(shape), low + 1)))))

    def _reach(self, shape: Integer, low: Any, high: Any, count: int = 0) -> tuple[int, int]:
        peak = self._peaks.numbers.get(id(shape), 2 * count + _FEW_VALUES)
        reach = max(self._scaled(peak), min(peak, _FEW_VALUES) if count else 0)
        start = max(low, min(-reach, high - count))
        return start, min(high, max(reach, start + count))

    def scalar(self, shape: Integer, low: Any, high: Any) -> int:
        start, end = self._reach(shape, low, high)
        if self._attempt:
            return self.rng.randint(start, end)
        if isinstance(shape.high, str) and self._pattern != "maximal":
            # A window or a count of choices is at its worst halfway.
            return (start + end + 1) // 2
        return end if self._pattern == "maximal" else self.rng.randint(end - (end - start) // 10, end)

    def window(self, shape: Integer, low: Any, high: Any, count: int) -> tuple[int, int]:
        start, end = self._reach(shape, low, high, count)
        return (start, min(end, start + count)) if self._pattern in ("few", "minimal") else (start, end)

    def integers(self, shape: Integer, low: Any, high: Any, count: int) -> list[int]:
        start, end = self._reach(shape, low, high, 1)
        if self._pattern == "maximal" and not self._attempt:
            # A position goes to the bottom, which leaves the widest range for a cell that follows it.
            return [start if isinstance(shape.high, str) else end] * count
        if self._pattern == "minimal" and not self._attempt:
            return [start] * count
        if self._pattern == "few":
            start = max(start, min(0, end - 2))
            end = min(end, start + 2)
        if self._pattern == "ascending" and not self._attempt:
            first, last = self._reach(shape, low, high, count)
            if count <= last - first + 1 <= sys.maxsize:
                return self.rng.sample(range(first, last + 1), count)
        chance, span = self.rng.random, end - start + 1
        if span > 2**52:
            return [start + self.rng.getrandbits(span.bit_length() + 8) % span for _ in range(count)]
        floor = math.floor
        return [start + floor(chance() * span) for _ in range(count)]

    def between(self, shape: Integer, lows: list[Any], highs: list[Any]) -> list[int]:
        start, end = self._reach(shape, min(lows), max(highs), 1)
        lows = [start if low == -math.inf else low for low in lows] if -math.inf in lows else lows
        highs = [high if high <= end else max(low, end) for low, high in zip(lows, highs, strict=True)]
        if self._pattern in ("maximal", "ascending", "minimal"):
            return list(lows if self._pattern == "minimal" else highs)
        chance, floor = self.rng.random, math.floor
        return [low + floor(chance() * (high - low + 0.999)) for low, high in zip(lows, highs, strict=True)]

    def reals(self, low: float, high: float, count: int) -> list[float]:
        start = max(low, min(high, 0.0) - _FEW_VALUES) if low == -math.inf else low
        return [self.rng.uniform(start, start + _FEW_VALUES if high == math.inf else high) for _ in range(count)]

    def picks(self, values: Any, count: int) -> list[Any]:
        if self._pattern in ("maximal", "minimal") and not self._attempt:
            return [values[-1 if self._pattern == "maximal" else 0]] * count
        return self.rng.choices(values[:2] if self._pattern == "few" else values, k=count)

    def text(self, alphabet: str | None, length: int, low: int, high: Any) -> str:
        return "".join(self.arrange(self.picks(alphabet or string.ascii_lowercase, length)))

    def arrange(self, items: list[Any]) -> list[Any]:
        if self._pattern in ("ascending", "descending") and set(map(type, items)) in ({int}, {str}, {float}):
            items.sort(reverse=self._pattern == "descending")
        return items

    def anything(self) -> Shape:
        return Integer(0, _FEW_VALUES)

    def loosen(self) -> None:
        self._pattern = "short" if self._pattern == "short" else "random"
