"""Running a task on worker processes of this machine, any of which may be killed at any moment."""

import multiprocessing
import os
import queue
import signal
import tempfile
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path

from samewise.batch.answering import Answer, LineJudge
from samewise.batch.problems import Line
from samewise.core.cores import usable_cores
from samewise.core.errors import InputError
from samewise.core.scratch import ScratchFolder

ATTEMPTS = 4
"""How many workers a problem may break before it gets an error result."""
_STARTING = threading.Lock()
"""Starting a process also reaps its dead siblings, so it must not overlap with killing one."""


def check_jobs(jobs: int | None) -> None:
    if jobs is not None and jobs < 1:
        raise InputError(f"the number of jobs is {jobs}; give 1 or more")


@dataclass(frozen=True, slots=True)
class Processes:
    """An executor. Each worker is fed by a thread of its own, so a slow input never holds back a finished result."""

    jobs: int | None = None
    """None is one for each usable core."""

    def __post_init__(self) -> None:
        check_jobs(self.jobs)

    def __call__(self, task: LineJudge, lines: Iterable[Line]) -> Generator[Answer, None, None]:
        resource_tracker.ensure_running()  # Left to a feeding thread, this would unblock SIGINT there.
        with ScratchFolder() as scratch:  # Workers end by being killed, so they cannot clear up after themselves.
            workers = [_Worker(task, scratch) for _ in range(self.jobs or usable_cores())]
            try:
                yield from fed([worker.answer for worker in workers], lines)
            finally:
                for worker in workers:
                    worker.close()


@dataclass(frozen=True, slots=True)
class Threads:
    """An executor for work that mostly waits for a model, which all of it must share. Nothing needs to pickle."""

    count: int

    def __call__(self, task: LineJudge, lines: Iterable[Line]) -> Generator[Answer, None, None]:
        return fed([task] * self.count, lines)


def fed(workers: Sequence[Callable[[Line], Answer]], lines: Iterable[Line]) -> Generator[Answer, None, None]:
    """Each worker, on a thread of its own, takes the next line as soon as it is free."""
    feed = _Feed(iter(lines), room=threading.Semaphore(2 * len(workers)))
    try:
        for worker in workers:
            threading.Thread(target=feed.serve, args=(worker,), daemon=True).start()
        yield from feed.answers(len(workers))
    finally:
        feed.stop(len(workers))


class _Feed:
    def __init__(self, lines: Iterator[Line], room: threading.Semaphore) -> None:
        self._lines = lines
        self._reading = threading.Lock()
        self._room = room
        self._stopped = False
        self._finished: queue.SimpleQueue[Answer | Exception | None] = queue.SimpleQueue()

    def serve(self, worker: Callable[[Line], Answer]) -> None:
        # Workers inherit this, so Ctrl-C cannot catch one that is still starting and make it print a traceback.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            while line := self._next_line():
                self._finished.put(worker(line))
            self._finished.put(None)
        except Exception as error:
            self._finished.put(error)

    def answers(self, threads: int) -> Iterator[Answer]:
        """Work in hand is finished and given out before an error in the input is raised."""
        errors = []
        while threads:
            item = self._finished.get()
            if isinstance(item, Answer):
                yield item
                self._room.release()
            else:
                threads -= 1
                errors += [item] if item else []
        if errors:
            raise errors[0]

    def stop(self, threads: int) -> None:
        self._stopped = True
        self._room.release(threads)

    def _next_line(self) -> Line | None:
        self._room.acquire()
        with self._reading:
            return None if self._stopped else next(self._lines, None)


class _Worker:
    """A process that is started when first needed, and again whenever it dies."""

    def __init__(self, task: LineJudge, scratch: Path) -> None:
        self._task, self._scratch = task, scratch
        self._running: tuple[BaseProcess, Connection] | None = None
        self._closed = False

    def answer(self, line: Line) -> Answer:
        for _ in range(ATTEMPTS):
            try:
                connection = self._connection()
                connection.send(line)
                answer: Answer = connection.recv()
                if not answer.needs_new_worker:
                    break
                self._kill()
            except (EOFError, OSError) as error:  # An answer that is cut short is a plain OSError.
                status = self._kill()
                cause = (
                    f"cannot be started: {error}" if status is None else f"died {ATTEMPTS} times (exit status {status})"
                )
                answer = self._task.failed(line, f"its worker {cause}")
        return answer

    def close(self) -> None:
        self._closed = True
        self._kill()

    def _connection(self) -> Connection:
        with _STARTING:
            if self._closed:
                raise EOFError
            if self._running is None:
                context = multiprocessing.get_context("spawn")
                ours, theirs = context.Pipe()
                with theirs:
                    process = context.Process(target=_work, args=(self._task, self._scratch, theirs), daemon=True)
                    process.start()
                self._running = process, ours
            return self._running[1]

    def _kill(self) -> int | None:
        with _STARTING:
            if self._running is None:
                return None
            (process, _), self._running = self._running, None
            process.kill()
            process.join()
            return process.exitcode


def _work(task: LineJudge, scratch: Path, connection: Connection) -> None:
    tempfile.tempdir = str(scratch)
    signal.signal(signal.SIGINT, lambda *_: None)  # The parent decides. Unlike SIG_IGN, a handler is not inherited.
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    threading.Thread(target=_die_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            connection.send(task(connection.recv()))


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
