"""A world as code that sets it up in plain Python. It is meant for an empty folder, and comes before the program."""

import posixpath
import time

from samewise.core.world import (
    END_OF_STAND_INS,
    REFUSED,
    STAND_INS,
    TIMED_OUT,
    USUAL_TIME,
    Archive,
    Content,
    Database,
    Reply,
    World,
    as_bytes,
)

_CLOCK = """\
import time
time.time = time.monotonic = time.perf_counter = lambda: clock[-1]
time.sleep = lambda seconds: clock.append(clock[-1] + seconds)"""
_DATETIME = """\
import datetime as dt
dt.datetime = type('datetime', (dt.datetime,), dict(
    now=classmethod(lambda kind, tz=None: kind.fromtimestamp(time.time(), tz)),
    utcnow=classmethod(lambda kind: kind.utcfromtimestamp(time.time()))))"""
_ENTROPY = "import os; os.urandom = random._urandom = random.Random({seed}).randbytes"
# The nth request for an address gets the nth reply, or else the last.
_NEXT = """\
{sent} = []
def {function}(address):
    {sent}.append(address)
    return {name}[min({sent}.count(address), len({name})) - 1]"""
_HTTP = """\
import http.client, io
class Wire(io.BytesIO):
    reply, settimeout = None, lambda *_: None
    def sendall(self, data):
        self.reply = self.reply or next_reply(data.split(b'\\r')[0])
        if self.reply == 'ConnectionRefusedError': raise ConnectionRefusedError
    def makefile(self, *_):
        if self.reply == 'TimeoutError': raise TimeoutError
        return io.BytesIO(b'HTTP/1.1 %d -\\r\\nContent-Type: %s\\r\\n\\r\\n%s' % self.reply)
def connect(self): self.sock, self.is_verified = Wire(), True
http.client.HTTPConnection.connect = http.client.HTTPSConnection.connect = connect"""
_URLLIB3 = "import urllib3.connection as u; u.HTTPConnection.connect = u.HTTPSConnection.connect = connect"
_HTTPX = """\
import httpx
def respond(_, request):
    if isinstance(reply := next_reply((request.method, request.url)), str):
        raise (httpx.ReadTimeout if 'Time' in reply else httpx.ConnectError)(reply)
    return httpx.Response(reply[0], headers={b'Content-Type': reply[1]}, content=reply[2])
async def respond_later(_, request): return respond(_, request)
httpx.HTTPTransport.handle_request, httpx.AsyncHTTPTransport.handle_async_request = respond, respond_later"""
_SOCKET = """\
import os, socket
def connect(self, address):
    if isinstance(reply := next_reply(address), str):
        raise getattr(__import__('builtins'), reply)
    sent.append(pair := socket.socketpair())
    os.dup2(pair[0].fileno(), self.fileno()); pair[1].sendall(reply[2]); pair[1].shutdown(socket.SHUT_WR)
def connect_ex(self, address):
    try: return connect(self, address) or 0
    except OSError: return 111
socket.socket.connect, socket.socket.connect_ex = connect, connect_ex
socket.getaddrinfo = lambda host, port, *_, **__: [(socket.AF_INET, socket.SOCK_STREAM, 0, '', (host, port))]
socket.gethostbyname = lambda host: '203.0.113.1'"""
_COMMANDS = """\
import os, subprocess
def start(self, args, *rest, real=subprocess.Popen.__init__, **named):
    status, text = next_outcome(args)
    if status < 0 and not named.get('shell'): raise FileNotFoundError(args)
    script = f'printf %s "$0" >&{2 if status else 1}; exit {127 if status < 0 else status}'
    real(self, ['sh', '-c', script, text], *rest, **{**named, 'shell': False, 'executable': None})
subprocess.Popen.__init__ = start
os.system = lambda line: subprocess.call(line, shell=True, stdout=subprocess.DEVNULL) << 8"""
_FAILURES = {REFUSED: "ConnectionRefusedError", TIMED_OUT: "TimeoutError"}


def set_up_code(world: World) -> list[str]:
    """Statements: first what is particular to this world, then the stand-ins that it needs."""
    lines = [*_files(world), *_chance(world)]
    if world.environment:
        lines.append(f"import os; os.environ.update({dict(world.environment)!r})")
    if "TZ" in dict(world.environment):
        lines.append("import time; time.tzset()")
    if world.argv:
        lines.append(f"import sys; sys.argv[1:] = {list(world.argv)!r}")
    if world.now is not None:
        lines.append(f"clock = [{world.now!r}]  # {time.strftime('%Y-%m-%d %H:%M:%S', time.gmtime(world.now))} UTC")
    if world.replies:
        lines.append(f"replies = {list(map(_reply, world.replies))!r}  # for each address; the last repeats")
    if world.outcomes:
        lines.append(f"outcomes = {[each[:2] for each in world.outcomes]!r}  # of each command; the last repeats")
    stand_ins = _stand_ins(world)
    return [*lines, STAND_INS, *stand_ins, END_OF_STAND_INS] if stand_ins else lines


def _files(world: World) -> list[str]:
    lines = []
    folders = [path if content is None else posixpath.dirname(path) for path, content in world.files]
    for folder in filter(None, dict.fromkeys(folders)):
        lines.append(f"Path({folder!r}).mkdir(parents=True, exist_ok=True)")
    lines += [_file(path, content) for path, content in world.files if content is not None]
    now = USUAL_TIME if world.now is None else world.now
    ages = [(path, now - age) for path, age in world.ages if path in dict(world.files)]
    lines += [f"import os; os.utime({path!r}, ({changed!r}, {changed!r}))" for path, changed in ages]
    if world.lists_backwards:
        lines.append("import os; os.listdir = lambda at='.', real=os.listdir: sorted(real(at))[::-1]  # as a disk may")
    return ["from pathlib import Path", *lines] if any(line.startswith("Path") for line in lines) else lines


def _file(path: str, content: Content) -> str:
    match content:
        case str():
            return f"Path({path!r}).write_text({content!r}{'' if content.isascii() else ', ' + repr('utf-8')})"
        case Database(script):
            return f"import sqlite3; sqlite3.connect({path!r}).executescript({script!r}).connection.close()"
        case Archive("zip", members):
            writes = "; ".join(f"zipped.writestr({name!r}, {text!r})" for name, text in members)
            return f"import zipfile\nwith zipfile.ZipFile({path!r}, 'w') as zipped: {writes}"
        case Archive("gz", members):
            return f"import gzip\nwith gzip.open({path!r}, 'wb') as packed: packed.write({as_bytes(members[0][1])!r})"
    return f"Path({path!r}).write_bytes({as_bytes(content or b'')!r})"


def _chance(world: World) -> list[str]:
    if world.seed is None:
        return []
    lines = [f"import random; random.seed({world.seed})"]
    if "numpy" in world.libraries:
        lines.append(f"import numpy; numpy.random.seed({world.seed})")
    if {"uuid", "secrets"} & set(world.libraries):
        lines.append(_ENTROPY.format(seed=world.seed))
    return lines


def _stand_ins(world: World) -> list[str]:
    lines = []
    if world.now is not None:
        lines += [_CLOCK, _DATETIME] if "datetime" in world.libraries else [_CLOCK]
    if world.replies:
        lines.append(_NEXT.format(name="replies", sent="sent", function="next_reply"))
        libraries = set(world.libraries)
        if "socket" in libraries:
            lines.append(_SOCKET)
        if libraries & {"requests", "urllib3"}:
            lines += [_HTTP, _URLLIB3]
        elif libraries & {"urllib", "http"} or not libraries & {"socket", "httpx"}:
            lines.append(_HTTP)
        if "httpx" in libraries:
            lines.append(_HTTPX)
    if world.outcomes:
        lines += [_NEXT.format(name="outcomes", sent="commands", function="next_outcome"), _COMMANDS]
    return lines


def _reply(reply: Reply) -> object:
    return _FAILURES.get(reply.status) or (reply.status, reply.media_type.encode(), as_bytes(reply.body))
