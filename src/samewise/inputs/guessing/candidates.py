"""The shapes that an untyped parameter may have, ranked by every clue at hand."""

import heapq
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice

from samewise.core.domain import (
    BOOLEAN,
    Choice,
    Collection,
    Domain,
    Either,
    Integer,
    Mapping,
    Real,
    Row,
    Shape,
    Text,
    Unknown,
    Variable,
)
from samewise.core.program import Args, Interface
from samewise.inputs.declared import filled, is_known, shape_of
from samewise.inputs.guessing.usage import usage_clues
from samewise.inputs.guessing.wording import wording_clues

_INT, _TEXT = Integer(), Text()
_NUMBER = Either((_INT, Real()))
_MIXED = Either((_INT, _INT, Real(), _TEXT, BOOLEAN, Choice((None,)), Collection(_INT, Integer(0, 3))))
_SAMPLES_READ = 6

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
            own = {"int", "number", "scalar"}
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


def guesses(
    domain: Domain, interface: Interface, prompt: str, sources: Sequence[str], calls: Sequence[Args]
) -> Iterator[tuple[Domain, float]]:
    """The domain with its unknown types filled in, likeliest first, each with its log-odds."""
    used = usage_clues(interface, sources[:_SAMPLES_READ])
    ranked = []
    for position, variable in enumerate(domain.variables):
        clues = wording_clues(interface, position, prompt, sources[:_SAMPLES_READ])
        clues.update(used[variable.name])
        ranked.append(_ranked(variable, clues, [args[position] for args in calls if position < len(args)]))
    for choice, odds in islice(_best_first(ranked), 200):
        variables = [replace(old, shape=new) for old, new in zip(domain.variables, choice, strict=True)]
        yield replace(domain, variables=tuple(variables)), odds


def _ranked(variable: Variable, clues: Counter[str], shown: list[object]) -> list[tuple[Shape, float]]:
    """`shown` are the values with which the replies try their own function."""
    if is_known(variable.shape):
        return [(variable.shape, 0.0)]
    candidates = _any_candidates() if variable.shape == Unknown() else _candidates(variable.shape)
    odds = {shape: prior + sum([clues.get(trait, 0) for trait in its]) for shape, (prior, its) in candidates.items()}
    if not odds:
        return [(_with_integers(variable.shape), 0.0)]
    best = max(odds.values())
    votes = Counter(repr(shape_of([value])) for value in shown)
    for value in shown:
        if is_known(whole := filled(variable.shape, shape_of([value]))):
            share = votes.pop(repr(shape_of([value])), 0) / len(shown)
            if share and not isinstance(whole, Choice):
                odds[whole] = max(odds.get(whole, -math.inf), best - 1.5) + 3 * share
    return sorted(odds.items(), key=lambda pair: -pair[1])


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


def _with_integers(shape: Shape) -> Shape:
    match shape:
        case Unknown():
            return _INT
        case Collection():
            return replace(shape, item=_with_integers(shape.item))
        case Mapping():
            return replace(shape, key=filled(shape.key, _TEXT), value=_with_integers(shape.value))
        case Row():
            return replace(shape, items=tuple(map(_with_integers, shape.items)))
        case Either():
            return Either(tuple(map(_with_integers, shape.options)))
    return shape


def _best_first(ranked: list[list[tuple[Shape, float]]]) -> Iterator[tuple[list[Shape], float]]:
    """Combinations of one shape from each list, by falling total."""

    def total(places: tuple[int, ...]) -> float:
        return sum(options[place][1] - options[0][1] for options, place in zip(ranked, places, strict=True))

    start = (0,) * len(ranked)
    frontier, seen = [(0.0, start)], {start}
    while frontier:
        loss, places = heapq.heappop(frontier)
        shapes = [options[place][0] for options, place in zip(ranked, places, strict=True)]
        yield shapes, -loss
        steps = [(*places[:at], place + 1, *places[at + 1 :]) for at, place in enumerate(places)]
        # Parameters that are ranked alike usually are alike, so they also step together.
        twins = [tuple(p + (other[p][0] == shape) for other, p in zip(ranked, places, strict=True)) for shape in shapes]
        for step in (*twins, *steps):
            if step not in seen and all(place < len(options) for options, place in zip(ranked, step, strict=True)):
                seen.add(step)
                moved = max(1, sum(a != b for a, b in zip(step, places, strict=True)))
                heapq.heappush(frontier, (loss + (total(places) - total(step)) / moved, step))
