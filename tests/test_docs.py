"""The manual's own examples run, its transcripts are true, and its links lead somewhere."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


@pytest.mark.parametrize("page", ["README.md", "docs/reference/library.md"])
def test_the_python_examples_run(page):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert any("assert" in block for block in blocks)
    for block in blocks:
        exec(block, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_the_readme_lists_every_page():
    assert all(str(page.relative_to(ROOT)) in PAGES[0].read_text() for page in PAGES[1:])


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """A copy of what the transcripts use, with this checkout's `samewise` on the path."""
    clone = tmp_path / "clone"
    shutil.copytree(ROOT / "examples", clone / "examples")
    shutil.copy(ROOT / "Makefile", clone)
    command = clone / ".venv/bin/samewise"
    command.parent.mkdir(parents=True)
    command.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m samewise "$@"\n')
    command.chmod(0o755)
    (tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))
    monkeypatch.setenv("PATH", str(command.parent), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "src"))
    return clone


def transcript(page):
    """Each command of a page's console blocks, with the output that the page shows for it."""
    blocks = re.findall(r"```console\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    return re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks))


def pattern(shown):
    """A line of `...` stands for any lines. Counts of inputs depend on the machine's speed, so any count matches."""
    parts = re.split(r"(?m)(^\.\.\.\n|\d[\d,]*(?= inputs| answered))", shown)
    wildcards = [r"(?:.*\n)*" if each == "...\n" else r"[\d,]+" for each in parts[1::2]]
    return "".join(re.escape(text) + wildcard for text, wildcard in zip(parts[::2], [*wildcards, ""], strict=True))


@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md"])
def test_the_transcripts_are_true(page, clone):
    steps = transcript(page)
    assert len(steps) > 3
    folder = clone
    for command, shown in steps:
        if "examples/" in command:
            folder = clone
        script = f'{command}\necho "$PWD"'
        done = subprocess.run(script, shell=True, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        *lines, folder = done.stdout.splitlines()
        printed = "".join(f"{line}\n" for line in lines)
        assert re.fullmatch(pattern(shown), printed), f"$ {command}\n{printed}{done.stderr}"


def test_the_demo_shows_the_first_job_and_leaves_nothing_behind(clone, tmp_path):
    before = set(tmp_path.rglob("*"))
    printed = subprocess.check_output(["make", "--silent", "--old-file=.venv/.core", "demo"], cwd=clone, text=True)
    assert re.match(pattern(transcript("README.md")[1][1]), printed)
    assert re.findall(r"(?m)^(?:ACCEPT|ABSTAIN)", printed) == ["ACCEPT", "ACCEPT", "ABSTAIN"]
    assert set(tmp_path.rglob("*")) == before


def test_every_branch_of_the_example_passes_its_tests():
    for branch in (ROOT / "examples/cart/branches").glob("*.py"):
        tests = (ROOT / "examples/cart/test_cart.py").read_text().partition("\n")[2]
        exec(f"{branch.read_text()}{tests}\ntest_total()\ntest_shipping()", {})


def test_importing_the_package_imports_only_the_guard_on_forks():
    program = "import sys, samewise; print([name for name in sys.modules if name.startswith('samewise.')])"
    expected = "['samewise.core', 'samewise.core.forks']"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == expected
