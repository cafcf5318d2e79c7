"""The shapes of plain data that an untyped parameter may have, and how likely each is."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from samewise.core.domain import (
    BOOLEAN,
    Choice,
    Collection,
    Either,
    Integer,
    Mapping,
    Real,
    Row,
    Shape,
    Text,
    Unknown,
)
from samewise.inputs.annotations import read_annotation
from samewise.inputs.declared import filled, is_known, shape_of

_INT, _TEXT = Integer(), Text()
_NUMBER = Either((_INT, Real()))
_MIXED = Either((_INT, _INT, Real(), _TEXT, BOOLEAN, Choice((None,)), Collection(_INT, Integer(0, 3))))
# Each with the log-odds of it before any clue.
_ITEMS: tuple[tuple[Shape, float], ...] = (
    (_INT, 0),
    (_NUMBER, -2),
    (_TEXT, -1.5),
    (BOOLEAN, -3.5),
    (_MIXED, -3.5),
    (Collection(_INT), -1.5),
    (Collection(_TEXT), -3),
    (Collection(_INT, kind="tuple"), -2),
    (Collection(Collection(_INT)), -5),
    (Row((_INT, _INT)), -2),
    (Row((_INT, _INT, _INT)), -4),
    (Row((_TEXT, _INT)), -2.5),
    (Mapping(_TEXT, _INT), -4),
    (Either((_INT, Collection(Either((_INT, Collection(_INT)))))), -3.5),
    (Either((_INT, _INT, Collection(_INT, kind="tuple"))), -4),
)
_SHAPES: tuple[tuple[Shape, float], ...] = (
    (_INT, 0),
    (_NUMBER, -1.5),
    (_TEXT, -0.3),
    (Text(Integer(1, 1)), -2),
    (BOOLEAN, -3),
    *((Collection(item), odds) for item, odds in _ITEMS),
    *((Collection(item, kind="tuple"), odds - 1.5) for item, odds in _ITEMS),
    (Collection(_INT, kind="set"), -3),
    (Mapping(_TEXT, _INT), -2),
    (Mapping(_TEXT, _TEXT), -3.5),
    (Mapping(_INT, _INT), -3.5),
    (Mapping(_TEXT, Collection(_INT)), -3.5),
    (Mapping(_TEXT, Row((_INT, _INT))), -4.5),
    (Mapping(_INT, Collection(_INT)), -4),
)


def traits(shape: Shape) -> frozenset[str]:
    """The words in which clues speak: `list`, `item:text`, `item:item:number` and so on."""
    inner: Sequence[Shape] = ()
    match shape:
        case Integer():
            own = {"int", "length", "number", "scalar"}
        case Real():
            own = {"float", "number", "scalar"}
        case Text():
            own = {"text", "sized", "scalar", *["character"] * (shape.length.high == 1)}
        case Collection():
            own, inner = {shape.kind, "sized", "collection"}, [shape.item]
        case Row():
            own, inner = {shape.kind, "sized", "collection", f"width{len(shape.items)}"}, shape.items
            own |= {"labelled"} if isinstance(shape.items[0], Text) else set()
        case Mapping():
            own, inner = {"dict", "sized"}, [shape.value]
        case Either(options) if shape != _NUMBER:
            return frozenset({"mixed" if len(options) > 3 else "nested"} | traits(options[-1]) & {"tuple"})
        case Either():
            own = {"float", "number", "scalar"}
        case _:
            own = {"bool", "scalar"} if shape == BOOLEAN else set()
    return frozenset(own | {f"item:{trait}" for part in inner for trait in traits(part)})


def plain_odds(
    partial: Shape, clues: Counter[str], documented: dict[str, float], shown: list[object]
) -> dict[Shape, float]:
    candidates = _any_candidates() if partial == Unknown() else _candidates(partial)
    odds = {shape: prior + sum([clues.get(trait, 0) for trait in its]) for shape, (prior, its) in candidates.items()}
    if not odds:
        return {with_integers(partial): 0.0}
    for annotation, weight in documented.items():
        form = read_annotation(annotation)
        if not form.build and form.shape != Unknown():
            for shape, (prior, its) in _candidates(filled(partial, form.shape)).items():
                odds[shape] = odds.get(shape, prior + sum([clues.get(trait, 0) for trait in its])) + weight
    best = max(odds.values())
    votes = Counter(repr(shape_of([value])) for value in shown)
    for value in shown:
        if is_known(whole := filled(partial, shape_of([value]))):
            share = votes.pop(repr(shape_of([value])), 0) / len(shown)
            if share and not isinstance(whole, Choice):
                odds[whole] = max(odds.get(whole, -math.inf), best - 1.5) + 3 * share
    return odds


def _candidates(partial: Shape) -> dict[Shape, tuple[float, list[str]]]:
    """The ways to fill a shape in, each with its prior and its traits, which are sorted so that sums never vary."""
    candidates: dict[Shape, tuple[float, list[str]]] = {}
    for shape, prior in _SHAPES:
        if is_known(whole := filled(partial, shape)):
            candidates.setdefault(whole, (prior, sorted(traits(whole))))
    return candidates


@cache
def _any_candidates() -> dict[Shape, tuple[float, list[str]]]:
    return _candidates(Unknown())


def with_integers(shape: Shape) -> Shape:
    match shape:
        case Unknown():
            return _INT
        case Collection():
            return replace(shape, item=with_integers(shape.item))
        case Mapping(fields=()):
            return replace(shape, key=filled(shape.key, _TEXT), value=with_integers(shape.value))
        case Row():
            return replace(shape, items=tuple(map(with_integers, shape.items)))
        case Either():
            return Either(tuple(map(with_integers, shape.options)))
    return shape
