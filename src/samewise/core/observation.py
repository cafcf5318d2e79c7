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


class Vote(NamedTuple):
    """An assertion of a proposed test."""

    question: int
    """Equal for those on one input, of which at most one answer is right."""
    times: int
    """In how many of the texts it stands."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Summary:
    """What one distinct program did."""

    samples: tuple[int, ...]
    labels: tuple[int, ...]
    status: Status
    detail: str | None = None
    examples_passed: int = 0
    examples_confirmed: int = 0
    """Those of them that come from the user, and not from the statement."""
    examples_failed: int = 0
    examples_unsettled: int = 0
    """Its answer is not the statement's, where the statement allows several."""
    covered: float = 1.0
    """The share of the ways through its conditions that some input took."""
    unpinned: int = 0
    """How many of those ways no example takes."""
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
    votes: tuple[int, ...] = ()
    """For each of the observation's votes: 1 if it passes, -1 if it fails, and 0 if nothing is known."""
    testimony: int = 0
    """How far a witness's reference and rulings are on its side."""
    contradiction: str | None = None
    """Where both are against it."""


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
    votes: tuple[Vote, ...] = ()
    only_sample: int | None = None
    """The one that may be chosen, where the others were drawn as its rivals."""
    takes_input: bool = True
    bounded: bool = False
    from_contest: bool = False
    untested: str | None = None
    """What was never exercised, if that forbids accepting any program."""
