"""Runs one program on many inputs in one child, from a clean state each time.

Most calls take a few microseconds, so what is done around each one here is most of the cost of a search.
"""

import atexit
import decimal
import os
import random
import time
import warnings
from collections.abc import Callable
from os import _exit
from pickle import dumps, loads
from typing import TYPE_CHECKING, Any, NoReturn

from samewise.core.facts import facts_of
from samewise.core.program import Interface
from samewise.core.scenario import Scenario
from samewise.core.trace import ON_IMPORT, Trace
from samewise.core.world import World
from samewise.worker import child, threads, watch
from samewise.worker.child import reply
from samewise.worker.drawing import with_draws
from samewise.worker.failures import failure
from samewise.worker.flattening import encode
from samewise.worker.loading import Loader, leetcode_names
from samewise.worker.observer import Observer
from samewise.worker.protocol import FILE_LIMIT, Compiled, Limits, Subject, pack, write_trace
from samewise.worker.streams import Streams
from samewise.worker.timing import Stopwatch

if TYPE_CHECKING:
    from samewise.worker.world.stage import Stage

MAX_VALUE_SIZE = FILE_LIMIT // 4
_SLOW_MODULE = 0.005
"""A module that takes longer than this to run is kept between calls: it is building tables."""
_FOR_EFFECTS = 0.04
"""Seconds in which to read the files that a program leaves."""
_FOR_THREADS = 0.02
_LOADED = Trace("value", "null")


class Session:
    def __init__(self, subject: Subject, compiled: Compiled | None, limits: Limits) -> None:
        self.subject = subject
        self.script = subject.interface.kind == "script"
        self.loader = Loader(subject, compiled)
        self.streams = Streams()
        self.facts = compiled.facts if compiled else facts_of(subject.source)
        is_threaded = not self.facts.names.isdisjoint(("Thread", "ThreadPoolExecutor"))
        self.stopwatch = Stopwatch(lambda: self._leave(Trace("timeout")), threaded=is_threaded)
        self.uses_decimals = bool(subject.project or subject.preamble) or "decimal" in self.facts.imports
        self.reload = False
        self.calls = 0
        self.names: dict[str, Any] = {}
        os._exit = self._exit_now
        self.stage = _set_stage(subject)
        self.loader.import_ahead()
        if not self.script:
            self.observer = Observer(self.loader, self.streams)
        watch.start(script=self.script)
        if self.stage:
            self.stage.enter(World())
        self.loaded = self._guard(self._load, limits.load)
        self.loads_from_world = bool(self.stage and self.stage.was_asked_for_something())
        """Its top level reads files or the like, so it is run anew in each world, whatever came of it in the last."""

    def run(self, packed: bytes, limit: float) -> Trace:
        scenario, world = loads(packed), None
        if isinstance(scenario, Scenario) and scenario.world:
            world, packed = scenario.world, pack(scenario._replace(world=None))
            scenario = loads(packed)
        if world and world.draws > 1:
            return with_draws(world, lambda draw: self._run_in(world, draw, loads(packed), packed, limit))
        return self._run_in(world, 0, scenario, packed, limit)

    def _run_in(self, world: World | None, draw: int, scenario: Any, packed: bytes, limit: float) -> Trace:
        if not (stage := self.stage):
            return self._run(scenario, packed, limit)
        try:
            stage.enter(world or World(), draw)
        except Exception:
            if world is None:
                _exit(0)  # The last call spoilt something. The parent starts another child.
            return Trace("skipped")  # A world that cannot be laid out is no fault of the program's.
        trace = self._run(scenario, packed, limit)
        return stage.leave(trace, self._guard(stage.effects, max(limit, _FOR_EFFECTS)) if trace.answered else None)

    def _run(self, scenario: Any, packed: bytes, limit: float) -> Trace:
        if self.uses_decimals:
            decimal.setcontext(decimal.Context())
        if self.script and self.loaded.kind == "value":
            self.streams.reset(scenario[0])
            return self._guard(self._run_script, limit)
        self._reload(limit)
        if self.loaded.kind != "value":
            is_exception = self.loaded.kind in ("raises", "crash")
            return (
                self.loaded._replace(kind="crash", detail=ON_IMPORT + self.loaded.detail)
                if is_exception
                else self.loaded
            )
        if self.streams.size():
            self.streams.reset("")
        if isinstance(scenario, Scenario) and scenario.code:
            return self._guard(lambda: self.observer.code(self.names, scenario), limit)
        return self._guard(lambda: self.observer.call(self.names, scenario, packed), limit)

    def _reload(self, limit: float) -> None:
        if self.loads_from_world and not self.loaded.exhausted:
            self.loaded = self._guard(self._run_module, limit + self.loaded.seconds * 2)
            return
        if not self.calls:
            self.reload = self.loaded.kind == "value" and self.facts.keeps_state
            self.reload &= self.loaded.seconds < 10 * _SLOW_MODULE
        self.calls += 1
        if self.reload and (self.calls > 1 or self.stage):  # The first run was in another world.
            self.loaded = self._guard(self._run_module, limit + self.loaded.seconds * 2)
            self.reload = self.loaded.seconds < _SLOW_MODULE
            if self.loaded.kind != "value" and self.calls > 1:
                _exit(0)  # It loaded once, so the last call spoilt something. The parent starts another child.

    def _load(self) -> Trace:
        self.loader.prepare()
        return _LOADED if self.script else self._run_module()

    def _run_module(self) -> Trace:
        self.names = self.loader.new_module()
        self.loader.execute(self.names)
        if self.stage:
            self.stage.forget_effects()
        return _LOADED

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
                if self.stage:
                    threads.let_finish(_FOR_THREADS)
            finally:
                seconds = stopwatch.stop()
        except BaseException as error:
            trace = failure(error)
            seconds = stopwatch.stop()
        if watch.attempts:
            trace = Trace("blocked", detail=watch.attempts[0])
        elif stopwatch.expired:
            trace, seconds = Trace("timeout"), limit
        elif trace.size > MAX_VALUE_SIZE:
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


def _set_stage(subject: Subject) -> "Stage | None":
    """A program that can reach no world has no folder, and pays for none. Even so, nothing waits for a sleep."""
    if not child.folder:
        vars(time)["sleep"] = lambda _: None
        return None
    from samewise.worker.world.stage import Stage

    return Stage(subject.statement)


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
