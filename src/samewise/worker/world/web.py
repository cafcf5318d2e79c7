"""Stand-ins for HTTP. They lie under `urllib`, `requests` and `httpx`, whose own retries and errors all run."""

import contextlib
import errno
import io
import json
import sys
import types
from collections.abc import Iterable
from typing import Any

from samewise.core.world import REFUSED, TIMED_OUT, Reply, as_bytes
from samewise.worker import watch
from samewise.worker.world import scene
from samewise.worker.world.clock import clock

_OF_THE_LIBRARY = frozenset(
    "accept accept-encoding connection content-length content-type host transfer-encoding user-agent".split()  # noqa: SIM905
)
_UNLIMITED = 86_400
_MOST_PAGES = 20
"""After so many requests the pages have run out, so that a program that turns them comes to an end."""


def _exchange(method: str, url: str, headers: Iterable[tuple[str, str]], body: bytes) -> Reply:
    """Records the request, without what depends only on the library that sent it."""
    from urllib.parse import parse_qsl, urlsplit

    parts = urlsplit(url)
    sent = {name.lower(): value for name, value in headers}
    request: dict[str, Any] = {
        "query": sorted(parse_qsl(parts.query, keep_blank_values=True), key=lambda pair: pair[0]),
        "headers": {name: value for name, value in sorted(sent.items()) if name not in _OF_THE_LIBRARY},
        "body": _read_body(body, sent.get("content-type", "")),
    }
    address = f"{method} {parts.scheme}://{parts.netloc}{parts.path or '/'}"
    particulars = {name: value for name, value in request.items() if value}
    scene.record("requests", (address, particulars) if particulars else address)
    reply = scene.next_reply(scene.world.replies, f"{address}?{parts.query}")
    if len(scene.effects["requests"]) > _MOST_PAGES and "page" in parts.query:
        return Reply(200, "[]", "application/json")
    return reply


def _read_body(body: bytes, media_type: str) -> Any:
    with contextlib.suppress(ValueError):
        return json.loads(body)
    if boundary := media_type.partition("boundary=")[2]:
        body = body.replace(boundary.encode(), b"boundary")
    return body.decode(errors="backslashreplace")


def require_network() -> None:
    """A world has a network only where that is the task. Elsewhere, reaching for one is an attempt like any other."""
    if not scene.world.replies:
        scene.want("network")
        watch.refuse("using the network")


def fail_as(reply: Reply) -> None:
    if reply.status == REFUSED:
        raise ConnectionRefusedError(errno.ECONNREFUSED, "Connection refused")
    if reply.status == TIMED_OUT:
        raise TimeoutError("timed out")


def _wait_out(reply: Reply, timeout: object) -> None:
    """A silent server costs the request's whole time limit, which is how a lost or changed limit shows."""
    if reply.status == TIMED_OUT:
        clock.waited += timeout if isinstance(timeout, int | float) else _UNLIMITED


class _Wire:
    """The socket of one HTTP connection."""

    def __init__(self, scheme: str, timeout: object) -> None:
        self._scheme, self._sent, self._timeout = scheme, b"", timeout
        self._reply: Reply | None = None

    def sendall(self, data: bytes) -> None:
        """A refusal comes while sending, since only there does `urllib` turn it into a `URLError`."""
        self._sent += data
        method, url, headers, body = self._request()
        if "Transfer-Encoding" not in headers and len(body) >= int(headers.get("Content-Length", 0)):
            self._reply = self._reply or _exchange(method, url, headers.items(), body)
            if self._reply.status == REFUSED:
                fail_as(self._reply)

    def _request(self) -> tuple[str, str, Any, bytes]:
        request = io.BytesIO(self._sent)
        method, target, *_version = request.readline().decode("latin-1").split()
        headers = sys.modules["http.client"].parse_headers(request)
        return method, f"{self._scheme}://{headers['Host']}{target}", headers, request.read()

    def makefile(self, *_: object, **__: object) -> io.BytesIO:
        client = sys.modules["http.client"]
        method, url, headers, sent = self._request()
        reply = self._reply or _exchange(method, url, headers.items(), sent)
        _wait_out(reply, self._timeout)
        fail_as(reply)
        body = as_bytes(reply.body)
        head = (
            f"HTTP/1.1 {reply.status} {client.responses[reply.status]}\r\nContent-Type: {reply.media_type}\r\n"
            f"Content-Length: {len(body)}\r\nConnection: close\r\n\r\n"
        )
        return io.BytesIO(head.encode() + body)

    def close(self, *_: object) -> None:
        pass

    def settimeout(self, timeout: object) -> None:
        self._timeout = timeout

    shutdown = close


def _connect(connection: Any) -> None:
    require_network()
    connection.sock = _Wire("https" if connection.default_port == 443 else "http", connection.timeout)
    connection.is_verified = True


def for_http(module: types.ModuleType) -> None:
    """Both `http.client` and `urllib3.connection` have these two classes."""
    for name in ("HTTPConnection", "HTTPSConnection"):
        if kind := vars(module).get(name):
            kind.connect = _connect


def for_ssl(module: types.ModuleType) -> None:
    """No certificate is ever checked, and reading the authorities takes longer than most programs do."""
    for name in ("load_default_certs", "load_verify_locations", "set_default_verify_paths"):
        setattr(module.SSLContext, name, lambda *_, **__: None)


def for_httpx(httpx: types.ModuleType) -> None:
    def respond(request: Any) -> Any:
        require_network()
        reply = _exchange(request.method, str(request.url), request.headers.items(), request.content)
        if reply.status == REFUSED:
            raise httpx.ConnectError("Connection refused", request=request)
        _wait_out(reply, request.extensions.get("timeout", {}).get("read"))
        if reply.status == TIMED_OUT:
            raise httpx.ReadTimeout("timed out", request=request)
        stream = httpx.ByteStream(as_bytes(reply.body))
        return httpx.Response(reply.status, headers={"Content-Type": reply.media_type}, stream=stream)

    def handle(_: Any, request: Any) -> Any:
        request.read()
        return respond(request)

    async def handle_async(_: Any, request: Any) -> Any:
        await request.aread()
        return respond(request)

    httpx.HTTPTransport.handle_request = handle
    httpx.AsyncHTTPTransport.handle_async_request = handle_async
