"""The quota on a child's folder, which the server enforces from outside the child.

The kernel caps each file, but without a mount of its own it cannot cap a folder. So whenever a child has used a little
CPU time, which writing takes, the server stops it, weighs what it holds, and kills it if that is too much.
"""

import contextlib
import os
import signal
import sys
import time
from collections.abc import Iterator

from samewise.worker import processes

MOST_BYTES = 64 << 20
MOST_FILES = 5000
TICK = 0.02
"""Seconds between the server's looks, and the CPU seconds that a child may use between two weighings."""


def is_exceeded(folder: str, hidden: int = 0) -> bool:
    """`hidden` is the size of files that were deleted, but are still held."""
    size = hidden
    try:
        for count, each in enumerate(_sizes(folder), start=1):
            size += each
            if count > MOST_FILES or size > MOST_BYTES:
                return True
    except OSError:
        return True  # It is nested too deeply to be weighed.
    return size > MOST_BYTES


def _sizes(folder: str) -> Iterator[int]:
    waiting = [folder]
    while waiting:
        with contextlib.suppress(FileNotFoundError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)
                    yield 0
                else:
                    yield entry.stat(follow_symlinks=False).st_size


class Warden:
    """Holds the children that have folders to the quota."""

    def __init__(self) -> None:
        self.folders: dict[int, str] = {}
        self._weighed_at: dict[int, float] = {}
        self._killed: set[int] = set()
        self._due = 0.0

    def look(self) -> None:
        if time.monotonic() < self._due:
            return
        for pid, folder in self.folders.items():
            with contextlib.suppress(ProcessLookupError, FileNotFoundError):  # It has ended.
                if (used := _cpu_time(pid)) - self._weighed_at.setdefault(pid, used - TICK / 2) >= TICK:
                    self._weighed_at[pid] = used
                    self._weigh(pid, folder)
        self._due = time.monotonic() + TICK

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        """Stops the children while the server is too busy to look at them."""
        for pid in self.folders:
            os.kill(pid, signal.SIGSTOP)
        yield
        for pid in self.folders:
            os.kill(pid, signal.SIGCONT)

    def release(self, pid: int) -> bool:
        """Forgets a child, and says whether it was killed for its files."""
        was_killed = pid in self._killed
        self.folders.pop(pid, None)
        self._weighed_at.pop(pid, None)
        self._killed.discard(pid)
        return was_killed

    def _weigh(self, pid: int, folder: str) -> None:
        os.kill(pid, signal.SIGSTOP)
        try:
            if _holds_too_much(pid, folder):
                self._killed.add(pid)
                os.kill(pid, signal.SIGKILL)
        finally:
            os.kill(pid, signal.SIGCONT)


def _holds_too_much(pid: int, folder: str) -> bool:
    try:
        return is_exceeded(folder, _deleted_bytes(pid, folder) if sys.platform == "linux" else 0)
    except OSError as error:
        return not isinstance(error, ProcessLookupError | FileNotFoundError)  # What cannot be weighed is too much.


def _cpu_time(pid: int) -> float:
    try:
        return processes.cpu_time(pid)
    except OSError:
        return 0.0


def _deleted_bytes(pid: int, folder: str) -> int:
    """Of the child's files that have lost their names. One that is only mapped shows no size, so counts as full."""
    with open(f"/proc/{pid}/maps", "rb") as file:  # noqa: PTH123
        maps = file.read()
    if not maps:  # It has ended, or only its first thread has, which would hide the files of the others.
        os.kill(pid, signal.SIGKILL)
        return 0
    sizes = {}
    if os.fsencode(folder) in maps:
        lines = (line for line in maps.splitlines() if os.fsencode(folder) in line and line.endswith(b"(deleted)"))
        sizes = {int(line.split()[4]): MOST_BYTES for line in lines}
    with contextlib.suppress(PermissionError), os.scandir(f"/proc/{pid}/fd") as files:  # It has just ended.
        for each in files:
            with contextlib.suppress(FileNotFoundError):
                if folder in os.readlink(each.path) and not (status := each.stat()).st_nlink:  # noqa: PTH115
                    sizes[status.st_ino] = status.st_size
    return sum(sizes.values())
