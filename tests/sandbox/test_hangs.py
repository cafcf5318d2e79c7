"""A program that is certain to hang is not waited for, and one that might yet finish always is."""

import sys
import time

import pytest

from samewise.core.encoding import decode

LONG = 10
ENDLESS = {
    "nothing changes": "while True: pass",
    "a search that does not narrow": "lo, hi = 0, 9\n    while lo < hi:\n        lo = (lo + hi) // 2",
    "digits of a negative": "n, count, ds = -5, 0, []\n    while n:\n        ds.append(n % 10); n //= 10; count += 1",
    "a cycle": "n = -5\n    while n != 1:\n        n = half(n) if n % 2 == 0 else 3 * n + 1",
    "an outer loop": "while True:\n        i = 0\n        while i < 3: i += 1",
    "a node that stays": "node = Box(); node.next = node\n    while node: node = node.next",
    "swallowed": "while True:\n        try:\n            while True: pass\n        except BaseException: pass",
}
DEADLOCKS = {
    "a lock taken twice": "lock = threading.Lock(); lock.acquire(); lock.acquire()",
    "two threads": "t = threading.Thread(target=queue.Queue().get); t.start(); t.join()",
    "a pipe that nobody fills": "os.read(os.pipe()[0], 1)",
    "a future": "asyncio.run(asyncio.Event().wait())",
}
# Each goes round many times with its plain variables the same, and then ends.
FINITE = {
    "an iterator": "it = itertools.repeat(1, N)\n    while next(it, 0): pass",
    "chance": "random.seed(1)\n    while random.random() > 1 / N: pass",
    "a global": "while step() < N: pass",
    "a closure": "n = 0\n    def more():\n        nonlocal n; n += 1; return n < N\n    while more(): pass",
    "a default": "def more(n=[0]):\n        n[0] += 1; return n[0] < N\n    while more(): pass",
    "a class's own": "while Box().more(): pass",
    "an alias": "a = b = []\n    while len(b) < N: a.append(0)",
    "a tally that is read": "n = 0\n    while True:\n        n += 1\n        if n > N: break",
    "a tally that acts": "b = Box()\n    try:\n        while True: b.append(0)\n    except EOFError: pass",
    "the same loop again": "for _ in range(N):\n        i = 1\n        while i: i = 0",
    "an inner import": "def more():\n        import random; return random.random() > 1 / N\n    while more(): pass",
    "a thread": "done = []; threading.Timer(0.1, done.append, [1]).start()\n    while not done: pass",
    "a pipe": "out, into = os.pipe(); threading.Timer(0.1, os.write, [into, b'x']).start(); os.read(out, 1)",
    "a timed wait": "threading.Event().wait(0.1)",
    "a slow thread": "t = threading.Thread(target=sum, args=[range(10**7)]); t.start(); t.join()",
    "an alarm": "lock = threading.Lock(); lock.acquire(); signal.signal(signal.SIGALRM, lambda *_: lock.release())\n"
    "    signal.setitimer(signal.ITIMER_REAL, 0.1); lock.acquire()",
}
MODULE = """
import asyncio, itertools, os, queue, random, signal, threading
N, steps = 50_000, 0
def half(n): return n // 2
def step():
    global steps; steps += 1; return steps
class Box:
    calls = 0
    def more(self):
        Box.calls += 1; return Box.calls < N
    def append(self, _):
        if not self.more(): raise EOFError
def f():
    {}
    return 'ended'
"""


@pytest.mark.parametrize("body", (ENDLESS | DEADLOCKS).values(), ids=ENDLESS | DEADLOCKS)
def test_a_certain_hang_is_not_waited_for(run_program, body):
    if body in DEADLOCKS.values() and sys.platform != "linux":
        pytest.skip("only Linux tells what a thread waits for")
    start = time.monotonic()
    [trace] = run_program(MODULE.format(body), seconds=LONG, coverage="conditions")
    assert trace.kind == "timeout"
    assert time.monotonic() - start < LONG / 2


@pytest.mark.parametrize("body", FINITE.values(), ids=FINITE)
def test_what_ends_is_waited_for(run_program, body):
    [trace] = run_program(MODULE.format(body), seconds=LONG, coverage="conditions")
    assert trace.kind == "value", trace
    assert decode(trace.text) == "ended"


def test_a_loop_keeps_its_meaning(run_program):
    source = """
def f(n):
    while n:
        n -= 1
        if n == 5: break
        if n == 7: raise ValueError
    else:
        return 'else'
    return 'break'
"""
    traces = run_program(source, (3,), (6,), (9,), coverage="conditions")
    assert [trace[:2] for trace in traces] == [("value", '"else"'), ("value", '"break"'), ("raises", "ValueError")]
