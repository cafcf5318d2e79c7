"""Finds the changeable objects that a result holds twice, or shares with an argument."""

import collections
import enum
from collections.abc import Iterable
from typing import Any

_MOST = 12
_SCALARS = frozenset([type(None), bool, int, float, str, bytes, complex])


def shared_objects(result: Any, arguments: Iterable[tuple[str, Any]], drained: dict[int, list[Any]]) -> list[str]:
    """Sentences such as `result[1] is result[0]`. `drained` holds what each iterator in the result gave."""
    arguments = [each for each in arguments if type(each[1]) not in _SCALARS]
    if _is_flat(result) and all(value is not result and _is_flat(value) for _, value in arguments):
        return []  # As for most calls.
    paths: dict[int, Any] = {}
    shared = []
    for name, root in (*arguments, ("result", result)):
        level: list[tuple[Any, Any]] = [(name, root)]
        for path, value in level:
            if id(value) not in paths:
                paths[id(value)] = path
                level += [((path, key), part) for key, part in _parts(value, drained) if type(part) not in _SCALARS]
            elif root is result and name == "result" and _can_change(value):
                shared.append(f"{_spelt(path)} is {_spelt(paths[id(value)])}")
    return sorted(shared)[:_MOST]


def _is_flat(value: Any) -> bool:
    return type(value) in (list, tuple) and _SCALARS.issuperset(map(type, value))


def _parts(value: Any, drained: dict[int, list[Any]]) -> Iterable[tuple[Any, Any]]:
    if isinstance(value, list | tuple | collections.deque):
        return enumerate(value)
    if isinstance(value, dict):
        return value.items()
    if id(value) in drained:
        return enumerate(drained[id(value)])
    fields = getattr(value, "__dict__", {}) if _can_change(value) else {}
    return [(_Attribute(name), part) for name, part in fields.items() if not name.startswith("_")]


def _can_change(value: Any) -> bool:
    if isinstance(value, tuple):
        return any(map(_can_change, value))
    kind: Any = type(value)
    if getattr(getattr(kind, "__dataclass_params__", None), "frozen", False) or isinstance(value, enum.Enum):
        return False
    return kind.__hash__ is None or (
        kind.__hash__ is object.__hash__ and hasattr(value, "__dict__") and not callable(value)
    )


class _Attribute(str):
    """A step of a path that is written with a dot."""


def _spelt(path: Any) -> str:
    steps = []
    while isinstance(path, tuple):
        path, key = path
        steps.append(f".{key}" if isinstance(key, _Attribute) else f"[{repr(key) if type(key) in _SCALARS else '...'}]")
    return str(path) + "".join(reversed(steps))
