"""Decides from outside when a child has overstayed."""

from time import monotonic  # Bound now, since a caller whose tests stop the clock must not stop the watchdog.

from samewise.worker import processes

TICK = 0.025
FIRST_TICK = 0.003
"""The looks start close together, since a deadlock shows at once, and then spread out."""
_MIN_IDLE = 0.5
"""How long a child that might yet wake may stay blocked, at the least, before that counts as a hang."""


class Watchdog:
    """Charges a child for CPU time and for time spent blocked, but never for waiting its turn on a busy machine."""

    def __init__(self, pid: int, first: float, each: float, total: float, *, is_confined: bool) -> None:
        self._pid, self._is_confined = pid, is_confined
        self._first, self._each, self._total = first, each, total + first
        self._size = 0
        self._charged = self._line_cpu = self._line_idle = 0.0
        self._looked = monotonic()
        self._cpu: float | None = None

    def bites(self, size: int) -> bool:
        """`size` is that of the replies so far."""
        try:
            cpu, is_blocked = processes.cpu_time(self._pid), not processes.is_runnable(self._pid)
        except OSError:  # It is ending, as its socket will show. If that never happens, the wait is charged.
            cpu, is_blocked = self._cpu or 0.0, True
        if is_blocked and self._is_confined and processes.is_deadlocked(self._pid):
            return True
        now = monotonic()
        used = 0.0 if self._cpu is None else cpu - self._cpu
        idle = max(min(now - self._looked, 2 * TICK) - used, 0) if is_blocked else 0.0
        self._cpu, self._looked = cpu, now
        self._charged += used + idle
        if size != self._size:
            self._size, self._line_cpu, self._line_idle = size, 0.0, 0.0
        else:
            self._line_cpu += used
            self._line_idle += idle
        allowed = self._each if size else self._first
        return (
            self._line_cpu > allowed
            or self._line_idle > max(allowed, _MIN_IDLE)
            or self._charged > self._total + _MIN_IDLE
        )
