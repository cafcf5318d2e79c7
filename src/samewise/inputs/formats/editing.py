"""Changes to formatted text, made to whole words and numbers so that the result still reads naturally."""

import re
from collections.abc import Iterator
from random import Random

from samewise.core.domain import Format
from samewise.inputs.formats.catalogue import KINDS, is_well_formed, sample

_TOKEN = re.compile(r"%[0-9A-F]{2}|(?:[A-Za-z]+\.)*example\.[a-z]+|[^\W\d_]+|\d+|.", re.DOTALL)
_ATTEMPTS = 8
_SIMPLE_SAMPLES = 8
_MOST_TOKENS = 120


def varied(format: Format, text: str, rng: Random) -> str:
    """A well-formed text that shares much with this one. Comparisons go wrong on neighbours, not on strangers."""
    tokens = _TOKEN.findall(text)
    for _ in range(_ATTEMPTS if KINDS[format.name].is_editable and tokens else 0):
        edited = "".join(_edited(tokens, _TOKEN.findall(sample(format, rng)), rng))
        if edited != text and is_well_formed(format, edited):
            return edited
    return sample(format, rng)


def _edited(tokens: list[str], fresh: list[str], rng: Random) -> list[str]:
    """Repeats or drops a stretch from one mark to the next, takes the other text's ending, or changes a number."""
    marks = [place for place, token in enumerate(tokens) if not token[-1].isalnum()] + [len(tokens)]
    start, end = sorted((rng.choice(marks), rng.choice(marks)))
    chance = rng.random()
    if chance < 0.2:
        return tokens[:end] + tokens[start:]
    if chance < 0.35:
        return tokens[:start] + tokens[end:]
    if chance < 0.7:
        mark = tokens[start : start + 1]
        joints = [place for place, token in enumerate(fresh) if [token] == mark or not (mark or token[-1].isalnum())]
        return tokens[:start] + fresh[rng.choice(joints) :] if joints else tokens
    numbers = [place for place, token in enumerate(tokens) if token.isdecimal() and len(token) < 10]
    if not numbers:
        return tokens
    place = rng.choice(numbers)
    number = int(tokens[place])
    return [*tokens[:place], str(rng.choice((number + 1, abs(number - 1), 0, 9, 10))), *tokens[place + 1 :]]


def near_miss(text: str, rng: Random) -> str:
    """The text with one slip of the kind that validators and anchors disagree on."""
    place = rng.randrange(len(text) + 1)
    mark = rng.choice([at for at, character in enumerate(text) if not character.isalnum()] or [place])
    slips = (
        text + "\n",
        text + rng.choice(" .x0"),
        rng.choice(" .x0-") + text,
        text[:-1],
        text[:place],
        text[:mark] + text[mark + 1 :],
        text[: mark + 1] + text[mark:],
        text[:place] + rng.choice(" _é٣") + text[place + 1 :],
        text.swapcase(),
    )
    return rng.choice(slips)


def simpler_texts(format: Format, text: str) -> Iterator[str]:
    """Well-formed texts that may be simpler, boldest first."""
    samples = {sample(format, Random(seed)) for seed in range(_SIMPLE_SAMPLES)}
    yield from sorted(samples, key=lambda each: (len(each), each))[:3]
    if KINDS[format.name].is_editable:
        yield from (each for each in dict.fromkeys(_reductions(_TOKEN.findall(text))) if is_well_formed(format, each))
    else:
        yield from (line for line in text.splitlines() if is_well_formed(format, line))


def _reductions(tokens: list[str]) -> Iterator[str]:
    if len(tokens) > _MOST_TOKENS:
        yield from ("".join(tokens[:end]) for end in range(1, len(tokens)))
        return
    for width in range(len(tokens) - 1, 0, -1):
        for start in range(len(tokens) - width + 1):
            before, after = tokens[:start], tokens[start + width :]
            would_fuse = before and after and before[-1][-1].isalnum() and after[0][0].isalnum()
            if not would_fuse:
                yield "".join(before + after)
    for place, token in enumerate(tokens):
        if token.isdecimal():
            yield from ("".join([*tokens[:place], digit, *tokens[place + 1 :]]) for digit in "012")
