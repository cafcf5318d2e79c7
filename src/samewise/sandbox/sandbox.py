"""The sandbox: fork servers that have proved their confinement, kept warm for the life of the process."""

import functools
import os
import re
import tempfile
import threading
import weakref

from samewise.core.errors import SandboxError
from samewise.core.settings import Settings
from samewise.sandbox.child import Child
from samewise.sandbox.environment import find_interpreter, require_supported_system
from samewise.sandbox.server import ForkServer
from samewise.worker.protocol import Job, Subject

# Slow to import, and safe to import outside the confinement. Programs that use them get a server that already has.
_HEAVY_IMPORT = re.compile(r"\b(?:import|from)[ \t]+(numpy|pandas|scipy|sympy|pydantic|networkx)\b")


_MOST_SERVERS = 8


class Sandbox:
    def __init__(self, *, confined: bool = True, python: str | None = None) -> None:
        require_supported_system()
        self._confined = confined
        self.is_on_own_interpreter = python is None
        self._interpreter = find_interpreter(python)
        self._lock = threading.Lock()
        self._servers: dict[tuple[tuple[str, ...], str | None], ForkServer] = {}
        self._proved: weakref.WeakSet[ForkServer] = weakref.WeakSet()

    def warm(self, preload: tuple[str, ...] = (), project: str | None = None) -> ForkServer:
        """Starts a server without waiting for it. One that falls out of use ends when its last child has gone."""
        with self._lock:
            server = self._servers.pop((preload, project), None)
            if server is None or not server.alive:
                server = ForkServer(self._interpreter, preload, project, confined=self._confined)
            self._servers[preload, project] = server
            if len(self._servers) > _MOST_SERVERS:
                del self._servers[next(iter(self._servers))]
            return server

    def child(self, preload: tuple[str, ...] = (), project: str | None = None) -> Child:
        server = self.warm(preload, project)
        if self._confined and server not in self._proved:
            if holes := [name for name, held in canary(server).items() if not held]:
                raise SandboxError(f"the sandbox does not prevent {', '.join(holes)} here, so nothing was run")
            self._proved.add(server)
        return Child(server)

    def child_for(self, subject: Subject) -> Child:
        heavy = _HEAVY_IMPORT.findall(f"{subject.preamble}\n{subject.source}")
        return self.child(tuple(sorted(set(heavy))), subject.project)


def canary(server: ForkServer) -> dict[str, bool]:
    """For each thing that a child must be unable to do, whether it was indeed unable."""
    with tempfile.TemporaryDirectory() as folder, Child(server) as child:
        decoy = os.path.join(folder, "decoy")  # noqa: PTH118
        os.close(os.open(decoy, os.O_CREAT | os.O_WRONLY, 0o600))
        child.send(Job("canary", (decoy,)))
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
