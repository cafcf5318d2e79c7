"""One clock behind `time`, `datetime` and asyncio. It moves only when something sleeps, and sleeping costs nothing."""

import ctypes
import datetime
import gc
import sys
import time
import types
from collections.abc import Callable
from time import monotonic as real_monotonic
from time import sleep as real_sleep
from typing import Any

from samewise.worker import threads
from samewise.worker.building import SCENARIO
from samewise.worker.ownership import is_called_by_own
from samewise.worker.world import scene

_PATIENCE = 2000
"""A program that reads the clock this often without sleeping is waiting for it, and so it starts to move."""
_TURN = 0.0005
"""Real seconds in which other threads can get to their own sleeps."""
_WORK = 0.05
"""Real seconds for which an event loop waits for its threads, before it lets the time pass."""


class Clock:
    def __init__(self) -> None:
        self.set(0.0)

    def set(self, now: float) -> None:
        self._start, self._elapsed, self._reads = now, 0.0, 0
        self._alarms: list[float] = []
        self.waited = 0.0
        """By the program itself, in its only thread."""

    def read(self) -> float:
        self._reads += 1
        if is_called_by_own(__name__):
            scene.want("clock")
        if self._reads > _PATIENCE:
            self._elapsed += (self._reads - _PATIENCE) * 1e-4
        return self.peek()

    def peek(self) -> float:
        return self._start + self._elapsed

    def sleep(self, seconds: float) -> None:
        if seconds < 0:
            raise ValueError("sleep length must be non-negative")
        if threads.are_left():
            self._sleep_in_turn(self._elapsed + seconds)
        else:
            self.advance(seconds, is_waiting=sys._getframe(1).f_code.co_filename != SCENARIO)

    def advance(self, seconds: float, *, is_waiting: bool) -> None:
        scene.want("clock")
        self._elapsed, self._reads = round(self._elapsed + seconds, 6), 0
        if is_waiting:
            self.waited += seconds

    def _sleep_in_turn(self, alarm: float) -> None:
        """Threads wake in the order of their alarms, and their sleeps overlap."""
        alarms = self._alarms
        alarms.append(alarm)
        try:
            real_sleep(_TURN)
            while min(alarms) < alarm:
                real_sleep(_TURN)
            self.advance(max(alarm - self._elapsed, 0), is_waiting=False)
            real_sleep(_TURN / 5)
        finally:
            alarms.remove(alarm)


clock = Clock()


def install() -> None:
    """All the clocks give one number, so that programs that differ only in which they read round alike."""
    names = vars(time)
    for name in ("time", "monotonic", "perf_counter"):
        names[name] = clock.read
        names[f"{name}_ns"] = lambda: round(clock.read() * 1e6) * 1000
    for name in ("gmtime", "localtime", "ctime"):
        names[name] = _now_by_default(names[name])
    strftime, asctime = time.strftime, time.asctime
    names["strftime"] = lambda form, when=None: strftime(form, when or time.localtime())
    names["asctime"] = lambda when=None: asctime(when or time.localtime())
    names["sleep"] = clock.sleep
    names["get_clock_info"] = lambda name: types.SimpleNamespace(
        adjustable=False, implementation="samewise", monotonic=name != "time", resolution=2e-6
    )
    _set_method(datetime.date, "today", lambda kind: kind.fromtimestamp(clock.read()))
    _set_method(datetime.datetime, "now", lambda kind, tz=None: kind.fromtimestamp(clock.read(), tz))
    _set_method(datetime.datetime, "utcnow", lambda kind: kind.now(datetime.UTC).replace(tzinfo=None))


def _now_by_default(convert: Callable[[float], Any]) -> Callable[..., Any]:
    return staticmethod(lambda seconds=None: convert(clock.read() if seconds is None else seconds))


def _set_method(kind: type, name: str, function: Callable[..., Any]) -> None:
    """In the built-in class itself, since a subclass would be missed by all that has imported the class already."""
    gc.get_referents(vars(kind))[0][name] = classmethod(function)
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(kind))


def for_asyncio(_: types.ModuleType) -> None:
    """An event loop with nothing to do moves the clock to its next timer."""
    selector = sys.modules["selectors"].DefaultSelector
    select = selector.select

    def select_or_advance(self: Any, timeout: float | None = None) -> Any:
        if not timeout or timeout < 0:
            return select(self, timeout)
        if not (events := select(self, min(timeout, _WORK) if threads.are_left() else 0)):
            clock.advance(timeout, is_waiting=not threads.are_left())
        return events

    selector.select = select_or_advance


def for_locks(module: types.ModuleType) -> None:
    """`threading` and `queue` wait on real locks, and so need the real time."""
    for name in ("_time", "time"):
        if vars(module).get(name) == clock.read:
            vars(module)[name] = real_monotonic
