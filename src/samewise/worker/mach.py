"""A process's figures on macOS, from `proc_pidinfo`. Its status there is always "running", so threads are counted."""

import ctypes
import functools
import struct
from typing import NamedTuple

# From sys/proc_info.h: PROC_PIDTASKINFO, and the fields of `struct proc_taskinfo` that are used here.
_TASK_INFO = 4
_LAYOUT = struct.Struct("=Q8xQQ16x40xi4x")


class Task(NamedTuple):
    address_space: int
    user_ticks: int
    system_ticks: int
    runnable_threads: int


def task(pid: int) -> Task:
    answer = ctypes.create_string_buffer(_LAYOUT.size)
    if system().proc_pidinfo(pid, _TASK_INFO, ctypes.c_uint64(0), answer, _LAYOUT.size) != _LAYOUT.size:
        raise ProcessLookupError(pid)
    return Task(*_LAYOUT.unpack(answer.raw))


def cpu_time(pid: int) -> float:
    figures = task(pid)
    return (figures.user_ticks + figures.system_ticks) * _seconds_a_tick()


def is_runnable(pid: int) -> bool:
    return task(pid).runnable_threads > 0


@functools.cache
def system() -> ctypes.CDLL:
    return ctypes.CDLL("/usr/lib/libSystem.B.dylib")


@functools.cache
def _seconds_a_tick() -> float:
    """A tick is a nanosecond on Intel's processors, and about 42 on Apple's."""
    ratio = (ctypes.c_uint32 * 2)()
    system().mach_timebase_info(ratio)
    return float(ratio[0] / ratio[1] / 1e9)
