"""What defines a format."""

import re
from collections.abc import Callable
from random import Random
from typing import NamedTuple

Details = tuple[str, ...]
Maker = Callable[[Random, Details], str]
Recogniser = Callable[[str, Details], bool]

WORDS = ("apple", "banana", "cherry", "delta", "north", "south")
PEOPLE = ("Alice", "Bob", "Carol", "David", "Eve")


class Kind(NamedTuple):
    description: str
    make: Maker
    recognise: Recogniser
    is_editable: bool = True
    """If not, its values are names, and one with a word changed names nothing."""


def matching(pattern: str) -> Recogniser:
    return lambda text, _: re.fullmatch(pattern, text) is not None


def parsed_by(parse: Callable[[str], object]) -> Recogniser:
    def recognise(text: str, _: Details) -> bool:
        try:
            parse(text)
        except (ValueError, SyntaxError, RecursionError):
            return False
        return True

    return recognise


def one_of(description: str, *names: str) -> Kind:
    """A format that is a list of names. Its details are further ones, which the problem itself uses."""

    def make(rng: Random, details: Details) -> str:
        return rng.choice(details if details and rng.random() < 0.6 else names)

    return Kind(description, make, lambda text, details: text in details or text in names, is_editable=False)


def sometimes(rng: Random, chance: float, *options: str) -> str:
    return rng.choice(options) if rng.random() < chance else ""
