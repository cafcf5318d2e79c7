"""How a batch is going, and how it went, on stderr."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from samewise.batch.run import Tally
from samewise.cli.stages import out_of, stage_progress
from samewise.cli.terminal import tell


@contextmanager
def batch_progress() -> Iterator[Callable[[Tally], None]]:
    """Gives `run_batch` its `progress`, and sums up at the end, also of a run that is cut short."""
    latest: list[Tally] = []
    start = time.monotonic()
    try:
        with stage_progress(single=True) as draw:

            def progress(tally: Tally) -> None:
                latest[:] = [tally]
                draw(_verdicts(tally), tally.done, tally.total)

            yield progress
    finally:
        for tally in latest:
            resumed = f", {tally.resumed:,} of them from before" if tally.resumed else ""
            seconds = time.monotonic() - start
            tell(f"{out_of(tally.done, tally.total)} done in {seconds:.1f} s{resumed}: {_verdicts(tally)}")
            if tally.first_error:
                tell(f"first error: {tally.first_error}")


def _verdicts(tally: Tally) -> str:
    errors = f", {tally.errors:,} with an error" if tally.errors else ""
    return f"{tally.kinds['accept']:,} accepted, {tally.kinds['abstain']:,} abstained{errors}"
