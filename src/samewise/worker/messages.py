"""Records what a function logs, warns of and writes to stderr. What libraries say of themselves is left out."""

import functools
import io
import sys
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr
from typing import Any

from samewise.worker.ownership import is_called_by_own

_LEVELS = ("debug", "info", "warning", "error", "critical")
_MOST = 1000


class Messages:
    def __init__(self) -> None:
        self.logs: list[str] = []
        self.warnings: list[str] = []
        self._errors = io.BytesIO()
        self.stderr = io.TextIOWrapper(self._errors, "utf-8", "backslashreplace", write_through=True)
        warnings.simplefilter("always")
        warnings.simplefilter("ignore", ResourceWarning)  # It comes whenever the collector happens to run.
        warnings.showwarning = self._warn
        if logging := sys.modules.get("logging"):
            for level in (*_LEVELS, "log"):
                setattr(logging.Logger, level, self._recording(getattr(logging.Logger, level)))

    def clear(self) -> None:
        self.logs, self.warnings = [], []
        if not self._errors.closed:
            sys.stderr = self.stderr
            if self._errors.tell():
                self._errors.truncate(self._errors.seek(0))

    def errors(self) -> str:
        return "" if self._errors.closed else self._errors.getvalue().decode(errors="replace")

    def _warn(self, message: Any, category: type, *_: object, **__: object) -> None:
        if len(self.warnings) < _MOST and is_called_by_own(__name__, "warnings", "_py_warnings"):
            self.warnings.append(f"{category.__name__}: {message}")

    def _recording(self, method: Callable[..., None]) -> Callable[..., None]:
        """At any level, since the caller sets that. A handler's own lines have times in them, and do not count."""

        @functools.wraps(method)
        def record(logger: Any, *args: Any, **keywords: Any) -> None:
            logging = sys.modules["logging"]
            if args and len(self.logs) < _MOST and is_called_by_own(__name__, "logging"):
                is_named = method.__name__ in _LEVELS
                level, text, *values = (method.__name__.upper(), *args) if is_named else args
                level = level if is_named else logging.getLevelName(level)
                self.logs.append(f"{level}: {_formatted(logging.LogRecord('', 0, '', 0, text, tuple(values), None))}")
            written = self._errors.tell()
            with redirect_stderr(self.stderr):
                method(logger, *args, **keywords)
            self._errors.truncate(self._errors.seek(written))

        return record


def _formatted(record: Any) -> str:
    try:
        return str(record.getMessage())
    except (TypeError, ValueError):  # Logging reports a bad format, and carries on.
        return str(record.msg)
