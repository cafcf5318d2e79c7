"""What a caller can see of a value, as expressions through its public interface, each with the literal that it gives.

A project's objects are told apart by their public side alone, since a refactoring is free to change the rest. Each
view is an expression, so that a difference can be written down as an assertion.
"""

import functools
import itertools
import math
import types
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, Literal

View = tuple[str, Literal["value", "object", "error"], Any]
"""The expression, with `{}` for the value; and the literal that it gives, the name of its type, or what it raises."""

ITERATOR, UNNAMED = "an iterator", "an object"
MOST_ITEMS = 50
_MOST_VIEWS, _DEEPEST = 60, 3
_LONGEST_LITERAL, _MOST_PARTS = 3000, 400
_ATOMS = frozenset({type(None), bool, str, bytes})
_COLLECTIONS = frozenset({list, tuple, set})
_CODE = (type, types.FunctionType, types.MethodType, types.BuiltinFunctionType, types.ModuleType)
_PROPERTIES = (property, functools.cached_property, types.MemberDescriptorType)


def literal(value: Any) -> str | None:
    """The value as Python text, if it is small and made of built-in types alone."""
    parts = [value]
    for part in parts:
        kind = type(part)
        if kind in _COLLECTIONS or kind is dict:
            if len(parts) + len(part) > _MOST_PARTS:
                return None
            parts += itertools.chain(part, part.values()) if kind is dict else part
        elif not (kind in _ATOMS or (kind is int and abs(part) < 1 << 999) or (kind is float and math.isfinite(part))):
            return None
    text = repr(value)
    return text if len(text) <= _LONGEST_LITERAL else None


def views(value: Any, is_ours: Callable[[type], bool], folder: str) -> Iterator[View]:
    """Nearest first. `is_ours` knows the classes of the project and its tests, and `folder` holds the files to read."""
    waiting, visited = deque([("{}", value, 0)]), {}
    for _ in range(_MOST_VIEWS):
        if not waiting:
            return
        path, part, depth = waiting.popleft()
        if (text := literal(part)) is not None:
            yield path, "value", text
            continue
        yield path, "object", _type_name(part)
        if depth < _DEEPEST and id(part) not in visited:
            visited[id(part)] = part  # Kept alive, so that no other gets its id.
            for inner, read in itertools.islice(_parts(part, is_ours, folder), _MOST_VIEWS - len(waiting)):
                try:
                    waiting.append((inner.replace("{}", path, 1), read(), depth + 1))
                except Exception as error:
                    yield inner.replace("{}", path, 1), "error", error


def _type_name(value: Any) -> str:
    name = type(value).__name__
    if hasattr(type(value), "__next__"):
        return ITERATOR
    return UNNAMED if name.startswith("_") or callable(value) else name


def _parts(value: Any, is_ours: Callable[[type], bool], folder: str) -> Iterator[tuple[str, Callable[[], Any]]]:
    kind = type(value)
    library = kind.__module__.partition(".")[0]
    if isinstance(value, _CODE) or library == "unittest":
        return
    if kind in (str, bytes):
        yield "len({})", value.__len__
        yield "{}[:500]", lambda: value[:500]
        yield "{}[-500:]", lambda: value[-500:]
    elif kind in (list, tuple, dict):
        yield "len({})", value.__len__
        yield from _items(value)
    elif isinstance(value, Path) and value.is_relative_to(folder):
        if not value.is_dir():
            yield "{}.read_bytes()", value.read_bytes
        else:
            yield "sorted(each.name for each in {}.iterdir())", lambda: sorted(each.name for each in value.iterdir())
            for name in sorted(each.name for each in value.iterdir()):
                yield f"({{}} / {name!r})", functools.partial(value.joinpath, name)
    elif hasattr(kind, "getvalue"):
        yield "{}.getvalue()", value.getvalue
    elif hasattr(kind, "__next__"):
        yield from _drained(value)
    elif library in ("numpy", "pandas") and hasattr(value, "shape"):
        yield from _array(value)
    else:
        yield from _object(value, is_ours)


def _items(value: Any) -> Iterator[tuple[str, Callable[[], Any]]]:
    if isinstance(value, dict):
        yield "list({})", lambda: list(value)
    for key in itertools.islice(value if isinstance(value, dict) else range(len(value)), MOST_ITEMS):
        if (text := literal(key)) and "{}" not in text:
            yield f"{{}}[{text}]", functools.partial(value.__getitem__, key)


def _drained(value: Any) -> Iterator[tuple[str, Callable[[], Any]]]:
    yield f"list(itertools.islice({{}}, {MOST_ITEMS}))", lambda: list(itertools.islice(value, MOST_ITEMS))


def _array(value: Any) -> Iterator[tuple[str, Callable[[], Any]]]:
    yield "{}.shape", lambda: value.shape
    if hasattr(value, "columns"):
        yield "{}.to_dict('split')", lambda: value.to_dict("split")
        yield "list(map(str, {}.dtypes))", lambda: list(map(str, value.dtypes))
    else:
        yield "{}.tolist()", value.tolist
        if hasattr(value, "index"):
            yield "{}.index.tolist()", value.index.tolist
        yield "str({}.dtype)", lambda: str(value.dtype)


def _object(value: Any, is_ours: Callable[[type], bool]) -> Iterator[tuple[str, Callable[[], Any]]]:
    kind: Any = type(value)
    if kind.__str__ is not object.__str__ and not isinstance(value, BaseException):
        yield "str({})", lambda: str(value)
    if kind.__repr__ is not object.__repr__ and not isinstance(value, BaseException | set | frozenset):
        yield "repr({})", lambda: repr(value)
    if isinstance(value, Mapping):
        yield "dict({})", lambda: dict(itertools.islice(value.items(), _MOST_PARTS))
    elif isinstance(value, set | frozenset):
        yield "sorted(map(repr, {}))", lambda: sorted(map(repr, value))
    elif hasattr(kind, "__iter__") and is_ours(kind):
        yield from _drained(value)
    if is_ours(kind) or kind is types.SimpleNamespace:
        for name in dict.fromkeys([*getattr(value, "__dict__", ()), *_properties(kind)]):
            if isinstance(name, str) and name.isidentifier() and not name.startswith("_"):
                yield f"{{}}.{name}", functools.partial(getattr, value, name)


@functools.lru_cache(maxsize=256)
def _properties(kind: type) -> list[str]:
    return [name for base in kind.__mro__ for name, member in vars(base).items() if isinstance(member, _PROPERTIES)]
