"""Disturbs `samewise batch` in every way that we know of, and fails unless it ends as an undisturbed run does.

    python benchmarks/reliability.py [SCENARIO...] [--kills 50] [--lines 100000]

The judge and the sandbox are the real ones, and the problems are made here. After each scenario no result may be lost,
doubled, torn or changed, and no process or temporary file may be left. Only this script's own descendants are ever
signalled. It needs Linux. The scenario `tmpfs` mounts a small file system, so it needs root and runs only if named.
"""

import argparse
import ctypes
import errno
import itertools
import json
import os
import random
import re
import resource
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

import psutil
import pyseccomp

from samewise.batch.problems import Line

Form = Literal["file", "list", "stream"]
"""How the input is given. A list is converted to a temporary file, and so is a stream on resuming."""

FORMS: tuple[Form, ...] = ("file", "list", "stream")
SIGNALS = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT)
DESCENDANTS = ("worker", "fork server", "sandboxed child")
PATIENCE = 120
MOST_BYTES_A_LINE = 40
"""Of the parent's memory. Resuming keeps a digest and an offset for each line."""
PR_SET_CHILD_SUBREAPER = 36
LANDLOCK_CALLS = (444, 445, 446)
KINDS = 7
_LOGGING = "open('log.txt', 'a').write(repr(xs))"


def problem(n: int) -> dict:
    """In turn: programs that agree, differ, crash, import the project, read stdin and use files, and then none."""
    prompt, bodies = [
        (f">>> f([1])\n{n + 1}", [f"sum(xs) + {n}", f"{n} + sum(xs)", f"sum(xs, {n})"]),
        ("The largest.", [f"max(xs, default={n})", f"max([{n}, *xs])", f"sorted([{n}, *xs])[-1]"]),
        ("The first.", [f"xs[0] + {n}", f"xs[1] + {n}", f"(xs or [0])[0] + {n}"]),
        ("Scale it.", [f"len(xs) * __import__('rates').RATE + {n}", f"len(xs) * 3 + {n}"]),
        (f"Sample Input 1\n2\nSample Output 1\n{2 * n}", []),
        ("Keep a log.", [f"{_LOGGING} and open('log.txt').read()", f"{_LOGGING} and open('log.txt').read() + '{n}'"]),
        ("Nothing.", []),
    ][n % KINDS]
    codes = [f"def f(xs: list[int]):\n    return {body}\n" for body in bodies]
    codes += [f"print(int(input()) * {n})", f"print(abs({n} * int(input())))"] * (n % KINDS == 4)
    return {"task_id": n, "samples": [{"code": code} for code in codes], "prompt": prompt}  # In the order of `convert`.


def require(holds: object, complaint: str) -> None:
    if not holds:
        raise SystemExit(f"FAILED: {complaint}")


def wait_until(condition: Callable[[], object], complaint: Callable[[], str]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        require(time.monotonic() < deadline, complaint())
        time.sleep(0.004)


def living() -> list[psutil.Process]:
    """Orphans are handed to this process, so none can hide."""
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    return psutil.Process().children(recursive=True)


class Bench:
    def __init__(self, root: Path, args: argparse.Namespace) -> None:
        self.root, self.args, self.random = root, args, random.Random(args.seed)
        self.out, self.tmp, project = (root / name for name in ("out", "tmp", "project"))
        for folder in (self.out, self.tmp, project):
            folder.mkdir()
        self.results, self.export, self.log = self.out / "results.jsonl", self.out / "chosen.jsonl", root / "log"
        self.folders: set[Path] = set()
        """Those that runs were seen to make. The programs' own may lie outside the temporary folder."""
        (project / "rates.py").write_text("RATE = 3\n")
        problems = list(map(problem, range(args.problems)))
        (root / "file").write_text("".join(json.dumps(each) + "\n" for each in problems))
        (root / "list").write_text(json.dumps(problems))
        started = time.monotonic()
        run = self.start()
        self.wait_for(run, 1)
        self.starting_seconds = time.monotonic() - started
        require(run.wait(PATIENCE) == 0, f"the undisturbed run failed: {self.log.read_text()}")
        self.problem_seconds = (time.monotonic() - started - self.starting_seconds) / args.problems
        self.expected, self.exported = self.saved(), self.export.read_bytes()
        require(
            Counter("error" in each for each in self.expected)[True] == args.problems // KINDS, "it judged too little"
        )
        self.finish()

    def start(self, form: Form = "file", **options: object) -> subprocess.Popen:
        words = ["-"] if form == "stream" else [self.root / form, "--export", self.export]
        words += ["-o", self.results, "--jobs", "2", "--effort", self.args.effort, "--project", self.root / "project"]
        with self.log.open("a") as log, (self.root / "file").open() as stdin:
            return subprocess.Popen(
                [sys.executable, "-m", "samewise", "batch", *words],
                stdin=stdin,
                stderr=log,
                env=os.environ | {"TMPDIR": str(self.tmp)},
                start_new_session=True,
                **options,
            )

    def count(self) -> int:
        return self.results.read_bytes().count(b"\n") if self.results.exists() else 0

    def wait_for(self, run: subprocess.Popen, results: int) -> None:
        wait_until(lambda: self.count() >= results or run.poll() is not None, lambda: "the run hangs")
        self.note_folders()

    def note_folders(self) -> None:
        """Each has a process that will remove it, and is that one's last argument."""
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                self.folders.update(Path(word) for word in process.cmdline()[-1:] if "/samewise-" in word)

    def wait_for_oldest(self, run: subprocess.Popen) -> None:
        def oldest() -> int:
            done = set(map(int, re.findall(rb'"line": (\d+),', self.results.read_bytes())))
            return next(line for line in itertools.count(1) if line not in done)

        before = oldest()
        wait_until(lambda: oldest() > before or run.poll() is not None, lambda: "the run hangs")

    def saved(self) -> list[dict]:
        text = self.results.read_text() if self.results.exists() else ""
        require(text[-1:] in ("", "\n"), "the last result is torn")
        return sorted(map(json.loads, text.splitlines()), key=lambda result: result["line"])

    def settle(self) -> None:
        """After a run has ended in any way."""
        wait_until(lambda: not living(), lambda: f"processes are left: {living()}")
        require(not (left := list(self.tmp.iterdir())), f"temporary files are left: {left}")
        require(not (left := [each for each in self.folders if each.exists()]), f"folders are left: {left}")
        for result in self.saved():
            wanted = self.expected[result["line"] - 1]
            changed = {name: (wanted.get(name), value) for name, value in result.items() if wanted.get(name) != value}
            require(result.get("retry") or not changed, f"line {result['line']} changed: {changed}")

    def finish(self, form: Form = "file", *, resume: bool = False) -> None:
        """Compares with the undisturbed run, and clears the output for the next."""
        if resume:
            self.settle()
            require(self.start(form).wait(PATIENCE) == 0, f"resuming failed: {self.log.read_text()[-500:]}")
        self.settle()
        require(not (faults := [each["error"] for each in self.saved() if each.get("retry")]), f"faults: {faults}")
        require(self.saved() == self.expected, "results are lost or doubled")
        if form != "stream":
            require(self.export.read_bytes() == self.exported, "the export changed")
        for path in (self.results, self.export, self.log):
            path.unlink(missing_ok=True)
        require(not (left := list(self.out.iterdir())), f"files are left beside the output: {left}")

    def require_stop(self, run: subprocess.Popen, cause: str) -> None:
        status, said = run.wait(PATIENCE), self.log.read_text()
        require(status == 2 and cause in said and "Traceback" not in said, f"status {status}, and it said: {said}")


def kill_the_run(bench: Bench) -> str:
    ways = itertools.cycle(itertools.product((os.kill, os.killpg), SIGNALS))
    forms, kills = itertools.cycle(FORMS), 0
    while kills < bench.args.kills:
        form = next(forms)
        while kills < bench.args.kills and (done := bench.count()) < bench.args.problems:
            run = bench.start(form)
            more = bench.random.choice([0, 0, 1, 2, 4, 8])
            bench.wait_for(run, done + more)
            time.sleep(bench.random.uniform(0, bench.problem_seconds if more else bench.starting_seconds))
            if run.poll() is None:
                bench.note_folders()
                send, number = next(ways)
                send(run.pid, number)
                kills += run.wait(PATIENCE) != 0
            bench.settle()
            require(bench.count() >= done, "a finished result was lost")
        bench.finish(form, resume=True)
    return f"{kills} kills; {len(bench.folders)} folders were seen, and are gone"


def kill_its_parts(bench: Bench) -> str:
    """The oldest problem in hand is finished before the next kill, since one that loses four workers is given up."""
    kills: Counter[str] = Counter()
    while kills.total() < bench.args.kills or len(kills) < len(DESCENDANTS):
        run = bench.start()
        while run.poll() is None:
            time.sleep(bench.random.uniform(0, bench.problem_seconds))
            bench.note_folders()
            depth = kills.total() % len(DESCENDANTS)
            with suppress(psutil.NoSuchProcess, IndexError):
                found = [each for each in psutil.Process(run.pid).children() if "spawn_main" in str(each.cmdline())]
                for _ in range(depth):
                    found = [child for each in found for child in each.children()]
                # A shell only waits to remove a folder. With it and its owner both killed, nothing is left to do so.
                parts = [each for each in found if each.status() != psutil.STATUS_ZOMBIE and each.name() != "sh"]
                bench.random.choice(parts).kill()
                kills[DESCENDANTS[depth]] += 1
                bench.wait_for_oldest(run)
        require(run.returncode == 0, f"the run failed: {bench.log.read_text()}")
        bench.finish()
    return ", ".join(f"{count} kills of a {name}" for name, count in kills.items())


def limit_file_size(bench: Bench) -> str:
    size = len(json.dumps(bench.expected))
    for form in FORMS:
        limit = bench.random.randrange(size // 4, size // 2), resource.RLIM_INFINITY
        run = bench.start(form, preexec_fn=lambda limit=limit: resource.setrlimit(resource.RLIMIT_FSIZE, limit))
        bench.require_stop(run, "File too large")
        bench.finish(form, resume=True)
    return f"{len(FORMS)} runs stopped and resumed"


@contextmanager
def nearly_full(folder: Path, pages: int) -> Iterator[Callable[[], object]]:
    """Gives the function that makes room."""
    subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={4 * pages}k", "tmpfs", folder], check=True)
    try:
        yield lambda: subprocess.run(["mount", "-o", "remount,size=100m", folder], check=True)
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def fill_file_systems(bench: Bench) -> str:
    pages = len(json.dumps(bench.expected)) // 4096
    cases = [(bench.out, "file", each) for each in (1, pages // 2, pages + 1)]  # The last fails in the export.
    cases += [(bench.tmp, form, 1) for form in FORMS]
    for folder, form, size in cases:
        with nearly_full(folder, size) as make_room:
            if form == "stream":
                bench.results.write_text(json.dumps(bench.expected[0]) + "\n")
            bench.require_stop(bench.start(form), "No space left")
            make_room()
            bench.finish(form, resume=True)
    return f"{len(cases)} runs stopped and resumed"


def change_the_host(bench: Bench) -> str:
    def deny_landlock() -> None:
        calls = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
        for number in LANDLOCK_CALLS:
            calls.add_rule(pyseccomp.ERRNO(errno.ENOSYS), number)
        calls.load()

    for change in (deny_landlock, lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN)):
        run = bench.start(preexec_fn=change)
        bench.wait_for(run, bench.args.problems // 2)
        run.kill()
        run.wait(PATIENCE)
        bench.settle()
        require(bench.start(preexec_fn=change).wait(PATIENCE) == 0, f"the run failed: {bench.log.read_text()}")
        bench.finish()
    return "killed and resumed without Landlock, and with SIGCHLD ignored"


def start_two(bench: Bench) -> str:
    refused = 0
    for results_before in (0, 0, 1):
        first = bench.start()
        bench.wait_for(first, results_before)
        statuses = sorted(run.wait(PATIENCE) for run in (bench.start(), first))
        refused += (was_refused := "another run is writing" in bench.log.read_text())
        require(statuses == [0, 2 * was_refused], f"statuses {statuses}: {bench.log.read_text()}")
        bench.finish()
    require(refused, "no two runs overlapped; give more --problems")
    return f"3 pairs, {refused} runs refused"


def resume_many(bench: Bench) -> str:
    """All but the last problem have a real result, copied, so that the run is nearly all resuming and exporting."""
    text, result, measured = json.dumps(problem(0)), json.dumps(bench.expected[0]), []
    require(bench.expected[0]["input_digest"] == Line(1, text).digest, "the copies would not match")
    for lines in (bench.args.lines // 10, bench.args.lines):
        with (bench.root / "many").open("w") as source, bench.results.open("w") as results:
            source.writelines(f"{text}\n" for _ in range(lines))
            results.writelines(result.replace('"line": 1,', f'"line": {n},') + "\n" for n in range(lines - 1, 0, -1))
        run, peak = bench.start("many"), 0
        status = Path(f"/proc/{run.pid}/status")  # Unlike wait4's figure, this leaves out the workers.
        while not (ended := os.wait4(run.pid, os.WNOHANG))[0]:
            peak = max([peak, *(int(each.split()[1]) for each in status.read_text().splitlines() if "VmHWM" in each)])
            time.sleep(0.01)
        run.returncode = os.waitstatus_to_exitcode(ended[1])
        require(run.returncode == 0, f"the run failed: {bench.log.read_text()}")
        for path in (bench.results, bench.export):
            with path.open("rb") as file:
                require(sum(1 for _ in file) == lines, f"{path.name} does not have {lines} lines")
            path.unlink()
        measured.append((lines, ended[2].ru_utime + ended[2].ru_stime, peak * 1024))
    said = "; ".join(f"{lines:,} lines in {cpu:.1f} s of CPU and {peak / 1e6:.0f} MB" for lines, cpu, peak in measured)
    require(measured[1][2] - measured[0][2] < 3e6 + MOST_BYTES_A_LINE * bench.args.lines, f"memory grows: {said}")
    return said


SCENARIOS = {
    "kill": kill_the_run,
    "parts": kill_its_parts,
    "disk": limit_file_size,
    "host": change_the_host,
    "two": start_two,
    "resume": resume_many,
    "tmpfs": fill_file_systems,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenarios", nargs="*", metavar="SCENARIO", help=f"of {', '.join(SCENARIOS)}")
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--problems", type=int, default=35)
    parser.add_argument("--lines", type=int, default=100_000, help="for the scenario resume")
    parser.add_argument("--effort", default="quick")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if unknown := set(args.scenarios) - set(SCENARIOS):
        parser.error(f"there is no scenario {min(unknown)}")
    require(ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0, "orphans cannot be watched here")
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it, and so would its children.
    with tempfile.TemporaryDirectory() as folder:
        try:
            bench = Bench(Path(folder), args)
            for name in args.scenarios or [name for name in SCENARIOS if name != "tmpfs"]:
                print(f"{name}: ok ({SCENARIOS[name](bench)})", flush=True)
        finally:
            for process in living():
                with suppress(psutil.NoSuchProcess):
                    process.kill()


if __name__ == "__main__":
    main()
