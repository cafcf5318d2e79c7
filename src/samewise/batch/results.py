"""Results as JSON, and back."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from samewise.batch.problems import decode_line, read_lines
from samewise.core.errors import InputError
from samewise.core.result import RESULT_FORMAT, Result, Scores

_ESCAPE = re.compile(r"\\(?:\\|ud[89ab]..\\ud[c-f]..|(?P<half>ud[89a-f]..))")


@dataclass(frozen=True, slots=True)
class Saved:
    """A result in a file."""

    result: Result
    line: int | None = None
    """The line of the batch's input that it answers."""
    error: str | None = None
    """Why the problem was not judged. The result then abstains, with no samples."""
    samples_digest: str | None = None
    """Of the samples that the input's line brought."""


def error_result(message: str, task_id: str | int | None) -> Result:
    """In the shape of any other result, so that a reader who misses `error` sees an abstention."""
    scores = Scores(entropy=0.0, clusters=0, entropy_printed=0.0)
    return Result(
        task_id=task_id, verdict="abstain", reason=message, chosen=None, confidence=0.0, samples=(), scores=scores
    )


def result_to_dict(result: object) -> dict[str, Any]:
    """The fields of a `Result`, or of any other dataclass of results, as plain values."""
    record: dict[str, Any] = msgspec.to_builtins(result)
    return record


def to_json(record: dict[str, Any]) -> str:
    """One line of ASCII, which no reader splits at a Unicode line separator or decodes wrongly."""
    text = json.dumps(record, allow_nan=False)
    # A program may return half of a surrogate pair, which strict readers refuse.
    return _ESCAPE.sub(lambda found: "?" if found["half"] else found[0], text) if "\\ud" in text else text


def result_from_dict(record: dict[str, Any]) -> Result:
    if "format" in record and record["format"] != RESULT_FORMAT:
        raise InputError(f"its format is {record['format']!r}, and this samewise reads format {RESULT_FORMAT}")
    try:
        return msgspec.convert(record, Result)
    except msgspec.ValidationError as error:
        raise InputError(f"it is not a result: {error}") from None


def read_results(source: str | Path) -> Iterator[Saved]:
    """What `batch` or `check --json` wrote, in the file's order."""
    for line in read_lines(source):
        try:
            record = decode_line(line)
            yield Saved(result_from_dict(record), *map(record.get, ("line", "error", "samples_digest")))
        except InputError as error:
            raise InputError(f"{source}, line {line.number}: {error}") from None
