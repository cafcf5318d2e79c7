"""A temporary folder that goes however its owner ends, SIGKILL included."""

import os
import subprocess
import tempfile
import weakref
from pathlib import Path

from samewise.core.forks import no_fork

# Input ends with no line only if the owner has died. Its children then get a moment to die too, and stop writing.
_JANITOR = 'read -r line || sleep 0.2; rm -rf -- "$0"'


class ScratchFolder:
    """Removed at the end of a `with`, or once nothing refers to it."""

    @no_fork()
    def __init__(self, parent: str | None = None) -> None:
        self.path = Path(parent or tempfile.gettempdir(), f"samewise-{os.urandom(8).hex()}").absolute()
        janitor = subprocess.Popen(
            ["/bin/sh", "-c", _JANITOR, self.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Out of reach of a signal to the owner's group.
        )
        self._remove = weakref.finalize(self, janitor.communicate, b"\n")
        self.path.mkdir(0o700)

    def __enter__(self) -> Path:
        return self.path

    def __exit__(self, *_: object) -> None:
        self._remove()
