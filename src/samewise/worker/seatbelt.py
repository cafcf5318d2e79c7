"""Confinement on macOS: a Seatbelt profile that denies everything that it does not list.

This has not been run on a Mac. The canary decides at every start whether it holds.
"""

import ctypes
import os
from collections.abc import Callable

from samewise.worker import mach

# Python from Homebrew or MacPorts loads SQLite, OpenSSL and others from folders of their own, hence any .dylib.
_PROFILE = """(version 1)
(deny default)
(deny syscall-unix (syscall-number SYS_setsid SYS_setpgid))
(allow file-read-metadata)
(allow sysctl-read (sysctl-name-prefix "hw."))
(allow process-info* (target self))
(allow signal (target self))
(allow file-read-data (literal "/"))
(allow file-read* file-map-executable (regex #"[.]dylib$"))
(allow file-read-data file-write-data (literal "/dev/null") (subpath "/dev/fd"))
(allow file-read* file-map-executable {readable})
"""
_OWN_FOLDER = """(allow file-read* file-write-data file-write-unlink {folder})
(allow file-write-create (require-all {folder} (require-any (vnode-type REGULAR-FILE) (vnode-type DIRECTORY))))
"""


def system_paths() -> list[str]:
    return ["/usr/lib", "/System/Library/Frameworks", "/System/Library/PrivateFrameworks"]


def address_space() -> int:
    return mach.task(os.getpid()).address_space


def die_with_server() -> None:
    """macOS has no such request. The server ends its process group when the parent goes."""


def profile(readable: list[str], folder: str | None = None) -> str:
    text = _PROFILE.format(readable=" ".join(map(_subpath, readable)))
    return text + _OWN_FOLDER.format(folder=_subpath(folder)) if folder else text


def _subpath(path: str) -> str:
    # Seatbelt matches resolved paths, and reads its strings as Scheme does.
    quoted = os.path.realpath(path).replace("\\", "\\\\").replace('"', '\\"')
    return f'(subpath "{quoted}")'


def prepare(readable: list[str], _seccomp: bytes) -> Callable[[str | None], None]:
    sandbox_init = mach.system().sandbox_init

    def confine(folder: str | None) -> None:
        error = ctypes.c_char_p()
        if sandbox_init(os.fsencode(profile(readable, folder)), ctypes.c_uint64(0), ctypes.byref(error)):
            raise OSError(f"Seatbelt refused the profile: {(error.value or b'').decode(errors='replace')}")

    return confine
