"""What `diff --git` answers. Field names are those of the JSON."""

from dataclasses import dataclass
from typing import Literal

from samewise.core.result import RESULT_FORMAT, Difference


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    path: str
    """From the repository's root."""
    name: str
    """The function or class; or `(top level)` or `(file)`."""
    status: Literal["differs", "proved", "no_difference_found", "not_compared", "added", "removed"]
    """`removed` is for a private name that nothing uses any more. Any other removal is `not_compared`."""
    reason: str | None = None
    """Why it was not compared."""
    differences: tuple[Difference, ...] = ()
    """Outcomes are keyed "0" for before and "1" for after."""
    inputs_compared: int = 0
    domain: tuple[str, ...] = ()
    """What was assumed about the inputs, which are also the bounds of a proof."""

    @property
    def is_alike(self) -> bool:
        return self.status in ("proved", "no_difference_found")


@dataclass(frozen=True, slots=True, kw_only=True)
class RevisionResult:
    format: int = RESULT_FORMAT
    result: Literal["differs", "incomplete", "no_difference_found", "unchanged"]
    """`incomplete`: nothing differs, but a change was not compared. `unchanged`: all is `added` or `removed`."""
    changes: tuple[Change, ...] = ()
