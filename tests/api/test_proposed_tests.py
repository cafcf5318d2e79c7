import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import samewise
from samewise.api.check import judge
from samewise.batch.problems import problem_from_dict
from samewise.cli.main import main
from samewise.core.errors import InputError
from samewise.core.program import Interface, Parameter
from samewise.core.settings import Settings
from samewise.statements.test_files.proposed import read_proposals

SIGNATURE = "def spread(xs: list[int]) -> int:\n    return "
RIGHT = [SIGNATURE + "max(xs, default=0) - min(xs, default=0)", SIGNATURE + "max(xs) - min(xs) if xs else 0"]
WRONG = [SIGNATURE + "max(xs, default=0)", SIGNATURE + "max(xs) if xs else 0", SIGNATURE + "max(xs or [0])"]
TESTS = [f"assert spread([{n}, {2 * n + 1}]) == {n + 1}" for n in range(1, 9)]
F = Interface("function", "f", (Parameter("x"),))


def read(*texts, interface=F):
    return read_proposals(texts, interface, frozenset({interface.name}), is_stateful=False)


def claims(*texts):
    return [(each.claim.args, each.claim.expected) for each in read(*texts) if each.claim]


def test_votes_choose_a_right_minority():
    assert samewise.check(WRONG + RIGHT).chosen < len(WRONG)
    result = samewise.check(WRONG + RIGHT, proposed_tests=TESTS)
    assert result.chosen >= len(WRONG)
    assert "the votes of the proposed tests" in result.explanation.effects


def test_a_wrong_assertion_condemns_nobody():
    wrong = [
        "assert spread([1, 2]) == 7",
        "def test_all():\n    for n in range(3):\n        assert spread([n]) == n + 1",
        "import pytest\ndef test_empty():\n    with pytest.raises(ValueError):\n        spread([])",
        "assert spread('abc') == 2\nassert spread(None) is None\nassert spread([1], 2) == 0",
    ]
    result = samewise.check(RIGHT, proposed_tests=wrong)
    assert [each.status for each in result.samples] == ["ok", "ok"]
    assert (len(result.clusters), result.findings, result.explanation.examples) == (1, (), 0)


def test_a_call_is_an_input_though_its_assertion_is_wrong():
    plain = "def f(s: str):\n    return len(s)"
    odd = "import zlib\ndef f(s: str):\n    return len(s) + (zlib.crc32(s.encode()) == 907060870)"
    assert samewise.diff(plain, odd, effort="quick").result != "differs"
    found = samewise.diff(plain, odd, effort="quick", proposed_tests=["assert f('hello') == 99"])
    assert [each.input for each in found.differences] == ["f('hello')"]


def test_calls_show_the_types():
    programs = ["def f(x):\n    return x * 2", "def f(x):\n    return x + x"]
    result = samewise.check(programs, proposed_tests=["assert f('ab') == 'abab'\nassert f('c') == 'cc'"])
    assert "str" in result.explanation.domain[0] or "text" in result.explanation.domain[0]


def test_inputs_outside_the_precondition_neither_split_nor_vote():
    programs = ["def f(n: int):\n    return abs(n)", "def f(n: int):\n    return n"]
    result = samewise.check(programs, requires="n >= 0", proposed_tests=["assert f(-3) == 3"])
    assert len(result.clusters) == 1
    assert result.samples[0].confidence == result.samples[1].confidence


def test_tests_of_a_class_vote():
    stack = "class Pile:\n    def __init__(self):\n        self._a = []\n    def add(self, x: int):\n"
    stack += "        self._a.append(x)\n    def top(self):\n        return self._a[{}] if self._a else None\n"
    test = "def test_{0}():\n    p = Pile()\n    p.add(0)\n    p.add({0})\n    assert p.top() == {0}\n"
    result = samewise.check([stack.format(0), stack.format(-1)], proposed_tests=[test.format(n) for n in (1, 2, 3)])
    assert result.chosen == 1
    assert result.samples[0].status == "ok"


def test_a_batch_record_brings_tests_of_a_script():
    scripts = [f"a, b = map(int, input().split())\nprint(a {sign} b)" for sign in "-+"]
    tests = [f"assert run('{n} 2') == '{n + 2}'" for n in range(4)]
    problem = problem_from_dict({"samples": [{"code": each} for each in scripts], "proposed_tests": tests})
    assert judge(problem, Settings()).chosen == 1


def test_the_option_takes_a_file_that_is_no_sample(tmp_path, capsys):
    for number, program in enumerate([WRONG[0], RIGHT[0]]):
        (tmp_path / f"{number}.py").write_text(program)
    (tmp_path / "guesses.py").write_text("\n".join(TESTS) + "\nassert spread([1, ")
    main(["check", str(tmp_path), "--proposed-tests", str(tmp_path / "guesses.py"), "--json"])
    result = json.loads(capsys.readouterr().out)
    assert (result["chosen"], len(result["samples"])) == (1, 2)


@pytest.mark.parametrize(
    "text",
    [
        "assert f(1) == 2\nassert f([3, ",
        "assert \nassert ____\nassert \tf(1) == 2, 'one'\n",
        "f(1) == 2",
        "Here are the tests:\n```python\nfrom solution import f\nassert f(x=1) == 2\n```\nThat's all.",
        "def test_one():\n    assert f(1) == 2\n    assert f(",
        "def f(x):\n    return 0\n\nassert f(1) == 2",
        "def check(candidate):\n    assert candidate(1) == 2",
        ">>> f(1)\n2",
        "import unittest\nclass T(unittest.TestCase):\n    def test_a(self):\n        self.assertEqual(f(1), 2)",
    ],
)
def test_sloppy_tests_are_read(text):
    assert claims(text) == [((1,), 2)]


def test_an_assertion_counts_once_in_each_text_and_the_commonest_are_kept():
    many = "\n".join(f"assert f({n}) == 0" for n in range(1000))
    found = read(many, "assert f(999) == 0\nassert f(999)==0")
    assert (len(found), found[0].inputs, found[0].times) == (300, ((999,),), 2)


@settings(max_examples=150)
@given(st.lists(st.sampled_from([*"()[]:,'\n\n@=1", "assert ", "f(", " == ", "def test_a():\n    ", ">>> ", "```"])))
def test_no_text_is_an_error(parts):
    assert all(each.times == 1 or each.claim for each in read("".join(parts)))


@pytest.mark.parametrize("tests", [3, [3], ["#" * 2_000_001]])
def test_bad_input_is_refused(tests):
    with pytest.raises(InputError, match="proposed"):
        samewise.check(RIGHT, proposed_tests=tests)


@pytest.mark.parametrize(
    "set_up",
    [
        "import os; os.fork(); xs = [1]",
        "open('notes.txt', 'w').write('x'); xs = [1]",
        "import random; xs = [random.random(), 9]",
        "import os; xs = list(os.urandom(9))",
        "xs = [id(object()), 0]",
        "xs = [1]\n    while True: pass",
        "import os; os._exit(3); xs = []",
        "xs = [1] * 10**10",
    ],
)
def test_what_a_test_does_itself_changes_no_status(set_up):
    test = f"def test_a():\n    {set_up}\n    xs.sort()\n    assert spread(xs) == 5"
    result = samewise.check(RIGHT, proposed_tests=[test], effort="quick")
    assert ([each.status for each in result.samples], len(result.clusters), result.findings) == (["ok", "ok"], 1, ())
