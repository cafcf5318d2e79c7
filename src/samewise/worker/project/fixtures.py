"""pytest's own fixtures, for steps that run without pytest, and the state that is put back after a scenario."""

import contextlib
import decimal
import importlib
import io
import logging
import os
import random
import shutil
import sys
import tempfile
import warnings
from collections import namedtuple
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from samewise.worker import child

_Captured = namedtuple("CaptureResult", ["out", "err"])  # type: ignore[name-match]


class Stream(io.TextIOWrapper):
    """Stands in for stdout or stderr."""

    def __init__(self) -> None:
        self._bytes = io.BytesIO()
        super().__init__(self._bytes, encoding="utf-8", errors="backslashreplace", newline="", write_through=True)

    def close(self) -> None:
        """What was written must outlast a program that closes its streams."""

    def since(self, start: int) -> str:
        return self._bytes.getvalue()[start:].decode(errors="replace")

    @property
    def size(self) -> int:
        return self._bytes.tell()


class Capture:
    """`capsys`."""

    def __init__(self, streams: tuple[Stream, Stream]) -> None:
        self._streams, self._read = streams, [0, 0]

    def readouterr(self) -> tuple[str, str]:
        starts, self._read = self._read, [stream.size for stream in self._streams]
        return _Captured(*map(Stream.since, self._streams, starts))


class Log(logging.Handler):
    """`caplog`."""

    def __init__(self) -> None:
        super().__init__()
        self.records: list[logging.LogRecord] = []
        self.levels: dict[logging.Logger, int] = {}

    def emit(self, record: logging.LogRecord) -> None:
        record.message = record.getMessage()
        self.records.append(record)

    @property
    def messages(self) -> list[str]:
        return [record.message for record in self.records]

    @property
    def text(self) -> str:
        return "".join(f"{each.levelname:8} {each.name}:{each.filename} {each.message}\n" for each in self.records)

    @property
    def record_tuples(self) -> list[tuple[str, int, str]]:
        return [(record.name, record.levelno, record.message) for record in self.records]

    def clear(self) -> None:
        self.records.clear()

    def set_level(self, level: int | str, logger: str | None = None) -> None:
        chosen = logging.getLogger(logger)
        self.levels.setdefault(chosen, chosen.level)
        chosen.setLevel(level)

    @contextlib.contextmanager
    def at_level(self, level: int | str, logger: str | None = None) -> Iterator[None]:
        earlier = logging.getLogger(logger).level
        self.set_level(level, logger)
        yield
        logging.getLogger(logger).setLevel(earlier)


class Surroundings(contextlib.ExitStack):
    """What one scenario runs in. Leaving it undoes what tests commonly change."""

    def __init__(self, root: str, seed: int) -> None:
        super().__init__()
        self.streams = Stream(), Stream()
        self.log = Log()
        self.warned = self.enter_context(warnings.catch_warnings(record=True))
        warnings.simplefilter("always")
        warnings.simplefilter("ignore", ResourceWarning)  # It comes whenever the collector runs.
        os.chdir(root)
        random.seed(seed)
        decimal.setcontext(decimal.Context())
        sys.stdin, sys.argv = io.StringIO(), [f"pytest-{seed}", f"--seed={seed}"]  # No test can count on these.
        sys.stdout, sys.stderr = self.streams
        logging.root.handlers[:] = [self.log]
        self.callback(self._restore, dict(os.environ), sys.path[:], sys.getrecursionlimit())

    def fixture(self, name: str) -> Any:
        return FIXTURES[name](self)

    def _restore(self, environment: dict[str, str], path: list[str], depth: int) -> None:
        if mock := sys.modules.get("unittest.mock"):
            mock.patch.stopall()
        if os.environ != environment:
            os.environ.clear()
            os.environ.update(environment)
        sys.path[:] = path
        sys.setrecursionlimit(depth)
        for logger, level in self.log.levels.items():
            logger.setLevel(level)
        for folder in (Path(child.folder, "home"), Path(child.folder, "tmp")):
            if not folder.is_dir() or os.listdir(folder):  # noqa: PTH208 (this runs for every scenario)
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir(exist_ok=True)

    def _folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=f"{child.folder}/tmp"))

    def _monkeypatch(self) -> Any:
        return self.enter_context(importlib.import_module("pytest").MonkeyPatch.context())

    def _mocker(self) -> Any:
        mocker = importlib.import_module("pytest_mock").MockerFixture(None)
        self.callback(mocker.stopall)
        return mocker


FIXTURES: dict[str, Callable[[Surroundings], Any]] = {
    "tmp_path": Surroundings._folder,
    "tmpdir": lambda around: importlib.import_module("py").path.local(around._folder()),
    "monkeypatch": Surroundings._monkeypatch,
    "mocker": Surroundings._mocker,
    "capsys": lambda around: Capture(around.streams),
    "capfd": lambda around: Capture(around.streams),
    "caplog": lambda around: around.log,
    "recwarn": lambda around: around.warned,
}
