"""The smallest inputs and the boundaries, in a fixed order."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import count, islice
from random import Random
from typing import Any

from samewise.core.domain import Domain, Integer, Shape
from samewise.core.program import Args
from samewise.inputs.cases import fewest_cases, is_opaque, pack
from samewise.inputs.drawing.plan import plan_for
from samewise.inputs.expressions import UNDEFINED
from samewise.inputs.membership import allows
from samewise.inputs.rules import identity

_MOST_TRIES = 3000
_MOST_FRUITLESS = 150
_NEAR = 100
"""A far end of a range is tried only if a program can count up to it at once."""


def small_cases(domain: Domain) -> Iterator[Args]:
    """Inputs inside the domain, simplest first, without repeats. It ends after a few thousand at most."""
    if is_opaque(domain):
        return
    plan, seen, fruitless = plan_for(domain), set(), 0
    copies = fewest_cases(domain)
    for style in islice(_styles(), _MOST_TRIES):
        fruitless += 1
        if fruitless > _MOST_FRUITLESS:
            return
        try:
            cases = [plan.build(style)] * copies
        except UNDEFINED:
            continue
        if (key := identity(args := pack(domain, cases))) not in seen and allows(domain, cases):
            seen.add(key)
            fruitless = 0
            yield args


def _styles() -> Iterator["_Scripted"]:
    """Every sequence of choices, in order of their sum. Each style must be used before the next is asked for."""
    rng = Random(0)
    for cost in count():
        script: list[int] | None = []
        was_limited = False
        while script is not None:
            style = _Scripted(rng, script, cost)
            yield style
            was_limited |= style.is_limited
            script = style.next_script()
        if not was_limited:
            return


@lru_cache(maxsize=256, typed=True)
def _by_simplicity(low: Any, high: Any) -> tuple[int, ...]:
    """The values nearest to zero, with the range's ends early among them."""
    centre = max(low, min(0, high))
    near = [centre + sign * step for step in range(1, 17) for sign in (1, -1) if low <= centre + sign * step <= high]
    ends = [end for end in (high, low) if abs(end - centre) <= _NEAR]
    return tuple(dict.fromkeys([centre, *near[:2], *ends, *near[2:]]))


class _Scripted:
    """A style that follows a list of choices, then always takes the simplest. A choice costs its rank."""

    budget = 2000
    tree = "path"

    def __init__(self, rng: Random, script: list[int], cost: int) -> None:
        self.rng, self._script, self._left = rng, script, cost
        self._made: list[tuple[int, int]] = []
        self.is_limited = False

    def _choose(self, options: int) -> int:
        position = len(self._made)
        choice = min(self._script[position], options - 1) if position < len(self._script) else 0
        self.is_limited |= options - 1 > self._left
        self._made.append((choice, min(options - 1, self._left)))
        self._left -= choice
        return choice

    def next_script(self) -> list[int] | None:
        for position in reversed(range(len(self._made))):
            choice, most = self._made[position]
            if choice < most:
                return [made for made, _ in self._made[:position]] + [choice + 1]
        return None

    def length(self, shape: Integer, low: int, high: Any, depth: int) -> int:
        return low + self._choose(int(min(high - low, 12)) + 1)

    def scalar(self, shape: Integer, low: Any, high: Any) -> int:
        return self.integers(shape, low, high, 1)[0]

    def integers(self, shape: Integer, low: Any, high: Any, count: int) -> list[int]:
        return self.picks(_by_simplicity(low, high), count)

    def window(self, shape: Integer, low: Any, high: Any, count: int) -> tuple[int, int]:
        span = count - 1 + self._choose(3)
        start = max(low, min(0, high - span))
        self.tree = ("path", "star", "random")[self._choose(3)]
        return start, min(high, start + span)

    def between(self, shape: Integer, lows: list[Any], highs: list[Any]) -> list[int]:
        return [self.scalar(shape, low, max(low, high)) for low, high in zip(lows, highs, strict=True)]

    def reals(self, low: float, high: float, count: int) -> list[float]:
        values = [value for value in (0.0, 1.0, 0.5, -1.0, 2.5, -0.5, 1.5, low, high) if low <= value <= high]
        return self.picks([float(value) for value in values if math.isfinite(value)], count)

    def picks(self, values: Any, count: int) -> list[Any]:
        return [values[self._choose(len(values))] for _ in range(count)]

    def text(self, alphabet: str | None, length: int, low: int, high: Any) -> str:
        letters = "abA 1" if alphabet is None else "".join(dict.fromkeys(alphabet[:2] + alphabet[-1:] + alphabet[2:4]))
        return "".join(self.picks(letters, length))

    def arrange(self, items: list[Any]) -> list[Any]:
        return items

    def anything(self) -> Shape:
        return Integer()

    def loosen(self) -> None:
        """Repeats are left to later scripts."""
