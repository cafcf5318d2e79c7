"""Real stdin and stdout, fresh for each input, so that every way of reading and printing works."""

import io
import os
import sys
from os import dup2, ftruncate, lseek, pread, pwrite
from typing import IO, Any

from samewise.worker.child import NOWHERE, STDIN, STDOUT


class Streams:
    def __init__(self) -> None:
        self.opened: list[IO[Any]] = []
        self.reset("")

    def reset(self, text: str) -> None:
        self.flush()
        ftruncate(STDIN, 0)
        pwrite(STDIN, text.encode("utf-8", "replace"), 0)
        ftruncate(STDOUT, 0)
        # A program may have closed any of them: `open(0)` does, when it is collected.
        for number, file in enumerate((STDIN, STDOUT, NOWHERE)):
            lseek(file, 0, os.SEEK_SET)
            dup2(file, number)
        self.opened = [
            open(number, mode, io.DEFAULT_BUFFER_SIZE, encoding="utf-8", errors="backslashreplace", closefd=False)  # noqa: SIM115
            for number, mode in enumerate("rww")
        ]
        sys.stdin, sys.stdout, sys.stderr = self.opened
        sys.__stdin__, sys.__stdout__, sys.__stderr__ = self.opened  # type: ignore[misc, assignment]

    def flush(self) -> None:
        for stream in (sys.stdout, *self.opened[1:2]):
            try:  # noqa: SIM105 (this runs for every call)
                stream.flush()
            except (ValueError, OSError, AttributeError):
                pass  # It was closed, or replaced with something that cannot be flushed.

    def size(self) -> int:
        self.flush()
        return lseek(STDOUT, 0, os.SEEK_END)

    def printed(self) -> str:
        return pread(STDOUT, lseek(STDOUT, 0, os.SEEK_END), 0).decode("utf-8", "replace")
