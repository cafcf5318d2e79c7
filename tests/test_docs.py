"""The manual's own examples run, and its links lead somewhere."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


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


@pytest.mark.parametrize(("example", "status"), [("merge_intervals", 0), ("median", 1)])
def test_the_demo_accepts_one_example_and_not_the_other(example, status):
    command = ["check", f"examples/{example}/samples", "--prompt", f"examples/{example}/prompt.txt"]
    assert (
        subprocess.run([sys.executable, "-m", "samewise", *command], cwd=ROOT, capture_output=True).returncode == status
    )


def test_importing_the_package_imports_only_the_guard_on_forks():
    program = "import sys, samewise; print([name for name in sys.modules if name.startswith('samewise.')])"
    expected = "['samewise.core', 'samewise.core.forks']"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == expected
