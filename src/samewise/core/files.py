"""Writes files so that an interruption leaves the old one or the new one, never a part."""

import os
import sys
import threading
from collections.abc import Iterable
from pathlib import Path

from samewise.core.errors import InputError

STDIN = STDOUT = "-"


def write_whole(path: Path, data: bytes | Iterable[bytes]) -> None:
    """A link is followed, and a pipe or a device is written to, so that neither is replaced by a file."""
    parts = [data] if isinstance(data, bytes) else data
    if str(path) == STDOUT:
        sys.stdout.buffer.writelines(parts)
        return
    try:
        if path.exists() and not path.is_file():
            _write(path, parts)
            return
        real = path.resolve()
        real.parent.mkdir(parents=True, exist_ok=True)
        draft = real.with_name(f".{real.name}.{os.getpid()}.{threading.get_native_id()}")
        try:
            _write(draft, parts)
            if real.exists():
                draft.chmod(real.stat().st_mode)  # A private file must not become readable by being written again.
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}") from error


def _write(path: Path, parts: Iterable[bytes]) -> None:
    with path.open("wb") as file:
        file.writelines(parts)


def refuse_as_output(output: Path, inputs: Iterable[Path | None]) -> None:
    """For a command to call before its work, so that neither an input nor that work is lost."""
    if output.is_dir():
        raise InputError(f"the output {output} is a folder; give the name of a file")
    if output.is_file() and any(each and each.exists() and output.samefile(each) for each in inputs):
        raise InputError(f"the output {output} is also an input; give another -o")
