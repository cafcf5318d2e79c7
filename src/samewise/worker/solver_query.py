"""What the parent asks of the solver. Kept apart from `symbolic`, so that the parent never imports CrossHair."""

from collections.abc import Callable
from dataclasses import dataclass

from samewise.core.domain import Domain
from samewise.core.program import Args
from samewise.worker.protocol import Subject

PROVED = "proved"


@dataclass(frozen=True, slots=True, kw_only=True)
class SolverQuery:
    """Is there an input in the domain on which these programs differ? Each that may be one is sent back as a line."""

    subjects: tuple[Subject, ...]
    domain: Domain
    order: tuple[str, ...]
    """The variables, each after those that its bounds read."""
    contains: Callable[[Args], bool]
    requires: str | None
    """Source that defines the function `requires`."""
    is_strict: bool
    """Types, the order of keys, shared objects and changed arguments all count, as they must for a proof."""
    paths: int
    seconds: float
