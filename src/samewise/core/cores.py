"""How many cores this process can keep busy."""

import functools
import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path


def usable_cores() -> int:
    """A container may see all of the host's cores, and be allowed the time of only a few."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, quota() or cores)


@functools.cache
def quota(root: str = "/") -> int | None:
    """In whole cores: the tightest limit of this process's control group and those above it."""
    limits = []
    for group in _groups(Path(root)):
        for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):  # Versions 2 and 1.
            with suppress(OSError, ValueError):  # With no limit, they say "max" and -1.
                allowed, period = map(int, " ".join((group / name).read_text() for name in names).split())
                if allowed > 0:
                    limits.append(math.ceil(allowed / period))
    return min(limits, default=None)


def _groups(root: Path) -> Iterator[Path]:
    with suppress(OSError):  # Only Linux has them.
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or "cpu" in controllers.split(","):
                own = Path(path.lstrip("/"))
                for group in (own, *own.parents):
                    yield root / "sys/fs/cgroup" / ("cpu" if controllers else "") / group
