"""What one program did on one input."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

TraceKind = Literal["value", "raises", "crash", "timeout", "memory", "flood", "blocked", "opaque", "skipped"]
"""`raises` is a deliberate `raise`; `crash` is any other exception, or the interpreter's death. `flood` is more output
than the limit, and `opaque` a value with nothing to compare, such as a function."""

_SECONDS_A_CHARACTER = 5e-8
OVER_A_LIMIT = ("timeout", "memory", "flood")


class Trace(NamedTuple):
    kind: TraceKind
    text: str = ""
    """For a value, its encoding; a script's value is what it printed. For an exception, the name of its type."""
    effects: str = ""
    """The encoding of what else the call did, where that counts: its changed arguments, or what it printed."""
    detail: str = ""
    """An exception's message, or what was blocked. Shown, but never compared."""
    seconds: float = 0.0
    covered: int = 0
    """A bit for each way that a condition in the program went."""

    @property
    def answered(self) -> bool:
        """Failures are not answers, so programs that fail alike do not vouch for each other."""
        return self.kind in ("value", "raises")

    @property
    def cost(self) -> float:
        """What budgets are charged. An answer must be kept and compared, so its size counts as time too."""
        return self.seconds + (len(self.text) + len(self.effects)) * _SECONDS_A_CHARACTER

    @property
    def exhausted(self) -> bool:
        """It ran out of time, memory, stack or room for output."""
        return self.kind in OVER_A_LIMIT or (self.kind == "crash" and self.text == "RecursionError")


SKIPPED = Trace("skipped")


def share_covered(traces: Iterable[Trace]) -> float:
    """Of the ways through a program's conditions, the share that these runs took. The top bit counts the ways."""
    taken = 0
    for trace in traces:
        taken |= trace.covered
    ways = taken.bit_length() - 1
    return (taken.bit_count() - 1) / ways if ways > 0 else 1.0
