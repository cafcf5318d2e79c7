"""Files that only one run at a time may write."""

import fcntl
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from samewise.core.errors import InputError


def open_locked(path: Path, flags: int = 0) -> int:
    """For appending. The lock goes with the descriptor, so a kill leaves none behind."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND | flags, 0o666)
    with suppress(BlockingIOError, FileNotFoundError):
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        # Another run may have put a new file in this one's place between our opening and locking it.
        if os.path.samestat(os.fstat(descriptor), path.stat()):
            return descriptor
    os.close(descriptor)
    raise InputError(f"another run is writing to {path}; wait for it to end, or give another name")


def replace_locked(path: Path, lines: Iterable[bytes]) -> int:
    """Puts a whole new file in the place of `path`, and gives it as `open_locked` would.

    The draft's name is fixed, so the run that follows a kill uses up the one that was left.
    """
    real = path.resolve()
    draft = real.with_name(f".{real.name}.draft")
    descriptor = open_locked(draft, os.O_NOFOLLOW)
    try:
        os.ftruncate(descriptor, 0)
        if real.exists():
            shutil.copymode(real, draft)
        with open(descriptor, "ab", closefd=False) as file:
            file.writelines(lines)
        os.fsync(descriptor)
        draft.replace(real)
    except BaseException:
        draft.unlink(missing_ok=True)
        os.close(descriptor)
        raise
    return descriptor
