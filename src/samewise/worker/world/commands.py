"""Stand-ins for other processes. A command is recorded and answered, and `subprocess` does the rest as always."""

import contextlib
import errno
import os
import types
from typing import Any

from samewise.core.world import REFUSED, Reply, as_bytes
from samewise.worker import watch
from samewise.worker.world import scene

_NOT_FOUND = 127
_PIPES = slice(9, 15)
"""Where `Popen._execute_child` takes the two ends of stdin, stdout and stderr, after the command."""


def _run(command: Any) -> Reply:
    """A line for a shell is recorded as its words, so that it equals the same command given as a list."""
    import shlex

    if not scene.world.outcomes:
        scene.want("commands")
        watch.refuse("starting a process")
    if isinstance(command, str | bytes | os.PathLike):
        words = [os.fsdecode(command)]
        with contextlib.suppress(ValueError):
            words = shlex.split(words[0])
    else:
        words = list(map(os.fsdecode, command))
    scene.record("commands", line := shlex.join(words))
    return scene.next_reply(scene.world.outcomes, line)


def _system(command: str) -> int:
    status = _run(command).status
    return (_NOT_FOUND if status == REFUSED else status) << 8


def install() -> None:
    vars(os)["system"] = _system


def for_subprocess(module: types.ModuleType) -> None:
    def execute(process: Any, command: Any, *rest: Any) -> None:
        shell, pipes = rest[_PIPES.start - 1], rest[_PIPES]
        reply = _run(command)
        if reply.status == REFUSED and not shell:
            raise FileNotFoundError(errno.ENOENT, "No such file or directory")
        process.pid, process.returncode = 4242, _NOT_FOUND if reply.status == REFUSED else reply.status
        written = pipes[5] if reply.status else pipes[3]
        if written != -1:
            os.write(written, as_bytes(reply.body))
        if pipes[1] != -1:
            process._unread = open(os.dup(pipes[0]), "rb")  # noqa: SIM115 (so that writing to it is no error)
        process._close_pipe_fds(*pipes)

    module.Popen._execute_child = execute
