"""The quality of the search: differences planted where each stage must find them, and where none may be reported."""

import pytest

import samewise

TOTAL = "def f(xs: list[int]) -> int: return sum(xs)"
BOUNDS = "Constraints:\n1 <= xs.length <= 10^5\n1 <= xs[i] <= 10^9\n"


def found(a, b, **arguments):
    return [each.input for each in samewise.diff(a, b, **arguments).differences]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("parameters", "one", "other", "smallest"),
    [
        ("age: int", "age >= 65", "age > 65", "f(65)"),
        ("n: int", "n", "n if n != 987654321 else 0", "f(987654321)"),
        ("xs: list[int]", "len(xs)", "min(len(xs), 300)", None),
        ("xs: list[int]", "len(xs)", "len(set(xs))", "f([1, 1])"),
        ("xs: list[int]", "xs and xs.index(max(xs))", "xs and max(zip(xs, range(99)))[1]", "f([1, 1])"),
        ("s: str", "s.split()", "s.split(' ') if s else []", "f(' ')"),
        ("s: str", "s == s[::-1]", "s.lower() == s[::-1].lower()", None),
        ("s: str", "s in ('north', 'south')", "s == 'north'", "f('south')"),
        ("s: str", r"bool(re.match(r'\w+@\w+\.com', s))", r"bool(re.match(r'\w+@\w+\.com$', s))", None),
        ("users", "[u['name'] for u in users if u['age'] > 18]", "[u['name'] for u in users if u['age'] > 17]", None),
        ("a: int, b: int", "a // (b or 1)", "int(a / (b or 1))", None),
        ("x: float", "round(x)", "int(x + 0.5) if x > 0 else round(x)", "f(0.5)"),
    ],
)
def test_at_a_boundary(parameters, one, other, smallest, seed):
    [call] = found(
        f"import re\ndef f({parameters}): return {one}", f"import re\ndef f({parameters}): return {other}", seed=seed
    )
    assert smallest in (None, call)


def test_at_a_constant_that_only_a_solver_finds():
    plain, planted = "def f(n: int): return n * 2", "def f(n: int): return n + n if n * 7 + 3 != 7000024 else 0"
    assert found(plain, planted, effort="quick") == []
    assert found(plain, planted) == ["f(1000003)"]
    result = samewise.check([plain, planted, "def f(n: int): return n << 1"])
    assert [each.input for each in result.differences] == ["f(1000003)"]


def test_at_large_values():
    assert found(TOTAL, "def f(xs): return sum(xs) % (3 * 2**29)", prompt=BOUNDS)


@pytest.mark.parametrize("how", [{"prompt": BOUNDS}, {"requires": "xs and min(xs) > 0"}])
def test_outside_the_domain_nothing_is_reported(how):
    careless = "def f(xs): return xs[0] + sum(abs(x) for x in xs[1:] if x * 3 != -3000009)"
    assert found(TOTAL, careless)
    assert found(TOTAL, careless, **how) == []
    assert samewise.check([TOTAL, careless], **how).scores.clusters == 1


def test_at_large_size_slow_programs_are_marked_and_a_fast_one_is_chosen():
    quadratic = "def f(xs: list[int]): return sum(xs[i] not in xs[:i] for i in range(len(xs)))"
    recursive = "def f(xs, i=0, seen=None):\n    seen = seen or {0}\n    return len(seen) - 1 if i == len(xs) else "
    recursive += "f(xs, i + 1, seen.add(xs[i]) or seen)"
    result = samewise.check([quadratic] * 3 + [recursive, "def f(xs): return len(set(xs))"], prompt=BOUNDS)
    assert [sample.status for sample in result.samples] == ["too_slow"] * 4 + ["ok"]
    assert "stack" in result.samples[3].detail
    assert result.chosen == 4


def test_the_time_limit_sets_the_bar():
    programs = ["def f(n: int): return sum(i for i in range(n))", "def f(n: int): return n * (n - 1) // 2"]
    prompt = "Constraints:\n1 <= n <= 10^8"
    assert samewise.check(programs, prompt=prompt, time_limit=0.1).samples[0].status == "too_slow"
    assert samewise.check(programs, prompt=prompt, time_limit=1000).samples[0].status == "ok"
