"""Small programs are edited at random, and samewise's verdict is held against a plain run of both versions.

The programs are this file's own, so they may run outside the sandbox.
"""

import ast
import asyncio
import contextlib
import copy
import io
import itertools
import time
from random import Random
from unittest import mock

import pytest

import samewise

REQUIRES = "-3 <= n <= 3 and len(xs) <= 2 and all(-2 <= x <= 2 for x in xs)"
LISTS = [list(each) for size in range(3) for each in itertools.product(range(-2, 3), repeat=size)]
CALLS = [f"f({n}, {xs})" for n in range(-3, 4) for xs in LISTS]

# Each part of a program has spellings that behave alike, and rivals that do not, or not always.
PARTS = {
    "head": (["def f(n: int, xs: list[int]):"], ["async def f(n: int, xs: list[int]):"]),
    "top": (["pass", "pass  # no time to print"], ["kept = []"]),
    "count": (["k = n + n", "k = 2 * n", "k = n << 1"], ["k = n * n", "k = 2.0 * n", "k = n + n + (n == 3)"]),
    "flag": (["ok = n > 0", "ok = not n <= 0"], ["ok = n >= 0", "ok = int(n > 0)", "ok = n > 0 and n"]),
    "items": (
        ["ys = list(xs)", "ys = xs[:]", "ys = [x for x in xs]"],
        ["ys = xs", "ys = sorted(xs)", "ys = tuple(xs)"],
    ),
    "effect": (["pass", "xs[:] = xs"], ["xs.reverse()", "print(n)", "xs.append(0) if n == -2 else None"]),
    "rows": (["rows = [[k], [k]]", "rows = [[k] for _ in range(2)]"], ["rows = [[k]] * 2"]),
    "guard": (["if n == 1: raise ValueError('a')", "if n == 1: raise ValueError('b')"], ["if n == 1: raise KeyError"]),
    "answer": (
        ["return {'ok': ok, 'ys': ys, 'rows': rows}"],
        ["return {'ys': ys, 'ok': ok, 'rows': rows}", "return {'ok': ok, 'ys': ys, 'rows': rows, 'n': n}"],
    ),
}


def written(parts):
    head, top, *body = parts.values()
    if top == "kept = []":
        body.insert(1, "kept.append(n); k += len(kept) - 1")
    return "\n".join([top, head, *(f"    {line}" for line in body)])


def pair(seed):
    rng = Random(seed)
    first = {name: rng.choice(alike) for name, (alike, _) in PARTS.items()}
    second = {name: rng.choice(alike) for name, (alike, _) in PARTS.items()}
    if seed % 3:
        name = list(PARTS)[seed // 3 % len(PARTS)]
        second[name] = rng.choice(PARTS[name][1])
    return written(first), written(second)


def seen(program, code):
    """All that a caller could see of the code's last line, by means that share nothing with samewise's."""
    names = {}
    exec(program, names)
    function, given = names["f"], []
    names["f"] = lambda *args, **keywords: (given.append((args, keywords)), function(*args, **keywords))[1]
    *earlier, last = ast.parse(code).body
    printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(printed), mock.patch.dict(vars(time)):  # Its set-up may stop the clock.
            exec(ast.unparse(ast.Module(earlier, [])), names)
            value = eval(ast.unparse(last), names)
            if asyncio.iscoroutine(value):
                value = ["awaited", asyncio.run(value)]
    except Exception as error:
        value = type(error).__name__
    whole, memo = [value, given], {}
    copy.deepcopy(whole, memo)  # It copies each object once, so the memo counts those that are distinct.
    return repr(whole), sum(isinstance(each, list) for each in memo.values()), printed.getvalue()


@pytest.mark.parametrize("seed", range(54))
def test_no_proof_is_false_and_every_difference_replays(seed):
    old, new = pair(seed)
    result = samewise.diff(old, new, requires=REQUIRES, seed=seed)
    scenarios = (code for call in CALLS for code in (call, f"{call}\n{call}"))
    differs = any(seen(old, code) != seen(new, code) for code in scenarios)
    assert (result.result == "differs") == differs
    for difference in result.differences:
        assert seen(old, difference.input) != seen(new, difference.input)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("n > 0", "(n > 0) + 0 if n * 7 == 21077 else n > 0"),
        ("[[n], [n]]", "[[n]] * 2 if n * 7 == 21077 else [[n], [n]]"),
        ("{'a': n, 'b': 0}", "{'b': 0, 'a': n} if n * 7 == 21077 else {'a': n, 'b': 0}"),
    ],
    ids=["types", "sharing", "order"],
)
def test_the_solver_sees_each_aspect_that_it_proves(old, new):
    old, new = (f"def f(n: int): return {each}" for each in (old, new))
    assert samewise.diff(old, old + "  # again").result == "proved"
    assert [each.input for each in samewise.diff(old, new).differences] == ["f(3011)"]
