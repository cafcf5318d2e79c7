"""Runs a program on inputs, and gives a trace for each, whatever the program does."""

import functools
import signal
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple, Self

from samewise.core.cores import usable_cores
from samewise.core.limits import guarded_parsing
from samewise.core.program import Args
from samewise.core.trace import SKIPPED, Trace
from samewise.sandbox.child import Child, Response
from samewise.sandbox.needs import libraries_in, needs_of
from samewise.sandbox.sandbox import Sandbox
from samewise.worker.compiling import compile_subject
from samewise.worker.protocol import Compiled, Job, Limits, Subject, pack, read_trace

_IMPORT_ALLOWANCE = 10.0
_RESTART_COST = 0.002
_TRIES = 3


class Runner:
    """One program. Its child lives from one run to the next, until it dies or `close` is called."""

    def __init__(self, sandbox: Sandbox, subject: Subject) -> None:
        self._sandbox = sandbox
        self._subject = subject
        self._child: Child | None = None
        self._fresh = False
        self._unloadable: Trace | None = None
        self.libraries: frozenset[str] = frozenset()
        """Those that its inputs are built with. A function that is given a frame need not import pandas itself."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def run(self, inputs: Iterable[Args], limits: Limits, seed: int = 0) -> list[Trace]:
        return run_all([Run(self, [pack(args) for args in inputs], limits, seed)])[0]

    def close(self) -> None:
        """Ends the child. A later run starts a fresh one."""
        if self._child is not None:
            self._child.close()
            self._child = None

    def _start(self, inputs: Sequence[bytes], limits: Limits, seed: int) -> None:
        if not inputs or self._unloadable:
            return
        if libraries := libraries_in(inputs) - self.libraries:
            self.libraries |= libraries
            if libraries - needs_of(self._subject.preamble, self._subject.source)[0]:
                self.close()
        self._fresh = self._child is None or not self._child.alive
        if self._child is None or self._fresh:
            self._child = self._sandbox.child_for(self._subject, self.libraries)
        program = (self._subject, self._compiled) if self._fresh else None
        self._child.send(Job("calls", (program, list(inputs), limits, seed)))

    @functools.cached_property
    def _compiled(self) -> Compiled | None:
        """None leaves it to the child: to compile for another interpreter, or to report that it cannot."""
        with suppress(SyntaxError), guarded_parsing():
            return compile_subject(self._subject) if self._sandbox.is_on_own_interpreter else None
        return None

    def _finish(self, inputs: Sequence[bytes], limits: Limits, seed: int) -> list[Trace]:
        traces: list[Trace] = []
        kills = 0
        while len(traces) < len(inputs) and not self._unloadable:
            wanted = len(inputs) - len(traces)
            reply = self._receive(wanted, limits)
            # A kill may come from outside, and then is no trace. One that comes every time is the program's doing.
            kills = kills + 1 if reply.was_killed else 0
            found = self._interpret(reply, limits, may_retry=reply.was_killed and kills % _TRIES != 0)[:wanted]
            traces += found
            left = limits.total - sum(trace.cost for trace in found) - _RESTART_COST
            if left <= 0 or (limits.halt and found and found[-1].kind == "timeout"):
                break
            limits = limits._replace(total=left)
            self._start(inputs[len(traces) :], limits, seed + len(traces))
        if self._child and self._child.crowded:
            self.close()
        return traces + [self._unloadable or SKIPPED] * (len(inputs) - len(traces))

    def _receive(self, count: int, limits: Limits) -> Response:
        assert self._child is not None
        # The child's own timer comes first. This one is for a program that disarms it, or is stuck in C.
        each = limits.call * 1.5 + 0.05
        first = _IMPORT_ALLOWANCE + limits.load if self._fresh else each
        total = min(limits.total + each, count * each) + count * 0.01
        return self._child.receive(first=first, each=each, total=total)

    def _interpret(self, reply: Response, limits: Limits, *, may_retry: bool) -> list[Trace]:
        lines = reply.lines
        if self._fresh:
            if lines[:1] != [""]:
                if not may_retry:
                    self._unloadable = read_trace(lines[0]) if lines else _last_trace(reply, limits)
                    self.close()
                return []
            lines = lines[1:]
        traces = [read_trace(line) for line in lines]
        # Status 0 is our own worker making way for a fresh child, having answered for what it ran.
        orderly = reply.ending == "done" or (reply.ending == "died" and reply.status == 0)
        if may_retry or (orderly and (traces or (reply.ending == "died" and not self._fresh))):
            return traces
        self.close()
        return [*traces, _last_trace(reply, limits)]


def _last_trace(reply: Response, limits: Limits) -> Trace:
    if reply.ending == "overstayed":
        return Trace("timeout", seconds=limits.call)
    if reply.status == -signal.SIGXFSZ:
        return Trace("flood", detail="went over the quota of files", seconds=limits.call)
    cause = signal.strsignal(-reply.status) if reply.status < 0 else f"status {reply.status}"
    return Trace("crash", detail=f"ends the interpreter ({cause})", seconds=_RESTART_COST)


class Run(NamedTuple):
    runner: Runner
    inputs: Sequence[bytes]
    """From `pack`."""
    limits: Limits
    seed: int = 0
    """For the program's own use of `random`."""


def run_all(runs: Sequence[Run]) -> list[list[Trace]]:
    """Runs different programs side by side, one for each core."""
    cores = usable_cores()
    started: deque[Run] = deque()
    results: list[list[Trace]] = []

    def finish_oldest() -> None:
        runner, *request = started[0]
        results.append(runner._finish(*request))  # type: ignore[arg-type]
        started.popleft()

    try:
        for run in runs:
            if len(started) == cores:
                finish_oldest()
            started.append(run)
            run.runner._start(run.inputs, run.limits, run.seed)
        while started:
            finish_oldest()
    finally:
        for run in started:
            run.runner.close()
    return results
