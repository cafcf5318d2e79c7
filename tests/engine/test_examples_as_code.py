import pytest

import samewise


def statuses(programs, **arguments):
    return [sample.status for sample in samewise.check(programs, effort="quick", **arguments).samples]


UTC = "import datetime as d\ndef f(t): return t.{}"
CASES = {
    "a lambda": ("def f(xs, key): return {}(xs, key=key)", "max", "min", "f([1, -3], lambda x: abs(x)) == -3"),
    "an aware datetime": (
        UTC,
        "astimezone(d.UTC)",
        "replace(tzinfo=d.UTC)",
        "f(datetime(2024, 1, 1, 9, tzinfo=timezone(timedelta(hours=2)))) == datetime(2024, 1, 1, 7, tzinfo=UTC)",
    ),
    "an attribute": ("def f(n): return complex({})", "0, n", "n, 0", "f(2).imag == 2"),
    "a generator in a list": ("def f(n): yield from range({})", "n", "n + 1", "list(f(2)) == [0, 1]"),
    "a generator for a list": ("def f(n): yield from range({})", "n", "n + 1", "f(2) == [0, 1]"),
    "set-up": ("def f(xs): xs.{}()", "sort", "reverse", "xs = [2, 3, 1]\nf(xs)\nassert xs == [1, 2, 3]"),
    "a claim": ("def f(n): return n * {}", "2", "-2", "3 < f(2) <= 4"),
    "a raise": ("def f(action): return {}", "action()", "0", "f(lambda: int('x')) raises ValueError"),
    "await": ("async def f(n): return n + {}", "1", "2", "await f(1) == 2"),
    "a returned function": ("def f(n): return lambda m: n {} m", "+", "-", "f(1)(2) == 3"),
    "further arguments": ("def f(*xs, **named): return sum(xs) {} len(named)", "+", "-", "f(1, 2, z=0) == 4"),
    "a small number": ("def f(n): return n * {}", "1e-12", "3e-12", "f(2) == 2e-12"),
}


@pytest.mark.parametrize(("template", "right", "wrong", "example"), CASES.values(), ids=CASES)
def test_a_users_example_is_python(template, right, wrong, example):
    assert statuses([template.format(right), template.format(wrong)], examples=[example]) == ["ok", "fails_example"]


def test_a_value_that_equals_anything_passes_no_example():
    liar = "class Any:\n    def __eq__(self, other): return True\ndef f(n): return Any()"
    assert statuses([liar], entry_point="f", examples=["f(2) == range(2)"]) == ["fails_example"]


DOCTEST = """Count the words.

    >>> import io
    >>> text = io.StringIO(
    ...     'a b a')
    >>> counts = f(text)
    >>> counts['a']
    2
    >>> for word in sorted(counts):
    ...     print(word, counts[word])
    a 2
    b 1
    >>> f(None)
    Traceback (most recent call last):
    AttributeError: no file
"""
COUNTING = "import collections\ndef f(file): return collections.Counter({})"


def test_a_doctest_with_set_up_and_several_lines():
    programs = [COUNTING.format("file.read().split()"), COUNTING.format("file.read()")]
    result = samewise.check(programs, prompt=DOCTEST, effort="quick")
    assert [sample.status for sample in result.samples] == ["ok", "fails_example"]
    assert result.explanation.examples == 3


@pytest.mark.parametrize(
    "doctest", [">>> f(some_number)\n2", ">>> f(1).nothing\n2", ">>> f(1\n2", ">>> type(f(1))\n<type 'long'>"]
)
def test_a_broken_doctest_condemns_nobody(doctest):
    programs = ["def f(n: int): return n + 1", "def f(n): return 1 + n"]
    assert statuses(programs, prompt=f"Write f(n), which adds one.\n{doctest}") == ["ok", "ok"]


def test_a_doctest_that_no_program_passes_forbids_accepting():
    programs = ["def f(n: int): return [n + 1]", "def f(n): return [1 + n]"]
    result = samewise.check(programs, prompt="Write f(n).\n>>> f(1)[0]\n3", min_confidence=0)
    assert result.verdict == "abstain" and "f(1)[0]" in result.reason


def test_a_scripts_lines_count_where_its_example_shows_lines():
    programs = ["print(*input().split())", "print(*input().split(), sep='\\n')"]
    assert statuses(programs, examples=[r"1 2 => 1\n2"]) == ["fails_example", "ok"]
    assert statuses(programs, examples=["1 2 => 1 2"]) == ["ok", "ok"]
