"""One problem: how long a whole process takes, and how time grows with the number of distinct programs."""

import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import samewise
from benchmarks.speed.running import Problems, Rows, on_cores

_EXAMPLE = Path(__file__).parents[2] / "examples" / "merge_intervals"
_CHECK = ["-m", "samewise", "check", str(_EXAMPLE / "samples"), "--prompt", str(_EXAMPLE / "prompt.txt")]
_COMMANDS = {
    "a bare interpreter": ["-c", "pass"],
    "import samewise": ["-c", "import samewise"],
    "samewise --help": ["-m", "samewise", "--help"],
    "import crosshair.core_and_libs": ["-c", "import crosshair.core_and_libs"],
    "samewise check --effort quick, five files": [*_CHECK, "--effort", "quick"],
    "samewise check, five files": _CHECK,
}
_RUNS = 11


def start(_: Problems) -> Rows:
    for name, arguments in _COMMANDS.items():
        with on_cores(1):
            alone = _median_seconds(arguments)
        yield name, f"{alone * 1000:.0f} ms on one core, {_median_seconds(arguments) * 1000:.0f} ms on all"


def programs(_: Problems) -> Rows:
    """One program in five is wrong, in one of three ways."""
    with on_cores(1):
        samewise.check(_programs(2))
        for count in (10, 100, 1000):
            started = time.perf_counter()
            samewise.check(_programs(count))
            yield f"{count:,} distinct programs", f"{time.perf_counter() - started:.2f} s on one core"


def _median_seconds(arguments: list[str]) -> float:
    times = []
    for _ in range(_RUNS):
        started = time.perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        times.append(time.perf_counter() - started)
    return median(times)


def _programs(count: int) -> list[str]:
    return [
        f"def f(xs: list[int]):\n    t{i} = sum(x for x in xs if x > {0 if i % 5 else 1 + i % 3})\n    return t{i}"
        for i in range(count)
    ]
