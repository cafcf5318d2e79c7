"""The life of one child: give up all that it inherited, then serve jobs until it is killed."""

import importlib
import os
import pickle
import sys
from collections.abc import Callable
from os import _exit, write
from typing import NoReturn

from samewise.worker.protocol import CONFINED, DONE, Job

CHANNEL, REPLIES, STDIN, STDOUT, NOWHERE = range(3, 8)
FILES = 4
"""The parent sends the first four."""

folder = ""
"""The only place where this child can write, if it has one. It holds `home` and `tmp`."""


def move_in(path: str) -> None:
    """Makes the child's folder its working directory, home and place for temporary files."""
    global folder
    folder = path
    os.chdir(f"{path}/home")
    os.environ.update(HOME=f"{path}/home", TMPDIR=f"{path}/tmp", MPLCONFIGDIR=f"{path}/tmp", USER="user")
    if tempfile := sys.modules.get("tempfile"):
        vars(tempfile)["tempdir"] = None


def reply(line: str) -> None:
    data = line.encode("ascii", "replace") + b"\n"
    if write(REPLIES, data) < len(data):
        _exit(1)


def live(files: list[int], confine: Callable[[], None]) -> NoReturn:
    try:
        confine()
        _keep_only([*files, os.open(os.devnull, os.O_RDWR)])
        jobs = open(CHANNEL, "rb", closefd=False)  # noqa: SIM115
        job: Job = pickle.load(jobs)
        serve = importlib.import_module(f"samewise.worker.{job.module}").serve
    except BaseException as error:
        write(files[0], f"!{type(error).__name__}: {error}".encode())
        _exit(1)
    try:
        write(CHANNEL, CONFINED)
        while True:
            serve(*job.arguments)
            write(CHANNEL, DONE)
            job = pickle.load(jobs)
    finally:
        _exit(1)


def _keep_only(files: list[int]) -> None:
    """Moves the files to their fixed numbers, and closes all others, the server's socket among them."""
    spare = max(*files, NOWHERE) + 1
    for offset, file in enumerate(files):
        os.dup2(file, spare + offset)
    for offset in range(len(files)):
        os.dup2(spare + offset, CHANNEL + offset)
    files[0] = CHANNEL
    for standard in range(3):
        os.dup2(NOWHERE, standard)
    os.closerange(NOWHERE + 1, 1024)
