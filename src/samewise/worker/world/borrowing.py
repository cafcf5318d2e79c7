"""Lends the stand-ins for the clock, the network and commands to a test, and has pytest take them out again."""

import ctypes
import datetime
import gc
import http.client
import importlib.util
import os
import subprocess
import sys
import time
import types
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest import mock

from samewise.core.world import Reply, World
from samewise.worker.world import clock, commands, scene, web

_HTTP = {"urllib3.connection": web.for_http, "httpx": web.for_httpx}
_CLASSES = ("HTTPConnection", "HTTPSConnection", "HTTPTransport", "AsyncHTTPTransport")


class Effects:
    """What the program has done to its world so far."""

    @property
    def requests(self) -> list[Any]:
        return scene.effects.get("requests", [])

    @property
    def commands(self) -> list[str]:
        return scene.effects.get("commands", [])

    @property
    def waited(self) -> float:
        return round(clock.clock.waited, 6)


@contextmanager
def stand_ins(
    program: types.ModuleType | None = None,
    *,
    now: float | None = None,
    replies: Sequence[Reply] = (),
    outcomes: Sequence[Reply] = (),
) -> Iterator[Effects]:
    """Stops the clock at `now`, in UTC, and answers each address with `replies` and each command with `outcomes`.

    The program may already have taken `sleep` or `system` for its own, so its names are replaced too.
    """
    scene.begin(World(replies=tuple(replies), outcomes=tuple(outcomes)))
    before = [(module, dict(vars(module))) for module in (time, os)]
    with ExitStack() as undo:
        if now is not None:
            _stop_the_clock(undo, now)
        if replies:
            _answer_requests(undo)
        if outcomes:
            undo.enter_context(_restored(os, subprocess.Popen))
            commands.install()
            commands.for_subprocess(subprocess)
        if program is not None:
            new = {
                id(old): vars(module)[name] for module, names in before for name, old in names.items() if callable(old)
            }
            undo.enter_context(_restored(program, names=[n for n, value in vars(program).items() if id(value) in new]))
            vars(program).update({name: new[id(value)] for name, value in vars(program).items() if id(value) in new})
        yield Effects()


def _stop_the_clock(undo: ExitStack, now: float) -> None:
    undo.callback(time.tzset)
    undo.enter_context(mock.patch.dict(os.environ, TZ="UTC"))
    time.tzset()
    undo.enter_context(_restored(time, datetime.date, datetime.datetime))
    clock.install()
    clock.clock.set(now)
    if asyncio := sys.modules.get("asyncio"):
        undo.enter_context(_restored(sys.modules["selectors"].DefaultSelector))
        clock.for_asyncio(asyncio)


def _answer_requests(undo: ExitStack) -> None:
    """A library that is not imported yet gets its stand-in all the same, so that nothing real is reached."""
    undo.enter_context(mock.patch.dict(os.environ, no_proxy="*"))
    installs: dict[types.ModuleType, Callable[[types.ModuleType], None]] = {http.client: web.for_http}
    for name, install in _HTTP.items():
        if importlib.util.find_spec(name.partition(".")[0]):
            installs[importlib.import_module(name)] = install
    for module, install in installs.items():
        undo.enter_context(_restored(*(vars(module)[name] for name in _CLASSES if name in vars(module))))
        install(module)


@contextmanager
def _restored(*owners: Any, names: Sequence[str] | None = None) -> Iterator[None]:
    """Puts back the functions of these modules and classes. Those of a built-in class can only be set directly."""
    tables = [gc.get_referents(vars(each))[0] if isinstance(each, type) else vars(each) for each in owners]
    saved = [dict(table) for table in tables]
    try:
        yield
    finally:
        for owner, table, old in zip(owners, tables, saved, strict=True):
            for name in list(table) if names is None else names:
                if name in old:
                    table[name] = old[name]
                else:
                    del table[name]
            if isinstance(owner, type):
                ctypes.pythonapi.PyType_Modified(ctypes.py_object(owner))
