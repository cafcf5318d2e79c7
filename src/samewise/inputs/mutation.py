"""Inputs near a known one. They keep its look, and so tend to keep the promises that could not be read."""

import re
from collections.abc import Callable
from copy import deepcopy
from random import Random
from typing import Any

from samewise.core.domain import INDICES, Choice, Collection, Domain, Either, Mapping, Row, Shape, Text, Unknown
from samewise.core.program import Args
from samewise.inputs.cases import is_opaque, pack, unpack
from samewise.inputs.drawing.building import make_one
from samewise.inputs.drawing.free_text import AWKWARD, TOKEN, similar_character
from samewise.inputs.drawing.swarm import Swarm
from samewise.inputs.expressions import UNDEFINED, Scope
from samewise.inputs.fitting import changed
from samewise.inputs.membership import fits, within_totals
from samewise.inputs.pool import Pool
from samewise.inputs.shapes import format_of

_ATTEMPTS = 12
_FRESH_SIZE = 6
_LOOPABLE = 1000


def mutate(domain: Domain, args: Args, rng: Random, pool: Pool) -> Args | None:
    """A different input inside the domain that is close to `args`, or None if none was found."""
    if is_opaque(domain):
        return _mutate_tokens(args[0], rng)
    cases = unpack(domain, args)
    if not cases or not cases[0]:
        return None
    variables = [variable for variable in domain.variables if variable.name in cases[0]]
    for _ in range(_ATTEMPTS):
        position, variable = rng.randrange(len(cases)), rng.choice(variables)
        case, edit = cases[position], None
        old = case[variable.name]
        try:
            if isinstance(variable.shape, Collection) and isinstance(old, (list, tuple)) and old and rng.random() < 0.4:
                edit = _sequence_edit(rng, len(old))
            value = edit(old) if edit else _Mutator(rng, pool, case).near(variable.shape, old)
        except UNDEFINED:
            continue
        result = changed(domain, case, variable.name, value, edit)
        if result is not None and result != case:
            mutated = [*cases[:position], result, *cases[position + 1 :]]
            if within_totals(domain, mutated):
                return pack(domain, mutated)
    return None


def _sequence_edit(rng: Random, length: int) -> Callable[[Any], Any]:
    """A change that moves, drops or repeats items, and suits any sequence of that length."""
    first, second = sorted((rng.randrange(length), rng.randrange(length)))
    edits: tuple[Callable[[Any], Any], ...] = (
        lambda items: items[:first] + items[first + 1 :],
        lambda items: items[:second] + items[second + 1 :],
        lambda items: items[first : second + 1],
        lambda items: items[:second] + deepcopy(items[first : first + 1]) + items[second:],
        lambda items: items + deepcopy(items[first : second + 1]),
        lambda items: items[:second] + deepcopy(items[first : first + 1]) + items[second + 1 :],
        lambda items: items[:first] + items[first : second + 1][::-1] + items[second + 1 :],
        lambda items: items[second:] + items[:second],
        lambda items: items[::-1],
    )
    return rng.choice(edits)


class _Mutator:
    def __init__(self, rng: Random, pool: Pool, case: Scope) -> None:
        self.rng, self.pool = rng, pool
        self.scope = {**dict.fromkeys(INDICES, 0), **case}

    def near(self, shape: Shape, value: Any) -> Any:
        if isinstance(shape, Either):
            fitting = [option for option in shape.options if fits(option, value, self.scope)]
            if not fitting or self.rng.random() < 0.2:
                return self._fresh(shape)
            shape = fitting[0]
        if isinstance(shape, Choice):
            return self.rng.choice(shape.values)
        if isinstance(value, bool):
            return not value
        if isinstance(value, (int, float)):
            return self._number(value)
        if isinstance(value, str):
            return self._text(shape if isinstance(shape, Text) else Text(), value)
        if isinstance(value, dict) and isinstance(shape, Mapping) and shape.fields:
            return self._record(shape, value)
        if isinstance(value, dict):
            pair = Row((shape.key, shape.value)) if isinstance(shape, Mapping) else Row((Unknown(), Unknown()))
            return dict(self._items(Collection(pair), list(value.items())))
        if isinstance(value, (set, frozenset)):
            return type(value)(self._items(shape, sorted(value, key=repr)))
        if isinstance(value, (list, tuple)):
            return type(value)(self._items(shape, list(value)))
        return self._fresh(shape)

    def _fresh(self, shape: Shape) -> Any:
        return make_one(shape, Swarm(self.rng, _FRESH_SIZE, self.pool), self.scope)

    def _record(self, shape: Mapping, record: dict[str, Any]) -> dict[str, Any]:
        key, field = self.rng.choice(shape.fields)
        if key in record and key in shape.optional and self.rng.random() < 0.3:
            return {other: item for other, item in record.items() if other != key}
        return record | {key: self.near(field, record[key]) if key in record else self._fresh(field)}

    def _number(self, value: Any) -> Any:
        rng, chance = self.rng, self.rng.random()
        if chance < 0.2 and (seen := self.pool.ints if isinstance(value, int) else self.pool.floats):
            other = rng.choice(seen) + rng.choice((0, 0, 1, -1))
            if abs(other) <= max(_LOOPABLE, abs(value)):
                return other
        if isinstance(value, float):
            return round(rng.choice((value + 1, value - 1, value + 0.5, value - 0.1, value * 2, -value, value // 1)), 9)
        if chance < 0.7:
            return value + rng.choice((1, -1, 1, -1, 2, -2, rng.randint(-10, 10)))
        return rng.choice((0, 1, -value, value * 2, value // 2, value // 10, rng.randint(0, abs(value) + 1)))

    def _items(self, shape: Shape, items: list[Any]) -> list[Any]:
        rng, chance = self.rng, self.rng.random()
        if isinstance(shape, Row):
            position = rng.randrange(len(items))
            items[position] = self.near(shape.items[position], items[position])
            return items
        item = shape.item if isinstance(shape, Collection) else Unknown()
        if not items:
            return [self._fresh(item)]
        position = rng.randrange(len(items))
        if chance < 0.15:
            return list(_sequence_edit(rng, len(items))(items))
        if chance < 0.25 and isinstance(items[0], (list, str)) and items[0] and len(set(map(len, items))) == 1:
            return list(map(_sequence_edit(rng, len(items[0])), items))
        if chance < 0.45:
            items.insert(rng.randint(0, len(items)), self.near(item, deepcopy(items[position])))
        else:
            items[position] = self.near(item, items[position])
        return items

    def _text(self, shape: Text, text: str) -> str:
        rng, chance = self.rng, self.rng.random()
        if not text:
            return str(self._fresh(shape))
        if (format := format_of(shape)) and (format.strict or rng.random() < 0.6):
            from samewise.inputs import formats

            return formats.varied(format, text, rng) if format.strict or chance < 0.7 else formats.near_miss(text, rng)
        position = rng.randrange(len(text))
        if shape.template:
            return text[:position] + rng.choice(shape.template[position]) + text[position + 1 :]
        if shape.alphabet is None and chance < 0.5 and len(tokens := TOKEN.findall(text)) > 1:
            return self._by_token(text, tokens)
        if chance > 0.75:
            return str(_sequence_edit(rng, len(text))(text))
        if rng.random() < 0.4:
            letter = rng.choice(text)
        elif shape.alphabet:
            letter = rng.choice(shape.alphabet)
        else:
            similar = similar_character(rng, text[position])
            known = rng.choice(self.pool.characters or text)
            letter = rng.choice((similar, similar, text[position].swapcase(), known, known, rng.choice(AWKWARD)))
        return text[:position] + letter + text[position + rng.randrange(2) :]

    def _by_token(self, text: str, tokens: list[str]) -> str:
        """Changes a word or number for another of its kind, or moves whole words, leaving the separators be."""
        rng = self.rng
        if " " in text and rng.random() < 0.5:
            words = text.split(" ")
            return " ".join(_sequence_edit(rng, len(words))(words))
        position = rng.choice([at for at, token in enumerate(tokens) if token.isalnum()] or range(len(tokens)))
        token = tokens[position]
        if token.isdecimal() and len(token) < 19:
            tokens[position] = str(abs(self._number(int(token)))).zfill(len(token) if token[0] == "0" else 0)
        elif token.isalpha():
            others = [word for word in (*tokens, *self.pool.words) if word.isalpha()]
            others = [word for word in others if word.istitle() == token.istitle()] or others
            cased = rng.choice((token.upper(), token.lower(), token.capitalize()))
            tokens[position] = rng.choice((rng.choice(others), rng.choice(others), cased, self._text(Text(), token)))
        else:
            tokens[position] = rng.choice(tokens)
        return "".join(tokens)


def _mutate_tokens(text: str, rng: Random) -> Args | None:
    """Without a layout any number may be a count, so values only move within what is plainly a list or a word."""
    lines = [line.split() for line in text.splitlines()]
    lists = [line for line in lines[1:] if len(line) >= 4]
    words = [(line, at) for line in lines for at, word in enumerate(line) if re.fullmatch(r"[^\d\s]{3,}", word)]
    if not lists and not words:
        return None
    for _ in range(_ATTEMPTS):
        if lists and (not words or rng.random() < 0.5):
            line = rng.choice(lists)
            # The first token may count the others, or name a kind of query.
            first, second = rng.sample(range(1, len(line)), 2)
            line[first], line[second] = line[second], line[first]
        else:
            line, at = rng.choice(words)
            letters = list(line[at])
            first, second = rng.sample(range(len(letters)), 2)
            letters[first], letters[second] = letters[second], letters[first]
            line[at] = "".join(letters)
        if (mutated := "".join(" ".join(line) + "\n" for line in lines)).split() != text.split():
            return (mutated,)
    return None
