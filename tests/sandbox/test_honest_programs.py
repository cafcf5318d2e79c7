"""Every ordinary way of reading, printing and ending works, input after input."""

import pytest

from samewise.core.encoding import decode
from samewise.core.program import Interface, Parameter
from samewise.core.values import Drained, Record

DOUBLERS = {
    "input": "print(int(input()) * 2)",
    "stdin.buffer": "import sys\nprint(int(sys.stdin.buffer.read()) * 2)",
    "open(0)": "print(int(open(0).read()) * 2)",
    "/dev/stdin": "print(int(open('/dev/stdin').read()) * 2)",
    "fileinput": "import fileinput\nfor line in fileinput.input(): print(int(line) * 2)",
    "os.read": "import os\nos.write(1, b'%d' % (int(os.read(0, os.fstat(0).st_size)) * 2))",
    "stdout.buffer": "import sys\nsys.stdout.buffer.write(b'%d' % (int(input()) * 2))",
    "unflushed file": "out = open(1, 'w')\nout.write(str(int(input()) * 2))",
    "rewrapped": "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer)\nprint(int(input()) * 2)",
    "closed": "import sys\nprint(int(input()) * 2)\nsys.stdout.close()\nsys.stdin.close()",
    "exit": "print(int(input()) * 2)\nexit()\nprint('no')",
    "sys.exit": "import sys\nprint(int(input()) * 2)\nsys.exit(0)",
    "os._exit": "import os\nprint(int(input()) * 2, flush=True)\nos._exit(0)",
    "atexit": "import atexit\natexit.register(print, int(input()) * 2)",
    "stderr": "import sys\nprint('noise', file=sys.stderr)\nprint(int(input()) * 2)",
    "main guard": "if __name__ == '__main__':\n    print(int(input()) * 2)",
    "local file": "import sys\ntry: sys.stdin = open('no.txt')\nexcept OSError: pass\nprint(int(input()) * 2)",
    "short sleep": "import time\ntime.sleep(0.01)\nprint(int(input()) * 2)",
    "thread": """
import sys, threading
sys.setrecursionlimit(10**6)
threading.stack_size(1 << 28)
def depth(n): return n and 1 + depth(n - 1)
threading.Thread(target=lambda: print(int(input()) * 2 + depth(100_000) - 100_000)).start()
""",
    "deep C recursion": """
import functools, resource, sys
resource.setrlimit(resource.RLIMIT_STACK, (resource.getrlimit(resource.RLIMIT_STACK)[1],) * 2)
sys.setrecursionlimit(10**6)
@functools.cache
def depth(n): return n and 1 + depth(n - 1)
DEEP = 50_000 if sys.version_info < (3, 12) else 400  # later versions cap recursion through C themselves
print(int(input()) * 2 + depth(DEEP) - DEEP)
""",
    "numpy": "import numpy as np\nprint(np.array([int(input())]).dot([2]))",
}


@pytest.mark.parametrize("source", DOUBLERS.values(), ids=DOUBLERS)
def test_script(run_program, source):
    outcomes = run_program(source, "21\n", "4\n", "0\n")
    assert [decode(outcome.text).strip() for outcome in outcomes] == ["42", "8", "0"]


def test_streams_imported_by_the_preamble_follow_each_input(run_program):
    outcomes = run_program("stdout.write(stdin.read())", "a", "b", preamble="from sys import *")
    assert [decode(outcome.text) for outcome in outcomes] == ["a", "b"]


def test_integers_of_100000_digits(run_program):
    assert decode(run_program("def f(n): return n + len(str(n))", (10**99_999,))[0].text) == 10**99_999 + 100_000
    assert decode(run_program("print(int(input()) + 1)", "9" * 100_000)[0].text).strip() == "1" + "0" * 100_000


def test_state_is_reset_between_inputs(run_program):
    source = "seen = []\ndef f(x, memo=[]):\n    seen.append(x); memo.append(x)\n    return len(seen) + len(memo)"
    assert [outcome.text for outcome in run_program(source, (1,), (2,), (3,))] == ["2", "2", "2"]


def test_rows_that_are_one_object_arrive_as_separate_rows(run_program):
    [outcome] = run_program("def f(grid):\n    grid[0][0] = 1\n    return grid", ([[0]] * 2,))
    assert decode(outcome.text) == [[1], [0]]


def test_a_method_has_leetcodes_imports_and_pythons_own_pow(run_program):
    source = "class Solution:\n    def go(self, xs: List[int]):\n        return pow(2, len(Counter(xs)), 3), inf"
    [outcome] = run_program(source, ([1, 1, 2],), interface=Interface("method", "go"))
    assert decode(outcome.text) == (1, float("inf"))


def test_keyword_only_parameters(run_program):
    interface = Interface("function", "f", (Parameter("a"), Parameter("b", keyword_only=True)))
    assert run_program("def f(a, *, b): return a - b", (5, 2), interface=interface)[0].text == "3"


def test_async_functions_and_generators(run_program):
    source = "import asyncio\nasync def f():\n    await asyncio.sleep(0)\n    return 7"
    assert run_program(source)[0].text == "7"
    assert decode(run_program("async def f():\n    yield 1\n    yield 2")[0].text) == Drained((1, 2))


def test_records_become_the_programs_own_objects(run_program):
    source = "from dataclasses import dataclass\n@dataclass\nclass P:\n    x: int\ndef f(p): return P(p.x + 1)"
    assert decode(run_program(source, (Record("P", {"x": 1}),))[0].text) == Record("P", {"x": 2})


def test_effects_are_recorded_when_nothing_is_returned_or_when_asked(run_program):
    assert run_program("def f(xs): xs.sort()", ([2, 1],))[0].aspects == (("arguments", "[[1,2]]"),)
    assert run_program("def f(xs): print(xs)", ([2, 1],))[0].aspects == (("output", '"[2, 1]\\n"'),)
    returning = "def f(xs):\n    xs.sort()\n    return 1"
    assert run_program(returning, ([2, 1],))[0].aspects == ()
    assert run_program(returning, ([2, 1],), all_aspects=True)[0].aspects == (("arguments", "[[1,2]]"),)


def test_coverage_tells_which_ways_conditions_went(run_program):
    source = "def f(x):\n    if x > 0 and x % 2:\n        return 1\n    return x == -3"
    outcomes = run_program(source, (1,), (3,), (2,), (-3,), (-1,), coverage="conditions")
    assert [outcome.text for outcome in outcomes] == ["1", "1", "false", "true", "false"]
    masks = [outcome.covered for outcome in outcomes]
    assert masks[0] == masks[1]
    assert len(set(masks)) == 4
    assert masks[0] | masks[2] | masks[3] | masks[4] == 0b1111111


@pytest.mark.parametrize(
    "source",
    [
        "n = 0\ndef f():\n    global n\n    n += 1\n    return n",
        "def f():\n    f.n = getattr(f, 'n', 0) + 1\n    return f.n",
        "def f():\n    setattr(f, 'n', getattr(f, 'n', 0) + 1)\n    return f.n",
        "def f():\n    f.__dict__.setdefault('n', []).append(1)\n    return len(f.n)",
        "def f(*, seen=([],)):\n    seen[0].append(1)\n    return len(seen[0])",
        "class A:\n    seen = []\ndef f():\n    A().seen.append(1)\n    return len(A.seen)",
        "class A:\n    n = 0\n    def go(self): type(self).n += 1\ndef f():\n    A().go()\n    return A.n",
        "import functools\n@functools.cache\ndef g(): return []\ndef f():\n    g().append(1)\n    return len(g())",
        "from sys import *\ndef f(): return setrecursionlimit(getrecursionlimit() * 2) or getrecursionlimit() // 2000",
        "import decimal\ndef f():\n    decimal.getcontext().prec += 1\n    return decimal.getcontext().prec - 28",
    ],
)
def test_no_way_of_keeping_state_carries_over(run_program, source):
    assert [outcome.text for outcome in run_program(source, (), (), ())] == ["1", "1", "1"]
