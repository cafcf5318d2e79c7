"""The pre-commit hook's command and the action's scripts, on a real repository."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parent.parent
STEPS = {step["name"]: step for step in yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]}


@pytest.fixture
def repository(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    git("init -q -b main")
    commit("n * 3")
    return tmp_path


def git(command):
    options = "-c user.name=a -c user.email=a@b -c commit.gpgsign=0"
    subprocess.run(["git", *options.split(), *command.split()], check=True)


def stage(answer):
    Path("rates.py").write_text(f"def rate(n: int):\n    return {answer}\n")
    git("add -A")


def commit(answer):
    stage(answer)
    git("commit -qm change")


@pytest.mark.parametrize(("answer", "status"), [("3 * n", 0), ("abs(n) * 3", 1)])
def test_the_hook_stops_a_staged_slip(repository, answer, status):
    [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    stage(answer)
    assert subprocess.run([sys.executable, "-m", *shlex.split(hook["entry"]), *hook["args"]]).returncode == status


def test_the_hook_lets_a_first_commit_pass(tmp_path, monkeypatch):
    [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    monkeypatch.chdir(tmp_path)
    git("init -q -b main")
    Path("settings.py").write_text("import os\nRATE = 3\n")
    Path("test_it.py").write_text("def test_it():\n    assert True\n")
    Path("data.json").write_text("{}")
    stage("n * 3")
    git("add .")
    assert subprocess.run([sys.executable, "-m", *shlex.split(hook["entry"]), *hook["args"]]).returncode == 0


def step(name, folder, **variables):
    """As the runner starts a step whose shell is bash."""
    assert "${{" not in STEPS[name]["run"]
    variables |= {"GITHUB_OUTPUT": str(folder / "output"), "GITHUB_STEP_SUMMARY": str(folder / "summary")}
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", STEPS[name]["run"]]
    return subprocess.run(command, env=os.environ | variables | {"RUNNER_TEMP": str(folder)}).returncode


def compare(folder, base):
    (folder / "samewise").symlink_to(sys.prefix)
    return step("Compare", folder, BASE=base, PYTHON=sys.executable, OPTIONS="--effort quick")


@pytest.mark.parametrize(("answer", "result", "status"), [("3 * n", "alike", 0), ("abs(n) * 3", "differs", 1)])
def test_the_action_reports_and_then_decides(repository, answer, result, status):
    git("checkout -qb change")
    commit(answer)
    assert compare(repository, "main") == 0
    assert (repository / "output").read_text() == f"result={result}\n"
    assert ("rate(-1)" in (repository / "summary").read_text()) == (result == "differs")
    assert step("Decide", repository, RESULT=result, FAIL_ON="differs") == status
    assert step("Decide", repository, RESULT=result, FAIL_ON="") == 0


def test_an_error_fails_the_action(repository):
    assert compare(repository, "no such branch") == 2
    assert not (repository / "output").exists()
