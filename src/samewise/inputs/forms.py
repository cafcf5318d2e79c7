"""Types that are not plain data: the plain shape of each, and how a value of that shape becomes the real thing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

from samewise.core.domain import BOOLEAN, Choice, Collection, Either, Integer, Real, Row, Shape, Text, Unknown
from samewise.core.nodes import BINARY_TREE, LINKED_LIST
from samewise.core.values import Drained, Record

_YEARS = (2000, 2023, 2024, 1999, 2025, 1900, 2100)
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
    return Form(Row(shapes) if shapes else Choice(((),)), build)


def _moment(name: str, shapes: tuple[Shape, ...]) -> Form:
    def build(values: Sequence[int]) -> Record:
        import calendar

        fields = dict(zip(_DATE_FIELDS, values, strict=False))
        fields["day"] = min(fields["day"], calendar.monthrange(fields["year"], fields["month"])[1])
        return Record(name, fields)

    return Form(Row(shapes), build)


def _nodes(name: str, item: Shape) -> Form:
    def build(values: Sequence[Any] | None) -> Record | None:
        return Record(name, {"values": list(values)}) if values and values[0] is not None else None

    return Form(Collection(item), build, is_nullable=True)


def _array(parameters: Sequence[Form]) -> Form:
    item = parameters[-1].shape if parameters and parameters[-1].shape != Unknown() else Real()
    kind = {Integer(): "int64", BOOLEAN: "bool"}.get(item, "float64")
    shape = Either((Collection(item), Collection(Collection(item, Integer(1)), Integer(1), rectangular=True)))
    return Form(shape, lambda values: Record("numpy.array", {"object": values, "dtype": kind}))


def _frame(parameters: Sequence[Form]) -> Form:
    """Its parameters, which `inputs.fields` writes, are a dictionary with a key for each column."""
    row = parameters[0] if parameters else record_form("dict", dict.fromkeys("ab", _WHOLE))

    def build(rows: Sequence[Any]) -> Record:
        built = [row.built(values) for values in rows]
        return Record("pandas.DataFrame", {"data": {name: [each[name] for each in built] for name in built[0]}})

    return Form(Collection(row.shape, Integer(1)), build)


def _series(_: Sequence[Form]) -> Form:
    return Form(Collection(Real()), lambda values: Record("pandas.Series", {"data": values, "dtype": "float64"}))


def _iterator(parameters: Sequence[Form]) -> Form:
    item = parameters[0] if parameters else _WHOLE
    return Form(Collection(item.shape), lambda items: Drained(tuple(map(item.built, items))))


def _fixed(form: Form) -> Callable[[Sequence[Form]], Form]:
    return lambda _: form


_WHOLE = Form(Integer())

# By the type's name in lower case. Each takes the type's parameters.
LIBRARY_FORMS: dict[str, Callable[[Sequence[Form]], Form]] = {
    "bytes": _fixed(Form(Text(), lambda text: text.encode())),
    "bytearray": _fixed(Form(Text(), lambda text: bytearray(text.encode()))),
    "complex": _fixed(Form(Row((Real(), Real())), lambda parts: complex(*parts))),
    "decimal": _fixed(Form(Real(), lambda number: Decimal(repr(number)))),
    "fraction": _fixed(record_form("fractions.Fraction", {"numerator": _WHOLE, "denominator": Form(Integer(1))})),
    "date": _fixed(_moment("datetime.date", _DATE)),
    "datetime": _fixed(_moment("datetime.datetime", _DATE + _TIME)),
    "time": _fixed(record_form("datetime.time", dict(zip(_DATE_FIELDS[3:], map(Form, _TIME), strict=True)))),
    "timedelta": _fixed(record_form("datetime.timedelta", dict.fromkeys(("days", "hours", "seconds"), _WHOLE))),
    "listnode": _fixed(_nodes(LINKED_LIST, Integer())),
    "treenode": _fixed(_nodes(BINARY_TREE, Either((Integer(), Integer(), Integer(), Choice((None,)))))),
    "iterator": _iterator,
    "generator": _iterator,
    "ndarray": _array,
    "dataframe": _frame,
    "series": _series,
    **dict.fromkeys(("int64", "int32", "int_", "integer"), _fixed(_WHOLE)),
    **dict.fromkeys(("float64", "float32", "floating"), _fixed(Form(Real()))),
    "bool_": _fixed(Form(BOOLEAN)),
}
