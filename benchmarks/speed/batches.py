"""Many problems: time by benchmark, on a busy machine, on more cores, and memory at length."""

import contextlib
import os
import subprocess
import sys
from collections.abc import Iterator

from benchmarks.speed.running import Batch, Problems, Record, Rows, on_cores

_LENGTHS = (10_000, 100_000)
_REPORTED = 10_000


def recorded(problems: Problems) -> Rows:
    """Every problem at the default effort: on an idle machine, and again beside an endless loop on every core."""
    for benchmark, records in problems.items():
        with Batch(records) as idle, Batch(records) as busy:
            seconds = idle.seconds()
            with _busy_machine():
                busy.seconds()
            pairs = list(zip(idle.results(), busy.results(), strict=True))
        verdicts, picks = (sum(one[field] == other[field] for one, other in pairs) for field in ("verdict", "chosen"))
        yield (
            f"{benchmark}, {len(records)} problems",
            f"{seconds / len(records) * 1000:.0f} ms each; when busy, {verdicts} verdicts and {picks} picks match",
        )


def cores(problems: Problems) -> Rows:
    seconds = []
    for count in (1, 2):
        with on_cores(count), Batch(problems["humaneval"]) as batch:
            seconds.append(batch.seconds())
    one, two = seconds
    yield "humaneval on one core and on two", f"{one:.1f} s and {two:.1f} s, {one / two:.2f} times"


def memory(_: Problems) -> Rows:
    for count in _LENGTHS:
        with Batch(map(_small_problem, range(count)), "--effort", "quick", "--jobs", "2") as batch:
            peak, resuming = batch.peak_megabytes(), batch.seconds()
            yield f"{len(batch.results()):,} problems", f"at most {peak:.0f} MB; resuming takes {resuming:.1f} s"


def report(problems: Problems) -> Rows:
    from benchmarks.report_speed import measure  # Only this part needs a browser.

    with Batch(record for records in problems.values() for record in records[::10]) as batch:
        batch.seconds()
        for step, seconds in measure(batch.output, _REPORTED).items():
            yield f"{_REPORTED:,} problems, {step}", f"{seconds * 1000:.0f} ms"


def _small_problem(number: int) -> Record:
    """No two share a name, a program or an example, so that whatever is remembered of them would add up."""
    name = f"add_{number}"
    programs = (f"def {name}(n: int): return n + {number}", f"def {name}(n): return {number} + n")
    return {"prompt": f">>> {name}(1)\n{number + 1}", "samples": [{"code": code} for code in programs]}


@contextlib.contextmanager
def _busy_machine() -> Iterator[None]:
    loops = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in os.sched_getaffinity(0)]
    try:
        yield
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()
