"""What programs looked for in their world and did not find, as their traces tell it."""

import json
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from samewise.core.trace import WANTS, Trace

Want = tuple[str, ...]
"""A kind, such as `read`, then its particulars."""

_MOST, _LONGEST = 40, 200


def wants_in(trace: Trace) -> tuple[Want, ...]:
    return _read(text) if trace.aspects and (text := trace.aspect(WANTS)) else ()


@lru_cache(maxsize=256)
def _read(text: str) -> tuple[Want, ...]:
    """The text is untrusted."""
    try:
        wants = tuple(map(tuple, json.loads(text[: 20 * _MOST * _LONGEST])[:_MOST]))
    except (ValueError, TypeError, KeyError, RecursionError):
        return ()
    return tuple(want[:_MOST] for want in wants if want and all(map(_is_short_text, want)))


def _is_short_text(part: object) -> bool:
    return isinstance(part, str) and len(part) <= _LONGEST and part.isprintable()


class Wants:
    """Those of all the programs in one scenario, over all its runs."""

    def __init__(self) -> None:
        self.by: dict[Want, set[int]] = defaultdict(set)
        """In the order in which they came, with the numbers of the programs that had them."""
        self.programs = 0

    def add(self, traces: Iterable[Trace]) -> None:
        ran = 0
        for number, trace in enumerate(traces):
            ran += trace.kind != "skipped"
            for want in wants_in(trace):
                self.by[want].add(number)
        self.programs = max(self.programs, ran)

    def of_kind(self, kind: str, parts: int = 1) -> list[Want]:
        """The particulars of those that have at least so many."""
        return [want[1:] for want in self.by if want[0] == kind and len(want) > parts]

    def who(self, *start: str) -> set[int]:
        return {number for want, numbers in self.by.items() if want[: len(start)] == start for number in numbers}

    def is_common(self, *start: str) -> bool:
        return 2 * len(self.who(*start)) > self.programs
