"""The types beyond plain data that a parameter may have: frames, arrays, tables of records, moments, axes."""

import re
from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

from samewise.core.domain import Choice, Collection, Integer, Mapping, Real, Row, Shape
from samewise.core.program import Parameter
from samewise.inputs.annotations import read_annotation
from samewise.inputs.forms import Form, array_form, list_form, record_form, series_form, table_form
from samewise.inputs.guessing.clues import Clues
from samewise.inputs.guessing.columns import column_names, labels_given, listed_for
from samewise.inputs.guessing.fields import field_form, with_gaps
from samewise.inputs.guessing.library_calls import HANDLES
from samewise.inputs.guessing.records import may_be_missing
from samewise.inputs.guessing.usage import KEY
from samewise.inputs.guessing.wording import words_of
from samewise.inputs.shapes import record_shape

_ANY_COLUMNS = ("A", "B", "C", "D", "E", "F", "G", "H", "I", "J", "K", "L")
_COLUMN_WORDS = frozenset(["col", "column", "cols", "columns", "feature", "features", "target", "field"])
_NUMBERS: tuple[Shape, ...] = (Real(), Integer())
_ENOUGH_ROWS = 12
_LIBRARY_TRAITS = frozenset(["frame", "array", "series", "rows", "moment", *HANDLES])
_TIME_OF_DAY = r"(?i)time(?!delta)|hour|minute|second"


class Option(NamedTuple):
    form: Form
    odds: float
    """Before any clue."""
    traits: tuple[str, ...]


def library_options(clues: Clues, parameter: Parameter, hinted: set[str]) -> Iterator[Option]:
    """`hinted` are the traits that any clue speaks of. Only types with one of those are offered."""
    wanted = hinted & _LIBRARY_TRAITS | ({"moment"} if "item:moment" in hinted else set())
    if clues.uses_data_libraries and hinted & {"dict", "table"} and clues.mention("pandas"):
        wanted.add("frame")
    if clues.uses_data_libraries and "table" in hinted:
        wanted.add("array")
    if wanted & {"frame", "rows"}:
        yield from _tables(clues, parameter, wanted)
    if "array" in wanted:
        yield from _arrays(clues)
    if "labels" in hinted:
        labels = array_form(Collection(Integer(0, 1), _rows(clues)))
        yield Option(labels, 0, ("labels", "array", "array", "sized", "collection"))
    if "item:frame" in hinted:
        yield Option(list_form(next(_tables(clues, parameter, {"frame"})).form, Integer(1)), -2, _list_of("frame"))
    if "item:array" in hinted:
        yield Option(list_form(next(_arrays(clues)).form, Integer(1)), -2, _list_of("array"))
    if "series" in wanted:
        yield Option(series_form(Collection(Real(), _rows(clues))), -2, ("series", "series", "sized", "collection"))
    if "moment" in wanted:
        yield Option(read_annotation("datetime"), -2, ("moment", "moment", "scalar"))
        yield Option(read_annotation("list[datetime]"), -2, _list_of("moment"))
        if re.search(r"\bdates?\b", clues.statement) and not re.search(_TIME_OF_DAY, clues.statement):
            yield Option(read_annotation("date"), -1.5, ("moment", "moment", "scalar"))
    function = f"Callable[..., {'Awaitable[Any]' if clues.mention('await ') else 'Any'}]"
    if "callable" in hinted:
        yield Option(read_annotation(function), -2, ("callable", "callable"))
    if "item:callable" in hinted:
        yield Option(read_annotation(f"list[{function}]"), -2, _list_of("callable"))
    for trait in sorted(wanted & HANDLES.keys()):
        yield Option(read_annotation(HANDLES[trait]), -2, (trait, trait))


def _list_of(trait: str) -> tuple[str, ...]:
    return f"item:{trait}", f"item:{trait}", "list", "sized", "collection"


def record_with(clues: Clues, parameter: Parameter, depth: int, keys: list[str]) -> Form:
    """A dictionary with these keys, and those that the statement lists beside them."""
    listed = column_names(clues)
    names = dict.fromkeys(
        [*keys, *(listed if set(keys) & set(listed) and len(clues.interface.parameters) == 1 else ())]
    )
    form = record_form(
        "dict", {name: field_form(clues, name, in_frame=False) for name in [*names, *clues.lessons.keys]}
    )
    if isinstance(form.shape, Mapping):
        return Form(record_shape(dict(form.shape.fields), may_be_missing(clues, parameter.name, depth)))
    return form


def object_with(clues: Clues, attributes: list[str]) -> Form:
    """A stand-in for an object of which only these attributes are read."""
    form = record_form("types.SimpleNamespace", {name: field_form(clues, name, in_frame=False) for name in attributes})
    return form._replace(name=f"an object with {', '.join(attributes)}")


def column_parameters(clues: Clues) -> dict[str, list[str]]:
    """The parameters that name columns, each with the columns that it names."""
    named: dict[str, list[str]] = {}
    spare = iter(_ANY_COLUMNS)
    for each in clues.interface.parameters:
        words, default = words_of(each.name), clues.default(each)
        is_used_so = clues.uses(each.name, 0, "column") or clues.uses(each.name, 0, "index")
        if not (_COLUMN_WORDS.intersection(words) or is_used_so) or clues.uses(each.name, 0, "frame"):
            continue
        if words[:1] in (["n"], ["num"]) or "values" in words or each.annotation in ("int", "float"):
            continue
        if isinstance(default, str | list | tuple) and default and all(isinstance(name, str) for name in default):
            named[each.name] = [default] if isinstance(default, str) else list(default)
        elif default is None or default is ...:
            role = "_".join(word for word in words if word not in {*_COLUMN_WORDS, "name", "to"} or word == "target")
            several = each.name.endswith("s")
            named[each.name] = (
                [role] if len(role) > 2 and not several else [next(spare, "Z") for _ in range(1 + several)]
            )
    return named


def names_several(clues: Clues, parameter: Parameter) -> bool:
    default = clues.default(parameter)
    return isinstance(default, list | tuple) or (not isinstance(default, str) and parameter.name.endswith("s"))


def _tables(clues: Clues, parameter: Parameter, wanted: set[str]) -> Iterator[Option]:
    columns = _columns(clues, parameter)
    numbers = (Form(with_gaps(clues, shape)) for shape in cycle(_NUMBERS))
    spare = [name for name in _ANY_COLUMNS if name not in columns]
    # With one column or none named, the rest are what the function works on: "correlate the columns with `target`".
    wanted_width = clues.lessons.width or (3 if not set(column_names(clues)) - {"target"} else 0)
    filled = dict(zip(spare[: max(wanted_width - len(columns), 0)], numbers, strict=False)) | columns
    variants = [(filled, 0.0)]
    if re.search(r"(?i)categorical|non-numeric|numeric(?:al)? columns|object columns", clues.statement):
        variants.insert(0, (filled | {"category": Form(Choice(("x", "y", "z")))}, 0.5))
    for fields, bonus in variants:
        if "frame" in wanted:
            traits = ("frame", "frame", "sized", "dict", "table")
            yield Option(table_form("pandas.DataFrame", fields, _rows(clues)), bonus - 2.5, traits)
        if "rows" in wanted:
            yield Option(
                table_form("dict", fields, _rows(clues)),
                bonus - 1,
                ("rows", "dict", "mapping", "mapping", "sized", "item:list"),
            )
            records = list_form(record_form("dict", fields), _rows(clues))
            yield Option(records, bonus - 1, ("rows", "list", "sized", "collection", "item:dict"))
    if "rows" in wanted:
        labels = labels_given(clues)
        cells = [
            field_form(clues, name, in_frame=False).shape
            for name in labels
            if not field_form(clues, name, in_frame=False).build
        ]
        width = clues.lessons.width or len(cells) or 3
        grid = Collection(Row(tuple(cells) if len(cells) == width else (Integer(),) * width, "list"), _rows(clues))
        yield Option(Form(grid), -1.5, ("rows", "list", "sized", "collection", "item:list", "item:sized", "table"))


def _columns(clues: Clues, parameter: Parameter) -> dict[str, Form]:
    """Of several frames, each has the columns that are picked from it, and those that are picked from no other."""
    others = [each.name for each in clues.interface.parameters if each != parameter]
    theirs = {key for name in others for key in clues.uses(name, 0, KEY)} - set(clues.uses(parameter.name, 0, KEY))
    own = listed_for(clues, parameter.name) or [name for name in column_names(clues) if name not in theirs]
    columns = {name: field_form(clues, name, in_frame=True) for name in own}
    for owner, names in column_parameters(clues).items():
        if _is_of_another(owner, parameter.name):
            continue
        for name in names:
            columns.setdefault(
                name, field_form(clues, name if len(names) > 1 or len(name) > 2 else owner, in_frame=True)
            )
    return columns


def _is_of_another(column: str, frame: str) -> bool:
    """`column2` is in `df2`, and not in `df1`."""
    return column[-1].isdigit() and frame[-1].isdigit() and column[-1] != frame[-1]


def _arrays(clues: Clues) -> Iterator[Option]:
    width = clues.lessons.width
    is_table = bool(width) or "two dimensions" in clues.lessons.wanted
    items: Sequence[tuple[Shape, float]] = ((Real(), 0), (Integer(), -0.5))
    for item, odds in items:
        traits = ("array", "array", "sized", "collection", "item:number", "list")
        yield Option(array_form(Collection(item, _rows(clues))), odds - 3, traits)
        row = Collection(item, Integer(width or 2, width))
        grid = array_form(Collection(row, _rows(clues), rectangular=True))
        yield Option(grid, odds - 4 + 4 * is_table, (*traits, "table", "item:list", "item:sized", "rows"))
        square = array_form(Collection(Collection(item, Integer(3, 3)), Integer(3, 3)))
        yield Option(square, odds - 6 + 4 * is_table, (*traits, "table", "item:list", "item:sized", "square"))
        if "three dimensions" in clues.lessons.wanted or "tensor" in clues.statement:
            cube = array_form(Collection(square.shape, Integer(3, 3)))
            yield Option(cube, odds - 5 + 4 * is_table, (*traits, "table", "item:list", "item:sized"))


def _rows(clues: Clues) -> Integer:
    """Statistics of one row are accidents of the library, which no task means to ask about."""
    if "more rows" in clues.lessons.wanted:
        return Integer(_ENOUGH_ROWS)
    return Integer(0 if clues.exact else 2)
