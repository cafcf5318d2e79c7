"""samewise starts on hosts that are unlike this one, or says why it cannot."""

import os
import shutil
import signal
import struct
import subprocess
import sys
from pathlib import Path

import pytest

from samewise.core.cores import quota
from samewise.core.program import Interface
from samewise.sandbox.runner import Runner
from samewise.sandbox.sandbox import Sandbox
from samewise.worker import mach
from samewise.worker.protocol import Limits, Subject

HERE = Path(__file__).parent
CONFORMANCE = [HERE / name for name in ("test_misbehaviour.py", "test_folder.py", "test_honest_programs.py")]
DIFF = "import samewise; print(samewise.diff('def f(n: int): return n', 'def f(n): return -n', effort='quick').result)"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it takes things away from Linux")


def python(*words, lacking=None, **options):
    host = [sys.executable, HERE / "hosts.py", lacking] if lacking else []
    return subprocess.run([*host, sys.executable, *words], capture_output=True, text=True, timeout=600, **options)


def require_namespaces():
    if subprocess.run(["unshare", "--map-root-user", "--mount", "true"]).returncode:
        pytest.skip("this machine allows no user namespaces")


@on_linux
def test_every_promise_holds_without_landlock():
    require_namespaces()
    run = python("-m", "pytest", "-qx", "-p", "no:cacheprovider", *CONFORMANCE, lacking="landlock,privilege")
    assert run.returncode == 0, run.stdout


@on_linux
def test_a_volume_inside_a_project_is_read_only_without_landlock(tmp_path):
    require_namespaces()
    (volume := tmp_path / "a volume").mkdir()
    program = f"""
import subprocess
from samewise.core.program import Interface
from samewise.sandbox.runner import Limits, Runner, Sandbox, Subject
subprocess.run(["mount", "-t", "tmpfs", "tmpfs", {str(volume)!r}], check=True)
open({str(volume / "data")!r}, "w").write("kept")
source = "import ctypes\\ndef f(p): return open(p).read(), ctypes.CDLL(None).open(p.encode(), 1)"
with Runner(Sandbox(), Subject(source=source, interface=Interface("function", "f"), project={str(tmp_path)!r})) as each:
    print(each.run([({str(volume / "data")!r},)], Limits(call=5))[0].text)
"""
    command = ["unshare", "--map-root-user", "--mount", sys.executable, HERE / "hosts.py", "landlock"]
    assert '"kept",-1' in subprocess.check_output([*command, sys.executable, "-c", program], text=True)


@on_linux
def test_where_nothing_holds_the_cause_and_the_ways_out_are_named():
    run = python("-c", DIFF, lacking="landlock,namespaces")
    assert all(words in run.stderr for words in ("SandboxError", "no Landlock", "namespace", "--unsafe-no-sandbox"))
    unconfined = DIFF.replace("effort=", "unsafe_no_sandbox=True, effort=")
    assert python("-c", unconfined, lacking="landlock,namespaces").stdout == "differs\n"


def test_a_server_that_cannot_start_says_why(tmp_path):
    (tmp_path / "broken.py").write_text("raise RuntimeError('the cause')")
    sandbox = Sandbox()
    sandbox._interpreter = sandbox._interpreter._replace(packages=(str(tmp_path),))
    with pytest.raises(Exception, match="RuntimeError: the cause"):
        sandbox.child(("broken",))


def test_a_host_may_ignore_and_block_signals():
    def spoil():
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGPROF])

    assert python("-c", DIFF, preexec_fn=spoil).stdout == "differs\n"


@on_linux
def test_the_library_path_gives_libraries_and_nothing_else(tmp_path, monkeypatch):
    mapped = [line.split()[-1] for line in Path("/proc/self/maps").read_text().splitlines()]
    shutil.copy(next(path for path in mapped if "/libm." in path or "/libm-" in path), tmp_path / "libtheirs.so.1")
    (tmp_path / "secret").write_text("key")
    monkeypatch.setenv("LD_LIBRARY_PATH", f"{tmp_path}:{os.environ.get('LD_LIBRARY_PATH', '')}")
    source = "import ctypes\ndef f(p): return open(p).read() if p else bool(ctypes.CDLL('libtheirs.so.1'))"
    with Runner(Sandbox(), Subject(source=source, interface=Interface("function", "f"))) as runner:
        library, secret = runner.run([("",), (str(tmp_path / "secret"),)], Limits(call=5))
    assert (library.text, secret.kind) == ("true", "blocked")


@pytest.mark.parametrize("delay", [0.0, 0.05, 0.2])
def test_a_fork_during_another_threads_first_call(delay):
    program = f"""
import os, signal, threading, time, samewise
def call(): return samewise.diff('def f(n: int): return n', 'def f(n): return -n', effort='quick').result
(thread := threading.Thread(target=call)).start()
time.sleep({delay})
if not os.fork():
    signal.alarm(60)
    print(call(), flush=True)
    os._exit(0)
thread.join()
os.wait()
"""
    assert python("-W", "ignore", "-c", program).stdout == "differs\n"


@pytest.mark.parametrize(
    ("groups", "files", "cores"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, 2),
        ("0::/", {"cpu.max": "max 100000"}, None),
        ("0::/a/b", {"a/cpu.max": "300000 100000", "a/b/cpu.max": "800000 100000"}, 3),
        ("3:cpu,cpuacct:/docker/x", {"cpu/cpu.cfs_quota_us": "50000", "cpu/cpu.cfs_period_us": "100000"}, 1),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, None),
    ],
)
def test_a_containers_quota_is_heeded(tmp_path, groups, files, cores):
    for name, text in {"proc/self/cgroup": groups, **{f"sys/fs/cgroup/{n}": t for n, t in files.items()}}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert quota(str(tmp_path)) == cores


def test_the_figures_of_a_mac_are_read_from_their_places():
    """Six wide fields and twelve narrow ones, of which the running threads are the last but one."""
    assert mach._LAYOUT.unpack(struct.pack("6Q12i", *range(18))) == (0, 2, 3, 16)
