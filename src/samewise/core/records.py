"""Files of JSON as people keep them: one object a line or one list, plain or gzipped, or on standard input."""

import gzip
import io
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import msgspec

from samewise.core.errors import InputError
from samewise.core.files import STDIN

Record = dict[str, Any]

_ADVICE = "give one JSON object a line, or one list of them"
_GZIP_FIRST_BYTE = b"\x1f"
_UTF16_FIRST_BYTES = (b"\xff", b"\xfe")


@contextmanager
def open_text(source: str | Path, errors: str = "strict") -> Iterator[IO[str]]:
    """Any failure to read, also one that comes later inside the `with`, is an InputError."""
    try:
        with open_bytes(source) as stream:
            first = stream.peek(1)[:1]
            if first in _UTF16_FIRST_BYTES:
                raise InputError(f"{source} is UTF-16, not UTF-8 text; save it as UTF-8")
            binary = gzip.GzipFile(fileobj=stream) if first == _GZIP_FIRST_BYTE else stream
            with io.TextIOWrapper(binary, encoding="utf-8", errors=errors) as text:
                yield text
    except UnicodeDecodeError as error:
        raise InputError(f"{source} is not UTF-8 text; save it as UTF-8") from error
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"cannot read {source}: {getattr(error, 'strerror', None) or error}") from error


def open_bytes(source: str | Path) -> io.BufferedReader:
    return open(0, "rb", closefd=False) if str(source) == STDIN else Path(source).open("rb")


def read_records(path: Path) -> Iterator[tuple[str, Record]]:
    """Each record, after the words that name its place in a message."""
    return read_items(path, Record)


def read_items(path: Path, kind: Any) -> Iterator[tuple[str, Any]]:
    """The same for items of any type. One object may also be spread over the whole file, as `jq` prints it."""
    with open_text(path) as file:
        # Files that were joined by `cat` have a byte order mark at the start of each.
        lines = enumerate((line.removeprefix("\ufeff") for line in file), 1)
        for count, (number, line) in enumerate(each for each in lines if each[1].strip()):
            place = f"{path}, line {number}"
            if count == 0 and line.lstrip().startswith("["):
                items = _decode(line + file.read(), list[kind], str(path))
                yield from ((f"{path}, record {i}", item) for i, item in enumerate(items, 1))
            elif count == 0 and line.strip() == "{":
                yield str(path), _decode(line + file.read(), kind, str(path))
            else:
                yield place, _decode(line, kind, place)


def _decode(text: str, kind: Any, place: str) -> Any:
    """Python's own decoder, because published files hold `Infinity`."""
    try:
        return msgspec.convert(json.loads(text.rstrip()), kind)
    except json.JSONDecodeError as error:
        within = f"line {error.lineno}, " if "\n" in text.strip() else ""
        cause = f"{error.msg.removesuffix(' at')} at {within}column {error.colno}"
        raise InputError(f"{place}: it is not valid JSON ({cause}); {_ADVICE}") from error
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise InputError(f"{place}: {error}; {_ADVICE}") from error
