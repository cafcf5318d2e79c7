"""What a caller could see of one program in one scenario."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

TraceKind = Literal["value", "raises", "crash", "timeout", "memory", "flood", "blocked", "opaque", "skipped"]
"""`raises` is a deliberate `raise`; `crash` is any other exception, or the interpreter's death. `flood` is more output
than the limit, and `opaque` a value with nothing to compare, such as a function."""

ASPECTS = {
    "types": "exact types, with dtypes, maxlen and default factories",
    "order": "the order of a dictionary's keys",
    "sharing": "objects shared within a result, or with an argument",
    "arguments": "changes to the arguments",
    "state": "what a later call reveals",
    "output": "what a function prints",
    "logs": "what it logs",
    "warnings": "the warnings that it gives",
    "figures": "the charts that it leaves open",
    "files": "the files that it leaves, read by their formats",
    "layout": "the spacing and quoting in the JSON and CSV files among those",
    "requests": "what it sends over the network",
    "commands": "the commands that it runs",
    "waits": "how long it sleeps",
}
"""What a caller can see besides the answer. `order` is read from the answer, and `state` takes several calls."""

EXAMPLE = "example"
"""Recorded like an aspect, but never compared: what only the sandbox can tell of an example that is code."""
WANTS = "wants"
"""Nor is this: what the program looked for in its world and did not find, and whether it used chance or the clock."""
AMBIENT = ("chance", "seeded", "clock")
"""The wants that every world meets."""
DRAWS = "draws"
"""The behaviour in each of several runs with different seeds. Where two traces have it, only it is compared."""
REPEATABLE = "repeatable"
"""Where a seed is passed, each of those says whether that was all the chance that it used."""
RECORDED = frozenset([*ASPECTS, EXAMPLE, WANTS, DRAWS])

Aspects = tuple[tuple[str, str], ...]
Behaviour = tuple[TraceKind, str, Aspects]

_SECONDS_A_CHARACTER = 5e-8
IN_THE_SCENARIO = "outside the program: "
"""Starts the detail of a crash that no code of the program's led to."""
ON_IMPORT = "on import: "
WRONG_TYPE = ("TypeError", "AttributeError")
"""What a program raises when it is given a type that it was not written for."""
OVER_A_LIMIT = ("timeout", "memory", "flood")


class Trace(NamedTuple):
    kind: TraceKind
    text: str = ""
    """For a value, its encoding; a script's value is what it printed. For an exception, the name of its type."""
    aspects: Aspects = ()
    """Each aspect in which there was something to see, with the encoding of that."""
    detail: str = ""
    """An exception's message, or what was blocked. Shown, but never compared."""
    seconds: float = 0.0
    covered: int = 0
    """A bit for each way that a condition in the program went."""

    @property
    def behaviour(self) -> Behaviour:
        """Traces with equal behaviour are alike under any rules."""
        return self[:3]

    def aspect(self, name: str) -> str:
        """Its encoding, or nothing."""
        return next((text for its, text in self.aspects if its == name), "")

    @property
    def size(self) -> int:
        return len(self.text) + sum([len(text) for _, text in self.aspects]) if self.aspects else len(self.text)

    @property
    def answered(self) -> bool:
        """Failures are not answers, so programs that fail alike do not vouch for each other."""
        return self.kind in ("value", "raises")

    @property
    def cost(self) -> float:
        """What budgets are charged. An answer must be kept and compared, so its size counts as time too."""
        return self.seconds + self.size * _SECONDS_A_CHARACTER

    @property
    def exhausted(self) -> bool:
        """It ran out of time, memory, stack or room for output."""
        return self.kind in OVER_A_LIMIT or (self.kind == "crash" and self.text == "RecursionError")


SKIPPED = Trace("skipped")


def ways_taken(traces: Iterable[Trace]) -> int:
    """What any of these runs covered, as one mask."""
    taken = 0
    for trace in traces:
        taken |= trace.covered
    return taken


def share_covered(traces: Iterable[Trace]) -> float:
    """Of the ways through a program's conditions, the share that these runs took. The top bit counts the ways."""
    taken = ways_taken(traces)
    ways = taken.bit_length() - 1
    return (taken.bit_count() - 1) / ways if ways > 0 else 1.0
