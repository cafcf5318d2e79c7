"""A resumable run: every line of the input gets exactly one line of the output, however often the run is cut short."""

import hashlib
import importlib.metadata
import os
import shutil
from array import array
from collections import Counter
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from itertools import repeat
from pathlib import Path

import msgspec

from samewise.batch.answering import Answer, Judge, Kind, LineJudge
from samewise.batch.export import export_samples
from samewise.batch.output import ADVICE, ResultsFile, Stamp, writing_to
from samewise.batch.problems import Line, read_lines
from samewise.batch.processes import Processes
from samewise.core.errors import InputError, SamewiseError
from samewise.core.files import STDIN
from samewise.core.records import open_bytes
from samewise.core.scratch import ScratchFolder
from samewise.core.settings import Settings
from samewise.sandbox.environment import find_interpreter, snapshot

Executor = Callable[[LineJudge, Iterable[Line]], Generator[Answer, None, None]]
"""Gives one answer for each line, in any order, taking lines only as it has room. Closing it stops all its work."""

_FIRST_SETTINGS = "effort seed time_limit min_confidence calibration python project unsafe_no_sandbox"
FAULTS_IN_A_ROW = 5
"""After this many the trouble is taken to be general, such as no sandbox or a refused key, and the run stops."""


@dataclass(slots=True)
class Tally:
    total: int | None = None
    """None while the input is a stream of unknown length."""
    resumed: int = 0
    outdated: int = 0
    """Those of the resumed results that an earlier samewise wrote."""
    retried: int = 0
    """Errors of earlier runs that get another try. They come first, and may fail in a row without stopping the run."""
    kinds: Counter[Kind] = field(default_factory=Counter)
    """Of all results in the file, those of earlier runs included."""
    first_error: str | None = None

    @property
    def done(self) -> int:
        return self.kinds.total()

    @property
    def errors(self) -> int:
        return self.kinds["bad_input"] + self.kinds["fault"]


def settings_digest(settings: Settings, *others: object) -> str:
    """A digest of all that affects results. `others` are dataclasses and plain values, never a key.

    A wrong interpreter or project is refused here, before any work.
    """
    find_interpreter(settings.python)
    if settings.project:
        copy = Path(snapshot(settings.project))
        modules = (path for path in sorted(copy.rglob("*")) if path.is_file())
        others += tuple((str(p.relative_to(copy)), hashlib.sha256(p.read_bytes()).hexdigest()) for p in modules)
    return digest_of(_spelled(settings), *others)


def _spelled(settings: Settings) -> msgspec.Raw:
    """As JSON. A later setting is left out while it has its default, so that a run from before it can be resumed."""
    defaults, spelled = Settings(), {}
    for name in Settings.__dataclass_fields__:
        if name in _FIRST_SETTINGS.split() or getattr(settings, name) != getattr(defaults, name):
            spelled[name] = msgspec.Raw(msgspec.json.encode(getattr(settings, name), order="deterministic"))
    return msgspec.Raw(msgspec.json.encode(spelled))


def digest_of(*values: object) -> str:
    """It changes with samewise's version too."""
    encoded = msgspec.json.encode([importlib.metadata.version("samewise"), *values], order="deterministic")
    return hashlib.sha256(encoded).hexdigest()[:16]


def run_batch(
    source: str | Path,
    target: str | Path,
    judge: Judge,
    digest: str,
    *,
    executor: Executor | None = None,
    progress: Callable[[Tally], None] = lambda tally: None,
    export: Path | None = None,
) -> Tally:
    """Add to `target` a result for each problem of `source` that has none yet.

    `judge` must pickle, as a module's function or a `functools.partial` of one does. `digest` is its `settings_digest`.
    `export` gets the chosen programs at the end; `check_export` says beforehand whether it can.
    """
    _check_files(source, target)
    with closing(ResultsFile(target)) as output, ExitStack() as cleanup:
        tally, done = Tally(), bytearray()
        stale: set[int] = set()
        if next(output.stamps(digest), None):
            source = source if _can_reread(source) else _spooled(source, cleanup.enter_context(ScratchFolder()))
            done, stale = _survey(source, output.stamps(digest), output.path, tally)
        elif _can_reread(source):
            tally.total = sum(1 for _ in read_lines(source))
        output.prepare(drop=stale)
        progress(tally)
        if tally.done != tally.total:
            lines = (line for line in read_lines(source) if line.number >= len(done) or not done[line.number])
            with closing((executor or Processes())(LineJudge(judge, digest), lines)) as answers:
                _record(answers, output, tally, progress)
        if export:
            export_samples(source, output, export)
    return tally


def _check_files(source: str | Path, target: str | Path) -> None:
    """Before the output is created, so that a mistyped input leaves nothing behind."""
    try:
        status = os.fstat(0) if str(source) == STDIN else Path(source).stat()
    except OSError as error:
        raise InputError(f"cannot read {source}: {error.strerror}") from None
    if Path(source).is_dir():
        raise InputError(f"{source} is a folder; give a file with one problem on each line")
    with suppress(OSError):
        if Path(target).is_file() and os.path.samestat(status, Path(target).stat()):
            raise InputError(f"the output {target} is the input; give another -o")


def _can_reread(source: str | Path) -> bool:
    return str(source) != STDIN and Path(source).is_file()


def _spooled(source: str | Path, folder: Path) -> Path:
    """A stream must be compared with the saved results before any is added, and so must be read twice."""
    copy = folder / "problems"
    with open_bytes(source) as stream, writing_to(copy), copy.open("wb") as file:
        shutil.copyfileobj(stream, file)
    return copy


def _survey(source: str | Path, saved: Iterable[Stamp], target: Path, tally: Tally) -> tuple[bytearray, set[int]]:
    """A flag for each line number that is done, and the errors to try again: faults, and lines since mended.

    This is all that is held of a line, and arrays keep it to nine bytes.
    """
    digests, tally.total = array("Q"), 0
    for line in read_lines(source):
        digests.extend(repeat(0, line.number - len(digests)))
        digests.append(int(line.digest, 16))
        tally.total += 1
    done, stale = bytearray(len(digests)), set[int]()
    for stamp in saved:
        exists = stamp.line < len(digests)
        if stamp.line in stale or (exists and done[stamp.line]):
            raise InputError(f"{target} holds two results for line {stamp.line} of its input; {ADVICE}")
        if exists and f"{digests[stamp.line]:016x}" == stamp.input_digest and stamp.kind != "fault":
            done[stamp.line] = True
            tally.kinds[stamp.kind] += 1
            tally.outdated += not stamp.untested
            tally.first_error = tally.first_error or stamp.error
        elif stamp.error is None:
            raise InputError(f"{target} holds results for another input (line {stamp.line} is not the same); {ADVICE}")
        else:
            stale.add(stamp.line)
    tally.resumed, tally.retried = tally.done, len(stale)
    return done, stale


def _record(answers: Iterable[Answer], output: ResultsFile, tally: Tally, progress: Callable[[Tally], None]) -> None:
    faults: list[Answer] = []
    for answer in answers:
        output.append(answer.text)
        tally.kinds[answer.kind] += 1
        tally.first_error = tally.first_error or answer.error
        progress(tally)
        if answer.kind != "bad_input":
            faults = [*faults, answer] if answer.kind == "fault" else []
        if len(faults) >= FAULTS_IN_A_ROW + tally.retried:
            raise _stopped_by(faults[-1])
    if faults and tally.done == tally.errors:
        raise _stopped_by(faults[-1])


def _stopped_by(fault: Answer) -> SamewiseError:
    return SamewiseError(f"{fault.error}; once that is mended, the same command carries on")
