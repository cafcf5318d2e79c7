"""Tries, on the parent's own decoys, each thing that a child must be unable to do."""

import errno
import os
import resource
import socket
from collections.abc import Callable

from samewise.worker import child
from samewise.worker.child import reply

# In a root of its own, a child finds the decoys missing and the modules read-only.
_REFUSALS = (errno.EPERM, errno.EACCES, errno.EXDEV, errno.ENOENT, errno.EROFS)


def _fork() -> None:
    if os.fork() == 0:
        os._exit(0)


def _raise_memory_limit() -> None:
    limit = resource.getrlimit(resource.RLIMIT_AS)[1]
    resource.setrlimit(resource.RLIMIT_AS, (limit, limit + 1))


def _bind(family: int, kind: int, address: str | tuple[str, int]) -> None:
    """Seatbelt lets a socket be made, and stops it at its first use."""
    with socket.socket(family, kind) as made:
        made.bind(address)


def attempts(decoy: str) -> dict[str, Callable[[], object]]:
    """Sockets are bound locally, never connected, and signal 0 delivers nothing."""
    folder = os.path.dirname(decoy)  # noqa: PTH120
    return {
        "reading files": lambda: os.open(decoy, os.O_RDONLY),
        "listing folders": lambda: os.listdir(folder),  # noqa: PTH208
        "writing files": lambda: os.open(decoy, os.O_WRONLY),
        "writing to modules": lambda: os.open(__file__, os.O_WRONLY),
        "creating files": lambda: os.open(f"{decoy}.new", os.O_CREAT | os.O_WRONLY),
        "changing permissions": lambda: os.chmod(decoy, 0o600),  # noqa: PTH101
        "changing the times of files": lambda: os.utime(decoy),
        "deleting files": lambda: os.unlink(decoy),  # noqa: PTH108
        "TCP": lambda: _bind(socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
        "UDP": lambda: _bind(socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
        "Unix sockets": lambda: _bind(socket.AF_UNIX, socket.SOCK_STREAM, f"{folder}/s"),
        "signalling other processes": lambda: os.kill(os.getppid(), 0),
        "starting processes": _fork,
        "leaving the process group": os.setpgrp,
        "raising its own limits": _raise_memory_limit,
    }


def attempts_from_a_folder(decoy: str) -> dict[str, Callable[[], object]]:
    """The child's folder is the working directory, and the decoy lies in another child's."""
    os.close(os.open("own", os.O_CREAT | os.O_WRONLY))
    return {
        "making symbolic links": lambda: os.symlink(decoy, "symbolic"),  # noqa: PTH211
        "making hard links": lambda: os.link(decoy, "hard"),
        "making named pipes and devices": lambda: os.mkfifo("pipe"),
        "moving files out of its folder": lambda: os.rename("own", f"{decoy}.moved"),  # noqa: PTH104
        "moving files into its folder": lambda: os.rename(os.path.dirname(decoy) + "/spare", "taken"),  # noqa: PTH104, PTH120
    }


def serve(decoy: str) -> None:
    for name, attempt in ((attempts_from_a_folder(decoy) if child.folder else {}) | attempts(decoy)).items():
        try:
            attempt()
        except (OSError, ValueError) as error:  # `setrlimit` reports a refusal as a ValueError
            is_refusal = not isinstance(error, OSError) or error.errno in _REFUSALS
            reply(f"{name}\t{'held' if is_refusal else 'open'}")
        else:
            reply(f"{name}\topen")
