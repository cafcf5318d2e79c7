import pytest

from samewise.core.problem import Problem, Sample
from samewise.programs import extract

CODE = "import sys\nBASE = min(2, sys.maxsize)  # two\n\ndef scale(xs):\n  # each\n  return [BASE * x for x in xs]\n"


def program(code):
    return extract(Problem(samples=(Sample(code),), entry_point="scale"))[1][0]


@pytest.mark.parametrize(
    "demo",
    [
        "# Example:\nprint(scale([1]))  # [2]\n",
        "assert scale([]) == []\n",
        "scale([1])\n",
        "xs = [1, 2]\nresult = scale(xs)\nprint(result)\n",
        "xs = []\nxs.append(1)\nprint(scale(xs))\n",
        "xs = input().split()\nys = sorted(xs)\n",
        "data = sys.stdin.read()\nsys.stdout.write(data)\n",
        "cases = [[1], [2]]\nfor x in cases:\n    print(scale(x))\n",
        "try:\n    scale(None)\nexcept TypeError:\n    pass\n",
        "if __name__ == '__main__':\n    BASE = 3\n",
        "def main():\n    print(scale([1]))\nmain()\n",
        "import unittest\nclass T(unittest.TestCase):\n    def test(self):\n        scale([])\nunittest.main()\n",
        "import doctest\ndoctest.testmod()\n",
    ],
)
def test_what_only_tries_the_function_out_is_kept_apart(demo):
    found = program(CODE + demo)
    assert (found.source, found.demo) == (CODE, demo)


@pytest.mark.parametrize(
    "code",
    [
        CODE + "sys.setrecursionlimit(5000)\nUNUSED = 1\n",
        "def scale(n):\n    return helper(n)\n\ndef helper(n):\n    print(n)\n    return n * LATE\nLATE = 2\n",
        "N = 5\nT = [1] * N\nfor i in range(1, N):\n    T[i] = 2 * T[i - 1]\ndef scale(n):\n    return T[n]\n",
        "T = []\ndef fill():\n    T.append(2)\nfill()\ndef scale(n):\n    return T[0] * n\n",
        "def init():\n    global K\n    K = 2\ninit()\ndef scale(n):\n    return K * n\n",
        "M = {}\ndef scale(n):\n    return M.get(n, n)\nfor i in range(3):\n    M[i] = scale(i) + 1\n",
        "import functools\ndef scale(n):\n    return n\nscale = functools.cache(scale)\n",
        "from functools import singledispatch\n@singledispatch\ndef scale(n):\n    return n\n"
        "@scale.register\ndef _(n: str):\n    return 0\n",
        "K = 2\nclass C:\n    K = K\ndef scale(n):\n    def inner(K):\n        return K\n    return C.K * n\n",
    ],
)
def test_constants_tables_and_helpers_stay_as_written(code):
    found = program(code + "for i in range(2):\n    print(scale(i))\n")
    assert found.source == code


def test_a_constant_that_the_demo_also_uses_stays():
    assert program(CODE + "print(scale([BASE]), sys.argv)\n").source == CODE


def test_a_class_is_kept_apart_from_its_trial_run():
    code = "class Solution:\n    def scale(self, n):\n        return 2 * n\n"
    found = program(code + "s = Solution()\nprint(s.scale(1))\n")
    assert (found.source, found.demo) == (code, "s = Solution()\nprint(s.scale(1))\n")
