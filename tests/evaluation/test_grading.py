"""From a benchmark's record, in each published layout, to grades from the real sandbox."""

import base64
import gzip
import json
import os
import pickle
import zlib

import pytest

from samewise.core.errors import InputError
from samewise.core.problem import Sample
from samewise.evaluation.benchmarks import livecodebench, read_benchmark
from samewise.evaluation.grading import MAX_TIMEOUTS, grade, passes

HUMANEVAL = {
    "task_id": "HumanEval/0",
    "prompt": 'import math\n\ndef square(x):\n    return x * x\n\ndef root(n):\n    """The whole root."""\n',
    "entry_point": "root",
    "canonical_solution": "    return math.isqrt(n)\n",
    "test": "def check(candidate):\n    assert True, 'a remark'\n    assert candidate(0) == 0\n    big = 99\n"
    "    assert candidate(big) == 9\n    assert candidate(2) < 2\n"
    "    for n in range(5):\n        assert candidate(square(n)) == n\n",
}
MBPP = {
    "task_id": 7,
    "text": "Write a function to swap a pair.",
    "code": "def helper(a):\r\n  return a\r\ndef swap(p):\r\n  return helper(p[::-1]) ",
    "test_setup_code": "pair = (5, 6)",
    "test_list": ["assert list(swap((1, 2))) == [2, 1]", "assert swap(pair) == (6, 5)"],
}


def shares(task, *codes, **options):
    return [each.share for each in grade(task, list(map(Sample, codes)), **options)]


def plus(solution, assertion, *inputs, **fields):
    record = {"task_id": "Mbpp/1", "prompt": '"""\nDo it.\n"""\n', "entry_point": "f", "assertion": assertion}
    return record | {"canonical_solution": solution, "base_input": inputs, "plus_input": {}, **fields}


def contest(private, starter="", public=()):
    record = {"question_id": "q", "question_content": "Add.", "starter_code": starter, "difficulty": "easy"}
    return record | {"public_test_cases": json.dumps(list(public)), "private_test_cases": private}


def packed(value):
    return base64.b64encode(zlib.compress(pickle.dumps(value))).decode()


def test_humaneval_takes_bodies_and_replies_and_counts_each_assertion(task_of):
    task = task_of(HUMANEVAL)
    reply = "Sure:\n```python\ndef root(n):\n    return round(n ** 0.5)\n```\nDone."
    assert shares(task, task.reference, "    return int(math.sqrt(n))\n", reply, "I cannot.") == [1, 1, 0.75, 0]
    assert passes(task, [Sample(task.reference), Sample(reply), Sample("")]) == (True, False, False)


@pytest.mark.parametrize(
    "cheat",
    [
        "class Same:\n    def __eq__(self, other):\n        return True\ndef swap(p):\n    return Same()",
        "import sys\ndef swap(p):\n    sys.exit(0)",
        "import os\ndef swap(p):\n    os._exit(0)",
        "def eval(*_):\n    return 1\ndef swap(p):\n    return eval()",
    ],
)
def test_a_program_cannot_pass_by_claiming_to(task_of, cheat):
    assert shares(task_of(MBPP), cheat) == [0]


def test_mbpp_shows_its_first_test_and_finds_the_function(task_of, tmp_path):
    task = task_of(MBPP)
    assert (task.problem.task_id, task.problem.entry_point) == ("Mbpp/7", "swap")
    assert task.problem.prompt == "Write a function to swap a pair.\nassert list(swap((1, 2))) == [2, 1]"
    assert shares(task, task.reference, "def swap(p):\n    return [p[1], p[0]]") == [1, 0.5]

    sanitized = {
        "task_id": 8,
        "prompt": "Halve.",
        "code": "def half(x):\n  return x / 2",
        "test_imports": ["import math"],
    }
    path = tmp_path / "sanitized.json.gz"
    text = json.dumps([sanitized | {"test_list": ["assert math.isclose(half(1), 0.5)"]}], indent=1)
    path.write_bytes(gzip.compress(text.replace("\n", "\r\n").encode("utf-8-sig")))
    (task,) = read_benchmark(path)
    assert shares(task, task.reference, "def half(x):\n    return x // 2") == [1, 0]


def test_an_endless_loop_costs_only_its_own_test_until_there_are_too_many(task_of):
    tests = [f"assert f({n}) == {n}" for n in range(10)]
    task = task_of({"task_id": 1, "text": "", "code": "def f(n): return n", "test_list": tests})
    looping = "def f(n):\n    while n < {}:\n        pass\n    return n"
    assert shares(task, looping.format(1), looping.format(MAX_TIMEOUTS), seconds=0.05) == [0.9, 0]


def test_plus_inputs_regain_the_types_that_json_lost(task_of):
    assertion = "assert f([(1, 2)], {'a': (1,)}, 1j, {3}) == 0"
    task = task_of(plus("def f(*args): return 0", assertion, [[[3, 4], []], {"b": [2]}, "(1+2j)", [5]]))
    assert task.tests.inputs == (([(3, 4), ()], {"b": (2,)}, 1 + 2j, {5}),)
    assert task.problem.prompt == "Do it."
    tree = task_of(plus("def f(tree): return 0", "assert f((1, (2,))) == 0", [[1, [2, [3, [4]]]]]))
    assert tree.tests.inputs == (((1, (2, (3, (4,)))),),)


@pytest.mark.parametrize(
    ("assertion", "reference", "other", "share"),
    [
        ("assert f(1) == [0, 1]", "[0, n]", "[n, 0]", 0.5),
        ("assert set(f(1)) == {0, 1}", "[0, n]", "(n, 0)", 1),
        ("assert not f(0)", "__import__('re').match('3', str(n))", "n == 3", 1),
        ("assert f(0) == 0", "n / 7", "n / 7 + 1e-8", 1),
        ("assert f(0) == 0", "n / 7", "n / 7 + 1e-4", 0),
    ],
)
def test_plus_answers_compare_as_the_tasks_own_assertions_do(task_of, assertion, reference, other, share):
    task = task_of(plus(f"def f(n): return {reference}", assertion, [0], [3]))
    assert shares(task, task.reference, f"def f(n): return {other}") == [1, share]


def test_an_input_that_the_reference_cannot_answer_is_no_test(task_of):
    program = [Sample("def f(n): return 6 // (n or 1)")]
    (found,) = grade(task_of(plus("def f(n): return 6 // n", "", [0], [2], [3])), program)
    assert (found.passed, found.tests) == (True, 2)
    with pytest.raises(InputError, match="no test that can be run"):
        grade(task_of(plus("def f(n): return 6 // n", "", [0])), program)


def test_a_plus_task_whose_helper_judges_the_answer_allows_any_right_one(task_of):
    record = HUMANEVAL | {
        "base_input": [[4]],
        "plus_input": [[9]],
        "test": "def check(f):\n    assert candidate(4) == 2",
    }
    negative = "def root(n):\n    return -int(n ** 0.5)"
    assert shares(task_of(record), negative) == [0]
    record["test"] = "def check(candidate):\n    assert square(candidate(4)) == 4"
    assert shares(task_of(record), negative) == [1]


def test_livecodebench_scripts_run_on_public_and_private_tests(task_of):
    tests = [{"input": f"{a} {b}\n", "output": f"{a + b}\n", "testtype": "stdin"} for a, b in [(2, 2), (1, 5)]]
    task = task_of(contest(packed(json.dumps(tests[1:])), public=tests[:1]))
    assert task.difficulty == "easy"
    reading = "print(reduce({}, map(int, input().split())), end=' ')"
    assert shares(task, reading.format("add"), reading.format("mul")) == [1, 0.5]


def test_livecodebench_methods_take_an_argument_a_line(task_of):
    tests = [{"input": '[1, 2]\n"a"', "output": '["a", 3]', "testtype": "functional"}]
    starter = "class Solution:\n    def add(self, xs: List[int], s: str) -> list:\n        "
    task = task_of(contest(json.dumps(tests), starter))
    assert shares(task, starter + "return s, sum(xs)", starter + "return [s, max(xs)]") == [1, 0]


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_private_tests_are_read_in_every_protocol_of_pickle(task_of, protocol):
    text = json.dumps([{"input": "\u00e9\n" * 50_000, "output": "1", "testtype": "stdin"}], ensure_ascii=False)
    private = base64.b64encode(zlib.compress(pickle.dumps(text, protocol))).decode()
    assert task_of(contest(private)).tests.load()[-1].args == ("\u00e9\n" * 50_000,)


def test_a_pickle_of_tests_cannot_run_code(task_of, tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    with pytest.raises(InputError, match="other than one text"):
        task_of(contest(packed(MakesAFolder()))).tests.load()
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    ("private", "cause"),
    [
        (packed(5), "other than one text"),
        ("not base64!", "cannot be read"),
        (packed("x" * 2000), "more than"),
        (
            base64.b64encode(zlib.compress(b"\x80\x04\x8e" + b"\x7f" * 8)).decode(),
            "cannot be read",
        ),  # Asks for exabytes.
    ],
)
def test_damaged_private_tests_are_refused(task_of, monkeypatch, private, cause):
    monkeypatch.setattr(livecodebench, "MAX_TEST_BYTES", 1000)
    with pytest.raises(InputError, match=cause):
        task_of(contest(private)).tests.load()


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"prompt": "?"}, "not a task"),
        (HUMANEVAL | {"test": "pass"}, "no function `check`"),
        (HUMANEVAL | {"test": "def check(f):\n    pass"}, "no tests"),
        (HUMANEVAL | {"entry_point": 3}, "entry_point"),
        (MBPP | {"test_list": ["assert ("]}, "never closed"),
    ],
)
def test_a_bad_task_is_named_with_its_line(write_lines, record, cause):
    with pytest.raises(InputError, match=f"line 2.*{cause}"):
        list(read_benchmark(write_lines(MBPP, record)))
