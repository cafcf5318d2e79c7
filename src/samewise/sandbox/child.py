"""One confined child, as the parent sees it: send it a job, wait for its lines, and kill it when it overstays."""

import os
import pickle
import select
import signal
import socket
from pathlib import Path
from time import monotonic  # Bound now, since a caller whose tests stop the clock must not stop the watchdog.
from typing import Literal, NamedTuple, Self

from samewise.core.errors import SandboxError
from samewise.core.forks import no_fork
from samewise.sandbox.environment import WAYS_OUT
from samewise.sandbox.nameless import nameless_file
from samewise.sandbox.server import ForkServer
from samewise.sandbox.watchdog import FIRST_TICK, TICK, Watchdog
from samewise.worker.protocol import CONFINED, Job

MOST_LIVING = 48
_FROM_OUTSIDE = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT)


class Response(NamedTuple):
    lines: list[str]
    """Untrusted."""
    ending: Literal["done", "died", "overstayed"]
    status: int = 0
    """If it died: its exit status, negative for a signal."""

    @property
    def was_killed(self) -> bool:
        """By a signal that a confined child cannot send itself."""
        return self.ending == "died" and -self.status in _FROM_OUTSIDE


class Child:
    @no_fork()
    def __init__(self, server: ForkServer, folder: Path | None = None) -> None:
        self.folder = folder
        """Where it may write. It starts in `home` there, which the parent may fill before the first job."""
        self._server = server
        self._confined = False
        self._socket, theirs = socket.socketpair()
        self._socket.setblocking(False)  # macOS ignores the flag that asks this of one `send`.
        self._replies, stdin, stdout = (nameless_file() for _ in range(3))
        self.alive = False
        try:
            self._pid = server.fork([theirs.fileno(), self._replies, stdin, stdout], folder)
            self.alive = True
        finally:
            theirs.close()
            os.close(stdin)
            os.close(stdout)
            if not self.alive:
                self._release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def crowded(self) -> bool:
        """Each child holds memory and two of the parent's open files, so only so many are kept between jobs."""
        return len(self._server.living) > MOST_LIVING

    def send(self, job: Job) -> None:
        os.ftruncate(self._replies, 0)
        os.lseek(self._replies, 0, os.SEEK_SET)
        self._unsent = memoryview(pickle.dumps(job, protocol=4))
        self._write()

    def receive(self, *, first: float, each: float, total: float) -> Response:
        """Waits for the job's end. The child may use `first` CPU seconds for its first line, then `each` for a line."""
        poller = select.poll()
        watchdog = None
        tick = FIRST_TICK
        due = monotonic() + tick
        while True:
            poller.register(self._socket, select.POLLIN | (select.POLLOUT if self._unsent else 0))
            events = sum(event for _, event in poller.poll(tick * 1000))
            if events & select.POLLOUT:
                self._write()
            if events & ~select.POLLOUT and (reply := self._read()):
                return reply
            if monotonic() >= due:
                tick = min(2 * tick, TICK)
                due = monotonic() + tick
                watchdog = watchdog or Watchdog(self._pid, first, each, total, is_confined=self._server.is_confined)
                # What it did since the last poll comes first, or the outcome would depend on when we looked.
                if watchdog.bites(os.fstat(self._replies).st_size) and not self._has_news():
                    return self._end("overstayed")

    def close(self) -> None:
        if self.alive:
            self.alive = False
            self._server.discard(self._pid)
            self._release()

    def _has_news(self) -> bool:
        poller = select.poll()
        poller.register(self._socket, select.POLLIN)
        return bool(poller.poll(0))

    def _write(self) -> None:
        """Never blocks: a child that stops reading must not be able to hold the parent."""
        try:
            self._unsent = self._unsent[self._socket.send(self._unsent) :]
        except BlockingIOError:
            pass
        except OSError:
            self._unsent = self._unsent[:0]  # It has died, as the next read shows.

    def _read(self) -> Response | None:
        try:
            message = self._socket.recv(4096)
        except OSError:
            message = b""
        if not self._confined and message:
            if not message.startswith(CONFINED):
                self.close()
                raise SandboxError(f"a child could not be confined: {message[1:].decode(errors='replace')}{WAYS_OUT}")
            self._confined = True
            if message == CONFINED:
                return None
        return Response(self._lines(), "done") if message else self._end("died")

    def _end(self, ending: Literal["died", "overstayed"]) -> Response:
        self.alive = False
        try:
            status = self._server.end(self._pid)
            if not self._confined and ending == "died" and -status not in _FROM_OUTSIDE:
                raise SandboxError(f"a child ended with status {status} before it had run anything")
            return Response(self._lines(), ending, status)
        finally:
            self._release()

    def _lines(self) -> list[str]:
        data = os.pread(self._replies, os.fstat(self._replies).st_size, 0)
        return data.decode("ascii", "replace").split("\n")[:-1]

    def _release(self) -> None:
        self._socket.close()
        os.close(self._replies)
