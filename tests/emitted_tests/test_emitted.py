"""Each scenario's first program is taken as the chosen one. One real pytest then runs all the emitted tests."""

import ast
import datetime
import http.client
import os
import re
import subprocess
import sys
import time
from collections import defaultdict
from dataclasses import replace

import pytest

from samewise.core.errors import InputError
from samewise.core.problem import Problem, Sample
from samewise.core.settings import Settings
from samewise.emitted_tests import write_tests
from samewise.engine.checking import study
from samewise.testing import Reply, stand_ins

HOSTILE = "'''\"\"\"\\\r\nraise SystemExit\n\x00\u2028\ud800"
PYPLOT = "import matplotlib.pyplot as plt\n"
POINT = "from dataclasses import dataclass\n@dataclass\nclass P:\n    x: int\n"
STACK = """class Stack:
    def __init__(self): self.items = []
    def push(self, x: int): self.items.append(x)
    def pop(self): return self.items.pop({})
"""
BAG = """class Bag:
    def __init__(self, size: int): self._items, self.size = [], size
    def add(self, xs: list[int]):
        self._items += xs
        return self
    def __len__(self): return len(self._items)
    def __iter__(self): return iter(self._items)
    def __enter__(self): return self
    def __exit__(self, *_): self._items.clear()
    async def total(self): return sum(self._items{})
    @property
    def first(self): return self._items[0]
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
    "bag": [BAG.format(each) for each in ("", "[1:]")],
    "class": [STACK.format(each) for each in ("", "0")],
    "frames": functions(
        "x: int",
        *(
            f"return pd.DataFrame({{'a': [{each}, 1], 'b': ['u', None]}}).set_index('a', drop=False), 1"
            for each in ("x", "x % 2")
        ),
        above="import pandas as pd\n",
    ),
    "series": functions(
        "x: int", "return pd.Series([x / 3], name='n')", "return pd.Series([x % 2 / 3])", above="import pandas as pd\n"
    ),
    "arrays": functions(
        "x: int",
        "return np.full(2, x / 3)",
        "return np.full(2, x % 2 / 3)",
        "return x / 3",
        above="import numpy as np\n",
    ),
    "chart": functions(
        "x: int",
        *(f"plt.title('Mine'); plt.plot([0, {each}]); return plt.gca()" for each in ("x", "x + 1")),
        above=PYPLOT,
    ),
    "drawn": functions("x: int", "plt.bar(['a'], [x])", "plt.bar(['a'], [x + 1])", above=PYPLOT),
    "state": [f"N = 0\ndef f():\n    global N\n    N += 1\n    return {each}\n" for each in ("N", "1")],
    "later call": [
        f"def f(x: int, seen={each}):\n    seen = [] if seen is None else seen\n"
        "    seen.append(x)\n    return len(seen) + x\n"
        for each in ("None", "[]")
    ],
    "callback": functions(
        "xs: list[int], keep: Callable[[int], bool]",
        "return [x for x in xs if keep(x)]",
        "return [x for x in xs if not keep(x)]",
        above="from typing import Callable\n",
    ),
    "kept argument": functions("xs: list[int]", "return sorted(xs)", "xs.sort(); return list(xs)"),
    "order": functions("x: int", "return {'a': x, 'b': 1}", "return {'b': 1, 'a': x}"),
    "types": functions(
        "x: int",
        "return {'a': x}",
        "return defaultdict(int, a=x)",
        "return {'a': float(x % 9)}",
        above="from collections import defaultdict\n",
    ),
    "sharing": functions("x: int", "return [[x], [x]]", "return [[x]] * 2"),
    "logs": functions(
        "x: int",
        "log.warning('x is %s', x)",
        "log.info('x is %s', x)",
        "warnings.warn(str(x))",
        above="import logging, warnings\nlog = logging.getLogger('a')\n",
    ),
    "reads": functions("path: str", "return len(open(path).readlines())", "return len(open(path).read())"),
    "writes": functions(
        "x: int",
        "json.dump([x], open('out.json', 'w'))",
        "open('out.csv', 'w').write(f'{x},1')",
        "open('out.json', 'w').write('0')",
        above="import json\n",
    ),
    "table": functions("x: int", "open('out.csv', 'w').write(f'{x},1')", "open('out.csv', 'w').write(f'{x},2')"),
    "clock": functions(
        "days: int",
        "sleep(1); return date.today() + timedelta(days % 9), datetime.now().hour",
        "return date.today(), datetime.now().hour",
        above="from datetime import *\nfrom time import sleep\n",
    ),
    "requests": functions(
        "x: int",
        *(f"return urlopen(f'http://shop.test/{each}/{{x}}').status" for each in ("items", "users")),
        above="from urllib.request import urlopen\n",
    ),
    "commands": functions(
        "x: int",
        *(f"return subprocess.run(['no-such-tool', '{each}', str(x)]).returncode" for each in ("-a", "-b")),
        above="import subprocess\n",
    ),
    "script": [f"a, b = map(int, input().split())\nprint({each})\n" for each in ("a + b", "a + b - (a > b)")],
}
PROMPTS = {
    "script": "Sample Input 1\n1 2\n\nSample Output 1\n3\n",
    "state": "Each call returns the next id.",
    "kept argument": "Sort it. Do not modify the input.",
    "order": "Return a dictionary, with its keys in this key order.",
    "chart": "Plot a line from 0 to x.",
    "types": "Return a plain dict.",
    "sharing": "The rows must be independent.",
    "clock": "That many days from today.",
}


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
        _, tests = texts[name] = emitted(programs, PROMPTS.get(name, ""))
        for number, program in enumerate(programs):
            module = f"{name.replace(' ', '_')}_{number}"
            (folder / f"{module}.py").write_text(program)
            text = tests.text.replace("from program ", f"from {module} ").replace("program.py", f"{module}.py")
            (folder / f"test_{module}.py").write_text(text, encoding="utf-8")
    report = run_pytest(folder, "-v", "--tb=no", "--assert=plain").stdout
    said = defaultdict(set)
    for name, number, word in re.findall(r"(?m)^test_(\w+)_(\d).py::\w+ ([A-Z]+)", report):
        said[name.replace("_", " "), int(number)].add(word)
    return texts, said, folder


def run_pytest(folder, *words, **variables):
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"} | variables
    command = [sys.executable, "-m", "pytest", *words]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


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
    assert re.search(r"def test_f_returns_1_for_x_minus_1\(\):\n    # CONFIRM: .*\n    #   1 of them: ", text)
    assert "from program import f\n" in text
    assert "import samewise" not in text and "from samewise" not in text


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("frames", "pd.testing.assert_frame_equal("),
        ("series", "assert_series_equal("),
        ("arrays", "np.testing.assert_allclose("),
        ("objects", "== P(x="),
    ],
)
def test_values_are_stated_as_their_libraries_would(outcomes, name, words):
    assert words in outcomes[0][name][1].text
    assert "samewise.testing" not in outcomes[0][name][1].text


def test_no_test_leaves_a_file_where_pytest_runs(outcomes):
    assert {path.suffix for path in outcomes[2].iterdir() if path.is_file()} == {".py"}


@pytest.mark.parametrize("name", ["numbers", "state"])
def test_another_program_can_be_tried(outcomes, name):
    assert run_pytest(outcomes[2], f"test_{name}_1.py", SAMEWISE_PROGRAM=f"{name}_0.py").returncode == 0


def test_the_stand_ins_are_taken_out_again():
    before = time.time, os.system, http.client.HTTPConnection.connect
    with stand_ins(now=0.0, replies=[Reply(200)], outcomes=[Reply(3)]) as world:
        time.sleep(86400)
        assert (datetime.date.today(), subprocess.call(["no-such-tool"])) == (datetime.date(1970, 1, 2), 3)
        assert (world.waited, world.commands) == (86400, ["no-such-tool"])
    assert (time.time, os.system, http.client.HTTPConnection.connect) == before
    assert datetime.datetime.now().year > 1970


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
    done = run_pytest(tmp_path)
    assert done.returncode == 0, done.stdout
