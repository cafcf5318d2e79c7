"""Reads a type annotation's text, without evaluating it.

Inputs are made, mutated and shrunk as plain data. A type that is not plain, such as a dataclass or a date, has a plain
shape, and a function that turns a value of that shape into the `Record` from which the sandbox builds the real thing.
"""

import ast
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, Literal

from samewise.core.domain import BOOLEAN, Choice, Collection, Either, Integer, Mapping, Real, Row, Shape, Text, Unknown
from samewise.core.limits import parse_expression
from samewise.inputs.callbacks import callbacks
from samewise.inputs.forms import LIBRARY_FORMS, Form, build_all, record_form
from samewise.inputs.membership import fits
from samewise.inputs.shapes import parts

CONTAINER_KINDS: dict[str, Literal["list", "tuple", "set", "frozenset"]] = {
    **dict.fromkeys(("list", "sequence", "mutablesequence", "iterable", "collection", "container", "sized"), "list"),
    **dict.fromkeys(("set", "abstractset", "mutableset"), "set"),
    "tuple": "tuple",
    "frozenset": "frozenset",
}
_MAPPINGS = ("dict", "mapping", "mutablemapping")
_NONE = Choice((None,))
_SCALARS: dict[str, Shape] = {
    "int": Integer(),
    "float": Real(),
    "number": Either((Integer(), Real())),
    "str": Text(),
    "anystr": Text(),
    "bool": BOOLEAN,
}
_VAGUE = ("any", "object", "t", "callable", "awaitable")
_PLAIN_NAMES = {*CONTAINER_KINDS, *_MAPPINGS, *_SCALARS, *_VAGUE, *LIBRARY_FORMS, "none", "optional", "union", "typing"}
_BOUNDS = {
    **{name: name for name in ("gt", "ge", "lt", "le", "multiple_of", "min_length", "max_length")},
    "minlen": "min_length",
    "maxlen": "max_length",
    "multipleof": "multiple_of",
}


@lru_cache(maxsize=256)
def read_annotation(text: str | None) -> Form:
    try:
        return _read(parse_expression(text or ""))
    except (SyntaxError, ValueError, TypeError, AttributeError, ArithmeticError, RecursionError, MemoryError):
        return Form(Unknown())


def is_plain_name(name: str) -> bool:
    """If not, it is the program's own or an alias, and only running the program can tell what it means."""
    return name.lower() in _PLAIN_NAMES


def either(shapes: Sequence[Shape]) -> Shape:
    options: list[Shape] = []
    for shape in shapes:
        options += [each for each in (shape.options if isinstance(shape, Either) else [shape]) if each not in options]
    return Either(tuple(options)) if len(options) > 1 else options[0] if options else Unknown()


def _read(node: ast.expr) -> Form:
    match node:
        case ast.Constant(None):
            return Form(_NONE)
        case ast.Constant(str(quoted)):
            return read_annotation(quoted)
        case ast.BinOp(left, ast.BitOr(), right):
            return _union([_read(left), _read(right)])
        case ast.List([item]):
            return _collection(_read(item), "list")
        case ast.Subscript(ast.Name(name) | ast.Attribute(_, name), inside):
            return _generic(name.lower(), inside.elts if isinstance(inside, ast.Tuple) else [inside])
        case ast.Name(name) | ast.Attribute(_, name):
            return Form(_SCALARS[name.lower()]) if name.lower() in _SCALARS else _generic(name.lower(), [])
        # `worker.hints` writes the program's own classes as calls: `Point(x=int, y=int)`, `dict(name=str)`.
        case ast.Call(ast.Name(name), [], keywords) if name == "dict" or name[0].isupper():
            return record_form(name, {str(keyword.arg): _read(keyword.value) for keyword in keywords})
    return Form(Unknown())


def _generic(name: str, arguments: list[ast.expr]) -> Form:
    if name == "literal":
        return Form(Choice(tuple(ast.literal_eval(argument) for argument in arguments)))
    if name == "callable":
        return Form(callbacks(arguments))
    if name == "annotated" and arguments:
        inner = _read(arguments[0])
        return inner._replace(
            shape=_bounded(inner.shape, dict(pair for each in arguments[1:] for pair in _limits(each)))
        )
    forms = [_read(argument) for argument in arguments]
    first, second, *_ = [*forms, Form(Unknown()), Form(Unknown())]
    if name in LIBRARY_FORMS:
        return LIBRARY_FORMS[name](forms)
    if name == "tuple" and forms and not any(getattr(argument, "value", None) is ... for argument in arguments):
        build = (lambda values: tuple(build_all(forms, values))) if _any_built(forms) else None
        return Form(Row(tuple(form.shape for form in forms)), build)
    if name in CONTAINER_KINDS:
        return _collection(first, CONTAINER_KINDS[name])
    if name in _MAPPINGS:
        return _mapping(first, second)
    if name in ("union", "optional"):
        return _union([*forms, Form(_NONE)] if name == "optional" else forms)
    return first if name == "final" else Form(Unknown())


def _is_unhashable(shape: Shape) -> bool:
    return any(isinstance(part, Mapping) or getattr(part, "kind", "") in ("list", "set") for part in parts(shape))


def _any_built(forms: Sequence[Form]) -> bool:
    return any(form.build for form in forms)


def _collection(item: Form, kind: Literal["list", "tuple", "set", "frozenset"]) -> Form:
    if kind in ("set", "frozenset") and _is_unhashable(item.shape):
        return Form(Unknown())
    return Form(Collection(item.shape, kind=kind), item.build and (lambda items: type(items)(map(item.built, items))))


def _mapping(key: Form, value: Form) -> Form:
    def build(items: dict[Any, Any]) -> dict[Any, Any]:
        return {key.built(name): value.built(item) for name, item in items.items()}

    if _is_unhashable(key.shape):
        return Form(Unknown())
    return Form(Mapping(key.shape, value.shape), build if _any_built([key, value]) else None)


def _union(forms: list[Form]) -> Form:
    if any(form.is_nullable for form in forms):
        forms = [form for form in forms if form.shape != _NONE]
    if len(forms) == 1 or not _any_built(forms):
        return forms[0] if len(forms) == 1 else Form(either([form.shape for form in forms]))
    plain = [form.shape for form in forms if not form.build]
    built = [form for form in forms if form.build]
    # Two classes may have one shape, so a value of either carries the class's number.
    tagged = [Row((Choice((f"#{number}",)), form.shape)) for number, form in enumerate(built)]

    def build(value: Any) -> Any:
        return next((f.built(value[1]) for f, row in zip(built, tagged, strict=True) if fits(row, value, {})), value)

    return Form(either([*plain, *tagged]), build)


def _limits(node: ast.expr) -> list[tuple[str, Any]]:
    """Bounds as annotated-types, pydantic and msgspec write them: `Gt(0)`, `Field(ge=1, le=9)`, `Len(1, 3)`."""
    if not isinstance(node, ast.Call):
        return []
    called = ast.unparse(node.func).rpartition(".")[2].lower()
    names = ("min_length", "max_length") if called == "len" else (called,)
    given = [*zip(names, node.args, strict=False), *((keyword.arg, keyword.value) for keyword in node.keywords)]
    numbers = [(name, ast.literal_eval(value)) for name, value in given if name in _BOUNDS]
    return [(_BOUNDS[str(name)], number) for name, number in numbers if isinstance(number, int | float)]


def _bounded(shape: Shape, limits: dict[str, Any]) -> Shape:
    def end(closed: str, opened: str, inwards: Callable[[Any], Any], default: Any) -> Any:
        return inwards(limits[opened]) if opened in limits else limits.get(closed, default)

    match shape:
        case Integer():
            low = end("ge", "gt", lambda bound: math.floor(bound) + 1, shape.low)
            high = end("le", "lt", lambda bound: math.ceil(bound) - 1, shape.high)
            return Integer(low, high, f"_ % {limits['multiple_of']} == 0" if limits.get("multiple_of") else shape.where)
        case Real():
            low = end("ge", "gt", lambda bound: bound + 1e-6, shape.low)
            return Real(low, end("le", "lt", lambda bound: bound - 1e-6, shape.high))
        case Text() | Collection() | Mapping():
            length = Integer(limits.get("min_length", shape.length.low), limits.get("max_length", shape.length.high))
            return replace(shape, length=length)
        case Either(options):
            return Either(tuple(_bounded(option, limits) for option in options))
    return shape
