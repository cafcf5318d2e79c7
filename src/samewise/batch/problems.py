"""Reading problems, one JSON object a line, from a file, a gzip file or standard input, without holding them all."""

import hashlib
import json
import math
from collections.abc import Generator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

import msgspec

from samewise.core.errors import InputError
from samewise.core.limits import MAX_LINE_CHARACTERS
from samewise.core.problem import Problem
from samewise.core.records import open_text


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    """From 1, counting blank lines too, as an editor does."""
    text: str
    """Without the space around it. A line past the limit is cut just beyond the limit."""

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.text.encode(errors="surrogateescape")).hexdigest()[:16]


def read_lines(source: str | Path) -> Generator[Line, None, None]:
    """The lines that are not blank. `-` is standard input."""
    # A byte that is not UTF-8 spoils only its own line.
    with open_text(source, errors="surrogateescape") as text:
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_CHARACTERS + 2), ""), start=1):
            if len(line) > MAX_LINE_CHARACTERS + 1:
                _skip_rest(line, text)
                yield Line(number, line)
            elif stripped := line.removeprefix("\ufeff").strip():
                yield Line(number, stripped)


def decode_line(line: Line) -> dict[str, Any]:
    if len(line.text) > MAX_LINE_CHARACTERS:
        raise InputError(f"it is longer than the limit of {MAX_LINE_CHARACTERS:,} characters")
    try:
        # Unlike msgspec's, this decoder takes the NaN and -Infinity that Python programs write for log-probabilities.
        record = json.loads(line.text.encode().decode())
    except UnicodeError:
        raise InputError("it is not UTF-8 text; save the file as UTF-8") from None
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
        raise InputError(f"it is not valid JSON ({cause}); write one whole object on each line") from None
    except (RecursionError, ValueError):
        raise InputError("its JSON is nested too deeply, or holds a number that is too long") from None
    if not isinstance(record, dict):
        raise InputError("it is not a JSON object; write one object on each line")
    return record


def problem_from_dict(record: dict[str, Any]) -> Problem:
    """Null means absent. Unknown fields, labels among them, are dropped."""
    try:
        problem = msgspec.convert({k: v for k, v in record.items() if v is not None}, Problem, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(f"it is not a problem: {error}") from None
    samples = (
        s if s.logprob is None or math.isfinite(s.logprob) else replace(s, logprob=None) for s in problem.samples
    )
    return replace(problem, samples=tuple(samples))


def samples_digest(problem: Problem) -> str:
    """Unlike a line's digest, it stays the same when labels are added."""
    return hashlib.sha256(json.dumps([sample.code for sample in problem.samples]).encode()).hexdigest()[:16]


def _skip_rest(part: str, text: IO[str]) -> None:
    while part and not part.endswith("\n"):
        part = text.readline(2**20)
