"""Mutates a literal into another of its type, with words and numbers from the change and from other tests."""

import re
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from samewise.repositories.search.hints import Hints

_TOKEN = re.compile(r"\w+|\s+|[^\w\s]")
_MARKS = (
    *" \n\t'\"\\.,;:-_/#%=+*()[]{}<>@$&?!|0",
    "\r\n",
    "\r",
    "  ",
    "\n\n",
    "é",
    "ß",
    "\0",
    "\ufeff",
    "😀",
    "٣",
    "00",
)
_EDGES = (0, 1, -1, 2, 3, 10, 100, 1000, 2**31, 2**53 + 1, 2**63, 10**18, 10**30)
_FLOATS = (0.0, -0.0, 0.5, -0.5, 0.1, 1.5, 2.5, 1e-9, 0.999999, 1e16, 1e308)
_LONGEST, _MODEST = 30_000, 2000


class Literals:
    def __init__(self, hints: Hints, rng: Random) -> None:
        self._hints, self._rng = hints, rng
        self.timeouts = 0
        self.known: dict[type, list[Any]] = {str: ["a"], int: [1], float: [1.0], bytes: [b"a"]}
        """From the tests that come near the change."""

    def mutated(self, value: Any, neighbours: Sequence[Any] = ()) -> Any:
        """`neighbours` are the other literals of the scenario."""
        if isinstance(value, bool):
            return not value
        if isinstance(value, int | float):
            return self._number(value, [each for each in neighbours if type(each) in (int, float)])
        if isinstance(value, bytes):
            return self._text(value.decode("latin-1"), []).encode("latin-1", "replace")
        return self._text(value, [each for each in neighbours if isinstance(each, str)])

    def word(self) -> str:
        word = self._hints.choose(self._hints.constants[str])
        if raw := self._hints.constants[bytes]:
            word = self._rng.choice([word, self._hints.choose(raw).decode("latin-1")])
        if word is None or self._rng.random() < 0.25:
            return self._rng.choice(_MARKS) if self._rng.random() < 0.6 else self._rng.choice(self._tokens())
        return str(self._rng.choice((word, word, word, word, word.lower(), word.upper())))

    def size(self, most: int) -> int:
        """A length or a count near one that the code names."""
        named = self._hints.choose(self._hints.constants[int], 3) + self._rng.choice((-1, 0, 1, 1, 2))
        return int(named) if 1 < named <= most else self._rng.choice((2, 3, 5, 11, 40))

    def _number(self, value: float, neighbours: Sequence[float]) -> float:
        rng, named = self._rng, self._hints.constants[int] + self._hints.constants[float]
        moves: list[Callable[[], float]] = [
            lambda: value + rng.choice((1, -1)),
            lambda: value + rng.randint(-5, 5),
            lambda: -value,
            lambda: value * rng.choice((2, 10, 1000)),
            lambda: rng.choice(_EDGES[:5]),
            lambda: rng.choice(_EDGES),
            lambda: rng.choice(neighbours or [0]) + rng.choice((0, 0, 1, -1)),
            lambda: rng.choice(self.known[type(value)]),
            lambda: rng.randrange(10 ** rng.randint(1, 18)),
        ]
        if named:
            moves += 4 * [
                lambda: self._hints.choose(named) * rng.choice((1, 1, 1, 1, -1, 2)) + rng.choice((0, 0, 1, -1))
            ]
        if isinstance(value, float):
            moves += 2 * [lambda: rng.choice(_FLOATS), lambda: value + rng.choice(_FLOATS)]
        new = rng.choice(moves)()
        # A large number is often a count, and each scenario that runs out of time costs as much as hundreds.
        if abs(new) > _MODEST and isinstance(value, int) and rng.random() > 0.5 ** (self.timeouts / 2):
            new = value + rng.randint(-3, 12)
        return type(value)(new) if abs(new) <= 1e308 else value

    def _tokens(self) -> list[str]:
        return _TOKEN.findall(self._rng.choice(self.known[str])) or [""]

    def _text(self, value: str, neighbours: Sequence[str]) -> str:
        rng = self._rng
        tokens = _TOKEN.findall(value)
        # Where a word of the changed code already stands is where the code looks.
        words = self._hints.constants[str]
        weights = [max(words[token], words[token.upper()]) for token in tokens]
        marked = rng.choices(range(len(tokens)), weights) if any(weights) else []
        start = rng.choice(marked) + rng.randint(0, 1) if marked and rng.random() < 0.4 else rng.randint(0, len(tokens))
        start = rng.choice((start, start, start, start, 0, len(tokens)))
        end = start + rng.choice((1, 1, 1, 2, 2, 3, rng.randint(1, 8)))
        head, part, tail = "".join(tokens[:start]), "".join(tokens[start:end]), "".join(tokens[end:])
        other = self._tokens()
        cut, inside = rng.randint(0, len(other)), rng.randint(0, len(value))
        space = " " if " " in value else ""
        moves: list[tuple[float, Callable[[], str]]] = [
            (4, lambda: head + self.word() + part + tail),
            (3, lambda: head + space + self.word() + space + part + tail),
            (3, lambda: head + self.word() + tail),
            (1, lambda: head + self.word() + rng.choice(tokens or other) + part + tail),
            (1, lambda: head + self.word() + space + self.word() + space + part + tail),
            (1, lambda: head + self.word() + self.word() + part + tail),
            (1, lambda: value[:inside] + self.word() + value[inside:]),
            (3, lambda: head + rng.choice(_MARKS) + part + tail),
            (1.5, lambda: head + rng.choice(" \n") + part + tail),
            (1.5, lambda: head + rng.choice(tokens or other) + part + tail),
            (2, self.word),
            (3, lambda: head + tail),
            (1, lambda: rng.choice((head, part + tail, part, value[1:], value[:-1]))),
            (4, lambda: head + part + rng.choice(("", "", space)) + part + tail),
            (0.4, lambda: head + part * self.size(12_000) + tail),
            (0.2, lambda: (value * (size := self.size(12_000)))[:size]),
            (1.5, lambda: head + rng.choice((part.lower, part.upper, part.title))() + tail),
            (1, lambda: rng.choice((value.lower, value.upper, value.swapcase))()),
            (2, lambda: head + "".join(other[cut : cut + rng.randint(1, 6)]) + rng.choice((part, "")) + tail),
            (1, lambda: head + "".join(other[cut:])),
            (1, lambda: value + rng.choice(("", space, "\n")) + "".join(other)),
            (1.5, lambda: rng.choice([*neighbours, "".join(other)])),
            (0.7, lambda: ""),
            (2, lambda: self._with_number(tokens)),
        ]
        [(_, move)] = rng.choices(moves, [weight for weight, _ in moves])
        return move()[:_LONGEST]

    def _with_number(self, tokens: list[str]) -> str:
        places = [place for place, token in enumerate(tokens) if token.isdecimal() and len(token) < 30]
        if not places:
            return "".join(tokens) + self.word()
        place = self._rng.choice(places)
        return "".join([*tokens[:place], str(self._number(int(tokens[place]), [])), *tokens[place + 1 :]])
