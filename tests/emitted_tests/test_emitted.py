"""Each scenario's first program is taken as the chosen one. One real pytest then runs all the emitted tests."""

import ast
import os
import re
import subprocess
import sys
from collections import defaultdict
from dataclasses import replace

import pytest

from samewise.core.errors import InputError
from samewise.core.problem import Problem, Sample
from samewise.core.settings import Settings
from samewise.emitted_tests import write_tests
from samewise.engine.checking import study

HOSTILE = "'''\"\"\"\\\r\nraise SystemExit\n\x00\u2028\ud800"
POINT = "from dataclasses import dataclass\n@dataclass\nclass P:\n    x: int\n"
STACK = """class Stack:
    def __init__(self): self.items = []
    def push(self, x: int): self.items.append(x)
    def pop(self): return self.items.pop({})
"""
LINKED = """class Solution:
    def size(self, head: Optional[ListNode]) -> Optional[ListNode]:
        return {}
"""


def functions(signature, *bodies, above=""):
    return [f"{above}def f({signature}):\n    {body}\n" for body in bodies]


SCENARIOS = {
    "numbers": functions("x: int", "return abs(x)", "return x", "return max(x, 0)", "return 12 // x"),
    "floats": functions(
        "x: int", "return [x / 3, {'k': (float('nan'), 1e999)}]", "return [x / 3 + 1e-4, {'k': (float('nan'), 1e999)}]"
    ),
    "exceptions": functions(
        "x: int",
        "if x < 0: raise LookupError\n    return x",
        "if x < 0: raise KeyError\n    return x",
        "return x",
    ),
    "own exception": functions(
        "x: int", "if x < 0: raise Bad\n    return x", "return x", above="class Bad(Exception): ...\n"
    ),
    "in place": functions("xs: list[int]", "xs.sort()", "xs.sort(reverse=True)", "sorted(xs)", "return sorted(xs)"),
    "no effect": functions(
        "program: list[int]", "assert sorted(program) is not None", "program.sort()", "print(program)"
    ),
    "printing": functions("x: int", "print(x)", "print(abs(x))"),
    "containers": functions(
        "x: int", "return {frozenset({x})}", "return [frozenset({x})]", "return {frozenset({x}): 1}.keys()"
    ),
    "generator": functions(
        "x: int", "if x < 0: raise ValueError\n    yield x", "if x < 0: raise ValueError\n    return [x]", "yield x"
    ),
    "objects": functions("p: P", "return P(p.x + 1)", "return P(abs(p.x) + 1)", above=POINT),
    "liar": functions(
        "x: int", "return x", "return Yes()", above="class Yes:\n    def __eq__(self, other): return True\n"
    ),
    "dates": functions("day: date", "return day.month", "return day.day", above="from datetime import date\n"),
    "hostile": functions(
        "x: int",
        f"return {HOSTILE!r} * (x > 0)",
        f"return {HOSTILE!r}",
        "raise type('X\\nraise SystemExit', (Exception,), {})()",
    ),
    "huge": functions("x: int", "return 10**5000 + (x > 0)", "return 10**5000"),
    "async": [f"async def f(x: int):\n    return {each}\n" for each in ("x + 1", "abs(x) + 1")],
    "endless": functions("x: int", "return x", "while x < 0: x -= 1\n    return x"),
    "method": [
        f"class Solution:\n    def top(self, xs: List[int]) -> int:\n        return {each}\n"
        for each in ("max(xs, default=-inf)", "max(Counter(xs), default=0)")
    ],
    "linked": [LINKED.format(each) for each in ("head and head.next", "head")],
    "class": [STACK.format(each) for each in ("", "0")],
    "script": [f"a, b = map(int, input().split())\nprint({each})\n" for each in ("a + b", "a + b - (a > b)")],
}
PROMPTS = {"script": "Sample Input 1\n1 2\n\nSample Output 1\n3\n"}


def emitted(programs, prompt=""):
    problem = Problem(samples=tuple(map(Sample, programs)), prompt=prompt)
    result, analysis = study(problem, Settings(effort="quick"))
    return result, write_tests(replace(result, chosen=0), analysis, "program.py")


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    """For each scenario, what pytest said of each test on each program."""
    folder = tmp_path_factory.mktemp("emitted")
    texts = {}
    for name, programs in SCENARIOS.items():
        result, tests = emitted(programs, PROMPTS.get(name, ""))
        texts[name] = result, tests
        for number, program in enumerate(programs):
            (place := folder / f"{name.replace(' ', '_')}_{number}").mkdir()
            (place / "program.py").write_text(program)
            (place / "test_it.py").write_text(tests.text, encoding="utf-8")
    command = [sys.executable, "-m", "pytest", "-v", "--import-mode=importlib", "--tb=no", "--assert=plain"]
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    report = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True).stdout
    said = defaultdict(set)
    for name, number, word in re.findall(r"(?m)^(\w+)_(\d)/test_it.py::\w+ ([A-Z]+)", report):
        said[name.replace("_", " "), int(number)].add(word)
    return texts, said


@pytest.mark.parametrize("name", SCENARIOS)
def test_the_tests_pass_on_the_chosen_program_and_fail_on_every_other_cluster(outcomes, name):
    (result, tests), said = outcomes[0][name], outcomes[1]
    assert result.scores.clusters == len(SCENARIOS[name])
    assert said[name, 0] == {"PASSED"}, tests.text
    for number in range(1, len(SCENARIOS[name])):
        assert "FAILED" in said[name, number], tests.text
    assert not tests.passing_clusters
    assert len(tests.text.splitlines()) < 120


def test_disputed_inputs_are_marked_and_plain_values_need_only_pytest(outcomes):
    text = outcomes[0]["numbers"][1].text
    assert re.search(r"def test_confirm_1\(program\):\n    # CONFIRM: .*\n    #   1 of them: ", text)
    assert "import samewise" not in text and "from samewise" not in text


def test_hostile_text_adds_no_statement(outcomes):
    tree = ast.parse(outcomes[0]["hostile"][1].text)
    assert not any(isinstance(node, ast.Raise) for node in ast.walk(tree))


def test_a_program_that_answers_at_random_is_not_pinned():
    with pytest.raises(InputError, match="different answers"):
        emitted(functions("x: int", "return random.random()", above="import random\n"))


def test_the_tests_find_a_project_s_modules_under_src_as_the_sandbox_does(tmp_path):
    (tmp_path / "src").mkdir()
    (tmp_path / "src/rates.py").write_text("RATE = 3\n")
    (tmp_path / "program.py").write_text(source := "from rates import RATE\ndef f(x: int): return x * RATE\n")
    result, analysis = study(Problem(samples=(Sample(source),) * 2), Settings(effort="quick", project=str(tmp_path)))
    (tmp_path / "test_it.py").write_text(write_tests(result, analysis, "program.py", ".").text)
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path, env=environment, capture_output=True)
    assert done.returncode == 0, done.stdout
