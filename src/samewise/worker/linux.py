"""Confinement on Linux: Landlock or else a mount namespace for files, and the parent's seccomp filter for the rest."""

import ctypes
import resource
import signal
import struct
from collections.abc import Callable
from pathlib import Path

from samewise.worker import landlock
from samewise.worker.libc import call

# From linux/prctl.h and linux/seccomp.h.
_SET_PDEATHSIG, _SET_SECCOMP, _SET_NO_NEW_PRIVS = 1, 22, 38
_MODE_FILTER = 2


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
    call("prctl", _SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)


def prepare(readable: list[str], seccomp: bytes) -> Callable[[str | None], None]:
    if landlock.version():
        confine_files = landlock.prepare(readable)
    else:
        from samewise.worker import namespaces

        confine_files = namespaces.prepare(readable)
    instructions = ctypes.create_string_buffer(seccomp, len(seccomp))
    call("prctl", _SET_NO_NEW_PRIVS, 1, 0, 0, 0)

    def confine(folder: str | None) -> None:
        confine_files(folder)
        program = struct.pack("HP", len(instructions) // 8, ctypes.addressof(instructions))
        try:
            call("prctl", _SET_SECCOMP, _MODE_FILTER, program, 0, 0)
        except OSError as error:
            raise OSError(f"the kernel refuses the seccomp filter ({error.strerror})") from error

    return confine
