"""All that running the programs showed, as plain data: what `behaviour` hands to `scoring`."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from samewise.core.result import FindingKind, Status

# A program's label on an input. Equal labels from 0 up are alike values, and from RAISED down, alike exceptions.
FAILED = -1
UNKNOWN = -2
"""Not run, or nothing can be learned from how it ended."""
RAISED = -3

Speed = Literal["unknown", "fast", "borderline", "slow"]


class Fault(NamedTuple):
    """A finding, before it is told of a sample."""

    kind: FindingKind
    input: str
    detail: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Summary:
    """What one distinct program did."""

    samples: tuple[int, ...]
    labels: tuple[int, ...]
    status: Status
    detail: str | None = None
    examples_passed: int = 0
    examples_failed: int = 0
    examples_unsettled: int = 0
    """Its answer is not the statement's, where the statement allows several."""
    covered: float = 1.0
    """The share of the ways through its conditions that some input took."""
    lines: int = 0
    speed: Speed = "unknown"
    """At the largest legal input."""
    answers: tuple[int, ...] = ()
    """How often it gave each of its different answers, commonest first."""
    returns: str = ""
    """The commonest type of its answers."""
    example_in_doubt: bool = False
    """It fails only examples of the statement that no program passes, and passes others."""
    hopelessly_slow: bool = False
    """Not a polynomial degree too slow, but exponentially so, or nearly."""
    cluster: int = 0
    faults: tuple[Fault, ...] = ()
    quirks: int = 0
    """Ways in which it is the worse of programs that answer alike: it changes an argument, or is the odd one."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Observation:
    programs: tuple[Summary, ...]
    samples: int
    """Those that hold no program included."""
    chances: tuple[float, ...]
    """For each input, how surely it is legal."""
    topics: tuple[str, ...] = ()
    """For a class, the member that each input asks. A dispute over one leaves agreement on the others standing."""
    examples: int = 0
    """The first so many inputs are examples."""
    script: bool = False
    takes_input: bool = True
    bounded: bool = False
    from_contest: bool = False
    untested: str | None = None
    """What was never exercised, if that forbids accepting any program."""
