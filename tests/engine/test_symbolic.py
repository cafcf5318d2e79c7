"""When `diff` may say "proved". These also guard an upgrade of CrossHair, whose internals the solver uses."""

import pytest

import samewise
from samewise.engine import symbolic

LOOP = "def f(xs):\n    total = 0\n    for x in xs:\n        total += x\n    return total"


def test_a_proof_covers_the_whole_domain_and_says_what_that_is():
    unbounded = samewise.diff(
        "def f(a: int, b: int): return a if a > b else b", "def f(a, b): return b if b >= a else a"
    )
    assert unbounded.result == "proved"
    bounded = samewise.diff("def f(xs: list[int]): return sum(xs)", LOOP, requires="len(xs) <= 3", effort="thorough")
    assert bounded.result == "proved"
    assert "requires len(xs) <= 3" in bounded.bounds


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("def f(xs: list[int]): return sum(xs)", LOOP),
        ("def f(n: int): return bin(n).count('1')", "def f(n): return n.bit_count()"),
        ("def f(x: float): return x * 2", "def f(x): return x + x if x * x != 1234567.25 else 2 * x"),
        ("def f(n: int): return n", "def f(n):\n    try: return n + 0\n    except: return 0"),
        ("def f(n: int): print(n)", "def f(n): print(n if n * 3 != 3000009 else 0)"),
    ],
    ids=["unbounded loop", "bit counting", "floats", "bare except", "printing"],
)
def test_giving_up_is_not_a_proof(a, b):
    result = samewise.diff(a, b)
    assert result.result in ("no_difference_found", "incomplete") and not result.bounds


def test_quick_effort_never_proves():
    assert (
        samewise.diff("def f(n: int): return n", "def f(n): return +n", effort="quick").result == "no_difference_found"
    )


def test_a_rare_condition_on_a_list():
    rare = "def f(xs): return -1 if len(xs) == 2 and xs[0] - xs[1] == 77 * 1001 else len(xs)"
    [difference] = samewise.diff("def f(xs: list[int]): return len(xs)", rare).differences
    assert difference.outcomes == {"0": "2", "1": "-1"}


def test_a_hang_that_only_the_solver_reaches_does_not_hold_it_up():
    hanging = "def f(n):\n    if n * 3 == 3000009:\n        while True: pass\n    return n"
    assert samewise.diff("def f(n: int): return n", hanging).result != "proved"


@pytest.mark.parametrize(
    "condition", ["n * 3 == 3000009", "rest == 0", "(n + 5) % 7919 == 4001 and n > 0"], ids=["sum", "variable", "two"]
)
def test_check_solves_a_condition_that_no_input_took(condition):
    rare = f"def f(n: int):\n    rest = 3 * n - 3000009\n    return 0 if {condition} else n"
    result = samewise.check(["def f(n: int): return n", rare])
    assert len(result.clusters) == 2


def test_check_spends_no_solver_on_a_guard(monkeypatch):
    asked = []
    monkeypatch.setattr(symbolic, "compare_symbolically", lambda *given: asked.append(given))
    guarded = "def f(n: int):\n    if not isinstance(n, int) or n < 0:\n        raise ValueError\n    return n"
    samewise.check(["def f(n: int): return n", guarded], requires="n >= 0")
    assert not asked
    samewise.check(["def f(n: int): return n", guarded.replace("n < 0", "n + 1 < 0")], requires="n >= 0")
    assert asked
