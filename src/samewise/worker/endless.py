"""Ends the wait for a loop that is certain to go on for ever: one that has come back to a state that it was in before.

The state is all that the loop can reach. If any of that is not plain to see, such as an iterator, a file or the clock,
nothing is concluded, and the program gets its full time.
"""

import _thread
import builtins
import contextlib
import dis
import functools
import itertools
import signal
import sys
from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any

IS_DUE, LOOK, FORGET = "__samewise_due__", "__samewise_look__", "__samewise_forget__"

_GAP = 1009
"""Rounds between two looks. It is prime, so that the looks do not always fall on an inner loop."""
_MOST_STATES, _MOST_PARTS = 30, 200
_ATOMS = (int, bool, str, bytes, range, type(None))
_TALLIES = (int, float, str, list, deque)
_PURE_MODULES = ("math", "bisect", "_bisect", "heapq", "_heapq")
_PURE_BUILTINS = """
    abs all any bin bool chr dict divmod enumerate filter float frozenset hex int isinstance len list map max min ord
    pow print range reversed round set sorted str sum tuple zip
"""
_PURE = frozenset(map(id, [Counter, defaultdict, deque, *(vars(builtins)[name] for name in _PURE_BUILTINS.split())]))
_OF_EVERY_CLASS = ("__dict__", "__weakref__", "__annotations__")

_seen: dict[int, set[tuple[object, ...]] | None] = {}
"""For each loop that is running, its earlier states, or None once it is not worth watching."""


class _HiddenError(Exception):
    """Some of the state cannot be seen, or there is too much of it."""


def _look(loop: int, read: tuple[str, ...], tallies: tuple[str, ...]) -> None:
    if (states := _seen.setdefault(loop, set())) is None:
        return
    _seen[loop] = None
    if len(states) == _MOST_STATES or _thread._count() or callable(signal.getsignal(signal.SIGALRM)):
        return
    frame = sys._getframe(1)
    scopes = frame.f_locals, frame.f_globals, frame.f_builtins
    with contextlib.suppress(_HiddenError, RecursionError, ValueError):  # The last is for an empty cell.
        if all(type(_find(name, scopes)) in _TALLIES for name in tallies):
            state = _state([_find(name, scopes) for name in read])
            if state in states and callable(expire := signal.getsignal(signal.SIGPROF)):
                expire(signal.SIGPROF, frame)
            states.add(state)
            _seen[loop] = states


NAMES = {IS_DUE: itertools.cycle([False] * (_GAP - 1) + [True]).__next__, LOOK: _look, FORGET: _seen.pop}


def _find(name: str, scopes: Iterable[dict[str, Any]]) -> object:
    return next((scope[name] for scope in scopes if name in scope), NotImplemented)


def _state(waiting: list[Any]) -> tuple[object, ...]:
    """Equal only for equal values that share their parts alike."""
    state: list[object] = []
    places: dict[int, int] = {}
    for value in waiting:
        kind = type(value)
        if kind in _ATOMS or value is NotImplemented or _is_pure(value):
            state.append((kind, value))
        elif kind is float:
            state.append((kind, value.hex()))
        elif id(value) in places:
            state.append(places[id(value)])
        else:
            places[id(value)] = len(state)
            parts = list(itertools.islice(_parts(value), _MOST_PARTS))
            state.append((kind, len(parts), value.__code__ if kind is FunctionType else None))
            waiting += parts
            if len(waiting) >= _MOST_PARTS:
                raise _HiddenError
    return tuple(state)


def _is_pure(value: Any) -> bool:
    if type(value) is BuiltinFunctionType and value.__module__ in _PURE_MODULES:
        return True
    if type(value) is type and issubclass(value, BaseException):
        return value.__module__ == "builtins"
    return id(value) in _PURE or (type(value) is ModuleType and value.__name__ in _PURE_MODULES)


def _parts(value: Any) -> Iterable[object]:
    kind = type(value)
    if kind in (list, tuple, set, frozenset):
        return itertools.chain(value)
    if kind is deque:
        return itertools.chain([value.maxlen], value)
    if kind in (dict, defaultdict, Counter):
        return itertools.chain([getattr(value, "default_factory", None)], value, value.values())
    if kind is FunctionType:
        scopes = value.__globals__, value.__builtins__
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        used = [_find(name, scopes) for name in _globals_of(value.__code__)]
        return [value.__defaults__, value.__kwdefaults__, vars(value), *cells, *used]
    # A class that is written in C, or has slots, is given away by its members.
    if kind is type and value.__bases__ == (object,):
        return [member for name, member in vars(value).items() if name not in _OF_EVERY_CLASS]
    if type(kind) is type and kind.__bases__ == (object,) and "__dict__" in vars(kind):
        return [kind, object.__getattribute__(value, "__dict__")]
    raise _HiddenError


@functools.lru_cache(maxsize=_MOST_PARTS)
def _globals_of(code: CodeType) -> list[str]:
    names = [name for inner in code.co_consts if type(inner) is CodeType for name in _globals_of(inner)]
    for instruction in dis.get_instructions(code):
        if instruction.opname == "IMPORT_NAME":
            raise _HiddenError
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME") and not instruction.argval.startswith("__samewise_"):
            names.append(instruction.argval)
    return names
