"""Spells out a program's own types, aliases and imported classes, in the annotations that `inputs.annotations` reads.

Resolving an annotation runs the program's code, so it is done here, in the sandbox.
"""

import contextlib
import dataclasses
import enum
import inspect
import json
import types
import typing
from collections.abc import Iterable
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

from samewise.worker.child import reply
from samewise.worker.loading import Loader
from samewise.worker.protocol import Subject
from samewise.worker.streams import Streams

_MOST_RECURSION = 2
_LIMITS = ("gt", "ge", "lt", "le", "multiple_of", "min_length", "max_length")
_READ_BY_NAME = ("builtins", "collections", "datetime", "decimal", "fractions", "numpy", "pandas", "typing", "samewise")


class _TooDeepError(Exception):
    """A recursive type is cut off at the nearest place that may be empty."""


def serve(subject: Subject, annotations: list[str]) -> None:
    Streams()
    loader = Loader(subject)
    loader.import_ahead()
    loader.prepare()
    loader.execute(names := loader.new_module())
    for annotation in annotations:
        spelt = annotation
        with contextlib.suppress(Exception):
            holder = types.SimpleNamespace(__annotations__={"it": annotation})
            spelt = _spell(typing.get_type_hints(holder, vars(typing) | names, include_extras=True)["it"], ())
        reply(json.dumps(spelt))


def _spell(hint: Any, above: tuple[type, ...]) -> str:
    origin, arguments = get_origin(hint), get_args(hint)
    if hint is None or hint is type(None) or hint is ...:
        return "..." if hint is ... else "None"
    if origin is Annotated:
        return _annotated(_spell(arguments[0], above), arguments[1:])
    if origin is Literal:
        return _union(_member(value) for value in arguments)
    if origin in (typing.Union, types.UnionType):
        return _union(filter(None, (_unless_too_deep(each, above) for each in arguments)))
    if origin in (typing.Required, typing.NotRequired, typing.Final):
        return _spell(arguments[0], above)
    if origin is not None and getattr(origin, "__module__", "").partition(".")[0] in _READ_BY_NAME:
        return _container(origin.__name__, arguments, above)
    for attribute in ("__supertype__", "__value__"):  # a NewType, a `type` statement
        if hasattr(hint, attribute):
            return _spell(getattr(hint, attribute), above)
    if isinstance(hint, TypeVar):
        return _union(_spell(each, above) for each in hint.__constraints__) if hint.__constraints__ else "Any"
    return _class(origin or hint, above)


def _unless_too_deep(hint: Any, above: tuple[type, ...]) -> str | None:
    try:
        return _spell(hint, above)
    except _TooDeepError:
        return None


def _container(name: str, arguments: tuple[Any, ...], above: tuple[type, ...]) -> str:
    inside = [_unless_too_deep(each, above) for each in arguments]
    if name == "dtype" or not inside:
        return str(inside[0]) if inside else name
    return f"Annotated[{name}, Field(max_length=0)]" if None in inside else f"{name}[{', '.join(map(str, inside))}]"


def _union(options: Iterable[str]) -> str:
    return f"Union[{', '.join(options)}]"


def _member(value: Any) -> str:
    if isinstance(value, enum.Enum):
        return f"{type(value).__name__}(value=Literal[{value.value!r}])"
    return f"Literal[{value!r}]"


def _annotated(spelt: str, marks: Iterable[Any]) -> str:
    marks = [inner for mark in marks for inner in getattr(mark, "metadata", [mark])]
    limits = {name: value for mark in marks for name in _LIMITS if (value := getattr(mark, name, None)) is not None}
    return f"Annotated[{spelt}, Field({', '.join(f'{name}={float(v):.17g}' for name, v in limits.items())})]"


def _class(kind: Any, above: tuple[type, ...]) -> str:
    name = kind.__name__
    if kind.__module__.partition(".")[0] in _READ_BY_NAME or name in ("ListNode", "TreeNode"):
        return str(name)
    if issubclass(kind, enum.Enum):
        return f"{name}(value=Literal[{', '.join(repr(member.value) for member in kind)}])"
    if above.count(kind) > _MOST_RECURSION:
        raise _TooDeepError
    above = (*above, kind)
    if hasattr(kind, "model_fields"):
        spelt = {
            f.alias or n: _annotated(_spell(f.annotation, above), f.metadata) for n, f in kind.model_fields.items()
        }
    else:
        spelt = {field: _spell(hint, above) for field, hint in _fields(kind).items()}
    return f"{'dict' if issubclass(kind, dict) else name}({', '.join(f'{n}={hint}' for n, hint in spelt.items())})"


def _fields(kind: Any) -> dict[str, Any]:
    """The keyword arguments that build it, with their types."""
    hints = typing.get_type_hints(kind, include_extras=True)
    if issubclass(kind, dict | tuple):
        return hints or dict.fromkeys(kind._fields, Any)
    if not dataclasses.is_dataclass(kind):
        hints |= typing.get_type_hints(kind.__init__, include_extras=True)
    parameters = inspect.signature(kind).parameters.values()
    named = [each for each in parameters if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)]
    return {each.name: hints.get(each.name, Any) for each in named if each.name in hints or each.default is each.empty}
