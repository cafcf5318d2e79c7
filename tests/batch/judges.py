"""Judges for the tests of the runner. They live in a module of their own so that worker processes can import them.

A problem's prompt says what to do with it. Run as a script, this is a batch run that a test can kill.
"""

import gc
import os
import signal
import sys
import time
from dataclasses import replace
from multiprocessing.connection import Connection
from pathlib import Path

from samewise.batch.processes import Processes
from samewise.batch.results import error_result
from samewise.batch.run import run_batch
from samewise.core.errors import InputError, ModelError


def scripted(problem):
    order, _, path = problem.prompt.partition(" ")
    if order == "refuse":
        raise InputError("refused")
    if order == "bug":
        raise KeyError("oops")
    if order == "need" and not Path(path).exists():
        raise ModelError("no answer")
    if order == "die" and not Path(path).exists():
        Path(path).touch()
        os.kill(os.getpid(), signal.SIGKILL)
    if order == "always-die":
        os.kill(os.getpid(), signal.SIGKILL)
    if order == "stammer" and not Path(path).exists():
        Path(path).touch()
        (pipe,) = (each for each in gc.get_objects() if type(each) is Connection and not each.closed)
        os.write(pipe.fileno(), b"\0\0")  # Half of the header of an answer.
        os.kill(os.getpid(), signal.SIGKILL)
    if order == "wait":
        Path(path, str(os.getpid())).touch()
        while not Path(path, "open").exists():
            time.sleep(0.05)
    if order == "hang":
        time.sleep(600)
    return replace(error_result(f"judged {len(problem.samples)}", None), verdict="accept")


if __name__ == "__main__":
    executor = Processes(2)
    if sys.argv[3:]:
        from samewise.batch.cluster import RayCluster

        executor = RayCluster(sys.argv[3])
    run_batch(sys.argv[1], sys.argv[2], scripted, "s1", executor=executor)
