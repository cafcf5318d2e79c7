import pytest

import samewise
from samewise import InputError


def shown(a, b, **arguments):
    return [
        (each.input, each.outcomes["0"], each.outcomes["1"]) for each in samewise.diff(a, b, **arguments).differences
    ]


def test_a_crash_against_an_answer():
    assert shown("def f(xs): return sum(xs) and xs[0] or 0", "def f(xs): return xs[0] if sum(xs) or not xs else 0") == [
        ("f([])", "0", "raises IndexError")
    ]


def test_changes_to_arguments_always_count():
    [(call, first, second)] = shown(
        "def f(xs: list[int]): return sorted(xs)", "def f(xs):\n    xs.sort()\n    return xs"
    )
    assert (call, first, second) == (
        "f([2, 1])",
        "[1, 2]",
        "[1, 2], where result is xs, and leaves its arguments as [1, 2]",
    )


def test_the_type_of_a_raise_counts_and_its_message_does_not():
    def guard(error):
        return f"def f(n: int):\n    if n < 0: raise {error}\n    return n"

    assert shown(guard("ValueError('a')"), guard("ValueError('b')")) == []
    assert shown(guard("ValueError"), guard("TypeError")) == [("f(-1)", "raises ValueError", "raises TypeError")]


def test_a_hang_is_a_difference_and_slowness_is_not():
    assert shown("def f(x: int):\n    while x == 5: pass\n    return x", "def f(x): return x", effort="quick") == [
        ("f(5)", "does not finish in time", "5")
    ]
    slow = "def f(n: int): return n if n < 2 else f(n - 1) + f(n - 2)"
    fast = "def f(n):\n    a, b = 0, 1\n    for _ in range(n): a, b = b, a + b\n    return a"
    assert shown(slow, fast, requires="0 <= n <= 60") == []


def test_counting_to_a_large_constant_is_not_a_hang():
    loop, formula = (
        "def f(n: int): return sum(i for i in range(n)) % 1000000007",
        "def f(n): return max(n, 0) * (n - 1) // 2 % 1000000007",
    )
    assert shown(loop, formula) == []


def test_changed_lines_that_no_input_reached_are_named():
    def guarded(inside, outside):
        head = "import zlib\ndef f(s: str):\n    if zlib.crc32(s.encode()) == 7:"
        return f"{head}\n        return {inside}\n    return {outside}"

    result = samewise.diff(guarded(1, "s"), guarded(2, "s[:]"), effort="quick")
    assert (result.changed, result.unreached) == (("return 2", "return s[:]"), ("return 2",))


def test_an_example_that_both_fail_does_not_cut_the_search_short():
    plain, planted = "def f(n: int): return n", "def f(n): return n if n != 987654321 else 0"
    assert shown(plain, planted, examples=["f(1) == 2"], effort="quick") == [("f(987654321)", "987654321", "0")]


def test_lost_precision():
    assert shown("def f(n: int): return abs(n) // 3", "def f(n): return int(abs(n) / 3)")


def test_defaults_are_compared_and_a_memo_is_left_alone():
    assert shown("def f(x: int, k: int = 1): return x * k", "def f(x, k=2): return x * k") == [("f(1)", "1", "2")]
    assert shown("def f(x: int, memo=None): return (memo or x) + 1", "def f(x, memo=None): return x + 1") == []


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("a, b = map(int, input().split())\nprint(a + b)", "a, b = map(int, input().split())\nprint(a | b)", "1 1\n"),
        (
            "input()\nprint(len(input().split()))",
            "int(input())\nprint(len(set(map(int, input().split()))))",
            "2\n0 0\n",
        ),
        ("print(input().lower())", "print(input())", "A\n"),
    ],
)
def test_scripts_with_no_statement(one, other, expected):
    [(stdin, _, _)] = shown(one, other)
    assert [len(line.split()) for line in stdin.splitlines()] == [len(line.split()) for line in expected.splitlines()]


def test_programs_own_equality_is_not_believed():
    box = "class Box:\n    def __init__(self, v): self.v = v\n    def __eq__(self, other): return True\n"
    assert shown(box + "def f(n: int): return Box(n)", box + "def f(n: int): return Box(abs(n))", entry_point="f") == [
        ("f(-1)", "Box(v=-1)", "Box(v=1)")
    ]


@pytest.mark.parametrize(
    ("a", "b", "arguments", "message"),
    [
        ("def f(x): return (", "def f(x): return x", {}, "first program cannot be run"),
        ("def f(x): return x / 0", "def f(x): return x // 0", {}, "no input was found that both"),
        ("def f(x): return x", "def f(x): return +x", {"requires": "False"}, "no input was found that is allowed"),
        ("import time\ndef f(): return time.process_time_ns()", "def f(): return 0", {}, "different answers"),
    ],
)
def test_what_cannot_be_compared_is_an_error_not_a_match(a, b, arguments, message):
    with pytest.raises(InputError, match=message):
        samewise.diff(a, b, effort="quick", **arguments)
