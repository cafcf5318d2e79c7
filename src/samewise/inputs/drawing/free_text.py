"""Text with no stated alphabet. Most of it takes its look from the examples, which is all that is known of it."""

import re
import string
from random import Random
from typing import Any

from samewise.inputs.pool import Pool

TOKEN = re.compile(r"[^\W\d_]+|\d+|\s+|.", re.DOTALL)
_CLASSES = (string.ascii_lowercase, string.ascii_uppercase, string.digits)
_ALPHABETS = (
    "ab",
    "abc",
    "aAbB",
    "aeiouybcd",
    "aeiouAEIOUyYbB",
    "ab ",
    "aB1 _",
    "ab \t\n",
    string.ascii_lowercase,
    string.ascii_letters,
    string.digits,
    string.ascii_letters + string.digits + "  .,!?-_@#",
)
_WORDS = ("a", "I", "is", "the", "The", "cat", "Dog", "level", "Hello", "world", "apple", "ABC", "aa", "x", "42", "7")
AWKWARD = "  _-.,!'0Zzé\t"
"""Characters on which `isalpha`, `split`, `\\w` and hand-written tests of them part ways."""
_ENDINGS = ("", "", "", "", ".", ",", "!", "?")


def from_letters(rng: Random, letters: str, length: int) -> str:
    """Random, or a palindrome, a repeat, runs, or sorted."""
    text = "".join(rng.choices(letters, k=length))
    chance = rng.random()
    if chance < 0.7 or length < 2:
        return text
    if chance < 0.78:
        return text[: (length + 1) // 2] + text[: length // 2][::-1]
    if chance < 0.86:
        return (text[: rng.randint(1, (length + 1) // 2)] * length)[:length]
    if chance < 0.95:
        return "".join(letter * rng.randint(1, 3) for letter in text)[:length]
    return "".join(sorted(text))


def similar_character(rng: Random, character: str) -> str:
    return next((rng.choice(members) for members in _CLASSES if character in members), character)


def free_text(rng: Random, pool: Pool, length: int, low: int, high: Any) -> str:
    """Text of about `length` characters, and between `low` and `high`."""
    chance = rng.random()
    if pool.matches and rng.random() < 0.3:
        text = _around_matches(rng, pool)
    elif chance < 0.1 and pool.strings:
        text = rng.choice(pool.strings)
    else:
        text = _like_examples(rng, pool, length) if pool.texts and chance < 0.8 else _invented(rng, pool, length)
    if len(text) < low:
        text += from_letters(rng, text or "ab", low - len(text))
    return text if len(text) <= high else text[:high]


def _around_matches(rng: Random, pool: Pool) -> str:
    """One alone, for a program that validates, or a few among other words, for one that searches."""
    if rng.random() < 0.5:
        return rng.choice(pool.matches)
    pieces = [*rng.choices(pool.matches[:12], k=rng.randint(1, 3)), *rng.choices(_WORDS, k=rng.randrange(3))]
    return rng.choice((" ", " ", " ", "", "\n", ", ")).join(rng.sample(pieces, len(pieces)))


def _like_examples(rng: Random, pool: Pool, length: int) -> str:
    model = rng.choice(pool.texts) or rng.choice(pool.texts) or "a"
    chance = rng.random()
    if " " in model.strip() and chance < 0.6:
        words = model.split() + rng.choice(pool.texts).split()
        return " ".join(rng.choices(words, k=1 + length // 2))
    if chance < 0.4:
        return from_letters(rng, model, length)
    if chance < 0.6:
        return from_letters(rng, "".join(rng.choices(model, k=3)), length)
    if chance < 0.85:
        return "".join(similar_character(rng, character) if rng.random() < 0.5 else character for character in model)
    return "".join(similar_character(rng, character) for character in rng.choices(model, k=length))


def _invented(rng: Random, pool: Pool, length: int) -> str:
    chance = rng.random()
    if chance < 0.15 and pool.strings:
        return rng.choice(("", "", " ", " ", "\n")).join(rng.choices(pool.strings, k=rng.randint(1, 1 + length // 3)))
    if chance < 0.3 and pool.characters:
        return from_letters(rng, "".join(rng.choices(pool.characters, k=4)), length)
    if chance < 0.6:
        return _sentence(rng, pool, 1 + length // 2)
    return from_letters(rng, rng.choice(_ALPHABETS), length)


def _sentence(rng: Random, pool: Pool, count: int) -> str:
    words = rng.choices(_WORDS + pool.words[:8], k=count)
    chance = rng.random()
    if chance < 0.25:
        words = [word + rng.choice(_ENDINGS) for word in words]
    elif chance < 0.4:
        words = [word + " " * rng.randrange(2) for word in ["", *words][rng.randrange(2) :]]
    return (rng.choice("_-,") if chance > 0.88 else " ").join(words)
