"""The shapes that an untyped parameter may have, ranked by every clue at hand."""

import heapq
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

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
from samewise.core.program import Args, Parameter
from samewise.inputs.annotations import read_annotation
from samewise.inputs.declared import filled, is_known, shape_of
from samewise.inputs.forms import Form, list_form
from samewise.inputs.guessing.clues import Clues
from samewise.inputs.guessing.documentation import Entry
from samewise.inputs.guessing.library_calls import HANDLES
from samewise.inputs.guessing.meanings import kind_named
from samewise.inputs.guessing.type_phrases import annotation_of
from samewise.inputs.guessing.usage import ATTRIBUTE, KEY, usage_odds
from samewise.inputs.guessing.wording import wording_odds

if TYPE_CHECKING:
    from samewise.inputs.guessing.library_types import Option

_INT, _TEXT = Integer(), Text()
_NUMBER = Either((_INT, Real()))
_MIXED = Either((_INT, _INT, Real(), _TEXT, BOOLEAN, Choice((None,)), Collection(_INT, Integer(0, 3))))
_CERTAIN, _STATED, _DOCUMENTED = 20, 6.0, 2.0
_PATHS = ("path", "folder", "file name", "url")
"""Trial runs would not rule out a number for these, since `open` takes one."""
_TRAITS_OF_TYPE = {
    "DataFrame": ("frame",),
    "ndarray": ("array",),
    "Series": ("series",),
    "datetime": ("moment",),
    "list[datetime]": ("item:moment",),
    "Axes": ("axes",),
    "list[DataFrame]": ("item:frame",),
    "list[ndarray]": ("item:array",),
    "dict": ("mapping",),
    "dict[str, list]": ("mapping",),
}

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


def guesses(clues: Clues, known: Sequence[Form], demos: Sequence[Args]) -> Iterator[tuple[list[Form], float]]:
    """The forms with what they leave unknown filled in, likeliest first, each way with its log-odds."""
    ranked = [
        _ranked(clues, parameter, form, [args[position] for args in demos if position < len(args)])
        for position, (parameter, form) in enumerate(zip(clues.interface.parameters, known, strict=True))
    ]
    return islice(_best_first(ranked), 200)


def _ranked(clues: Clues, parameter: Parameter, known: Form, shown: list[object]) -> list[tuple[Form, float]]:
    """`shown` are the values with which the replies try their own function."""
    if known.build and not known.is_vague:
        return [(known._replace(shape=_with_integers(known.shape)), 0.0)]
    if is_known(known.shape) and not known.is_vague:
        return [(known, 0.0)]
    stated = clues.stated(parameter.name)
    entries = clues.entries(parameter.name)
    odds = wording_odds(parameter, clues.prompt, [stated] if stated else entries)
    odds.update(usage_odds(clues.findings, parameter.name))
    odds.update(_taught(clues, parameter))
    documented = _documented(stated, entries)
    for annotation, weight in documented.items():
        odds.update(dict.fromkeys(_TRAITS_OF_TYPE.get(annotation, ()), weight))
    if known.is_vague:
        odds["frame" if known.columns else "array"] += _CERTAIN
    options = [
        (option.form, option.odds + sum([odds.get(trait, 0) for trait in option.traits]))
        for option in _library_options(clues, parameter, known, odds)
    ]
    if known.is_vague:  # Any caller may pass an array of either rank.
        options += [(known, max(each for _, each in options) + 1)] if clues.exact and not known.columns else []
    else:
        options += [(Form(shape), its) for shape, its in _plain(known.shape, odds, documented, shown).items()]
        if odds["frame"] <= 0 or known.shape != Unknown():
            options += _records(clues, parameter, known.shape, max(each for _, each in options))
    return sorted(options, key=lambda pair: -pair[1])


def _taught(clues: Clues, parameter: Parameter) -> dict[str, float]:
    """Log-odds from the errors of trial runs, and from a name that is that of a format."""
    odds: dict[str, float] = {}
    if clues.lessons.width or "two dimensions" in clues.lessons.wanted:
        odds |= {"table": _DOCUMENTED, "item:sized": _DOCUMENTED}
    if "item" not in parameter.name and (kind := kind_named(parameter.name)):
        odds["item:text" if parameter.name.endswith(("s", "list")) else "text"] = (
            _STATED if kind in _PATHS else _DOCUMENTED
        )
        odds["character"] = 0 if kind in ("letter", "separator") else -_STATED
    return odds


def _documented(stated: Entry | None, entries: Sequence[Entry]) -> dict[str, float]:
    """Annotations, with log-odds. A statement's word weighs more than that of the programs' own docstrings."""
    if stated and (annotation := annotation_of(stated)):
        return {annotation: _STATED}
    votes = Counter(annotation for entry in entries if entry.type and (annotation := annotation_of(entry)))
    return {annotation: _DOCUMENTED * count / len(entries) for annotation, count in votes.items()}


def _library_options(clues: Clues, parameter: Parameter, known: Form, odds: Counter[str]) -> list["Option"]:
    hinted = {trait for trait, its in odds.items() if its > 0}
    if not (
        known.is_vague or clues.uses_data_libraries or hinted & {"moment", "item:moment", "frame", "array", *HANDLES}
    ):
        return []
    from samewise.inputs.guessing.library_types import library_options

    options = library_options(clues, parameter, hinted)
    if known.is_vague:
        return [each for each in options if ("frame" if known.columns else "array") in each.traits]
    return [each for each in options if _may_be(known.shape, each)]


def _may_be(partial: Shape, option: "Option") -> bool:
    """What is annotated as a `dict` or a `list` is no frame and no array."""
    if partial == Unknown():
        return True
    wanted = "dict" if isinstance(partial, Mapping) else "list"
    return wanted in option.traits and {"frame", "array"}.isdisjoint(option.traits)


def _plain(
    partial: Shape, clues: Counter[str], documented: dict[str, float], shown: list[object]
) -> dict[Shape, float]:
    candidates = _any_candidates() if partial == Unknown() else _candidates(partial)
    odds = {shape: prior + sum([clues.get(trait, 0) for trait in its]) for shape, (prior, its) in candidates.items()}
    if not odds:
        return {_with_integers(partial): 0.0}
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


def _records(clues: Clues, parameter: Parameter, partial: Shape, best: float) -> Iterator[tuple[Form, float]]:
    """An object or a dictionary, or a list or map of them, with the fields that the programs look up in it."""
    for depth in (0, 1):
        if partial in (Unknown(), Collection(Unknown())) and (names := clues.uses(parameter.name, depth, ATTRIBUTE)):
            from samewise.inputs.guessing.library_types import object_with

            stand_in = object_with(clues, names)
            yield list_form(stand_in) if depth else stand_in, best + (-2 if clues.uses_data_libraries else 1)
        if keys := clues.uses(parameter.name, depth, KEY):
            from samewise.inputs.guessing.library_types import record_with

            record = record_with(clues, parameter, depth, keys)
            forms = [record] if not depth else [list_form(record)]
            if depth and not record.build:
                forms.append(Form(Mapping(_TEXT, record.shape)))
            is_keyed = bool(clues.uses(parameter.name, 0, "dict"))
            for form in forms:
                is_map = not depth or isinstance(form.shape, Mapping)
                if partial == Unknown() or isinstance(partial, Mapping) == is_map:
                    is_table = clues.mention("pandas") and not depth and partial == Unknown()
                    yield form, best + (-1 if is_table or (depth and is_map != is_keyed) else 1)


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
        case Mapping(fields=()):
            return replace(shape, key=filled(shape.key, _TEXT), value=_with_integers(shape.value))
        case Row():
            return replace(shape, items=tuple(map(_with_integers, shape.items)))
        case Either():
            return Either(tuple(map(_with_integers, shape.options)))
    return shape


def _best_first(ranked: list[list[tuple[Form, float]]]) -> Iterator[tuple[list[Form], float]]:
    """Combinations of one form from each list, by falling total."""

    def total(places: tuple[int, ...]) -> float:
        return sum(options[place][1] - options[0][1] for options, place in zip(ranked, places, strict=True))

    start = (0,) * len(ranked)
    frontier, seen = [(0.0, start)], {start}
    while frontier:
        loss, places = heapq.heappop(frontier)
        forms = [options[place][0] for options, place in zip(ranked, places, strict=True)]
        yield forms, -loss
        steps = [(*places[:at], place + 1, *places[at + 1 :]) for at, place in enumerate(places)]
        # Parameters that are ranked alike usually are alike, so they also step together.
        twins = [
            tuple(p + (other[p][0].shape == it.shape) for other, p in zip(ranked, places, strict=True)) for it in forms
        ]
        for step in (*twins, *steps):
            if step not in seen and all(place < len(options) for options, place in zip(ranked, step, strict=True)):
                seen.add(step)
                moved = max(1, sum(a != b for a, b in zip(step, places, strict=True)))
                heapq.heappush(frontier, (loss + (total(places) - total(step)) / moved, step))
