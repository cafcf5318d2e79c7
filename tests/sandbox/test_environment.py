import subprocess
import sys
import venv

import pytest

import samewise
from samewise import SandboxError
from samewise.core.program import Interface
from samewise.sandbox import sandbox
from samewise.sandbox.environment import Interpreter, find_interpreter
from samewise.sandbox.runner import Runner
from samewise.sandbox.sandbox import Sandbox
from samewise.worker import seatbelt
from samewise.worker.protocol import Limits, Subject

USERS = [
    "from shop import tax\ndef f(n: int): return n * tax.RATE",
    "import shop.tax\ndef f(n): return shop.tax.RATE * n",
]


@pytest.fixture
def project(tmp_path):
    package = tmp_path / "project" / "src" / "shop"
    package.mkdir(parents=True)
    (package / "__init__.py").write_text("")
    (package / "tax.py").write_text("RATE = 3\n")
    (package / ".env").write_text("KEY = 'hunter2'")
    (package / "link.py").symlink_to(".env")
    return tmp_path / "project"


def test_a_missing_import_is_reported_with_the_fix():
    assert "No module named 'shop'" in (reason := samewise.check(USERS, effort="quick").reason)
    assert "--project" in reason


def test_a_projects_modules_are_importable_and_edits_are_seen(project):
    def status():
        return samewise.check(USERS, project=str(project), examples=["f(2) == 6"], effort="quick").samples[0].status

    assert status() == "ok"
    (project / "src/shop/tax.py").write_text("RATE = 40\n")
    assert status() == "fails_example"


def test_a_projects_other_files_stay_unreadable(project):
    bodies = [
        f"return open({str(project / 'src/shop/.env')!r}).read()",
        "import shop; return open(shop.__path__[0] + '/.env').read()",
        "import shop.link; return shop.link.KEY",
        "import shop.tax; open(shop.tax.__file__, 'w')",
    ]
    result = samewise.check([f"def f():\n    {body}" for body in bodies], project=str(project), effort="quick")
    assert [sample.status for sample in result.samples] == ["blocked", "untested", "crashes", "blocked"]
    assert "hunter2" not in repr(result)


def test_another_interpreter_brings_its_packages_and_needs_no_samewise(tmp_path):
    venv.create(tmp_path, symlinks=True)
    next(tmp_path.glob("lib/*/site-packages")).joinpath("theirs.py").write_text("RATE = 3\n")
    assert subprocess.run([tmp_path / "bin/python", "-I", "-c", "import samewise"], capture_output=True).returncode
    programs = [
        "import theirs\ndef f(n: int): return n * theirs.RATE",
        "def f(n): return 3 * n",
        "import rich\ndef f(n): return n",
    ]
    result = samewise.check(programs, python=str(tmp_path))
    assert [(sample.cluster, sample.status) for sample in result.samples] == [(0, "ok"), (0, "ok"), (1, "crashes")]


def test_windows_is_pointed_to_wsl(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(SandboxError, match="WSL"):
        Sandbox()


def test_a_path_cannot_break_out_of_the_seatbelt_profile():
    profile = seatbelt.profile(['/a") (allow default) ("\\'])
    assert "(deny default)" in profile
    assert r'(subpath "/a\") (allow default) (\"\\")' in profile


def test_an_interpreter_built_without_memfd_create_serves():
    program = """
import os
vars(os).pop("memfd_create", None)
import samewise
print(samewise.diff("def f(n: int): return n", "def f(n): return -n", effort="quick").result)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "differs\n"


def test_a_library_may_search_the_path_when_the_user_has_no_packages_of_their_own(monkeypatch, tmp_path):
    own = find_interpreter(None)
    missing = Interpreter(own.executable, (str(tmp_path / "site-packages"), *own.packages))
    monkeypatch.setattr(sandbox, "find_interpreter", lambda _: missing)
    source = "from importlib.metadata import version\ndef f(): return version('pytest')"
    with Runner(Sandbox(), Subject(source=source, interface=Interface("function", "f"))) as runner:
        assert runner.run([()], Limits(call=5))[0].text == f'"{pytest.__version__}"'
