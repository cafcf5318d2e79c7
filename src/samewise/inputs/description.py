"""A domain in words, so that a user can see what was assumed."""

import re
import string
from collections.abc import Sequence

from samewise.core.domain import (
    Bound,
    Choice,
    Collection,
    Domain,
    Either,
    Format,
    Integer,
    Layout,
    Mapping,
    Real,
    Row,
    Rule,
    Shape,
    Text,
)
from samewise.core.values import Source
from samewise.inputs.forms import Form
from samewise.inputs.shapes import format_of

_SOURCES = {"statement": "stated", "annotation": "from its annotation", "example": "from examples", "guess": "guessed"}
_CLASSES = {"a-z": string.ascii_lowercase, "A-Z": string.ascii_uppercase, "0-9": string.digits}
_RULES = {
    "disjoint": "intervals in order that do not overlap",
    "tree": "the edges of a tree",
    "simple": "no loops or repeated edges",
    "connected": "a connected graph",
    "acyclic": "a graph with no cycles",
    "symmetric": "symmetric",
    "hollow": "zero on the diagonal",
    "parents": "the parents in a tree",
}


def describe(domain: Domain, forms: Sequence[Form] = ()) -> tuple[str, ...]:
    """`forms` are for the variables in order. One that has a name is described by that."""
    named = {variable.name: form for variable, form in zip(domain.variables, forms, strict=False) if form.name}
    lines = _layout(domain.layout) if domain.layout else []
    lines += [
        f"{v.name}: {_named(named[v.name], v.shape) if v.name in named else _shape(v.shape)} ({_SOURCES[v.source]})"
        for v in domain.variables
    ]
    lines += [f"where {_plain(relation)}" for relation in domain.relations]
    return (*lines, *(f"not understood: {promise}" for promise in domain.unread))


def _named(form: Form, shape: Shape) -> str:
    match shape:
        case Collection(Row(cells), length) if form.columns:
            columns = (f"{name!r}: {_shape(cell)}" for name, cell in zip(form.columns, cells, strict=True))
            return f"{form.name}{_length(length)}, with {'; '.join(columns)}"
        case Collection() if "datetime" not in form.name:
            return f"{form.name} from a {_shape(shape)}"
    return form.name


def _layout(layout: Layout) -> list[str]:
    if not layout.lines:
        return ["stdin: the layout could not be read, so inputs stay close to the samples"]
    lines = " / ".join(" ".join(line.names) + (" (one a line)" if line.repeated else "") for line in layout.lines)
    if layout.cases is None:
        return [f"stdin: {lines}"]
    totals = [f"{expression} sums to at most {limit} over the cases" for expression, limit in layout.totals]
    return [f"stdin: a number of cases{_range(layout.cases)}, each: {lines}", *totals]


def _plain(expression: Bound) -> str:
    return re.sub(r"\b_([ijk]?)\b", lambda match: match[1] or "it", str(expression))


def _range(shape: Integer | Real) -> str:
    low, high = _plain(shape.low), _plain(shape.high)
    where = f" with {_plain(shape.where)}" if isinstance(shape, Integer) and shape.where else ""
    if shape.low is None:
        return where if shape.high is None else f" at most {high}{where}"
    if shape.high is None:
        return f" at least {low}{where}"
    return (f" {low}" if low == high else f" from {low} to {high}") + where


def _length(length: Integer) -> str:
    return "" if length in (Integer(0), Integer()) else f" of length{_range(length)}"


def _letters(alphabet: str) -> str:
    for name, members in _CLASSES.items():
        if set(members) <= set(alphabet):
            alphabet = "".join(letter for letter in alphabet if letter not in members) + name
    return f"[{alphabet}]"


def _format(format: Format) -> str:
    from samewise.inputs.formats import KINDS

    if format.name == "key":
        return "text"
    details = f" ({', '.join(map(repr, format.details))})" if format.details else ""
    return f"text that is {'' if format.strict else 'often '}{KINDS[format.name].description}{details}"


def _rule(rule: Rule) -> str:
    if rule.kind == "total":
        return f"at most {rule.amount} in total"
    if rule.kind == "marks":
        return f"with one each of [{rule.letters}]"
    columns = " and ".join(str(column) for column in rule.columns)
    return _RULES.get(rule.kind) or (f"{rule.kind} in column {columns}" if columns else "distinct cells")


def _shape(shape: Shape) -> str:
    match shape:
        case Integer():
            return f"integer{_range(shape)}"
        case Real():
            return f"real number{_range(shape)}"
        case Choice([Source(text), _, *_]) if text.startswith("lambda"):
            return f"one of several functions, such as {text}"
        case Choice(values):
            return " or ".join(dict.fromkeys(map(repr, values)))
        case Text(template=(_, *_)):
            return "text of the form " + "".join(map(_letters, shape.template))
        case Text() if format := format_of(shape):
            return _format(format)
        case Text():
            return f"text{_length(shape.length)}" + (f" over {_letters(shape.alphabet)}" if shape.alphabet else "")
        case Collection():
            traits = ["distinct" * shape.distinct, shape.order, "rectangular" * shape.rectangular]
            promises = "".join(f", {trait}" for trait in (*traits, *map(_rule, shape.rules)) if trait)
            return f"{shape.kind}{_length(shape.length)}{promises}, each {_shape(shape.item)}"
        case Row(items, _, names):
            labels = [f"{name}: " for name in names] or [""] * len(items)
            return "(" + "; ".join(label + _shape(item) for label, item in zip(labels, items, strict=True)) + ")"
        case Mapping(fields=(_, *_)):
            fields = (
                f"{key!r}{' if present' if key in shape.optional else ''}: {_shape(its)}" for key, its in shape.fields
            )
            return "{" + "; ".join(fields) + "}"
        case Mapping(key, Either((leaf, Mapping(inner)))) if inner == key:
            return f"nested dicts from {_shape(key)} to {_shape(leaf)}"
        case Mapping():
            return f"dict{_length(shape.length)} from {_shape(shape.key)} to {_shape(shape.value)}"
        case Either(options):
            return " or ".join(dict.fromkeys(map(_shape, options)))
    return "anything"
