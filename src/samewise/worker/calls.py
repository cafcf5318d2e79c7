"""Runs one program on many inputs in one child, from a clean state each time.

Most calls take a few microseconds, so what is done around each one here is most of the cost of a search.
"""

import atexit
import decimal
import errno
import os
import random
import warnings
from collections.abc import Callable
from os import _exit
from pickle import dumps, loads
from typing import Any, NoReturn

from samewise.core.program import Interface
from samewise.core.trace import Trace
from samewise.worker import threads, watch
from samewise.worker.building import build
from samewise.worker.child import reply
from samewise.worker.flattening import OpaqueError, encode
from samewise.worker.loading import Loader, is_deliberate, leetcode_names
from samewise.worker.protocol import FILE_LIMIT, Compiled, Limits, Subject, write_trace
from samewise.worker.streams import Streams
from samewise.worker.timing import OutOfTime, Stopwatch

MAX_VALUE_SIZE = FILE_LIMIT // 4
_SLOW_MODULE = 0.005
"""A module that takes longer than this to run is kept between calls: it is building tables."""
_LOADED = Trace("value", "null")


class Session:
    def __init__(self, subject: Subject, compiled: Compiled | None, limits: Limits) -> None:
        self.subject = subject
        self.script = subject.interface.kind == "script"
        self.loader = Loader(subject, compiled)
        self.streams = Streams()
        self.stopwatch = Stopwatch(lambda: self._leave(Trace("timeout")), threaded="Thread" in subject.source)
        self.uses_decimals = bool(subject.project) or "decimal" in subject.source or "decimal" in subject.preamble
        self.reload = False
        self.calls = 0
        self.names: dict[str, Any] = {}
        os._exit = self._exit_now
        self.loader.import_ahead()
        watch.start(script=self.script)
        self.loaded = self._guard(self._load, limits.load)

    def run(self, packed: bytes, limit: float) -> Trace:
        if self.loaded.kind != "value":
            return self.loaded._replace(kind="crash") if self.loaded.kind == "raises" else self.loaded
        if self.uses_decimals:
            decimal.setcontext(decimal.Context())
        if self.script:
            self.streams.reset(loads(packed)[0])
            return self._guard(self._run_script, limit)
        if self.streams.size():
            self.streams.reset("")
        if self.reload:
            self.loaded = self._guard(self._run_module, limit + self.loaded.seconds * 2)
            self.reload = self.loaded.seconds < _SLOW_MODULE
            if self.loaded.kind != "value":
                _exit(0)  # It loaded once, so the last call spoilt something. The parent starts another child.
        elif not self.calls:
            self.reload = self.loader.keeps_state and self.loaded.seconds < 10 * _SLOW_MODULE
        self.calls += 1
        args = loads(packed)
        return self._guard(lambda: self._call(args, packed), limit)

    def _load(self) -> Trace:
        self.loader.prepare()
        return _LOADED if self.script else self._run_module()

    def _run_module(self) -> Trace:
        self.names = self.loader.new_module()
        self.loader.execute(self.names)
        return _LOADED

    def _call(self, args: Any, packed: bytes) -> Trace:
        built = b"Record" in packed
        if built:
            try:
                args = build(args, self.names)
            except (ValueError, TypeError, AssertionError) as refusal:
                # The class's own checks turned it down, so this is no input at all.
                return Trace("skipped", detail=type(refusal).__name__)
        value = self.loader.call(self.names, args)
        text = encode(value)
        effects = ""
        if value is None or self.subject.always_effects:
            before = build(loads(packed), self.names) if built else loads(packed)
            after = encode(list(args))
            if after != encode(list(before)):
                effects = after
            elif value is None and self.streams.size():
                effects = encode(self.streams.printed())
        return Trace("value", text, effects)

    def _run_script(self) -> Trace:
        """Runs and ends the script as the interpreter would: threads, exit handlers, and then buffers."""
        atexit._clear()
        threads.watch()
        names = self.loader.new_module()
        try:
            self.loader.execute(names)
        except SystemExit as ending:
            if ending.code:
                raise
        threads.join()
        atexit._run_exitfuncs()
        self.streams.flush()
        names.clear()
        return self._printed() if self.streams.size() <= MAX_VALUE_SIZE else Trace("flood")

    def _printed(self) -> Trace:
        return Trace("value", encode(self.streams.printed()))

    def _guard(self, work: Callable[[], Trace], limit: float) -> Trace:
        stopwatch = self.stopwatch
        watch.attempts.clear()
        try:
            try:
                stopwatch.start(limit)
                trace = work()
            finally:
                seconds = stopwatch.stop()
        except BaseException as error:
            trace = _failure(error)
            seconds = stopwatch.stop()
        if watch.attempts:
            trace = Trace("blocked", detail=watch.attempts[0])
        elif stopwatch.expired:
            trace, seconds = Trace("timeout"), limit
        elif len(trace.text) + len(trace.effects) > MAX_VALUE_SIZE:
            trace = Trace("flood")
        return Trace(*trace[:4], seconds, self._covered())

    def _covered(self) -> int:
        return self.loader.coverage.collect() if self.subject.coverage else 0

    def _exit_now(self, status: int) -> NoReturn:
        """`os._exit`: what a script has written so far is its answer, and what it has only buffered is lost."""
        if self.script and status == 0 and not watch.attempts and not self.stopwatch.expired:
            self._leave(self._printed())
        self._leave(Trace("crash", detail=f"exits with status {status}"))

    def _leave(self, trace: Trace) -> NoReturn:
        reply(write_trace(trace._replace(seconds=self.stopwatch.stop(), covered=self._covered())))
        _exit(0)


def _failure(error: BaseException) -> Trace:
    if isinstance(error, OutOfTime):
        return Trace("timeout")
    if isinstance(error, MemoryError):
        return Trace("memory")
    if isinstance(error, OpaqueError):
        return Trace("opaque", detail=str(error))
    name = "".join(filter(str.isprintable, type(error).__name__[:80]))
    # Only plain arguments are shown, since `str(error)` could run the program's code outside its time limit.
    detail = " ".join(part[:200] for part in error.args[:3] if type(part) is str)
    if isinstance(error, OSError) and not is_deliberate(error):
        if error.errno == errno.EFBIG:
            return Trace("flood")
        if isinstance(error, PermissionError):
            return Trace("blocked", detail=detail)
    return Trace("raises" if is_deliberate(error) else "crash", name, detail=detail)


_session: Session | None = None


def serve(program: tuple[Subject, Compiled | None] | None, inputs: list[bytes], limits: Limits, seed: int) -> None:
    """The first job brings the program, and is first answered with an empty line once that has loaded."""
    global _session
    if program is not None:
        _session = Session(*program, limits)
        reply("")
    assert _session is not None
    random.seed(seed)
    spent = written = 0.0
    for packed in inputs:
        trace = _session.run(packed, limits.call)
        line = write_trace(trace)
        reply(line)
        if threads.are_left() or trace.kind == "memory":
            _exit(0)  # What is left over would disturb the next call.
        spent += trace.cost
        written += len(line)
        if spent >= limits.total or written > FILE_LIMIT / 2 or (limits.halt and trace.kind == "timeout"):
            return


def warm_up() -> None:
    """Runs our own side of a call in the server, so that children inherit its caches and do not each fill them."""
    warnings.simplefilter("ignore")
    leetcode_names()
    source = "from typing import *\ndef f(x: List[int]):\n    return [(x, {1: x}) for _ in 'ab' if x > 0]"
    loader = Loader(Subject(source=source, interface=Interface("function", "f"), coverage="conditions"))
    loader.prepare()
    for _ in range(10):
        loads(dumps(loader.subject))
        names = loader.new_module()
        loader.execute(names)
        write_trace(Trace("value", encode(loader.call(names, (1,)))))
