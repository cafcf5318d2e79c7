"""The types that an untyped parameter may have, ranked by every clue at hand."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from samewise.core.domain import (
    Collection,
    Mapping,
    Shape,
    Text,
    Unknown,
)
from samewise.core.program import Args, Parameter
from samewise.inputs.declared import is_known
from samewise.inputs.forms import Form, list_form
from samewise.inputs.guessing.clues import Clues
from samewise.inputs.guessing.documentation import Entry
from samewise.inputs.guessing.library_calls import HANDLES
from samewise.inputs.guessing.meanings import kind_named
from samewise.inputs.guessing.plain_types import plain_odds, with_integers
from samewise.inputs.guessing.type_phrases import annotation_of
from samewise.inputs.guessing.usage import ATTRIBUTE, KEY, usage_odds
from samewise.inputs.guessing.wording import wording_odds

if TYPE_CHECKING:
    from samewise.inputs.guessing.library_types import Option

_CERTAIN, _STATED, _DOCUMENTED = 20, 6.0, 2.0
_PATHS = ("path", "folder", "file name", "url")
"""Trial runs would not rule out a number for these, since `open` takes one."""
_NOT_PLAIN = frozenset(["moment", "item:moment", "frame", "array", "callable", "item:callable", *HANDLES])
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
        return [(known._replace(shape=with_integers(known.shape)), 0.0)]
    if is_known(known.shape) and not known.is_vague:
        return [(known, 0.0)]
    stated = clues.stated(parameter.name)
    entries = clues.entries(parameter.name)
    odds = wording_odds(
        parameter, clues.prompt, [stated] if stated else entries, is_alone=len(clues.interface.parameters) == 1
    )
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
        options += [(Form(shape), its) for shape, its in plain_odds(known.shape, odds, documented, shown).items()]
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
    if not (known.is_vague or clues.uses_data_libraries or hinted & _NOT_PLAIN):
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
                forms.append(Form(Mapping(Text(), record.shape)))
            is_keyed = bool(clues.uses(parameter.name, 0, "dict"))
            for form in forms:
                is_map = not depth or isinstance(form.shape, Mapping)
                if partial == Unknown() or isinstance(partial, Mapping) == is_map:
                    is_table = clues.mention("pandas") and not depth and partial == Unknown()
                    yield form, best + (-1 if is_table or (depth and is_map != is_keyed) else 1)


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
