"""What a caller can see of an object: its public fields and, where it has private ones, what it says when asked."""

import contextlib
import copy
import itertools
import types
from collections.abc import Callable, Iterator
from typing import Any

from samewise.worker.ownership import is_own

_HEAP_TYPE = 1 << 9
_ASKED_TOO = ("__len__", "__iter__", "__str__", "__call__")
_MOST_ITEMS = 100


class OpaqueError(Exception):
    """The value has nothing to compare. Calling two such values equal would be agreement without evidence."""


def fields_of(value: Any) -> dict[str, Any]:
    """All of them, private ones too."""
    kinds = type(value).__mro__[:-1]
    # State kept by a class written in C cannot be seen.
    if not kinds or not all(kind.__flags__ & _HEAP_TYPE or kind is types.SimpleNamespace for kind in kinds):
        raise OpaqueError(type(value).__name__)
    fields = dict(getattr(value, "__dict__", {}))
    for kind in kinds:
        for name, slot in vars(kind).items():
            if isinstance(slot, types.MemberDescriptorType) and not name.startswith("__") and hasattr(value, name):
                fields[name] = slot.__get__(value)
    if not fields and not hasattr(value, "__dict__"):
        raise OpaqueError(type(value).__name__)
    return fields


def public_view(value: Any, *, may_ask: bool) -> tuple[dict[str, Any], dict[str, Any]]:
    """Its fields, and the answers of its getters. Private fields stay only where nothing else shows them."""
    fields = fields_of(value)
    public = {name: field for name, field in fields.items() if not name.startswith("_")}
    getters = dict(_getters(type(value))) if len(public) < len(fields) else {}
    if not getters:
        return fields, {}
    if not may_ask:
        return public, {}
    return public, {name: _answer(getter, value) for name, getter in sorted(getters.items())}


def _getters(kind: type) -> Iterator[tuple[str, Callable[[Any], Any]]]:
    """The program's own properties, and its methods that need no argument."""
    for base in reversed(kind.__mro__):
        for name, member in vars(base).items():
            function = getattr(member, "fget", None) or getattr(member, "func", member)
            if isinstance(function, types.FunctionType) and (name in _ASKED_TOO or not name.startswith("_")):
                code = function.__code__
                if code.co_argcount - len(function.__defaults__ or ()) == 1 and is_own(code):
                    yield name, function


def _answer(getter: Callable[[Any], Any], value: Any) -> Any:
    """It is asked of a copy, since a method may change what it is called on."""
    try:
        with contextlib.redirect_stdout(None):
            answer = getter(copy.deepcopy(value))
            if isinstance(answer, types.CoroutineType):
                answer.close()
                return "awaitable"
            return list(itertools.islice(answer, _MOST_ITEMS)) if isinstance(answer, Iterator) else answer
    except Exception as error:
        return f"raises {type(error).__name__}"
