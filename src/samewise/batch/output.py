"""The results file: locked while a run has it, only ever added to in whole lines, and the record of what is done."""

import codecs
import os
import sys
from array import array
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import repeat
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from samewise.batch.answering import Kind
from samewise.batch.locking import open_locked, replace_locked
from samewise.batch.problems import Line
from samewise.core.errors import InputError
from samewise.core.files import STDOUT
from samewise.core.limits import MAX_LINE_CHARACTERS

_LINE_START = b'{"settings_digest": "'
_LONGEST_RESULT = 8 * MAX_LINE_CHARACTERS
_ABSENT = msgspec.Raw()
ADVICE = "give another -o, or delete that file to start again"


class Stamp(msgspec.Struct, gc=False):
    """What resuming needs to know of a saved result."""

    settings_digest: str
    input_digest: str
    line: Annotated[int, msgspec.Meta(ge=1)]
    verdict: Literal["accept", "abstain"]
    error: str | None = None
    retry: bool = False
    untested: msgspec.Raw = _ABSENT
    """Results of the first release lack it."""

    @property
    def kind(self) -> Kind:
        return self.verdict if self.error is None else "fault" if self.retry else "bad_input"


_STAMPS = msgspec.json.Decoder(Stamp)


class ResultsFile:
    """Nothing in it changes before `prepare`. A pipe or a device is only written to, so it cannot be resumed."""

    def __init__(self, target: str | Path) -> None:
        if str(target).endswith(".gz"):
            raise InputError(f"cannot add results to {target} one at a time; write a plain file and compress it after")
        self.path = Path(target)
        with writing_to(self.path):
            is_stdout = str(target) == STDOUT
            self._resumable = not is_stdout and (self.path.is_file() or not self.path.exists())
            if self._resumable:
                self._descriptor = open_locked(self.path)
            else:
                self._descriptor = os.dup(sys.stdout.fileno()) if is_stdout else os.open(target, os.O_WRONLY)
        self._whole_bytes = 0
        self._lacks_newline = False

    def stamps(self, settings_digest: str) -> Iterator[Stamp]:
        """Raises InputError unless every line is a result under these settings."""
        self._whole_bytes = 0
        for number, (line, stamp) in enumerate(self._saved(), start=1):
            if stamp is None and line.strip():
                if not _is_torn(line, settings_digest):
                    raise InputError(f"line {number} of {self.path} is not a result of samewise batch; give another -o")
                return
            if stamp and stamp.settings_digest != settings_digest:
                raise InputError(
                    f"{self.path} holds results from other settings or another version of samewise; "
                    f"run with the same options as before, or {ADVICE}"
                )
            self._whole_bytes += len(line)
            self._lacks_newline = not line.endswith(b"\n")
            if stamp:
                yield stamp

    def prepare(self, drop: Container[int]) -> None:
        """Once `stamps` has read the whole: take off a torn last line, and the results of the input lines in `drop`."""
        if not self._resumable:
            return
        with writing_to(self.path):
            if os.fstat(self._descriptor).st_size != self._whole_bytes:
                os.ftruncate(self._descriptor, self._whole_bytes)
            if self._lacks_newline:
                self.append("")
            if drop:
                kept = (line for line, stamp in self._saved() if stamp and stamp.line not in drop)
                old, self._descriptor = self._descriptor, replace_locked(self.path, kept)
                os.close(old)
                self._whole_bytes = os.fstat(self._descriptor).st_size

    def append(self, text: str) -> None:
        data = memoryview(f"{text}\n".encode())
        size = len(data)
        with writing_to(self.path):
            try:
                while data:
                    data = data[os.write(self._descriptor, data) :]
            except BaseException:
                if self._resumable:
                    with suppress(OSError):  # If this fails too, the next run takes the torn line off.
                        os.ftruncate(self._descriptor, self._whole_bytes)
                raise
        self._whole_bytes += size

    def matched_to(self, lines: Iterable[Line]) -> Iterator[tuple[Line, bytes]]:
        """Once `prepare` has run: those of the input's lines that have a result, each with it."""
        starts, offset = array("q"), 0
        for saved, stamp in self._saved():
            if stamp:
                starts.extend(repeat(-1, stamp.line + 1 - len(starts)))
                starts[stamp.line] = offset
            offset += len(saved)
        with self.path.open("rb") as file:
            for line in lines:
                if line.number < len(starts) and starts[line.number] >= 0:
                    file.seek(starts[line.number])
                    yield line, file.readline().removeprefix(codecs.BOM_UTF8)

    def close(self) -> None:
        try:
            if self._resumable:
                with writing_to(self.path):
                    os.fsync(self._descriptor)
        finally:
            os.close(self._descriptor)

    def _saved(self) -> Iterator[tuple[bytes, Stamp | None]]:
        if self._resumable:
            with writing_to(self.path), self.path.open("rb", buffering=2**20) as lines:
                for line in iter(lambda: lines.readline(_LONGEST_RESULT), b""):
                    yield line, _stamp(line)


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(
            f"cannot write {path}: {error.strerror}; once that is mended, the same command carries on"
        ) from None


def _stamp(line: bytes) -> Stamp | None:
    try:
        return _STAMPS.decode(line.removeprefix(codecs.BOM_UTF8))
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None


def _is_torn(line: bytes, settings_digest: str) -> bool:
    """The start of a line of ours, with no end. A power cut can leave zeros in place of the rest."""
    start = _LINE_START + settings_digest.encode()
    written = line.rstrip(b"\0")
    return bool(written) and not line.endswith(b"\n") and start.startswith(written[: len(start)])
