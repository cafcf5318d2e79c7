"""Files that no other process can find, and that need no room on a disk."""

import ctypes
import functools
import os
import sys
import tempfile

_CLOSE_ON_EXEC = 1


def nameless_file() -> int:
    if sys.platform != "linux":
        with tempfile.TemporaryFile() as file:
            return os.dup(file.fileno())
    # Interpreters built for old systems, as conda's are, lack `os.memfd_create`.
    descriptor: int = _libc().memfd_create(b"samewise", _CLOSE_ON_EXEC)
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return descriptor


@functools.cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)
