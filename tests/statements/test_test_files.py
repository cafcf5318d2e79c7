"""The user's own tests, as examples. Real pytest is the judge of what each file says of each program."""

import os
import subprocess
import sys

import pytest

import samewise
from samewise.cli.main import main
from samewise.core.errors import InputError
from samewise.core.program import Interface, Parameter
from samewise.statements.test_files import read_tests

PROGRAM = """
import logging
class Empty(ValueError): ...
RATE = 1
def mean(xs):
    if not xs:
        raise {raised}("no items")
    return RATE * sum(xs) / {count}
def report(xs):
    logging.warning("mean %s", {shown})
    print({shown})
class Tally:
    def __init__(self): self.items = []
    def __eq__(self, other): return self.items == other
    def add(self, x): self.items.append({added})
"""
SOUND = {"raised": "Empty", "count": "len(xs)", "shown": "mean(xs)", "added": "x"}
SLIPS = [{}, {"raised": "KeyError"}, {"count": "2"}, {"shown": "'?'"}, {"added": "-x"}]
PROGRAMS = [PROGRAM.format(**SOUND | slip) for slip in SLIPS]

FILES = {
    "plain": """
from stats import mean
def test_it():
    xs = [1, 2, 6]
    result = mean(xs)
    assert result == 3, "three"
""",
    "parametrize": """
import pytest, stats as s
CASES = [([1, 3], 2), pytest.param([1, 1, 2], 4 / 3, id="thirds"), pytest.param([1], 9, marks=pytest.mark.xfail)]
@pytest.mark.parametrize("xs, wanted", CASES)
@pytest.mark.parametrize("copies", range(1, 3))
def test_it(xs, wanted, copies):
    mean = s.mean(xs * copies)
    assert mean == s.mean(xs) == pytest.approx(wanted, rel=1e-3)
""",
    "raises": """
import pytest
from stats import mean as average
def test_it():
    with pytest.raises(ValueError):
        average([])
""",
    "match": """
from pytest import raises
from stats import *
def test_it():
    with raises(ValueError, match="no it") as caught:
        mean([])
    assert caught.value.args
""",
    "fixtures": """
import pytest
from stats import Tally, mean
@pytest.fixture(params=[2, 4])
def first(request):
    return request.param
@pytest.fixture
def tally(first):
    it = Tally()
    it.add(first)
    yield it
    it.items.clear()
def test_it(tally, first):
    it = 7
    tally.add(it)
    assert tally.items == [first, 7]
    assert tally == [first, 7]
    assert mean(tally.items) > 4
""",
    "built-in fixtures": """
import stats
def test_it(capsys, monkeypatch):
    monkeypatch.setattr(stats, "RATE", 10)
    stats.report([1, 3])
    assert capsys.readouterr().out == "20.0\\n"
""",
    "logs": """
from stats import report
def test_it(caplog):
    with caplog.at_level("INFO"):
        report([1, 3])
    assert caplog.messages == ["mean 2.0"] and "WARNING" in caplog.text
""",
    "a folder": """
from stats import mean
def test_it(tmp_path):
    (tmp_path / "xs.txt").write_text("1 2 6")
    assert mean([int(word) for word in (tmp_path / "xs.txt").read_text().split()]) == 3
""",
    "unittest": """
import unittest
from unittest import mock
from stats import Tally, mean
class Base(unittest.TestCase):
    def setUp(self):
        self.tally = Tally()
class TallyTest(Base):
    START = 3
    def setUp(self):
        super().setUp()
        self.fill(self.START)
    def fill(self, count):
        self.count = count
        for x in range(count):
            self.tally.add(x)
    def test_items(self):
        self.assertEqual(len(self.tally.items), self.count)
        self.assertCountEqual(self.tally.items, [2, 1, 0])
    def test_own_class(self):
        class Counting(Tally):
            def add(self, x):
                self.count = x
        (counting := Counting()).add(5)
        self.assertEqual((counting.count, self.count), (5, 3))
    def test_elsewhere(self):
        mean([1])
        self.skipTest("not here")
    def test_empty(self):
        self.assertRaises(ValueError, mean, [])
    @mock.patch("stats.RATE", 2)
    def test_rate(self):
        self.assertAlmostEqual(mean([1, 3]), 4)
    @unittest.skip("wrong")
    def test_wrong(self):
        self.fail()
if __name__ == "__main__":
    unittest.main()
""",
    "an oracle of the same name": """
import statistics
from stats import mean
def agrees(xs):
    assert mean(xs) == statistics.mean(xs)
def test_it():
    for xs in ([1, 2], [1, 2, 3]):
        agrees(xs)
""",
    "doctest": '''
"""
>>> from stats import mean
>>> mean([1, 2, 6])
3.0
>>> mean([2, 2])
2.0
"""
''',
}


@pytest.fixture(scope="module")
def failing(tmp_path_factory):
    """For each program, the numbers of the files in which pytest finds a failure."""
    found = []
    for program in PROGRAMS:
        folder = tmp_path_factory.mktemp("program")
        (folder / "stats.py").write_text(program)
        for number, text in enumerate(FILES.values()):
            (folder / f"test_{number}.py").write_text(text)
        command = [sys.executable, "-m", "pytest", "-q", "--doctest-modules", "--tb=no", "--assert=plain"]
        environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        report = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True).stdout
        found.append({number for number in range(len(FILES)) if f"FAILED test_{number}.py" in report})
    return found


@pytest.mark.parametrize(("number", "name"), list(enumerate(FILES)))
def test_a_program_fails_an_example_where_pytest_fails_it(failing, number, name):
    result = samewise.check(PROGRAMS, tests=FILES[name], entry_point="mean", effort="quick")
    expected = [number in each for each in failing]
    assert any(expected) and not expected[0]
    assert [each.status != "ok" for each in result.samples] == expected, result.samples


def read(text):
    interface = Interface("function", "mean", (Parameter("xs"),))
    return read_tests([text], interface, frozenset(["mean"]), is_stateful=False)


def test_calls_on_literals_become_plain_examples():
    loop = "from m import mean\ndef test_it():\n    for xs, m in [([1], 1), ([2], 2)]:\n        assert mean(xs) == m"
    assert [(each.args, each.expected) for each in read(loop).examples] == [(([1],), 1), (([2],), 2)]
    assert [(each.args, each.expected) for each in read(FILES["plain"]).examples] == [(([1, 2, 6],), 3)]


def test_calls_that_repeat_keep_their_order():
    text = "from m import mean\ndef test_it():\n    assert mean([1]) == 1\n    assert mean([1]) == 2"
    assert read(text).examples[-1].code == "mean([1])\nmean([1])"


def test_a_test_that_cannot_run_condemns_nobody_and_is_named():
    lacking = "def test_db(database):\n    assert mean(database) == 1\n"
    lacking += "def test_model():\n    import no_such_module\n    assert mean(no_such_module.XS) == 1\n"
    result = samewise.check(PROGRAMS[:1], tests=FILES["plain"] + lacking, effort="quick")
    assert result.samples[0].status == "ok"
    assert "test_db was not run: it needs the fixture database." in result.untested
    assert any(each.startswith("test_model could not be run: ModuleNotFoundError") for each in result.untested)


@pytest.mark.parametrize(
    ("tests", "message"),
    [
        ("def test_it(:\n", "not Python"),
        ("def test_it():\n    assert 1\n", "no test that calls"),
        ("no.py", "cannot read"),
    ],
)
def test_tests_that_say_nothing_are_an_error(tests, message):
    with pytest.raises(InputError, match=message):
        samewise.check(PROGRAMS[:1], tests=tests, entry_point="mean")


def test_a_folder_of_tests_with_its_conftest_shows_a_difference_that_no_search_would(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tests").mkdir()
    for name, answer in (("old.py", 1), ("new.py", 2)):
        (tmp_path / name).write_text(f"def f(shop):\n    return {answer} if shop.open() else 0\n")
    (tmp_path / "conftest.py").write_text(
        "import pytest\nclass Shop:\n    def open(self): return True\n@pytest.fixture\ndef shop(): return Shop()\n"
    )
    (tmp_path / "tests/test_f.py").write_text("from old import f\ndef test_f(shop):\n    assert f(shop) > 0\n")
    assert main(["diff", "old.py", "new.py", "--tests", "tests"]) == 1
    assert "class Shop" in capsys.readouterr().out


def test_diff_gives_the_tests_to_each_public_name_that_has_changed():
    tests = (
        "from m import Tally\ndef test_it():\n    tally = Tally()\n    tally.add(complex(0, 7))\n    assert tally.items"
    )
    changed = PROGRAM.format(**SOUND | {"added": "x.real if isinstance(x, complex) else x"})
    result = samewise.diff(PROGRAMS[0], changed, tests=tests, effort="quick")
    assert result.result == "differs"
    assert result.differences[0].outcomes == {"0": "[7j]", "1": "[0.0]"}
