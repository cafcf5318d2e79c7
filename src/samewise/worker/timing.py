"""The child's own limit on one call. It is quick and polite; the parent's kill is what cannot be escaped."""

import signal
from collections.abc import Callable
from signal import ITIMER_PROF, setitimer
from time import process_time, thread_time

_GRACE = 0.01


class OutOfTime(BaseException):
    """Not an Exception, so that few programs catch it."""


class Stopwatch:
    def __init__(self, give_up: Callable[[], None], *, threaded: bool) -> None:
        """`give_up` is called when a program swallows `OutOfTime` and goes on. It must not return."""
        self._give_up = give_up
        self._running = self.expired = False
        self._started = 0.0
        # While a timer runs, the clock of the whole process moves only at the kernel's ticks.
        self._clock = process_time if threaded else thread_time
        signal.signal(signal.SIGPROF, self._expire)

    def start(self, limit: float) -> None:
        self.expired, self._running = False, True
        self._started = self._clock()
        setitimer(ITIMER_PROF, limit, _GRACE + limit / 2)

    def stop(self) -> float:
        self._running = False
        setitimer(ITIMER_PROF, 0)
        return max(self._clock() - self._started, 0)

    def _expire(self, *_: object) -> None:
        if not self._running:
            return
        if self.expired:
            self._give_up()
        self.expired = True
        raise OutOfTime
