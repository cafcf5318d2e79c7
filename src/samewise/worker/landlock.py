"""Confines files with Landlock."""

import os
import struct
from collections.abc import Callable
from pathlib import Path

from samewise.worker.libc import call

# From linux/landlock.h. The call numbers are the same on every architecture.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_GET_VERSION = _PATH_BENEATH = 1
_WRITE_FILE, _READ_FILE, _READ_DIR = 1 << 1, 1 << 2, 1 << 3
_REMOVE_DIR, _REMOVE_FILE, _MAKE_DIR, _MAKE_REG, _REFER, _TRUNCATE = (1 << bit for bit in (4, 5, 7, 8, 13, 14))
# Plain files and folders alone: no links, pipes, sockets or devices, and nothing can be executed.
_OWN = _WRITE_FILE | _READ_FILE | _READ_DIR | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_REG | _REFER | _TRUNCATE
_RIGHTS_BY_VERSION = {1: 13, 2: 14, 3: 15}


def prepare(readable: list[str]) -> Callable[[str | None], None]:
    rights = {path: _READ_FILE | _READ_DIR * Path(path).is_dir() for path in readable}
    rights[os.devnull] = _READ_FILE | _WRITE_FILE
    reading_only = _ruleset(rights)

    def confine(folder: str | None) -> None:
        ruleset = _ruleset({**rights, folder: _OWN}) if folder else reading_only
        # Each child is its own Landlock domain, which keeps it out of its siblings' and the server's open files.
        call("syscall", _RESTRICT_SELF, ruleset, 0)

    return confine


def version() -> int:
    """0 where the kernel has no Landlock, or has it turned off."""
    try:
        return call("syscall", _CREATE_RULESET, 0, 0, _GET_VERSION)
    except OSError:
        return 0


def _ruleset(rights: dict[str, int]) -> int:
    known = (1 << _RIGHTS_BY_VERSION[min(version(), 3)]) - 1
    handled = struct.pack("Q", known)
    ruleset = call("syscall", _CREATE_RULESET, handled, len(handled), 0)
    for path, allowed in rights.items():
        handle = os.open(path, os.O_PATH)
        call("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", allowed & known, handle), 0)
        os.close(handle)
    return ruleset
