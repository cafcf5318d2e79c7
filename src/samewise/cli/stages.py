"""How a long job of counted stages is going, on stderr: bars on a terminal, and now and then a line in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from samewise.cli.terminal import tell

_SECONDS_BETWEEN_LINES = 10


class StageProgress(Protocol):
    def __call__(self, stage: str, done: int, total: int | None, /) -> None: ...


@contextmanager
def stage_progress(*, single: bool = False) -> Iterator[StageProgress]:
    """`single`: there is one stage, whose name may change as it goes, and the caller tells of its end."""
    if not sys.stderr.isatty():
        yield _logger(tells_of_ends=not single)
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TimeRemainingColumn

    stages: dict[str, TaskID] = {}
    columns = (BarColumn(bar_width=24), MofNCompleteColumn(), TimeRemainingColumn(), "{task.description}")
    with Progress(*columns, console=Console(stderr=True), transient=single, refresh_per_second=4) as bars:

        def draw(stage: str, done: int, total: int | None) -> None:
            key = "" if single else stage
            if key not in stages:  # What was done before, as in a run that is resumed, does not count toward the speed.
                stages[key] = bars.add_task(stage, total=total, completed=done)
            bars.update(stages[key], completed=done, description=stage)

        yield draw


def out_of(done: int, total: int | None) -> str:
    return f"{done:,}" if total is None else f"{done:,} of {total:,}"


def _logger(*, tells_of_ends: bool) -> StageProgress:
    last = time.monotonic()

    def log(stage: str, done: int, total: int | None) -> None:
        nonlocal last
        if (tells_of_ends and done == total) or time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            tell(f"{stage}: {out_of(done, total)}")

    return log
