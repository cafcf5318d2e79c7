"""Tests as steps that stand alone. The examples are ours, so plain Python may run them."""

import textwrap

import pytest

from samewise.repositories.suite.modules import SuiteModules
from samewise.repositories.suite.ranking import ranked_tests, suite_files
from samewise.repositories.suite.relaxing import relaxed
from samewise.repositories.suite.usage import Usage

SUITE = {
    "conftest.py": """
        import pytest
        from unittest import mock

        @pytest.fixture
        def base():
            value = 10
            return value

        @pytest.fixture(autouse=True)
        def separator():
            with mock.patch("os.linesep", "|"):
                yield
        """,
    "tests/__init__.py": "",
    "tests/mixins.py": """
        class Shared:
            def setUp(self):
                self.items = list(self.START)

            def check(self, count):
                self.assertEqual(len(self.items), count)

            def test_inherited(self):
                self.check(SIZE)

        SIZE = 2
        """,
    "tests/test_all.py": """
        from __future__ import annotations
        import os, unittest
        from unittest import mock
        import pytest
        from .mixins import Shared

        ROWS = [(1, 2), pytest.param(2, 4, id="two")]

        @pytest.fixture
        def base(base):
            value = base + 1
            yield value

        @pytest.fixture(params=["a", "b"], name="letter")
        def make_letter(request):
            if request.param == "z":
                return None
            text = request.param
            return text * 2

        def test_overridden_and_automatic(base: Unknown):
            value = 0
            assert (base, value, os.linesep) == (11, 0, "|")

        @pytest.mark.parametrize("n, double", ROWS)
        def test_product(n, double, letter):
            assert n * 2 == double and letter in ("aa", "bb")

        @pytest.mark.parametrize("letter", ["c"], indirect=True)
        def test_indirect(letter):
            assert letter == "cc"

        @mock.patch("os.getpid", return_value=1)
        @mock.patch("os.getppid", lambda: 3)
        @mock.patch.object(os, "getuid", return_value=2)
        def test_patched(uid, pid):
            assert (pid(), uid(), os.getpid(), os.getppid()) == (1, 2, 1, 3)

        def test_failing():
            assert os.linesep == "?"

        class Sized(Shared, unittest.TestCase):
            START = (1,)

            def setUp(self):
                super().setUp()
                self.items.append(2)

            def grown(self):
                self.items = [*self.items, 3]
                return self.items

            def test_helper_with_a_value(self):
                self.assertEqual(self.grown(), [1, 2, 3])
                self.check(3)
                self.assertRaises(IndexError, self.items.pop, 9)
        """,
}


def usages(files, words=None):
    files = {path: textwrap.dedent(text).encode() for path, text in files.items()}
    tests = ranked_tests(SuiteModules(files), suite_files(files), words or {}, "")
    return [usage for test in tests for usage in test.usages]


def passes(usage):
    try:
        exec("\n".join(usage.steps), {})
    except AssertionError:
        return False
    return True


def test_each_test_passes_or_fails_as_it_does_under_pytest(repository):
    repository.write(SUITE)
    outcomes = [(each.origin, passes(each)) for each in usages(SUITE)]
    assert len(outcomes) == 10
    assert [name for name, passed in outcomes if not passed] == ["tests/test_all.py::test_failing"]
    assert repository.pytest("--deselect=tests/test_all.py::test_failing") == 0


def test_examples_in_docstrings_and_text_files_are_found():
    files = {
        "p/__init__.py": "",
        "p/m.py": 'def f():\n """\n >>> f()\n 1\n """',
        "README.md": ">>> x = 1\n>>> print(x)\n1",
    }
    assert {each.origin: each.steps for each in usages(files)} == {
        "p/m.py::p.m.f": ("from p.m import f", "assert repr(f()) == '1'"),
        "README.md": ("x = 1", "print(x)"),
    }


def test_tests_that_name_the_change_come_first():
    files = {f"test_{name}.py": f"def test_it(): {name}()" for name in ("alpha", "beta", "gamma")}
    assert usages(files, {"beta": 1})[0].origin == "test_beta.py::test_it"


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("assert f(1) == 2 and not g(x)", ["f(1)", "g(x)"]),
        ("assert a < b", ["a", "b", "a < b"]),
        ("self.assertAlmostEqual(f(1), 2.0, places=3)", ["f(1)"]),
        ("self.assertIn(1, box)", ["box", "1 in box"]),
        ("self.assertRaisesRegex(KeyError, 'no', f, 1, k=2)", ["f(1, k=2)"]),
        ("with pytest.raises(KeyError, match='no'):\n    f(1)", ["f(1)"]),
        ("for n in [1, 2]:\n    assert f(n)", ["n = 1", "f(n)", "n = 2", "f(n)"]),
        ("with lock:\n    assert f(1) == pytest.approx(2)", ["with lock:\n    f(1)"]),
    ],
)
def test_assertions_become_the_expressions_that_they_ask_about(step, expected):
    assert list(relaxed(Usage(("import pytest", step))).steps) == expected
