"""Stand-ins for a program's own sockets. Each is one end of a local pair, whose other end gives the world's reply."""

import contextlib
import errno
import socket
import types
from typing import Any

from samewise.core.world import as_bytes
from samewise.worker import watch
from samewise.worker.ownership import is_called_by_own
from samewise.worker.world import scene
from samewise.worker.world.web import fail_as, require_network

_REAL = socket.socket
_ADDRESS = "203.0.113.1"
"""From a range that is set aside for documentation."""


def _require_network() -> None:
    """A library's protocol, such as mail, has no stand-in: it would fail on a made-up reply, through no fault."""
    require_network()
    if not is_called_by_own(__name__, "socket"):
        watch.refuse("using the network")


class _Client(_REAL):
    def __init__(self, *_: object, **__: object) -> None:
        ours, self._peer = socket.socketpair()
        super().__init__(socket.AF_UNIX, socket.SOCK_STREAM, 0, ours.detach())
        self._record: dict[str, Any] = {}

    def connect(self, address: Any) -> None:
        host, port, *_ = address
        if not isinstance(host, str) or not isinstance(port, int):
            raise TypeError("an address is a host and a port")
        self._record = {"to": f"{host}:{port}", "sent": b""}
        scene.record("requests", self._record)
        fail_as(reply := scene.next_reply(scene.world.replies, f"{host}:{port}"))
        self._peer.sendall(as_bytes(reply.body))
        self._peer.close()

    def connect_ex(self, address: Any) -> int:
        try:
            self.connect(address)
        except OSError as error:
            return error.errno or errno.EAGAIN
        return 0

    def send(self, data: Any, flags: int = 0) -> int:
        if not self._record:
            raise BrokenPipeError(errno.EPIPE, "Broken pipe")
        self._record["sent"] += memoryview(data)
        return len(data)

    def sendall(self, data: Any, flags: int = 0) -> None:
        self.send(data)

    def sendto(self, data: Any, *rest: Any) -> int:
        if not self._record:
            with contextlib.suppress(OSError):  # A datagram is sent whether or not anyone listens.
                self.connect(rest[-1])
        return self.send(data)

    def bind(self, address: Any) -> None:
        watch.refuse("using the network")

    def setsockopt(self, *_: Any) -> None:
        pass

    def shutdown(self, how: int) -> None:
        pass


def for_sockets(module: types.ModuleType) -> None:
    def new(kind: type, family: int = -1, type: int = -1, proto: int = -1, fileno: int | None = None) -> Any:
        if kind is not _REAL or fileno is not None or family == socket.AF_UNIX:
            return socket.SocketType.__new__(kind)
        _require_network()
        return socket.SocketType.__new__(_Client)

    def look_up(host: str) -> str:
        _require_network()
        return _ADDRESS

    def addresses(host: str, port: int, *_: object, **__: object) -> list[Any]:
        _require_network()
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (host, port))]

    module.socket.__new__ = new
    vars(module).update(gethostbyname=look_up, getaddrinfo=addresses, gethostname=lambda: "localhost")
