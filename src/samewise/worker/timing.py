"""The child's own limit on one call. It is quick and polite; the parent's kill is what cannot be escaped."""

import signal
import time
from collections.abc import Callable
from signal import ITIMER_PROF, setitimer
from time import process_time, sleep, thread_time

_GRACE = 0.01


class OutOfTime(BaseException):
    """Not an Exception, so that few programs catch it."""


class Stopwatch:
    def __init__(self, give_up: Callable[[], None], *, threaded: bool) -> None:
        """`give_up` is called when a program swallows `OutOfTime` and goes on. It must not return."""
        self._give_up = give_up
        self._running = self.expired = False
        self._limit = self._slept = self._started = 0.0
        # While a timer runs, the clock of the whole process moves only at the kernel's ticks.
        self._clock = process_time if threaded else thread_time
        signal.signal(signal.SIGPROF, self._expire)
        time.sleep = self._sleep  # type: ignore[assignment]

    def start(self, limit: float) -> None:
        self._limit, self._slept, self.expired, self._running = limit, 0.0, False, True
        self._started = self._clock()
        setitimer(ITIMER_PROF, limit, _GRACE + limit / 2)

    def stop(self) -> float:
        self._running = False
        setitimer(ITIMER_PROF, 0)
        return self._slept + max(self._clock() - self._started, 0)

    def _expire(self, *_: object) -> None:
        if not self._running:
            return
        if self.expired:
            self._give_up()
        self.expired = True
        raise OutOfTime

    def _sleep(self, seconds: float) -> None:
        """Sleep counts against the limit, and a sleep that would pass it is not waited for."""
        self._slept += seconds
        if self._running and self._slept > self._limit:
            self._slept = self._limit
            self._expire()
        sleep(seconds)
