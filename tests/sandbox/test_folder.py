"""A program has a folder of its own, within a quota, and nothing leads out of it or is left of it."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from samewise.core.encoding import decode
from samewise.core.program import Interface
from samewise.sandbox.runner import Runner
from samewise.sandbox.sandbox import Sandbox
from samewise.worker.protocol import Limits, Subject

IMPORTS = "import ctypes, mmap, os, pathlib, shutil, sqlite3, tempfile\n"
USES = {
    "open": "open('a', 'w').write('ok'); return open('a').read()",
    "home": "pathlib.Path('a').write_text('ok'); return (pathlib.Path.home() / 'a').read_text()",
    "temporary": "f = tempfile.TemporaryFile('w+'); f.write('ok'); f.seek(0); return f.read()",
    "move": "os.makedirs('a/b'); open('c', 'w').write('ok'); os.rename('c', 'a/b/c'); return open('a/b/c').read()",
    "remove": "os.makedirs('a/b'); shutil.rmtree('a'); return os.listdir() or 'ok'",
    "sqlite": "c = sqlite3.connect('a'); c.execute('create table ok(x)'); c.commit(); "
    "return sqlite3.connect('a').execute('select name from sqlite_master').fetchone()[0]",
}
EXCESSES = {
    "bytes": "for n in range(9): open(str(n), 'w').truncate(10**7)",
    "files": "for n in range(6000): open(str(n), 'w')",
    "depth": "for n in range(30): os.mkdir('d' * 200, dir_fd=(at := os.open('.', 0) if n == 0 else at)); "
    "at = os.open('d' * 200, 0, dir_fd=at)",
    "deleted files": "held = [tempfile.TemporaryFile() for _ in range(9)]; [f.truncate(10**7) for f in held]",
}


@pytest.mark.parametrize("body", USES.values(), ids=USES)
def test_files_work(run_program, body):
    [trace] = run_program(f"{IMPORTS}def f(): {body}")
    assert decode(trace.text) == "ok", trace


@pytest.mark.parametrize("body", EXCESSES.values(), ids=EXCESSES)
def test_the_quota_holds(run_program, body):
    source = f"{IMPORTS}def f(x):\n    if x:\n        {body}\n    while x: pass\n    return os.listdir()"
    assert [trace[:2] for trace in run_program(source, (1,), (0,), seconds=10)] == [("flood", ""), ("value", "[]")]


@pytest.mark.parametrize("deed", ["os.symlink(p, 'a')", "os.link(p, 'a')", "os.rename(p, 'a')", "open('../../a', 'w')"])
def test_nothing_leads_out(run_program, tmp_path, deed):
    (secret := tmp_path / "secret").write_text("key")
    assert run_program(f"{IMPORTS}def f(p): {deed}; return open('a').read()", (str(secret),))[0].kind == "blocked"
    assert secret.read_text() == "key"


def test_a_folder_cannot_be_hidden_from_its_owner(run_program):
    assert run_program(f"{IMPORTS}def f(): os.mkdir('a', 0o300)")[0].kind == "blocked"
    assert run_program(f"{IMPORTS}def f(): os.umask(0o400)")[0].kind in ("blocked", "crash")


def test_a_folder_goes_with_its_child_and_a_plain_function_has_none():
    sandbox = Sandbox()
    with Runner(sandbox, Subject(source="def f(): return 1", interface=Interface("function", "f"))) as runner:
        runner.run([()], Limits(call=5))
        assert runner._child.folder is None
    source = "import os\ndef f(): os.makedirs('a/b'); os.abort()"
    with Runner(sandbox, Subject(source=source, interface=Interface("function", "f"))) as runner:
        assert runner.run([()], Limits(call=5))[0].kind == "crash"
    assert list(sandbox.folders.root.iterdir()) == []


def test_nothing_is_left_after_a_kill():
    program = """
from samewise.core.program import Interface
from samewise.sandbox.runner import Limits, Runner, Sandbox, Subject
source = "while True: open('busy', 'w').write('.')"
sandbox = Sandbox()
print(sandbox.folders.root, flush=True)
Runner(sandbox, Subject(source=source, interface=Interface("script"))).run([("",)], Limits(call=500))
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, text=True) as parent:
        try:
            root = Path(parent.stdout.readline().strip())
            assert soon(lambda: list(root.glob("*/home/busy")))
        finally:
            parent.send_signal(signal.SIGKILL)
    assert soon(lambda: not root.exists())


def soon(condition):
    deadline = time.monotonic() + 20
    while not (met := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return met


def test_a_project_outranks_a_library_of_its_name(run_program, tmp_path):
    (tmp_path / "numpy.py").write_text("WHOSE = 'mine'")
    assert run_program("import numpy\ndef f(): return numpy.WHOSE", project=str(tmp_path))[0].text == '"mine"'
