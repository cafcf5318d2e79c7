"""Small random inputs, swarm style.

Independent uniform values almost never tie, repeat or sit on a boundary. So each draw first picks a flavour, and makes
all its values in that flavour.
"""

import math
from random import Random
from typing import Any

from samewise.core.domain import Collection, Domain, Integer, Shape, Text
from samewise.core.program import Args
from samewise.inputs.cases import fewest_cases, is_opaque, pack
from samewise.inputs.drawing.free_text import free_text, from_letters
from samewise.inputs.drawing.plan import plan_for
from samewise.inputs.expressions import UNDEFINED, Scope
from samewise.inputs.membership import allows_case, within_totals
from samewise.inputs.pool import Pool
from samewise.inputs.shapes import limits

_ATTEMPTS = 24
_FLAVOURS = ("tiny",) * 4 + ("small",) * 7 + ("medium",) * 3 + ("pool",) * 3 + ("edges", "edges", "wide")
_ORDERS = ("",) * 13 + ("sorted", "sorted", "reversed", "equal", "mirrored", "repeated", "nearly sorted")
_TREES = ("random",) * 6 + ("path", "star")
_ANYTHING: tuple[Shape, ...] = (Integer(), Integer(), Text(), Collection(Integer()))
_FRACTIONS = (0.0, 0.0, 0.5, 0.5, 0.25, 0.75, 0.1, 0.9, 0.01, 0.99)
_LOOPABLE = 1000
"""A program may count up to any number that it is given, so few are larger than this."""
_MOST_CASES = 4
_PLENTY = 40
_TYPICAL_LENGTHS = (4, 2)
"""The least, for a whole argument and for what is inside one."""


def draw(domain: Domain, rng: Random, size: int, pool: Pool, *, typical: bool = False) -> Args | None:
    """A random input inside the domain, or None if none was found. `size`, about 1 to 30, scales it.

    A `typical` one is like real data: several items, with few ties and in no order.
    """
    if is_opaque(domain):
        return None
    plan = plan_for(domain)
    cases: list[Scope] = []
    wanted = 1
    if domain.layout and domain.layout.cases:
        wanted = max(fewest_cases(domain), min(limits(domain.layout.cases, {})[1], rng.randint(1, _MOST_CASES)))
    for attempt in range(_ATTEMPTS + wanted):
        try:
            case = plan.build((_Typical if typical else Swarm)(rng, size + attempt // 4, pool))
        except UNDEFINED:
            continue
        if plan.is_exact or allows_case(domain, case):
            cases.append(case)
            if len(cases) == wanted:
                break
    while cases and not within_totals(domain, cases):
        cases.pop()
    return pack(domain, cases) if cases else None


class Swarm:
    """The style of one small draw."""

    budget = 5000

    def __init__(self, rng: Random, size: int, pool: Pool) -> None:
        chance = rng.random
        self.rng, self.size, self.pool = rng, max(size, 1), pool
        self.flavour = _FLAVOURS[int(chance() * len(_FLAVOURS))]
        self.order = _ORDERS[int(chance() * len(_ORDERS))]
        self.tree = _TREES[int(chance() * len(_TREES))]
        self.is_signed = chance() < 0.45
        self._seen: list[int] = []
        self._texts: list[str] = []
        self._letters: dict[str, str] = {}

    def length(self, shape: Integer, low: int, high: Any, depth: int) -> int:
        if depth > 2 and len(self._seen) > _PLENTY:  # Lengths multiply with each level.
            return max(low, 1)
        reach = 2 + self.size // 2 if depth == 0 else 2 + self.size // 5
        chance = self.rng.random
        # Empty and single values come first among the small cases, so here they are rare.
        length = low + int(max(chance(), chance()) * (min(high - low, reach) + 1))
        self._seen.append(length)
        return length

    def window(self, shape: Integer, low: Any, high: Any, count: int) -> tuple[int, int]:
        if self.flavour == "tiny":
            span = 1 + int(self.rng.random() * 3)
        elif self.flavour == "medium":
            span = 10 + 6 * self.size
        elif self.flavour == "wide":
            span = _LOOPABLE if self.size < 12 else 10 * _LOOPABLE
        else:
            span = 4 + self.size
        span = max(span, count + count // 3)
        start = -((span + 1) // 2) if self.is_signed or low > -math.inf else 0
        start = max(low, min(start, high - span))
        return start, min(high, start + span)

    def scalar(self, shape: Integer, low: Any, high: Any) -> int:
        chance = self.rng.random()
        if chance < 0.25 and self._seen:
            value = self.rng.choice(self._seen) + self.rng.choice((0, 0, 0, 1, -1))
            if low <= value <= high:
                return value
        if chance > 0.8 and high - low <= 10 * self.size + 20:
            value = self.rng.randint(low, high)
        else:
            # Ties matter little to a lone number, and a few values would soon all have been tried.
            is_lone = self.flavour == "tiny" and not self._seen and chance > 0.5
            value = self.integers(shape, low, high, 1, 6 * self.size if is_lone else 0)[0]
        self._seen.append(value)
        return value

    def integers(self, shape: Integer, low: Any, high: Any, count: int, least_span: int = 0) -> list[int]:
        start, end = self.window(shape, low, high, least_span)
        chance, span = self.rng.random, end - start + 1
        values = [start + int(chance() * span) for _ in range(count)]
        if self.flavour in ("pool", "edges") and (special := self._special(low, high)):
            values = [self.rng.choice(special) if chance() < 0.7 else value for value in values]
        if count > 1:
            self._seen += values[:4]
        return values

    def _special(self, low: Any, high: Any) -> list[int]:
        if self.flavour == "pool" and self.pool.ints:
            seen = self.rng.choices(self.pool.ints, k=3)
            values = [*seen, *seen, *[value + 1 for value in seen], *[value - 1 for value in seen]]
        else:
            values = [low, low, low + 1, high - 1, high, high, 0, 1, -1, 2]
        largest = _LOOPABLE if self.size < 20 else 100 * _LOOPABLE
        return [value for value in values if low <= value <= high and abs(value) <= largest]

    def between(self, shape: Integer, lows: list[Any], highs: list[Any]) -> list[int]:
        windows = [self.window(shape, low, high, 0) for low, high in zip(lows, highs, strict=True)]
        chance = self.rng.random
        return [start + int(chance() * (end - start + 1)) for start, end in windows]

    def reals(self, low: float, high: float, count: int) -> list[float]:
        ends = [end if math.isinf(end) else math.floor(end) for end in (low, high)]
        values = []
        for whole in self.integers(Integer(), ends[0], ends[1], count):
            chance = self.rng.random()
            if self.flavour == "pool" and self.pool.floats and chance < 0.6:
                value = self.rng.choice(self.pool.floats)
            elif self.flavour in ("tiny", "edges") or chance < 0.4:
                value = whole + self.rng.choice(_FRACTIONS[:4] if self.flavour == "tiny" else _FRACTIONS)
            else:
                value = round(whole + self.rng.random(), self.rng.choice((1, 1, 2, 3)))
            values.append(float(min(high, max(low, value))))
        return values

    def picks(self, values: Any, count: int) -> list[Any]:
        if count > 2 and len(values) > 2 and self.flavour == "tiny":
            values = self.rng.sample(values, 2)
        return self.rng.choices(values, k=count)

    def text(self, alphabet: str | None, length: int, low: int, high: Any) -> str:
        text = self._related_text() if self._texts and self.rng.random() < 0.25 else None
        if text is None and alphabet and self.flavour == "pool" and self.pool.strings:
            text = self.rng.choice(self.pool.strings)
        if text is None or not low <= len(text) <= high or (alphabet is not None and text.strip(alphabet)):
            if alphabet is None:
                text = free_text(self.rng, self.pool, length, low, high)
            else:
                text = from_letters(self.rng, self._letters_of(alphabet), length)
        self._texts.append(text)
        return text

    def _related_text(self) -> str:
        """A copy, part, reversal, rotation or anagram of an earlier text."""
        text = self.rng.choice(self._texts)
        cut, end = sorted((self.rng.randint(0, len(text)), self.rng.randint(0, len(text))))
        shuffled = "".join(self.rng.sample(text, len(text)))
        parts = (text[:end], text[cut:], text[cut : end + 1])
        return self.rng.choice((text, text[::-1], text[cut:] + text[:cut], shuffled, *parts))

    def _letters_of(self, alphabet: str) -> str:
        """A few letters that all the texts of this draw share."""
        if alphabet not in self._letters:
            few = self.rng.randint(2, 3 if self.flavour == "tiny" else 5)
            if self.flavour in ("medium", "wide") or len(alphabet) <= 2:
                letters = alphabet
            elif self.flavour == "edges":
                letters = alphabet[:2] + alphabet[-2:]
            elif self.flavour == "pool" and (seen := [c for c in self.pool.characters if c in alphabet]):
                letters = "".join(self.rng.choices(seen, k=few + 1))
            elif self.rng.random() < 0.5:
                letters = alphabet[:few]
            else:
                letters = "".join(self.rng.choices(alphabet, k=few))
            if self.rng.random() < 0.5:
                letters += "".join(other for other in letters.swapcase() if other in alphabet and other not in letters)
            self._letters[alphabet] = letters
        return self._letters[alphabet]

    def arrange(self, items: list[Any]) -> list[Any]:
        # Only scalars are repeated: a list that is there twice would make a change to one a change to both.
        if not self.order or len(items) < 2 or len({type(item) for item in items}) > 1:
            return items
        if not isinstance(items[0], (int, float, str)):
            return items
        half = (len(items) + 1) // 2
        if self.order in ("equal", "repeated"):
            period = 1 if self.order == "equal" else self.rng.randint(1, half)
            return (items[:period] * len(items))[: len(items)]
        if self.order == "mirrored":
            return items[:half] + items[: len(items) - half][::-1]
        items.sort(reverse=self.order == "reversed")
        if self.order == "nearly sorted":
            items.insert(self.rng.randrange(len(items)), items.pop(self.rng.randrange(len(items))))
        return items

    def anything(self) -> Shape:
        return self.rng.choice(_ANYTHING)

    def loosen(self) -> None:
        self.flavour, self.size = "medium", self.size + 4
        self._letters.clear()


class _Typical(Swarm):
    def __init__(self, rng: Random, size: int, pool: Pool) -> None:
        super().__init__(rng, size, pool)
        self.flavour, self.order, self.is_signed = "medium", "", False

    def length(self, shape: Integer, low: int, high: Any, depth: int) -> int:
        return super().length(shape, int(min(high, max(low, _TYPICAL_LENGTHS[bool(depth)]))), high, depth)

    def scalar(self, shape: Integer, low: Any, high: Any) -> int:
        """A lone number is mostly a count or a size, and must not outrun the data."""
        start = max(low, min(2, high))
        return self.rng.randint(start, min(high, start + self.rng.choice((1, 3, 10))))
