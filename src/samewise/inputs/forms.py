"""Types that are not plain data: the plain shape of each, and how a value of that shape becomes the real thing."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

from samewise.core.domain import BOOLEAN, Choice, Collection, Either, Format, Integer, Real, Row, Shape, Text, Unknown
from samewise.core.nodes import BINARY_TREE, LINKED_LIST
from samewise.core.values import Drained, Record, Source
from samewise.inputs.shapes import parts, record_shape

_ANY_LENGTH = Integer(0)
_LEAP_YEAR = 2024
_YEARS = tuple(year - _LEAP_YEAR for year in (2024, 2023, 2025, 2000, 1999, 1900, 2100))
"""Counted from a recent year, which is then what a date shrinks to."""
_DATE = (Choice(_YEARS), Choice(tuple(range(1, 13))), Choice((1, 2, 15, 28, 29, 30, 31, 7, 10, 13)))
_TIME = (Choice((0, 1, 9, 11, 12, 13, 17, 23)), Choice((0, 1, 30, 59)), Choice((0, 1, 59)))
_DATE_FIELDS = ("year", "month", "day", "hour", "minute", "second")


@dataclass(frozen=True, slots=True)
class Built:
    """An argument that the user wrote out as the real thing. It has no plain shape, so nothing is made from it."""

    value: Any


class Form(NamedTuple):
    shape: Shape
    build: Callable[[Any], Any] | None = None
    """None for a type whose values are plain already."""
    is_nullable: bool = False
    """Its empty value is built as None."""
    name: str = ""
    """What it builds, in words, where no annotation says."""
    columns: tuple[Any, ...] = ()
    """Of a table."""
    is_vague: bool = False
    """Its shape is only a fallback: `DataFrame` does not say with which columns."""

    def built(self, value: Any) -> Any:
        if isinstance(value, Built):
            return value.value
        return self.build(value) if self.build else value


def build_all(forms: Sequence[Form], values: Sequence[Any]) -> list[Any]:
    return [form.built(value) for form, value in zip(forms, values, strict=False)]


def record_form(name: str, fields: dict[str, Form]) -> Form:
    """An object that is built from keyword arguments, or if the name is `dict`, a dictionary with fixed keys."""

    def build(values: Sequence[Any]) -> Any:
        built = dict(zip(fields, build_all(list(fields.values()), values), strict=False))
        return built if name == "dict" else Record(name, built)

    shapes = tuple(Integer() if form.shape == Unknown() else form.shape for form in fields.values())
    if name == "dict" and fields and not any(form.build for form in fields.values()):
        return Form(record_shape(dict(zip(fields, shapes, strict=True))))
    return Form(Row(shapes) if shapes else Choice(((),)), build)


def list_form(item: Form, length: Integer = _ANY_LENGTH) -> Form:
    build = item.build and (lambda items: list(map(item.built, items)))
    return Form(Collection(item.shape, length), build, name=item.name and f"a list, each {item.name}")


def _moment(name: str, shapes: tuple[Shape, ...]) -> Form:
    def build(values: Sequence[int]) -> Record:
        import calendar

        fields = dict(zip(_DATE_FIELDS, values, strict=False))
        fields["year"] += _LEAP_YEAR
        fields["day"] = min(fields["day"], calendar.monthrange(fields["year"], fields["month"])[1])
        return Record(name, {field: value for field, value in fields.items() if value})

    return Form(Row(shapes), build, name=f"a {name.partition('.')[2]}")


def _nodes(name: str, item: Shape) -> Form:
    def build(values: Sequence[Any] | None) -> Record | None:
        return Record(name, {"values": list(values)}) if values and values[0] is not None else None

    return Form(Collection(item), build, is_nullable=True)


def array_form(shape: Shape) -> Form:
    """A numpy array, from lists of this shape."""
    leaves = [part for part in parts(shape) if not isinstance(part, Collection | Either | Row)]
    kind = "float64" if any(isinstance(each, Real) for each in leaves) else "bool" if BOOLEAN in leaves else "int64"
    has_gaps = Choice((None,)) in leaves  # numpy makes NaN of them.
    dtype = "float64" if has_gaps else kind
    return Form(shape, lambda values: Record("numpy.array", {"object": values, "dtype": dtype}), name="an array")


def series_form(shape: Collection) -> Form:
    def build(values: Sequence[Any]) -> Record:
        return Record("pandas.Series", {"data": values} if values else {"data": [], "dtype": "float64"})

    return Form(shape, build, name="a Series")


def table_form(name: str, columns: dict[Any, Form], rows: Integer) -> Form:
    """A data frame, or if the name is `dict`, a dictionary of columns. Its plain shape is a list of rows."""

    def build(values: Sequence[Sequence[Any]]) -> Any:
        data = {key: [_cell(form, row[at]) for row in values] for at, (key, form) in enumerate(columns.items())}
        return data if name == "dict" else Record(name, {"data": data})

    label = "a dict of lists" if name == "dict" else "a DataFrame"
    return Form(
        Collection(Row(tuple(form.shape for form in columns.values())), rows), build, name=label, columns=tuple(columns)
    )


def _cell(form: Form, value: Any) -> Any:
    """A gap among numbers is NaN, since a column of None alone would not be numeric."""
    is_gap = value is None and any(isinstance(part, Real | Integer) for part in parts(form.shape))
    return math.nan if is_gap else form.built(value)


def _array(parameters: Sequence[Form]) -> Form:
    item = parameters[-1].shape if parameters and parameters[-1].shape in (Integer(), BOOLEAN) else Real()
    grid = Collection(Collection(item, Integer(1)), Integer(1), rectangular=True)
    return array_form(Either((Collection(item), grid)))._replace(is_vague=item == Real())


def _aware(zones: Sequence[str | int | None]) -> Form:
    """A datetime in one of these zones, each an IANA name, an offset in minutes, or None for no zone."""

    def build(values: Sequence[Any]) -> Record:
        naive, zone = MOMENT.built(values[:-1]), values[-1]
        if isinstance(zone, str):
            return Record(naive.name, naive.fields | {"tzinfo": Record("zoneinfo.ZoneInfo", {"key": zone})})
        offset = Record("datetime.timezone", {"offset": Record("datetime.timedelta", {"minutes": zone})})
        return naive if zone is None else Record(naive.name, naive.fields | {"tzinfo": offset})

    return Form(
        Row((*_DATE, *_TIME, Choice(tuple(zones)))),
        build,
        name="a datetime with a zone, or none" if None in zones else "a datetime with a zone",
    )


def timestamp_form(shape: Shape) -> Form:
    """A cell of a frame's column of dates, from text of this shape."""
    return Form(shape, lambda text: Source(f"pandas.Timestamp({text!r})"))


def _made_by(expression: str, name: str) -> Form:
    """An object that the world then fills."""
    return Form(Choice((0,)), lambda _: Source(expression), name=name)


def _text(format: str, name: str | None = None) -> Form:
    """Text of a format, or the object that the class of this name makes of it."""
    return Form(Text(format=Format(format)), (lambda text: Source(f"{name}({text!r})")) if name else None)


def _iterator(parameters: Sequence[Form]) -> Form:
    item = parameters[0] if parameters else _WHOLE
    return Form(Collection(item.shape), lambda items: Drained(tuple(map(item.built, items))))


def _as_bytes(plain: str | Sequence[int]) -> bytes:
    return plain.encode() if isinstance(plain, str) else bytes(plain)


def _fixed(form: Form) -> Callable[[Sequence[Form]], Form]:
    return lambda _: form


_WHOLE = Form(Integer())
_BYTES = Either((Text(), Text(), Collection(Integer(0, 255))))
_HALVES = Choice((0.5, 2.5, 0.25, 0.125, 2.665, 1.005, 0.015, -0.125, 0.0625))
"""Where the ways to round part."""
_ANY_FRAME = table_form("pandas.DataFrame", dict.fromkeys("ab", _WHOLE), Integer(1))._replace(is_vague=True)
_ZONES = (0, 330, -300, "America/New_York", "Europe/London")
MOMENT = _moment("datetime.datetime", _DATE + _TIME)
AWARE_MOMENT = _aware(_ZONES)
ANY_MOMENT = _aware((None, None, None, *_ZONES))

# By the type's name in lower case. Each takes the type's parameters.
LIBRARY_FORMS: dict[str, Callable[[Sequence[Form]], Form]] = {
    "bytes": _fixed(Form(_BYTES, _as_bytes)),
    "bytearray": _fixed(Form(_BYTES, lambda plain: bytearray(_as_bytes(plain)))),
    "complex": _fixed(Form(Row((Real(), Real())), lambda parts: complex(*parts))),
    "decimal": _fixed(Form(Either((Real(), Real(), Real(), _HALVES)), lambda number: Decimal(str(number)))),
    "fraction": _fixed(record_form("fractions.Fraction", {"numerator": _WHOLE, "denominator": Form(Integer(1))})),
    "date": _fixed(_moment("datetime.date", _DATE)),
    "datetime": _fixed(MOMENT),
    "naivedatetime": _fixed(MOMENT),
    "awaredatetime": _fixed(AWARE_MOMENT),
    "time": _fixed(record_form("datetime.time", dict(zip(_DATE_FIELDS[3:], map(Form, _TIME), strict=True)))),
    "timedelta": _fixed(record_form("datetime.timedelta", dict.fromkeys(("days", "hours", "seconds"), _WHOLE))),
    "listnode": _fixed(_nodes(LINKED_LIST, Integer())),
    "treenode": _fixed(_nodes(BINARY_TREE, Either((Integer(), Integer(), Integer(), Choice((None,)))))),
    "iterator": _iterator,
    "generator": _iterator,
    "ndarray": _array,
    "dataframe": _fixed(_ANY_FRAME),
    "series": _fixed(series_form(Collection(Real()))),
    "axes": _fixed(_made_by("plt.subplots()[1]", "new Axes")),
    "connection": _fixed(_made_by("sqlite3.connect('data.db')", "a connection to an SQLite database")),
    "cursor": _fixed(_made_by("sqlite3.connect('data.db').cursor()", "a cursor on an SQLite database")),
    **dict.fromkeys(("textio", "textiobase", "textiowrapper"), _fixed(_made_by("open('data.txt')", "an open file"))),
    "stringio": _fixed(_text("csv", "io.StringIO")),
    "path": _fixed(_text("file name", "pathlib.Path")),
    "emailstr": _fixed(_text("email")),
    **dict.fromkeys(("httpurl", "anyurl", "anyhttpurl"), _fixed(_text("url"))),
    "uuid": _fixed(_text("uuid", "uuid.UUID")),
    "zoneinfo": _fixed(_text("zone", "zoneinfo.ZoneInfo")),
    "ipv4address": _fixed(_text("ip", "ipaddress.IPv4Address")),
    **dict.fromkeys(("purepath", "pureposixpath"), _fixed(_text("path", "pathlib.PurePosixPath"))),
    **dict.fromkeys(("int64", "int32", "int_", "integer"), _fixed(_WHOLE)),
    **dict.fromkeys(("float64", "float32", "floating"), _fixed(Form(Real()))),
    "bool_": _fixed(Form(BOOLEAN)),
}
