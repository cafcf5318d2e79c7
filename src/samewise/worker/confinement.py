"""What a child gives up before it runs anything: files, system calls and resources."""

import os
import resource
import sys
from pathlib import Path

from samewise.worker import shared_libraries
from samewise.worker.protocol import FILE_LIMIT, MEMORY_LIMIT, Policy

if sys.platform == "darwin":
    from samewise.worker import seatbelt as system
else:
    from samewise.worker import linux as system

_STACK_LIMIT = 1 << 30
_OPEN_FILES = 256
_DATA = ("/etc/localtime", "/usr/share/zoneinfo", "/dev/urandom")


def readable_paths(project: list[str]) -> list[str]:
    """The interpreter's and the project's modules, and the shared libraries that they may load, and nothing else."""
    modules = [*project, *sys.path, *sys.modules["samewise"].__path__]
    paths = [*modules, f"{sys.base_prefix}/lib", *system.system_paths(), *_DATA]
    paths += shared_libraries.take_readable()
    return [path for path in dict.fromkeys(paths) if Path(path).exists()]


class Confinement:
    """Does the costly part once, in the server. Each child then calls `enter`."""

    def __init__(self, policy: Policy, readable: list[str]) -> None:
        limits = {resource.RLIMIT_FSIZE: FILE_LIMIT, resource.RLIMIT_CORE: 0, resource.RLIMIT_NOFILE: _OPEN_FILES}
        for which, limit in limits.items():
            resource.setrlimit(which, (_within_hard_limit(which, limit),) * 2)
        # The hard limit stays, since contest programs raise the soft one themselves. Memory bounds the stack anyway.
        stack = _within_hard_limit(resource.RLIMIT_STACK, _STACK_LIMIT), resource.getrlimit(resource.RLIMIT_STACK)[1]
        if sys.platform != "darwin":  # There the size is fixed when Python is linked, and any change is refused.
            resource.setrlimit(resource.RLIMIT_STACK, stack)
        os.umask(0o022)
        self._confine = system.prepare(readable, policy.seccomp) if policy.confined else None
        self._memory = 0

    def measure(self) -> None:
        """A child's memory is counted from what the server holds now."""
        self._memory = _within_hard_limit(resource.RLIMIT_AS, system.address_space() + MEMORY_LIMIT)

    def enter(self, folder: str | None) -> None:
        """From here on, the process can write only in `folder`."""
        resource.setrlimit(resource.RLIMIT_AS, (self._memory, self._memory))
        system.die_with_server()
        if self._confine:
            self._confine(folder)


def _within_hard_limit(which: int, limit: int) -> int:
    hard = resource.getrlimit(which)[1]
    return limit if hard == resource.RLIM_INFINITY else min(limit, hard)
