"""Confinement on Linux: Landlock for files, and the parent's seccomp filter for everything else."""

import ctypes
import importlib
import os
import resource
import signal
import struct
from collections.abc import Callable
from pathlib import Path

# From linux/landlock.h, linux/prctl.h and linux/seccomp.h. The call numbers are the same on every architecture.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_GET_VERSION = _PATH_BENEATH = 1
_WRITE_FILE, _READ_FILE, _READ_DIR = 1 << 1, 1 << 2, 1 << 3
_REMOVE_DIR, _REMOVE_FILE, _MAKE_DIR, _MAKE_REG, _REFER, _TRUNCATE = (1 << bit for bit in (4, 5, 7, 8, 13, 14))
# Plain files and folders alone: no links, pipes, sockets or devices, and nothing can be executed.
_OWN = _WRITE_FILE | _READ_FILE | _READ_DIR | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_REG | _REFER | _TRUNCATE
_RIGHTS_BY_VERSION = {1: 13, 2: 14, 3: 15}
_SET_PDEATHSIG, _SET_SECCOMP, _SET_NO_NEW_PRIVS = 1, 22, 38
_MODE_FILTER = 2

_libc = ctypes.CDLL(None, use_errno=True)


def system_paths() -> list[str]:
    """Where the C library is, for the shared libraries that modules load."""
    mapped = [Path(line.split(maxsplit=5)[-1]) for line in Path("/proc/self/maps").read_text().splitlines()]
    return [
        "/etc/ld.so.cache",
        *(str(path.parent) for path in mapped if path.name.startswith(("libc.", "libc-", "ld-"))),
    ]


def address_space() -> int:
    return int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()


def die_with_server() -> None:
    _call("prctl", _SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)


def prepare(readable: list[str], seccomp: bytes) -> Callable[[str | None], None]:
    rights = {path: _READ_FILE | _READ_DIR * Path(path).is_dir() for path in readable}
    rights[os.devnull] = _READ_FILE | _WRITE_FILE
    reading_only = _ruleset(rights) if version() else 0
    in_place = None if reading_only else importlib.import_module("samewise.worker.namespaces").prepare(readable)
    instructions = ctypes.create_string_buffer(seccomp, len(seccomp))
    _call("prctl", _SET_NO_NEW_PRIVS, 1, 0, 0, 0)

    def confine(folder: str | None) -> None:
        if in_place:
            in_place(folder)
        else:
            # Each child is its own Landlock domain, which keeps it out of its siblings' and the server's open files.
            _call("syscall", _RESTRICT_SELF, _ruleset({**rights, folder: _OWN}) if folder else reading_only, 0)
        program = struct.pack("HP", len(instructions) // 8, ctypes.addressof(instructions))
        _call("prctl", _SET_SECCOMP, _MODE_FILTER, program, 0, 0)

    return confine


def version() -> int:
    """0 where the kernel has no Landlock, or has it turned off."""
    try:
        return _call("syscall", _CREATE_RULESET, 0, 0, _GET_VERSION)
    except OSError:
        return 0


def _ruleset(rights: dict[str, int]) -> int:
    if not version():
        raise OSError("this kernel does not offer Landlock (Linux 5.13 or later, with landlock among its lsm= modules)")
    known = (1 << _RIGHTS_BY_VERSION[min(version(), 3)]) - 1
    handled = struct.pack("Q", known)
    ruleset = _call("syscall", _CREATE_RULESET, handled, len(handled), 0)
    for path, allowed in rights.items():
        handle = os.open(path, os.O_PATH)
        _call("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", allowed & known, handle), 0)
        os.close(handle)
    return ruleset


def _call(function: str, *arguments: int | bytes) -> int:
    # Both functions are variadic, so integers must be passed at their full width.
    result: int = getattr(_libc, function)(*(ctypes.c_long(a) if isinstance(a, int) else a for a in arguments))
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, f"{function}({arguments[0]!r}) failed: {os.strerror(number)}")
    return result
