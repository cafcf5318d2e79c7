import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from samewise import diff_git
from samewise.cli.main import main

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")

PRICE = "from .rates import RATE\n\ndef total(n: int):\n    return {}\n"
COUNTER = """class Tally:
    def __init__(self): self.n = 0
    def add(self, k: int):
        self.n += {}
        return self.n
    @property
    def size(self): return {}
"""


class Repository:
    def __init__(self, root, capsys):
        self.root, self.capsys = root, capsys
        self.git("init", "-q", "-b", "main")
        self.commit(
            {
                "src/shop/__init__.py": "",
                "src/shop/rates.py": "RATE = 3\n",
                "src/shop/price.py": PRICE.format("n * RATE"),
            }
        )

    def git(self, *arguments):
        subprocess.run(["git", "-c", "user.name=a", "-c", "user.email=a@b", *arguments], check=True)

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)

    def price(self, expression):
        self.write({"src/shop/price.py": PRICE.format(expression)})

    def commit(self, files=None):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-qm", "m")

    def diff(self, *arguments):
        status = main(["diff", "--effort", "quick", *arguments])
        return status, *self.capsys.readouterr()

    def statuses(self, *arguments):
        status, out, _ = self.diff("--json", *arguments)
        return status, {each["name"]: each["status"] for each in json.loads(out)["changes"]}


@pytest.fixture
def repository(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    return Repository(tmp_path, capsys)


def test_a_faithful_rewrite_passes_and_a_slip_is_shown(repository):
    status, out, _ = repository.diff("--git", "HEAD")
    assert (status, out.startswith("No function or class that is in use has changed.")) == (0, True)
    repository.price("sum([n] * RATE)")
    assert repository.statuses("--git", "HEAD") == (0, {"total": "no_difference_found"})
    repository.price("abs(n) * RATE")
    status, out, _ = repository.diff("--git", "HEAD")
    assert status == 1
    assert out.split()[:8] == ["DIFFERS", "src/shop/price.py", "total", "total(-1)", "before", "-3", "after", "3"]
    assert repository.statuses("--git", "HEAD", "--entry", "total", "--requires", "n >= 0")[0] == 0


def test_each_side_imports_the_modules_of_its_own_time(repository, monkeypatch):
    repository.write({"src/shop/rates.py": "RATE = 4\n"})
    monkeypatch.chdir("src")
    assert repository.statuses("--git", "HEAD", "shop/price.py") == (1, {"total": "differs"})


def test_staged_and_unstaged_work_and_ranges_are_told_apart(repository):
    repository.git("switch", "-qc", "work")
    repository.price("n + RATE")
    repository.git("add", "-A")
    repository.price("n * RATE")
    assert repository.statuses("--git", "HEAD") == (0, {})
    assert repository.statuses("--git", "HEAD", "--staged") == (1, {"total": "differs"})
    repository.git("commit", "-qm", "m")
    assert repository.statuses("--git", "main..work") == (1, {"total": "differs"})
    assert repository.statuses("--git", "work...main") == (0, {})


def test_what_cannot_be_run_is_named_and_never_passes_alone(repository):
    reader = "def load(n: int):\n    return open('/data/{}').read()\n"
    repository.commit({"-io.py": reader.format("a"), "tests/test_a.py": "def test_a(): assert 1\n"})
    repository.write({"-io.py": reader.format("b"), "tests/test_a.py": "def test_a(): assert 2\n"})
    status, out, err = repository.diff("--git", "HEAD", "--partial")
    assert (status, "no change could be compared" in err, "test_a" in out) == (2, True, False)
    assert out.startswith("NOT COMPARED   -io.py  load: no input was found that both programs answer")
    repository.price("RATE * n")
    assert repository.diff("--git", "HEAD")[0] == 2
    assert repository.diff("--git", "HEAD", "--partial")[0] == 0
    assert repository.statuses("--git", "HEAD", "--", "-io.py") == (2, {"load": "not_compared"})


def test_a_changed_method_is_compared_through_its_class(repository):
    repository.commit({"tally.py": COUNTER.format("k", "self.n")})
    repository.write({"tally.py": COUNTER.format("abs(k)", "self.n")})
    assert repository.statuses("--git", "HEAD") == (1, {"Tally": "differs"})
    repository.write({"tally.py": COUNTER.format("k", "self.n + 1")})
    assert repository.statuses("--git", "HEAD")[0] != 0


def test_a_file_moved_without_git_and_an_ignored_module_are_found(repository):
    repository.write({"src/shop/_built.py": "ONE = 1\n"})
    repository.commit({".gitignore": "_built.py\n", "src/shop/__init__.py": "from ._built import ONE\n"})
    (repository.root / "src/shop/price.py").unlink()
    repository.write({"src/shop/cost.py": PRICE.format("RATE * n")})
    assert repository.statuses("--git", "HEAD") == (0, {"total": "no_difference_found"})


def test_removing_dead_code_passes_and_a_virtual_environment_is_no_part_of_the_project(repository):
    repository.commit({"old.py": "def _unused(): pass\n"})
    repository.write({"old.py": "", "venv/lib/site-packages/other.py": "def g(): pass\n"})
    assert repository.statuses("--git", "HEAD") == (0, {"_unused": "removed"})


def test_a_folder_of_tests_can_be_named_from_inside(repository, monkeypatch):
    repository.commit({"tests/helpers.py": "def make(n: int): return n\n"})
    repository.write({"tests/helpers.py": "def make(n: int): return -n\n"})
    monkeypatch.chdir("tests")
    assert repository.statuses("--git", "HEAD", ".") == (1, {"make": "differs"})
    assert diff_git(paths=[Path("helpers.py")], effort="quick").result == "differs"


def test_a_new_operator_is_not_passed_over(repository):
    repository.commit({"tally.py": COUNTER.format("k", "self.n")})
    repository.write({"tally.py": COUNTER.format("k", "self.n") + "    def __bool__(self): return False\n"})
    assert repository.statuses("--git", "HEAD") == (1, {"Tally": "differs"})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--git=--output=x"], "--output=x is not a commit"),
        (["--git", "nope"], "nope is not a commit"),
        (["--git", ""], "is not a commit"),
        (["--git", "HEAD", "missing.py"], "missing.py is no file"),
        (["--git", "HEAD", ".."], "outside the repository"),
        (["--git", "HEAD..HEAD", "--staged"], "is a range"),
        (["--git", "HEAD", "--entry", "typo"], "no function or class named typo"),
        (["--git", "HEAD", "--requires", "n > 0"], "name it with --entry"),
        (["--git", "HEAD", "--python", "/no/python"], "/no/python cannot be used"),
        (["a.py"], "give two programs"),
    ],
)
def test_a_bad_request_is_an_error_that_names_the_cause(repository, arguments, cause):
    status, _, err = repository.diff(*arguments)
    assert (status, cause in err) == (2, True)
    assert not (repository.root / "x").exists()


def test_outside_a_repository_git_s_own_words_are_passed_on(repository, monkeypatch):
    shutil.rmtree(".git")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(repository.root.parent))
    assert "not a git repository" in repository.diff("--git", "HEAD")[2]
