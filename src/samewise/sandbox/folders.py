"""The children's private folders. All lie in one scratch folder, which goes however samewise ends."""

import itertools
import os
import shutil
import subprocess
import threading
from pathlib import Path

from samewise.core.errors import SandboxError
from samewise.core.scratch import ScratchFolder

_PARTS = ("home", "tmp")
_IN_MEMORY = "/dev/shm"
"""Worlds are laid out and cleared hundreds of times, and a disk's journal can make each take milliseconds."""
_ROOM = 2 << 30


class Folders:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._scratch: ScratchFolder | None = None
        self._numbers = itertools.count()

    @property
    def root(self) -> Path:
        """Made at first need, so that programs without files cost no folder."""
        with self._lock:
            if self._scratch is None or not self._scratch.path.exists():  # Systems sweep old temporary folders away.
                try:
                    self._scratch = ScratchFolder(_IN_MEMORY if _is_roomy(_IN_MEMORY) else None)
                except OSError as error:
                    raise SandboxError(f"cannot make a temporary folder for the programs' files: {error}") from error
            return self._scratch.path

    def new(self) -> Path:
        """The names are of one length, so that no program's answer depends on which it got."""
        folder = self.root / f"{next(self._numbers):08x}"
        try:
            for part in ("", *_PARTS):
                (folder / part).mkdir()
        except OSError as error:
            raise SandboxError(f"cannot make a folder for a program's files: {error}") from error
        return folder


def _is_roomy(path: str) -> bool:
    """A container's is often so small that one program could fill it for the others."""
    return os.access(path, os.W_OK | os.X_OK) and shutil.disk_usage(path).free >= _ROOM


def remove_folder(folder: Path) -> None:
    """Removes the folder of a child that has ended. Most are empty."""
    try:
        for part in (*_PARTS, ""):
            (folder / part).rmdir()
    except OSError:
        # Unlike `shutil.rmtree`, this copes with any depth of nesting. Neither follows links.
        subprocess.run(["/bin/rm", "-rf", "--", folder], stderr=subprocess.DEVNULL)
