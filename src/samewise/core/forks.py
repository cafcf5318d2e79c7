"""Makes it safe for the caller to fork, as `multiprocessing` does, while another of its threads is inside samewise.

The new process inherits every lock and pipe, but not the threads that would release them. So a fork waits for the
brief stretches in which those matter: lazy imports, and whatever is marked with `no_fork`.
"""

import _imp
import _thread
import functools
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

_LONGEST_WAIT = 30.0
"""The other thread might itself be waiting for the one that forks."""
_gate = _thread.RLock()
_inside: list[int] = []


@contextmanager
def no_fork() -> Iterator[None]:
    with _gate:
        _inside.append(_thread.get_ident())
    try:
        yield
    finally:
        _inside.remove(_thread.get_ident())


def _close_gate() -> None:
    deadline = time.monotonic() + _LONGEST_WAIT
    while True:
        _gate.acquire()
        _imp.acquire_lock()  # No import can begin while this is held.
        others = sys._current_frames()
        del others[_thread.get_ident()]
        is_busy = any(thread in _inside or _is_importing(frame) for thread, frame in others.items())
        if not is_busy or time.monotonic() > deadline:
            return
        _open_gate()
        time.sleep(0.002)


def _open_gate() -> None:
    _imp.release_lock()
    _gate.release()


def _is_importing(frame: FrameType | None) -> bool:
    """Whether the thread is importing samewise, or something for it."""
    modules = set()
    while frame:
        modules.add(str(frame.f_globals.get("__name__")).partition(".")[0])
        frame = frame.f_back
    return "samewise" in modules and not modules.isdisjoint(("importlib", "_frozen_importlib"))


def _free_properties() -> None:
    """In Python 3.11, each cached property has one lock for all objects."""
    modules = [module for name, module in list(sys.modules.items()) if name.startswith("samewise.")]
    for kind in [value for module in modules for value in vars(module).values() if isinstance(value, type)]:
        for member in vars(kind).values():
            if isinstance(member, functools.cached_property):
                vars(member)["lock"] = _thread.RLock()


def guard() -> None:
    """For the caller's process alone. The sandbox's server has one thread, and its forks must be quick."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=_close_gate, after_in_parent=_open_gate, after_in_child=_open_gate)
        if sys.version_info < (3, 12):
            os.register_at_fork(after_in_child=_free_properties)
