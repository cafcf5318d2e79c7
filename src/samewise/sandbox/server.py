"""Starts a fork server, and asks it for children."""

import contextlib
import os
import pickle
import signal
import socket
import subprocess
import sys
import threading
import weakref
from collections.abc import Iterable, Sequence
from pathlib import Path

import samewise.worker
from samewise.core.errors import SandboxError
from samewise.core.forks import no_fork
from samewise.sandbox.environment import Interpreter
from samewise.sandbox.folders import remove_folder
from samewise.worker import libraries, shared_libraries
from samewise.worker.protocol import COMMAND, FORK, Policy

# Nothing of the user's environment reaches the server, so no child ever holds a key.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "TZ": "UTC", **libraries.ENVIRONMENT}
if sys.platform == "darwin":  # Apple's frameworks for threads and for proxies crash in a process that was forked.
    _ENVIRONMENT |= {"VECLIB_MAXIMUM_THREADS": "1", "OBJC_DISABLE_INITIALIZE_FORK_SAFETY": "YES", "no_proxy": "*"}


class ForkServer:
    @no_fork()
    def __init__(
        self,
        interpreter: Interpreter,
        preload: tuple[str, ...],
        project: str | None,
        *,
        confined: bool,
        caches: Path | None = None,
    ) -> None:
        """`caches` is a folder for the libraries that the server will import."""
        self.is_confined = confined
        self._imported: set[str] = set()
        self._folders: dict[int, Path] = {}
        self._lock = threading.Lock()
        self._killed: list[int] = []
        self.living: set[int] = set()
        self._socket, theirs = socket.socketpair()
        environment = _ENVIRONMENT | shared_libraries.search_paths()
        # -S skips .pth files: an editable install would otherwise make a whole project readable.
        command = [interpreter.executable, "-S", "-P", os.path.join(samewise.worker.__path__[0], "start.py")]  # noqa: PTH118
        with theirs:
            self._process = subprocess.Popen(
                command,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                env=environment | {"MPLCONFIGDIR": str(caches)} if caches else environment,
                cwd="/",
                process_group=0,  # Out of reach of Ctrl-C, and one signal ends it with all its children.
            )
        self.close = weakref.finalize(self, _stop, self._process, self._socket, os.getpid())
        seccomp = _seccomp() if confined and sys.platform == "linux" else b""
        policy = Policy(
            packages=interpreter.packages, preload=preload, project=project, confined=confined, seccomp=seccomp
        )
        with contextlib.suppress(OSError):  # The first request will find out why.
            self._socket.sendall(pickle.dumps(policy))
        self._ready = False

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def load(self, names: Iterable[str]) -> None:
        """Has the server import these of the listed libraries, for all later children."""
        for name in names:
            if name not in self._imported:
                self._ask(~libraries.LIBRARIES.index(name))
                self._imported.add(name)

    def fork(self, files: Sequence[int], folder: Path | None = None) -> int:
        """The child may write in `folder`, which is removed when the child is reaped."""
        # Reaping waits until now, so that the kernel takes a child apart while the parent does something else.
        with contextlib.suppress(IndexError):
            while True:
                self._reap(self._killed.pop())
        if folder is None:
            pid = self._ask(FORK, files)
        else:
            handle = os.open(folder, os.O_RDONLY)
            try:
                pid = self._ask(FORK, [*files, handle])
            finally:
                os.close(handle)
            self._folders[pid] = folder
        self.living.add(pid)
        return pid

    def discard(self, pid: int) -> None:
        """A child's id cannot pass to another process until it is reaped, so the signal cannot go astray."""
        self.living.discard(pid)
        if self.alive:
            os.kill(pid, signal.SIGKILL)
            self._killed.append(pid)

    def end(self, pid: int) -> int:
        """Kills the child if it still lives, and returns its exit status, negative for a signal."""
        self.living.discard(pid)
        if self.alive:
            os.kill(pid, signal.SIGKILL)
        return self._reap(pid)

    def _reap(self, pid: int) -> int:
        folder = self._folders.pop(pid, None)
        try:
            return self._ask(pid)
        finally:
            if folder:
                remove_folder(folder)

    def _ask(self, command: int, files: Sequence[int] = ()) -> int:
        with self._lock:
            try:
                if not self._ready:
                    self._ready = bool(self._socket.recv(1))
                socket.send_fds(self._socket, [COMMAND.pack(command)], files)
                answer = self._socket.recv(COMMAND.size, socket.MSG_WAITALL)
            except OSError:
                answer = b""
            except BaseException:
                self.close()  # Interrupted between question and answer, the two sides are out of step.
                raise
            if len(answer) < COMMAND.size:
                raise SandboxError(f"the sandbox's server stopped: {self.close() or 'it was killed'}")
        return int(COMMAND.unpack(answer)[0])


def _seccomp() -> bytes:
    from samewise.sandbox.system_calls import compile_filter  # It imports modules that Windows lacks.

    return compile_filter()


def _stop(process: subprocess.Popen[bytes], connection: socket.socket, owner: int) -> str:
    """Ends the server with all its children, and returns its last words."""
    connection.close()
    if os.getpid() != owner:
        return ""
    if process.poll() is None:
        with contextlib.suppress(ProcessLookupError, PermissionError):  # It has just ended. macOS gives the second.
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    assert process.stderr is not None
    with process.stderr as errors:
        return errors.read().decode(errors="replace").strip()[-500:]
