"""Runs `samewise batch` as a user would, and takes its time and memory from outside."""

import contextlib
import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Self

import psutil

Record = dict[str, Any]
Problems = dict[str, list[Record]]
"""By benchmark."""
Rows = Iterator[tuple[str, str]]


def read_problems(files: Iterable[Path]) -> Problems:
    problems = defaultdict(list)
    for file in sorted(files):
        with gzip.open(file, "rt") as lines:
            problems[file.name.partition("__")[0]] += map(json.loads, lines)
    return problems


@contextlib.contextmanager
def on_cores(count: int) -> Iterator[None]:
    """Holds this process, and all that it starts meanwhile, to so many cores."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(before)[-count:])
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


class Batch:
    """Problems in a file, with a place for their results."""

    def __init__(self, records: Iterable[Record], *options: str) -> None:
        self._folder = tempfile.TemporaryDirectory()
        source, self.output = Path(self._folder.name, "in.jsonl"), Path(self._folder.name, "out.jsonl")
        with source.open("w") as file:
            file.writelines(json.dumps(record) + "\n" for record in records)
        self._command = [sys.executable, "-m", "samewise", "batch", str(source), "-o", str(self.output), *options]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._folder.cleanup()

    def seconds(self) -> float:
        """Runs or resumes it, and gives the time on the clock."""
        started = time.perf_counter()
        subprocess.run(self._command, check=True, capture_output=True)
        return time.perf_counter() - started

    def peak_megabytes(self) -> float:
        """Runs or resumes it, and gives the most that all its processes held together, shared pages counted once."""
        peak = 0
        with psutil.Popen(self._command, stderr=subprocess.DEVNULL) as process:
            while process.poll() is None:
                with contextlib.suppress(psutil.NoSuchProcess):
                    peak = max(peak, sum(map(_held, [process, *process.children(recursive=True)])))
                time.sleep(0.25)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, self._command)
        return peak / 1e6

    def results(self) -> list[Record]:
        """In the input's order."""
        results = sorted(map(json.loads, self.output.read_text().splitlines()), key=lambda result: result["line"])
        if errors := [result["error"] for result in results if "error" in result]:
            raise SystemExit(errors[0])
        return results


def _held(process: psutil.Process) -> int:
    try:
        return process.memory_full_info().pss
    except psutil.NoSuchProcess:
        return 0
