"""What the parent and a child say to each other.

Requests are trusted, and travel as pickles. Replies are not: they are lines of text in a file that the kernel caps,
followed by one byte on the socket. A child that dies leaves its finished lines behind.
"""

import io
import json
import math
import pickle
import struct
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, get_args

from samewise.core.facts import Facts
from samewise.core.program import Args, Interface
from samewise.core.scenario import Scenario
from samewise.core.trace import RECORDED, Trace, TraceKind

MEMORY_LIMIT = 2 << 30
FILE_LIMIT = 64 << 20
"""Caps what one call prints, and what one request sends back."""

COMMAND = struct.Struct("i")
"""To the server: FORK, or the id of a killed child to reap. From it: the new child's id, or the old one's status."""
FORK = 0

CONFINED = b"C"
"""Sent before any untrusted code runs. A child that ends without it shows a fault of ours, not of the program."""
DONE = b"D"

_BETWEEN_ASPECTS = "\x1f"
_KINDS = frozenset(get_args(TraceKind))
_GARBLED = Trace("crash", detail="sent back something that is not a trace")


@dataclass(frozen=True, slots=True, kw_only=True)
class Policy:
    packages: tuple[str, ...]
    """Folders of installed packages, to import from."""
    preload: tuple[str, ...] = ()
    """Trusted modules that the server imports once for all its children."""
    project: str | None = None
    confined: bool = True
    """If not, only the resource limits hold."""
    seccomp: bytes = b""


@dataclass(frozen=True, slots=True, kw_only=True)
class Subject:
    """A program, and how to run it."""

    source: str
    interface: Interface
    preamble: str = ""
    project: str | None = None
    """A snapshot of the user's modules."""
    module: str | None = None
    coverage: Literal["conditions", "lines"] | None = None
    needs_world: bool = False
    """Its scenarios may use files, whatever its own code does."""
    statement: str = ""
    """Of a chart or an estimator, only what this speaks of is recorded. With none, everything is."""
    all_aspects: bool = False
    """Otherwise, only what a function does in place of returning a value is recorded."""


class Compiled(NamedTuple):
    """The code is marshalled, and so is only for the version of Python that made it."""

    code: bytes
    preamble: bytes
    conditions: int
    facts: Facts


class Limits(NamedTuple):
    """CPU seconds, so that a busy machine changes nothing."""

    call: float
    total: float = math.inf
    """Once the traces have cost this, the inputs that remain are skipped."""
    load: float = 2.0
    """For the top level of a module that defines a function."""
    halt: bool = False
    """Skip the inputs that remain after the first timeout."""


class Job(NamedTuple):
    """Asks the child to call `samewise.worker.<module>.serve(*arguments)`. All its jobs are for one module."""

    module: str
    arguments: tuple[Any, ...] = ()


def pack(scenario: Args | Scenario) -> bytes:
    """As bytes: equal for equal inputs, and with no part shared, so that a change to one row stays there."""
    if isinstance(scenario, Scenario):
        is_one_call = scenario == Scenario(scenario.args, origin=scenario.origin)
        scenario = scenario.args if is_one_call else scenario._replace(origin="made")
    buffer = io.BytesIO()
    pickler = pickle.Pickler(buffer, protocol=4)
    pickler.fast = True
    pickler.dump(scenario)
    return buffer.getvalue()


def write_trace(trace: Trace) -> str:
    kind, text, aspects, detail, seconds, covered = trace
    seen = _BETWEEN_ASPECTS.join(map("=".join, aspects)) if aspects else ""
    return f"{kind}\t{text}\t{seen}\t{json.dumps(detail) if detail else ''}\t{seconds:.6f}\t{covered:x}"


def read_trace(line: str) -> Trace:
    try:
        kind, text, seen, detail, seconds, covered = line.split("\t")
        if kind not in _KINDS or not 0 <= float(seconds) < 1e6 or detail[:1] not in '"':
            return _GARBLED
        message = json.loads(detail)[:300] if detail else ""
        aspects = tuple([part.partition("=")[::2] for part in seen.split(_BETWEEN_ASPECTS, 20)]) if seen else ()
        if aspects and not all(name in RECORDED for name, _ in aspects):
            return _GARBLED
        return Trace(kind, text, aspects, message, float(seconds), abs(int(covered[:4096], 16)))  # type: ignore[arg-type]
    except ValueError:
        return _GARBLED
