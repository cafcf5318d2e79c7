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
from types import SimpleNamespace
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
    """`capsys`, or with `is_binary`, `capsysbinary`."""

    def __init__(self, streams: tuple[Stream, Stream], *, is_binary: bool = False) -> None:
        self._streams, self._read, self._is_binary = streams, [0, 0], is_binary

    def readouterr(self) -> tuple[Any, Any]:
        starts, self._read = self._read, [stream.size for stream in self._streams]
        texts = map(Stream.since, self._streams, starts)
        return _Captured(*(map(str.encode, texts) if self._is_binary else texts))


class Recorder:
    """`recwarn`. It keeps its own place, since the scenario's warnings are also compared."""

    def __init__(self, warned: list[warnings.WarningMessage]) -> None:
        self._warned, self._taken = warned, set[int]()

    @property
    def list(self) -> list[warnings.WarningMessage]:
        return [each for each in self._warned if id(each) not in self._taken]

    def __len__(self) -> int:
        return len(self.list)

    def __getitem__(self, place: int) -> warnings.WarningMessage:
        return self.list[place]

    def pop(self, cls: type[Warning] = Warning) -> warnings.WarningMessage:
        for each in self.list:
            if issubclass(each.category, cls):
                self._taken.add(id(each))
                return each
        raise AssertionError(f"{cls!r} not found in warning list")

    def clear(self) -> None:
        self._taken.update(map(id, self._warned))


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

    def _legacy_folder(self) -> Any:
        return importlib.import_module("py").path.local(self._folder())

    def _monkeypatch(self) -> Any:
        return self.enter_context(importlib.import_module("pytest").MonkeyPatch.context())

    def _mocker(self) -> Any:
        mocker = importlib.import_module("pytest_mock").MockerFixture(SimpleNamespace(getini=lambda name: False))
        self.callback(mocker.stopall)
        return mocker


FIXTURES: dict[str, Callable[[Surroundings], Any]] = {
    "tmp_path": Surroundings._folder,
    "tmpdir": Surroundings._legacy_folder,
    "tmp_path_factory": lambda around: SimpleNamespace(mktemp=lambda *_, **__: around._folder()),
    "tmpdir_factory": lambda around: SimpleNamespace(mktemp=lambda *_, **__: around._legacy_folder()),
    "monkeypatch": Surroundings._monkeypatch,
    "mocker": Surroundings._mocker,
    "capsys": lambda around: Capture(around.streams),
    "capfd": lambda around: Capture(around.streams),
    "capsysbinary": lambda around: Capture(around.streams, is_binary=True),
    "capfdbinary": lambda around: Capture(around.streams, is_binary=True),
    "caplog": lambda around: around.log,
    "recwarn": lambda around: Recorder(around.warned),
}
