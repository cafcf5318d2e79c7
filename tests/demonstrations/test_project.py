import subprocess
import sys

import pytest

from samewise.core.errors import InputError
from samewise.core.problem import Problem
from samewise.demonstrations.functions import MOST_FUNCTION_CHARACTERS, documented_functions
from samewise.demonstrations.pool import read_pool
from samewise.demonstrations.protocol import SELECTORS
from samewise.demonstrations.selectors import Source, load_selector
from tests.demonstrations.pools import favouring_own, write_learned, write_lines, write_project, write_shop

MODULE = '''\
from __future__ import annotations
import functools, os.path, os
import json as codec
from typing import TYPE_CHECKING
from . import sibling
from ..base import LIMIT as MOST, UNUSED
from string import *
try:
    import not_installed as fast
except ImportError:
    fast = None
if TYPE_CHECKING:
    from decimal import Decimal
SCALE = 3


def _helper(x):
    return x * SCALE


# A remark that is no part of it.
@functools.cache
def everything(x: Decimal | int):
    """Uses a name of each kind."""
    json = [n for n in (MOST, sibling.ONE)]  # A local name.
    return codec.dumps([_helper(x), json, digits[0], fast, os.path.basename("a/b"), x and everything(0)[0]])
'''


def documented(name):
    return f'def {name}(x):\n    """About {name}."""\n    return x\n'


def functions_of(*paths, **options):
    return [solved.function for solved in read_pool(*paths, **options)]


def test_a_function_stands_alone_with_just_the_imports_that_it_needs(tmp_path):
    files = {"a/__init__.py": "", "a/base.py": "LIMIT = UNUSED = 7", "a/b/sibling.py": "ONE = 1", "a/b/m.py": MODULE}
    (solved,) = read_pool(write_project(tmp_path, files))
    assert (solved.function, solved.task, solved.record["place"]) == ("a.b.m.everything", "a.b.m", "a/b/m.py:23")
    assert solved.prompt.startswith("@functools.cache\ndef everything")
    assert solved.prompt.endswith('kind."""')
    assert solved.shown().imports.split("\n") == [
        "import functools",
        "import json as codec",
        "import os",
        "import os.path",
        "from a.b import sibling",
        "from a.b.m import _helper",
        "from a.b.m import digits",
        "from a.b.m import fast",
        "from a.base import LIMIT as MOST",
        "from decimal import Decimal",
    ]
    programs = (solved.code, "from a.b.m import everything")
    alone, at_home = (
        subprocess.check_output([sys.executable, "-c", f"{program}\nprint(everything(2))"], cwd=tmp_path)
        for program in programs
    )
    assert alone == at_home == b'[6, [7, 1], "0", null, "b", "["]\n'


@pytest.mark.parametrize(
    "source",
    [
        "def f(x):\n    return x",
        'def f(x):\n    """Only a stub."""\n    raise NotImplementedError',
        'class C:\n    def f(self):\n        """A method."""\n        return 1',
        f'def f():\n    """Too long."""\n    return "{"x" * MOST_FUNCTION_CHARACTERS}"',
        documented("f") + "def (",
        documented("f") + "\0",
    ],
    ids=["bare", "stub", "method", "long", "broken", "null"],
)
def test_what_is_no_demonstration(source):
    assert not list(documented_functions(source, "m", ""))


def test_only_tracked_python_source_is_read(tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside" / "m.py").write_text(documented("linked"))
    project = tmp_path / "project"
    names = ["kept.py", "new.py", "notes.txt", "tests/a.py", "test_b.py", "my-script.py", "gone.py", "sub/m.py"]
    files = {name: documented("f" * number) for number, name in enumerate(names, 1)}
    files |= {"latin.py": b"# coding: latin-1\r\n" + documented("é").encode("latin-1"), "bad.py": b"\xff\xfe"}
    write_project(project, {**files, "settings.json": "{}"}, untracked=["new.py"])
    (project / "link.py").symlink_to(tmp_path / "outside" / "m.py")
    subprocess.run(["git", "add", "link.py"], cwd=project, check=True)
    (project / "gone.py").unlink()
    (project / "sub").rename(tmp_path / "moved")
    (project / "sub").symlink_to(tmp_path / "outside")
    assert [solved.function for solved in Source.read(project).pool] == ["kept.f", "latin.é"]


@pytest.mark.parametrize(
    ("file", "package", "given", "project", "name"),
    [
        ("src/a/m.py", "src/a", ".", None, "a.m.f"),
        ("a/b/m.py", "a", "a", None, "a.b.m.f"),
        ("a/src/m.py", "a/src", "a/src", ".", "a.src.m.f"),
        ("space/m.py", "other", "space", ".", "space.m.f"),
        ("a/__init__.py", "other", ".", None, "a.f"),
    ],
)
def test_a_module_is_named_as_it_is_imported(tmp_path, file, package, given, project, name):
    write_project(tmp_path, {f"{package}/__init__.py": "", file: documented("f")})
    assert functions_of(tmp_path / given, project=project and tmp_path / project) == [name]


def test_a_folder_with_nothing_to_show_is_refused(tmp_path):
    (tmp_path / "m.py").write_text(documented("f"))
    with pytest.raises(InputError, match="only what git tracks"):
        load_selector(tmp_path)
    with pytest.raises(InputError, match="no documented function"):
        load_selector(write_project(tmp_path, {"other.py": "x = 1"}))


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    pool = write_lines(folder / "pool.jsonl", [each.record for each in read_pool(write_shop(folder / "project"))])
    return Source.read(write_learned(folder / "learned", favouring_own, pool))


@pytest.mark.parametrize("name", [name for name in SELECTORS if name not in ("none", "embeddings")])
@pytest.mark.parametrize(
    "problem",
    [
        Problem(prompt="Fifty percent off.", entry_point="half_price"),
        Problem(prompt='def half_price(c):\n    """Fifty percent off, unlike line_price."""'),
        Problem(prompt="Fifty percent off, unlike line_price.", starter_code="def half_price(c):"),
        Problem(prompt="Rewrite half_price so that it takes fifty percent off."),
        Problem(prompt="Fifty percent off.", user_tests=("def test():\n    assert half_price(2)",)),
        Problem(prompt="Write a function that returns half of the price, rounded down."),
    ],
    ids=["entry", "stub", "starter", "words", "tests", "docstring"],
)
def test_the_function_being_written_is_never_shown_and_the_rest_are(shop, name, problem):
    shown = {solved.function for solved in shop.selector(name, shots=100).choose(problem)}
    assert {solved.function for solved in shop.pool} - shown == {"shop.prices.half_price"}
