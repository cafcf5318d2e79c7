"""The sandbox: fork servers that have proved their confinement, kept warm for the life of the process."""

import functools
import os
import tempfile
import threading
import weakref
from collections.abc import Iterable
from pathlib import Path

from samewise.core.errors import SandboxError
from samewise.core.settings import Settings
from samewise.sandbox.child import Child
from samewise.sandbox.environment import WAYS_OUT, find_interpreter, require_supported_system
from samewise.sandbox.folders import Folders
from samewise.sandbox.needs import needs_of
from samewise.sandbox.server import ForkServer
from samewise.worker import libraries
from samewise.worker.protocol import Job, Subject

_MOST_SERVERS = 8


class Sandbox:
    def __init__(self, *, confined: bool = True, python: str | None = None) -> None:
        require_supported_system()
        self._confined = confined
        self.is_on_own_interpreter = python is None
        self._interpreter = find_interpreter(python)
        self._lock = threading.Lock()
        self.folders = Folders()
        self._servers: dict[tuple[tuple[str, ...], str | None, bool], ForkServer] = {}
        self._proved: dict[bool, weakref.WeakSet[ForkServer]] = {False: weakref.WeakSet(), True: weakref.WeakSet()}
        """The servers whose children have passed the canary, without a folder and with one."""

    def warm(self, preload: tuple[str, ...] = (), project: str | None = None, *, heavy: bool = False) -> ForkServer:
        """Starts a server without waiting for it. One that falls out of use ends when its last child has gone.

        A `heavy` one imports libraries as they are asked for. It stands apart, since large processes fork slowly.
        """
        key = preload, project, heavy
        with self._lock:
            server = self._servers.pop(key, None)
            if server is None or not server.alive:
                caches = self.folders.root / "caches" if heavy else None
                server = ForkServer(self._interpreter, preload, project, confined=self._confined, caches=caches)
            self._servers[key] = server
            if len(self._servers) > _MOST_SERVERS:
                del self._servers[next(iter(self._servers))]
            return server

    def child(
        self,
        preload: tuple[str, ...] = (),
        project: str | None = None,
        *,
        imports: Iterable[str] = (),
        folder: bool = False,
    ) -> Child:
        """`imports` names modules that the child will import: the known libraries among them are there already."""
        heavy = libraries.among(imports)
        server = self.warm(preload, project, heavy=bool(heavy))
        if self._confined and server not in self._proved[folder]:
            held = canary(server, self.folders.new() if folder else None)
            if holes := [name for name, holds in held.items() if not holds]:
                raise SandboxError(
                    f"the sandbox does not prevent {', '.join(holes)} here, so nothing was run{WAYS_OUT}"
                )
            self._proved[folder].add(server)
        server.load(heavy)
        return Child(server, self.folders.new() if folder else None)

    def child_for(self, subject: Subject, for_inputs: frozenset[str] = frozenset()) -> Child:
        """`for_inputs` are libraries that it needs beside those that the program imports."""
        imports, folder = needs_of(subject.preamble, subject.source)
        folder = folder or subject.needs_world or bool(subject.project or for_inputs)
        return self.child((), subject.project, imports=imports | for_inputs, folder=folder)


def canary(server: ForkServer, folder: Path | None = None) -> dict[str, bool]:
    """For each thing that a child must be unable to do, whether it was indeed unable."""
    with tempfile.TemporaryDirectory(dir=folder and folder.parent) as decoys, Child(server, folder) as child:
        for name in ("decoy", "spare"):
            Path(decoys, name).touch(0o600)
        child.send(Job("canary", (f"{decoys}/decoy",)))
        reply = child.receive(first=10, each=10, total=10)
    if reply.ending != "done" or not reply.lines:
        raise SandboxError(f"the sandbox's self-test did not finish (status {reply.status}), so nothing was run")
    return {name: verdict == "held" for name, verdict in (line.split("\t") for line in reply.lines)}


def shared_sandbox(settings: Settings) -> Sandbox:
    return _sandbox_of(os.getpid(), settings.python, confined=not settings.unsafe_no_sandbox)


@functools.cache
def _sandbox_of(process: int, python: str | None, *, confined: bool) -> Sandbox:
    """Keyed by process, since one that was forked must not talk to its parent's servers."""
    return Sandbox(confined=confined, python=python)
