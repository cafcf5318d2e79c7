"""What can be seen of a child from outside: its CPU time, and whether it waits. An ended one raises OSError."""

import os
import signal
import stat
import sys
import time

if sys.platform == "darwin":
    from samewise.worker.mach import cpu_time as cpu_time
    from samewise.worker.mach import is_runnable as is_runnable

    def is_deadlocked(pid: int) -> bool:
        """macOS does not tell what a thread waits for."""
        return False

else:
    # The numbers of futex, epoll_wait and epoll_pwait, each with the fourth argument that means no time limit.
    _ENDLESS_WAITS = {
        "x86_64": {202: 0, 232: 0xFFFFFFFF, 281: 0xFFFFFFFF},
        "aarch64": {98: 0, 22: 0xFFFFFFFF},
    }.get(os.uname().machine, {})

    _TRANSFERS = {"x86_64": (0, 1), "aarch64": (63, 64)}.get(os.uname().machine, ())
    """The numbers of read and write."""

    def cpu_time(pid: int) -> float:
        return time.clock_gettime(~pid << 3 | 2)  # What `clock_getcpuclockid` gives.

    def is_runnable(pid: int) -> bool:
        """Whether any of its threads runs, or waits only for a core or a disk."""
        return any(_state(thread) in b"RD" for thread in _threads(pid))

    def is_deadlocked(pid: int) -> bool:
        """Whether nothing can ever wake it: all its threads wait without a limit, and it has no use for an alarm.

        A confined child shares no lock or pipe with another process. False wherever the kernel does not tell.
        """
        try:
            before = cpu_time(pid)
            is_stuck = all(_waits_endlessly(thread) and _state(thread) == b"S" for thread in _threads(pid))
            # One that ran meanwhile might have woken another that had been looked at already.
            return is_stuck and not _handles_alarms(pid) and cpu_time(pid) == before
        except (OSError, ValueError, IndexError):
            return False

    def _threads(pid: int) -> list[str]:
        return [f"/proc/{pid}/task/{name}" for name in os.listdir(f"/proc/{pid}/task")]  # noqa: PTH208

    def _state(thread: str) -> bytes:
        try:
            return _read(f"{thread}/stat").rpartition(b")")[2].split()[0]
        except (OSError, IndexError):  # It has just ended.
            return b"X"

    def _waits_endlessly(thread: str) -> bool:
        number, *arguments = _read(f"{thread}/syscall").split()
        if int(number) in _TRANSFERS:
            return stat.S_ISFIFO(os.stat(f"{thread}/fd/{int(arguments[0], 16)}").st_mode)  # noqa: PTH116
        forever = _ENDLESS_WAITS.get(int(number))
        return forever is not None and int(arguments[3], 16) & (forever or -1) == forever

    def _handles_alarms(pid: int) -> bool:
        caught = int(_read(f"/proc/{pid}/status").partition(b"SigCgt:")[2].split()[0], 16)
        return bool(caught >> (signal.SIGALRM - 1) & 1)

    def _read(path: str) -> bytes:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            return file.read()
