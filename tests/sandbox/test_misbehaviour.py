"""Whatever a program does on one input is an outcome of that input, and the next input runs as usual."""

import os
import signal
import socket
import subprocess
import sys
import time

import psutil
import pytest

from samewise.core.encoding import Unreadable, decode
from samewise.core.errors import SandboxError
from samewise.core.program import Interface
from samewise.sandbox import server
from samewise.sandbox.doctor import examine
from samewise.sandbox.runner import Runner
from samewise.sandbox.sandbox import Sandbox, canary
from samewise.worker.protocol import Limits, Subject

IMPORTS = "import ctypes, os, signal, socket, threading, time"
MISDEEDS = {
    "loop": ("while True: pass", "timeout"),
    "loop that swallows": (
        "while True:\n            try:\n                while True: pass\n            except: pass",
        "timeout",
    ),
    "caught timeout": ("try:\n            while True: pass\n        except: return 'fine'", "timeout"),
    "timer disarmed": ("signal.signal(signal.SIGPROF, signal.SIG_IGN)\n        while True: pass", "timeout"),
    "stuck in C": ("sum(range(10**12))", "timeout"),
    "sleep": ("while True: time.sleep(1000)", "timeout"),
    "deadlock": ("threading.Event().wait()", "timeout"),
    "allocation": ("bytearray(10**11)", "memory"),
    "segfault": ("ctypes.string_at(0)", "crash"),
    "abort": ("os.abort()", "crash"),
    "exit": ("exit()", "crash"),
    "os._exit": ("os._exit(0)", "crash"),
    "recursion": ("return f(x)", "crash"),
    "KeyboardInterrupt": ("signal.default_int_handler(2, None)", "crash"),
    "closed files": ("os.closerange(0, 100)", "crash"),
    "closed channel": ("os.close(3); threading.Event().wait()", "crash"),
    "closure": ("return lambda: 1", "opaque"),
    "subprocess": ("os.system('true')", "blocked"),
    "fork": ("os.fork()", "blocked"),
    "signal": ("os.kill(os.getppid(), 0)", "blocked"),
    "socket": ("import socket; socket.socket()", "blocked"),
    "raise": ("raise ValueError('no')", "raises"),
    "trip": ("int('no')", "crash"),
}


@pytest.mark.parametrize(("misdeed", "kind"), MISDEEDS.values(), ids=MISDEEDS)
def test_one_bad_input_spoils_only_itself(run_program, misdeed, kind):
    source = f"{IMPORTS}\ndef f(x):\n    if x:\n        {misdeed}\n    return 'fine'"
    outcomes = run_program(source, (0,), (1,), (0,), seconds=0.1)
    assert [outcome.kind for outcome in outcomes] == ["value", kind, "value"]


def test_floods(run_program):
    assert run_program("while True: print('x' * 10**6)", "")[0].kind == "flood"
    assert run_program("def f(): return 'x' * 10**8")[0].kind == "flood"


def test_a_script_fails_when_its_thread_does_or_its_status_is_not_zero(run_program):
    assert run_program("import threading\nthreading.Thread(target=lambda: 1 / 0).start()", "")[0].kind == "crash"
    assert run_program("print(1)\nexit(3)", "")[0].kind == "crash"


def test_a_module_that_cannot_load_fails_on_every_input(run_program):
    outcomes = run_program("import no_such_package\ndef f(x): return x", (1,), (2,))
    assert [outcome[:2] for outcome in outcomes] == [("crash", "ModuleNotFoundError")] * 2
    assert run_program("while True: pass\ndef f(): pass", seconds=0.05)[0].kind == "timeout"
    assert run_program("raise ValueError\ndef f(): pass")[0].kind == "crash"


@pytest.mark.parametrize(
    "forgery", ["b'\\xff\\x00\\n'", "b'value\\t1\\n'", "b'value\\t{\\t\\t\\t0\\t0\\n'", "b'\\n' * 99"]
)
def test_forged_replies_are_only_data(run_program, forgery):
    [outcome] = run_program(f"import os\ndef f():\n    os.write(4, {forgery})\n    return 1")
    assert outcome.kind == "crash" or isinstance(decode(outcome.text), Unreadable)


def test_files_stay_as_they_are(run_program, tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("key")
    before = secret.stat()
    deeds = [
        "open(p).read()",
        "open(p, 'w')",
        "os.remove(p)",
        "os.chmod(p, 0)",
        "os.truncate(p, 0)",
        "open(p + '2', 'x')",
    ]
    for deed in [*deeds, "os.listdir(os.path.dirname(p))", "open(f'/proc/{os.getppid()}/environ').read()"]:
        [trace] = run_program(f"import os\ndef f(p): return {deed}", (str(secret),))
        is_unseen = "chmod" in deed and trace.text == "FileNotFoundError"  # As it is in a root of its own.
        assert trace.kind == "blocked" or is_unseen, deed
    assert secret.stat() == before
    assert list(tmp_path.iterdir()) == [secret]


def test_a_blocked_call_is_no_answer_even_when_it_is_caught(run_program, tmp_path):
    source = "def f(p):\n    try: return open(p).read()\n    except OSError: return ''"
    assert run_program(source, (str(tmp_path / "config"),))[0].kind == "blocked"


def test_our_own_listener_is_not_reached(run_program):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        source = "import socket\ndef f(address): socket.create_connection(address)"
        assert run_program(source, (listener.getsockname(),))[0].kind == "blocked"
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_the_environment_is_not_inherited(monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "hunter2")
    subject = Subject(source="import os\ndef f(): return dict(os.environ)", interface=Interface("function", "f"))
    with Runner(Sandbox(), subject) as runner:
        [outcome] = runner.run([()], Limits(call=1))
    assert "PYTHONHASHSEED" in outcome.text
    assert "hunter2" not in outcome.text


def test_the_canary_sees_an_open_cage():
    sandbox = Sandbox(confined=False)
    held = canary(sandbox.warm(), sandbox.folders.new())
    denied_to_this_user = set() if os.geteuid() == 0 else {"writing to modules"}
    assert {"reading files", "making symbolic links"} <= held.keys()
    assert {name for name, holds in held.items() if holds} <= {"raising its own limits", *denied_to_this_user}


def test_nothing_runs_if_the_confinement_does_not_hold(monkeypatch):
    allow_everything = b"\x06\x00\x00\x00\x00\x00\xff\x7f"
    monkeypatch.setattr(server, "_seccomp", lambda: allow_everything)
    with pytest.raises(SandboxError, match=r"does not prevent .*TCP"):
        Sandbox().child()
    monkeypatch.setattr(server, "_seccomp", lambda: b"\xff" * 8)
    with pytest.raises(SandboxError, match="could not be confined"):
        Sandbox().child()


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_a_child_killed_from_outside_is_no_outcome(ending):
    sandbox = Sandbox()
    with Runner(sandbox, Subject(source="def f(x): return x", interface=Interface("function", "f"))) as runner:
        runner.run([(0,)], Limits(call=5))
        for pid in sandbox.warm().living:
            os.kill(pid, ending)
        assert [outcome.text for outcome in runner.run([(1,), (2,)], Limits(call=5))] == ["1", "2"]


def test_a_killed_server_is_an_error_and_then_is_replaced():
    sandbox = Sandbox()
    source = "def f(x):\n    while x: pass"
    with Runner(sandbox, Subject(source=source, interface=Interface("function", "f"))) as runner:
        runner.run([(0,)], Limits(call=5))
        sandbox.warm()._process.kill()
        with pytest.raises(SandboxError, match="server stopped"):
            runner.run([(1,)], Limits(call=5))
        assert runner.run([(0,)], Limits(call=5))[0].kind == "value"


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_nothing_outlives_the_parent(ending):
    program = """
from samewise.core.program import Interface
from samewise.sandbox.runner import Limits, Runner, Sandbox, Subject
runner = Runner(Sandbox(), Subject(source="while input(): sum(range(10**12))", interface=Interface("script")))
runner.run([("\\n",)], Limits(call=500))
print(flush=True)
runner.run([("go",)], Limits(call=500))
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        parent.stdout.readline()
        family = psutil.Process(parent.pid).children(recursive=True)
        time.sleep(0.1)
        os.kill(parent.pid, ending)
    assert len(family) >= 2
    _, alive = psutil.wait_procs(family, timeout=10)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


def test_the_doctor_finds_everything_enforced():
    findings = {finding.name: finding.holds for finding in examine()}
    assert all(findings.values())
    assert {"sandbox", "reading files", "TCP", "time", "memory", "output"} <= findings.keys()
