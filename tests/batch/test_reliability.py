"""A short version of the benchmark, which holds the checks, with the real judge and sandbox."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "reliability.py"


@pytest.mark.skipif(sys.platform != "linux", reason="orphans can be watched only on Linux")
def test_a_disturbed_run_ends_as_an_undisturbed_one_does_and_resuming_takes_no_memory():
    scenarios = ["kill", "parts", "resume"]
    command = [sys.executable, SCRIPT, *scenarios, "--kills", "3", "--problems", "18", "--lines", "20000"]
    ended = subprocess.run(command, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
    assert [line.partition(": ok")[0] for line in ended.stdout.splitlines()] == scenarios
