"""The fork server: a fresh interpreter that forks a confined child on request.

It never sees a program or an input. Those go from the parent straight to the child, so no child inherits another's.
"""

import contextlib
import gc
import importlib
import os
import pickle
import signal
import site
import socket
import sys
from collections.abc import Callable
from typing import NoReturn

from samewise.worker import calls, child, confinement, watch
from samewise.worker.protocol import COMMAND, FORK, Policy

# Imported once here, so that no child pays for them.
_COMMON = (
    "bisect", "copy", "functools", "heapq", "itertools", "math", "operator", "random", "statistics", "string", "typing",
)  # fmt: skip


def serve() -> NoReturn:
    try:
        with socket.socket(fileno=0) as parent:
            confine = _prepare(parent)
            parent.sendall(b"R")
            while True:
                message, files, _, _ = socket.recv_fds(parent, COMMAND.size, child.FILES)
                if not message:
                    break
                [pid] = COMMAND.unpack(message)
                answer = _fork(files, confine) if pid == FORK else os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
                parent.sendall(COMMAND.pack(answer))
    except Exception as error:
        print(f"{type(error).__name__}: {error}", file=sys.stderr, flush=True)
    # The parent has gone, however it went. Children cannot leave this process group.
    os.killpg(0, signal.SIGKILL)
    raise SystemExit


def _prepare(parent: socket.socket) -> Callable[[], None]:
    for name in _COMMON:
        importlib.import_module(name)
    with parent.makefile("rb") as stream:
        policy: Policy = pickle.load(stream)
    # A folder that does not exist cannot be made readable, and a library that looked there would count as blocked.
    sys.path += filter(os.path.isdir, policy.packages)
    sys.dont_write_bytecode = True
    sys.argv = ["solution.py"]
    sys.set_int_max_str_digits(0)
    site.setquit()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # As an exception, it would pass for a crash of the program.
    for name in policy.preload:
        with contextlib.suppress(ModuleNotFoundError):  # The program that needs it will say so.
            importlib.import_module(name)
    calls.warm_up()
    if policy.project:
        # Only now, so that none of the project's code is run outside the confinement.
        sys.path[:0] = [f"{policy.project}/src", policy.project]
    readable = confinement.readable_paths()
    watch.readable[:] = readable if policy.confined else []
    # The collector would otherwise touch every object in every child, copying the pages that hold them.
    gc.freeze()
    gc.enable()
    return confinement.prepare(policy, readable)


def _fork(files: list[int], confine: Callable[[], None]) -> int:
    pid = os.fork()
    if pid == 0:
        child.live(files, confine)
    for file in files:
        os.close(file)
    return pid
