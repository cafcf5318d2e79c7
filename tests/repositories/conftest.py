import json
import os
import shutil
import subprocess
import sys
import textwrap

import pytest

from samewise.cli.main import main


class Repository:
    """A real repository in a temporary folder, which is the working directory."""

    def __init__(self, root, capsys):
        self.root, self._capsys = root, capsys
        self.git("init", "-q", "-b", "main")

    def git(self, *arguments):
        command = ["git", "-c", "user.name=a", "-c", "user.email=a@b", *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(textwrap.dedent(text))

    def edit(self, name, old, new):
        text = (self.root / name).read_text()
        assert old in text
        (self.root / name).write_text(text.replace(old, new))

    def commit(self, files=None):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-qm", "m", "--allow-empty")

    def branch(self, name, *edits, files=None):
        self.git("switch", "-qc", name, "main")
        for edit in edits:
            self.edit(*edit)
        self.commit(files)
        self.git("switch", "-q", "main")

    def run(self, *arguments):
        status = main([*arguments, "--effort", "quick"])
        return status, *self._capsys.readouterr()

    def json(self, *arguments):
        status, out, err = self.run(*arguments, "--json")
        assert out, err
        return status, json.loads(out)

    def pytest(self, name):
        """The exit status of plain pytest, with nothing of ours on its path."""
        environment = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        command = [sys.executable, "-B", "-P", "-m", "pytest", "-q", "-p", "no:cacheprovider", name]
        return subprocess.run(command, capture_output=True, env=environment).returncode


@pytest.fixture
def repository(tmp_path, monkeypatch, capsys):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    (root := tmp_path / "project").mkdir()
    monkeypatch.chdir(root)
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    return Repository(root, capsys)


@pytest.fixture
def library(repository):
    """A project whose objects only its fixtures can build."""
    repository.commit(
        {
            "src/lending/__init__.py": "from ._desk import Desk\n",
            "src/lending/_desk.py": """
                from .fines import _fine

                class Desk:
                    def __init__(self, shelf):
                        self._shelf, self._late = shelf, {}

                    def give_back(self, title, days=0):
                        self._late[title] = days

                    def owed(self):
                        return sum(_fine(self._shelf.rate(title), max(days, 0)) for title, days in self._late.items())
                """,
            "src/lending/fines.py": """
                def _fine(rate, days):
                    return rate * days
                """,
            "tests/rates.json": '{"Emma": 2, "Kim": 3}',
            "tests/conftest.py": """
                import json, pathlib
                import pytest
                from lending import Desk

                class Shelf:
                    def rate(self, title):
                        return json.loads((pathlib.Path(__file__).parent / "rates.json").read_text())[title]

                @pytest.fixture
                def desk():
                    yield Desk(Shelf())
                """,
            "tests/test_desk.py": """
                def test_owed(desk):
                    desk.give_back("Emma", 2)
                    desk.give_back("Kim")
                    assert desk.owed() >= 4
                """,
        }
    )
    return repository
