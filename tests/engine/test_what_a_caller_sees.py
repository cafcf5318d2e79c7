"""Each kind of change that a caller could notice, beside a rewrite that none could."""

import pytest

import samewise

COUNTER = "TOTAL = 0\ndef f(n: int):\n    global TOTAL\n"
LOGS = "import logging\nlog = logging.getLogger(__name__)\n"
ACCOUNT = """
class Box:
    def __init__(self, n): self.{0} = {1}
    def get(self): return self.{0}
def f(n: int): return Box(n)
"""
RETRY = """
def f(times: int):
    def decorate(action):
        def wrapper(*args):
            for _ in range({}):
                try: return action(*args)
                except ZeroDivisionError: pass
            return action(*args)
        return wrapper
    return decorate
"""
REFUSING = "class No({}): pass\ndef f(n: int):\n    if n < 0: raise No\n    return n"
MANAGER = "import contextlib\n@contextlib.contextmanager\ndef f(d: dict[str, int]):\n    d['x'] = 1\n"
CACHED = "import functools\n@functools.cache\n"

# The original, a change to it, a faithful rewrite of it, and what the report of the change shows.
KINDS = {
    "a number's type": ("def f(n: int): return n * 2", "def f(n): return n * 2.0", "def f(n): return n + n", ".0"),
    "cleaning up after a block that fails": (
        MANAGER + "    try: yield\n    finally: del d['x']",
        MANAGER + "    yield\n    del d['x']",
        MANAGER + "    try: yield\n    finally: d.pop('x')",
        "raise LookupError",
    ),
    "a line's end under a regex": (
        "import re\ndef f(s: str): return bool(re.fullmatch(r'\\d+', s))",
        "import re\ndef f(s): return bool(re.match(r'\\d+$', s))",
        "import re\ndef f(s): return bool(re.match(r'\\d+\\Z', s))",
        "\\n",
    ),
    "the odds of a draw": (
        "import random\ndef f(): return random.random() < 0.3",
        "import random\ndef f(): return random.random() < 0.7",
        "import random\ndef f(): return random.randrange(10) > 6",
        "draws",
    ),
    "local time for universal": (
        "import datetime as d\ndef f(): return d.datetime.utcnow().hour",
        "import datetime as d\ndef f(): return d.datetime.now().hour",
        "import datetime as d\ndef f(): return d.datetime.now(d.UTC).hour",
        "tzset",
    ),
    "a set's type": (
        "def f(xs: list[int]): return set(xs)",
        "def f(xs): return frozenset(xs)",
        "def f(xs): return {*xs}",
        "frozenset",
    ),
    "maxlen": (
        "import collections as c\ndef f(xs: list[int]): return c.deque(xs[-2:], 2)",
        "import collections as c\ndef f(xs): return c.deque(xs[-2:])",
        "import collections as c\ndef f(xs): return c.deque(xs, maxlen=2)",
        "maxlen 2",
    ),
    "a default factory": (
        "import collections as c\ndef f(n: int): return c.defaultdict(int, a=n)",
        "import collections as c\ndef f(n): return c.defaultdict(list, a=n)",
        "import collections as c\ndef f(n): return c.defaultdict(lambda: 0, {'a': n})",
        "defaultdict of list",
    ),
    "an iterator that can be read again": (
        "def f(n: int): return (i for i in range(n % 5))",
        "def f(n): return range(n % 5)",
        "def f(n): return iter(range(n % 5))",
        "range",
    ),
    "the order of keys": (
        "def f(n: int): return {'a': n, 'b': 0}",
        "def f(n): return {'b': 0, 'a': n}",
        "def f(n): return dict(a=n, b=0)",
        "{'b': 0",
    ),
    "rows that are one list": (
        "def f(n: int): return {key: [n] for key in 'ab'}",
        "def f(n): return dict.fromkeys('ab', [n])",
        "def f(n): return {'a': [n], 'b': [n]}",
        "result['b'] is result['a']",
    ),
    "an argument that is returned": (
        "def f(rows: list[list[int]]): return [row[:] for row in rows]",
        "def f(rows): return rows[:]",
        "def f(rows): return list(map(list, rows))",
        "is rows[0]",
    ),
    "a shared tuple": (
        "def f(n: int): return [(n, n) for _ in 'ab']",
        "def f(n): return [[n, n]] * 2",
        "def f(n): return [(n, n)] * 2",
        "[[",
    ),
    "an argument changed before a raise": (
        "def f(xs: list[int]):\n    if len(xs) == 1: raise ValueError\n    xs.append(0)",
        "def f(xs):\n    xs.append(0)\n    if len(xs) == 2: raise ValueError",
        "def f(xs):\n    if len(xs) != 1: xs += [0]\n    else: raise ValueError('one')",
        "leaves its arguments",
    ),
    "a raise that is put off": (
        "def f(n: int):\n    if n < 0: raise ValueError\n    return iter([n])",
        "def f(n):\n    if n < 0: raise ValueError\n    yield n",
        "def f(n):\n    if n >= 0: return (n for _ in 'a')\n    raise ValueError",
        "once its result is read",
    ),
    "an exception's base": (
        REFUSING.format("ValueError"),
        REFUSING.format("Exception"),
        REFUSING.format("(ValueError)"),
        "a kind of",
    ),
    "a cache with too loose a key": (
        "def f(s: str): return s.strip()",
        "_kept = {}\ndef f(s): return _kept.setdefault(s.lower(), s.strip())",
        "_kept = {}\ndef f(s): return _kept.setdefault(s, s.strip())",
        ")\nf(",
    ),
    "a name that can no longer be passed": (
        "def f(n: int): return n",
        "def f(n, /): return n",
        "def f(n): return +n",
        "n=",
    ),
    "a total that is kept": (
        COUNTER + "    TOTAL += n\n    return TOTAL",
        COUNTER + "    TOTAL = n\n    return TOTAL",
        COUNTER + "    TOTAL = n + TOTAL\n    return TOTAL",
        ")\nf(",
    ),
    "a cache of lists": (
        "def f(n: int): return [n]",
        CACHED + "def f(n): return [n]",
        CACHED + "def _one(n): return (n,)\ndef f(n): return list(_one(n))",
        "first.append",
    ),
    "state that another function shows": (
        "_seen = []\ndef f(n: int): _seen.append(n)\ndef seen(): return _seen[:]",
        "_seen = []\ndef f(n): _seen.append(-n)\ndef seen(): return _seen[:]",
        "_seen = []\ndef f(n): _seen.extend([n])\ndef seen(): return _seen[:]",
        "seen()",
    ),
    "the type of a crash": (
        "def f(xs: list[int], at: int): return xs[at % 7]",
        "def f(xs, at): return dict(enumerate(xs))[at % 7]",
        "def f(xs, at): return tuple(xs)[at % 7]",
        "KeyError",
    ),
    "printing": (
        "def f(n: int):\n    print(n)\n    return n",
        "def f(n): return n",
        "import sys\ndef f(n):\n    sys.stdout.write(f'{n}\\n')\n    return n",
        "prints",
    ),
    "the stream": (
        "import sys\ndef f(n: int): print(n, file=sys.stderr)",
        "def f(n): print(n)",
        "import sys\ndef f(n): sys.stderr.write(f'{n}\\n')",
        "stderr",
    ),
    "logging": (
        LOGS + "def f(n: int):\n    log.info('got %d', n)\n    return n",
        LOGS + "def f(n):\n    log.debug('got %d', n)\n    return n",
        LOGS + "def f(n):\n    log.log(logging.INFO, f'got {n}')\n    return n",
        "DEBUG: got",
    ),
    "warnings": (
        "import warnings\ndef f(n: int):\n    warnings.warn('old', DeprecationWarning)\n    return n",
        "def f(n): return n",
        "from warnings import warn\ndef f(n):\n    warn(DeprecationWarning('old'), stacklevel=2)\n    return n",
        "DeprecationWarning",
    ),
    "a returned exception": (
        "def f(n: int): return ValueError(n)",
        "def f(n): return ValueError(-n)",
        "def f(n): return ValueError(*[n])",
        "ValueError(-",
    ),
    "iterators within an iterator": (
        "import itertools as i\ndef f(xs: list[int]): return i.groupby(xs)",
        "import itertools as i\ndef f(xs): return ((k, iter([k])) for k, _ in i.groupby(xs))",
        "import itertools as i\ndef f(xs): return ((k, iter(list(g))) for k, g in i.groupby(xs))",
        "iter(",
    ),
    "small numbers": (
        "def f(n: int): return n % 9 * 1e-20",
        "def f(n): return n % 9 * 2e-20",
        "def f(n): return n % 9 / 10 * 1e-19",
        "e-20",
    ),
    "private fields": (ACCOUNT.format("_n", "n"), ACCOUNT.format("_n", "-n"), ACCOUNT.format("_kept", "n"), "get="),
    "further arguments": (
        "def f(first: int, *rest: int): return max(first, *rest, 0)",
        "def f(first, *rest): return max(first, *rest[:1], 0)",
        "def f(first, *rest): return max([0, first, *rest])",
        ", ",
    ),
    "further keywords": (
        "def f(**options): return options.get('depth', 1)",
        "def f(**options): return options.get('depth') or 1",
        "def f(**options): return options['depth'] if 'depth' in options else 1",
        "depth=",
    ),
    "an option's name": (
        "def f(n: int, step: int = 1): return n + step",
        "def f(n, by=1): return n + by",
        "def f(start, step=1): return step + start",
        "step=",
    ),
    "names that changed places": (
        "def f(low: int, high: int): return high - low",
        "def f(high, low): return low - high",
        "def f(low, high): return -(low - high)",
        "low=",
    ),
    "a key function": (
        "def f(xs: list[int], key): return min(xs, key=key, default=0)",
        "def f(xs, key): return min(xs, default=0)",
        "def f(xs, key): return min(xs, key=key) if xs else 0",
        "lambda",
    ),
    "how often a callback is called": (
        "def f(n: int, action): return [action(n)] * 2",
        "def f(n, action): return [action(n), action(n)]",
        "def f(n, action):\n    once = action(n)\n    return [once, once]",
        "called with",
    ),
    "a callback that raises": (
        "def f(n: int, action):\n    try: return action(n)\n    except ValueError: return None",
        "def f(n, action):\n    try: return action(n)\n    except Exception: return None",
        "import contextlib\ndef f(n, action):\n    with contextlib.suppress(ValueError): return action(n)",
        "1 // 0",
    ),
    "an async callback": (
        "async def f(xs: list[int], job): return [await job(x) for x in xs]",
        "async def f(xs, job): return [await job(x) for x in xs[::-1]]",
        "async def f(xs, job):\n    done = []\n    for x in xs: done.append(await job(x))\n    return done",
        "asyncio.sleep",
    ),
    "async": ("def f(n: int): return n", "async def f(n): return n", "def f(n): return +n", "once awaited"),
    "an iterable read twice": (
        "from typing import Iterable\ndef f(xs: Iterable[int]):\n    xs = list(xs)\n    return sum(xs), sum(xs)",
        "def f(xs): return sum(xs), sum(xs)",
        "def f(xs): return (sum(xs),) * 2",
        "iter([",
    ),
    "a long input": (
        "def f(s: str): return s[::-1]",
        "def f(s): return f(s[1:]) + s[0] if s else s",
        "def f(s): return ''.join(reversed(s))",
        "* 1500",
    ),
    "a returned function": (
        "def f(n: int): return lambda m: n - m",
        "def f(n): return lambda m: m - n",
        "import functools, operator\ndef f(n): return functools.partial(operator.sub, n)",
        ")(",
    ),
    "a closure's state": (
        "def f(n: int):\n    def g():\n        nonlocal n\n        n += 1\n        return n\n    return g",
        "def f(n): return lambda: n + 1",
        "import itertools\ndef f(n): return itertools.count(n + 1).__next__",
        "returned()",
    ),
    "a decorator": (RETRY.format("times % 4"), RETRY.format("times % 4 - 1"), RETRY.format("times & 3"), "lambda"),
}


@pytest.mark.parametrize(("original", "changed", "faithful", "shown"), KINDS.values(), ids=KINDS)
def test_a_change_is_shown_and_a_faithful_rewrite_is_alike(original, changed, faithful, shown):
    found = samewise.diff(original, changed, entry_point="f")
    assert found.result == "differs"
    [difference, *_] = found.differences
    assert shown in "\n".join([difference.input, *difference.outcomes.values()])
    assert difference.outcomes["0"] != difference.outcomes["1"]
    alike = samewise.diff(original, faithful, entry_point="f", effort="quick")
    assert (alike.result, alike.differences) == ("no_difference_found", ())


@pytest.mark.parametrize(
    ("aspect", "kind"),
    [
        ("types", "a number's type"),
        ("order", "the order of keys"),
        ("sharing", "rows that are one list"),
        ("state", "a total that is kept"),
        ("output", "printing"),
        ("logs", "logging"),
        ("warnings", "warnings"),
    ],
)
def test_an_aspect_can_be_left_out_on_purpose(aspect, kind):
    original, changed, *_ = KINDS[kind]
    assert samewise.diff(original, changed, ignore=[aspect], requires="abs(n) < 99", effort="quick").differences == ()


def test_an_unknown_aspect_is_refused():
    with pytest.raises(samewise.InputError, match="'speed' is no aspect"):
        samewise.diff("def f(): return 1", "def f(): return 1", ignore=["speed"])


def test_every_public_name_is_compared():
    old = "def fee(n: int): return max(n, 0)\ndef _half(n): return n // 2\ndef total(n: int): return fee(abs(n))\n"
    assert samewise.diff(old, old.replace("n // 2", "n")).result == "proved"
    [difference] = samewise.diff(old, old.replace("max(n, 0)", "n")).differences
    assert difference.input == "fee(-1)"
    inlined = "def total(n: int): return abs(n)"
    assert [each.input for each in samewise.diff(old, inlined).differences] == ["fee"]
    assert samewise.diff(old, inlined, entry_point="total").result == "proved"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (
            "if hash((n, 1)) == 7: return 1",
            "if hash((n, 1)) == 7: pass\n    if hash((n, 1)) == 7:\n        return 2",
            "return 2",
        ),
        ("if hash((n, 1)) == 7:\n        return 1", "pass", "which is gone: return 1"),
    ],
)
def test_a_changed_line_that_never_ran_makes_it_incomplete(old, new, words):
    result = samewise.diff(*(f"def f(n: int):\n    {body}\n    return n" for body in (old, new)), effort="quick")
    assert result.result == "incomplete"
    assert words in " ".join(result.untested)


def test_a_parameter_that_never_worked_makes_it_incomplete():
    result = samewise.diff(*(f"def f(rows, db): return [db.{name}(row) for row in rows]" for name in ("load", "save")))
    assert result.result == "incomplete"
    assert "The parameter rows never got a value that worked." in result.untested


def test_a_comment_does_not_stop_a_proof_and_its_bounds_name_what_it_covers():
    result = samewise.diff("def f(n: int): return 2 * n  # takes no time, and no print", "def f(n): return n + n")
    assert result.result == "proved"
    assert "calls of f(n)" in result.bounds[-2] and "types, order, sharing, arguments" in result.bounds[-1]


def test_a_scripts_layout_counts():
    result = samewise.diff("a, b = input().split()\nprint(a, b)", "a, b = input().split()\nprint(a)\nprint(b)")
    assert result.result == "differs"


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("def f(n: int): return n", "def f(m: int): return m", "n was renamed"),
        ("def f(n: int): return n", "open('x', 'w').write('a')\ndef f(n: int): return n", "top-level code"),
        ("import time\ndef f(): return time.time() > 0", "import time\ndef f(): return time.monotonic() > 0", "clocks"),
    ],
)
def test_what_cannot_be_compared_is_listed(old, new, said):
    assert said in " ".join(samewise.diff(old, new).untested)


def test_a_changed_public_constant_is_a_difference():
    old, new = (f"LIMIT = {limit}\nSEEN = {seen}\ndef f(n: int): return n" for limit, seen in ((10, {}), (20, {0: 0})))
    assert [(each.input, each.outcomes) for each in samewise.diff(old, new).differences] == [
        ("LIMIT", {"0": "10", "1": "20"})
    ]
    assert samewise.diff(old, old.replace("LIMIT =", "LIMIT: int =")).result != "differs"


def test_a_context_manager_that_is_never_entered_makes_it_incomplete():
    old = MANAGER.replace("def f", "def _g") + "    yield\ndef f(n: int): return n, _g({})"
    assert samewise.diff(old, old.replace("return n,", "return +n,")).result == "incomplete"


@pytest.mark.parametrize("gone", ["def __hash__(self): return 1", "def __repr__(self): return 'P'"])
def test_a_special_method_that_is_gone_is_missed(gone):
    new = "class P:\n    def __init__(self, x: int): self.x = x\n    def __eq__(self, o): return self.x == o.x\n"
    assert samewise.diff(f"{new}    {gone}", new, effort="quick").result == "differs"
