"""Lines in the form of one that a statement shows."""

import re
from random import Random

_PART = re.compile(r"[^\W\d_]{2,}|\d+")
_LEVELS = ("INFO", "ERROR", "WARNING")
_WORDS = ("apple", "north", "pear")
_CHANGES = 0.35


def lines_like(shown: str, rng: Random) -> str:
    """Most parts stay as they are, so values repeat. A number changes in its last digit, and so a date stays one."""

    def varied(part: re.Match[str]) -> str:
        text = part[0]
        if rng.random() > _CHANGES:
            return text
        if text.isdecimal():
            return text[:-1] + rng.choice("12")
        if text in _LEVELS:
            return rng.choice(_LEVELS)
        is_a_label = shown[part.end() : part.end() + 1] == "=" or text.isupper()
        return text if is_a_label else rng.choice(_WORDS).title() if text.istitle() else rng.choice(_WORDS)

    return "".join(_PART.sub(varied, shown) + "\n" for _ in range(rng.randint(3, 7)))
