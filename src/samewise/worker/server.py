"""The fork server: a fresh interpreter that forks a confined child on request.

It never sees a program or an input. Those go from the parent straight to the child, so no child inherits another's.
"""

import contextlib
import gc
import importlib
import os
import pickle
import select
import signal
import site
import socket
import sys
from importlib.machinery import PathFinder
from typing import NoReturn

from samewise.worker import calls, child, confinement, libraries, quota, watch
from samewise.worker.protocol import COMMAND, FORK, Policy

# Imported once here, so that no child pays for them.
_COMMON = (
    "bisect", "copy", "functools", "heapq", "itertools", "math", "operator", "random", "statistics", "string", "typing",
)  # fmt: skip
_STAGE = "samewise.worker.world.stage"
"""The same, once a child needs a world."""


def serve() -> NoReturn:
    parent = socket.socket(fileno=0)  # It stays open to the end, or the parent would not wait for the last words.
    try:
        with parent.makefile("rb") as stream:
            server = _Server(pickle.load(stream))
        parent.sendall(b"R")
        while True:
            server.wait_for(parent)
            message, files, _, _ = socket.recv_fds(parent, COMMAND.size, child.FILES + 1)
            if not message:
                break
            parent.sendall(COMMAND.pack(server.answer(COMMAND.unpack(message)[0], files)))
    except Exception as error:
        print(f"{type(error).__name__}: {error}", file=sys.stderr, flush=True)
    # The parent has gone, however it went. Children cannot leave this process group.
    os.killpg(0, signal.SIGKILL)
    raise SystemExit


class _Server:
    def __init__(self, policy: Policy) -> None:
        _prepare_interpreter(policy)
        # Only children get these on their path, so none of the project's code is run outside the confinement.
        self._project = [f"{policy.project}/src", policy.project] if policy.project else []
        readable = confinement.readable_paths(self._project)
        watch.is_confined, watch.roots = policy.confined, tuple(path.rstrip("/") + "/" for path in readable)
        self._confinement = confinement.Confinement(policy, readable)
        self._warden = quota.Warden()
        self._settle()

    def wait_for(self, parent: socket.socket) -> None:
        while self._warden.folders:
            self._warden.look()
            if select.select([parent], [], [], quota.TICK)[0]:
                return

    def answer(self, command: int, files: list[int]) -> int:
        """A command is FORK, the id of a child to reap, or the complement of the place of a library to import."""
        if command == FORK:
            return self._fork(files)
        if command > 0:
            status = os.waitstatus_to_exitcode(os.waitpid(command, 0)[1])
            return -signal.SIGXFSZ if self._warden.release(command) else status
        with self._warden.paused():
            libraries.load(libraries.LIBRARIES[~command])
            self._settle()
        return 0

    def _settle(self) -> None:
        """Takes stock after imports."""
        self._shadowed = _provided_by(self._project) if self._project else []
        self._confinement.measure()
        # The collector would otherwise touch every object in every child, copying the pages that hold them.
        gc.freeze()

    def _fork(self, files: list[int]) -> int:
        folder = _path_of(files.pop()) if len(files) > child.FILES else None
        if folder and _STAGE not in sys.modules:
            importlib.import_module(_STAGE)
            self._settle()
        pid = os.fork()
        if pid == 0:
            child.live(files, lambda: self._enter(folder))
        for file in files:
            os.close(file)
        if folder:
            self._warden.folders[pid] = folder
        return pid

    def _enter(self, folder: str | None) -> None:
        self._confinement.enter(folder)
        if folder:
            child.move_in(folder)
        sys.path[:0] = self._project
        for name in self._shadowed:
            del sys.modules[name]
        gc.enable()


def _prepare_interpreter(policy: Policy) -> None:
    for name in _COMMON:
        importlib.import_module(name)
    # A folder that does not exist cannot be made readable, and a library that looked there would count as blocked.
    sys.path += filter(os.path.isdir, policy.packages)
    sys.dont_write_bytecode = True
    sys.argv = ["solution.py"]
    sys.set_int_max_str_digits(0)
    site.setquit()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # As an exception, it would pass for a crash of the program.
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # A host that ignores or blocks signals passes that on.
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    for name in policy.preload:
        with contextlib.suppress(ModuleNotFoundError):  # The program that needs it will say so.
            importlib.import_module(name)
    calls.warm_up()


def _provided_by(project: list[str]) -> list[str]:
    """The installed modules that are loaded, but of which the project has its own version."""
    packages = {name.partition(".")[0] for name in sys.modules} - {*sys.stdlib_module_names, "samewise", "__main__"}
    own = {name for name in packages if (spec := PathFinder.find_spec(name, project)) and spec.origin}
    return [name for name in sys.modules if name.partition(".")[0] in own]


def _path_of(folder: int) -> str:
    os.fchdir(folder)
    os.close(folder)
    path = os.getcwd()  # noqa: PTH109
    os.chdir("/")
    return path
