"""What `diff --git` answers. Field names are those of the JSON."""

from dataclasses import dataclass, field
from typing import Literal

from samewise.core.result import RESULT_FORMAT, Difference, Result


@dataclass(frozen=True, slots=True, kw_only=True)
class RevisionDifference(Difference):
    cause: str = ""
    """The changed line behind it, with its file and number."""
    origin: str = ""
    """The project's test that it grew from."""
    gravity: int = 2
    """From 0, the gravest: a new crash, a new refusal, another answer, a failure that is gone, a side effect."""
    test: str = ""
    """A pytest function that shows it. Empty if none could be written."""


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
    differences: tuple[RevisionDifference, ...] = ()
    """Outcomes are keyed "0" for before and "1" for after."""
    inputs_compared: int = 0
    domain: tuple[str, ...] = ()
    """What was assumed about the inputs, which are also the bounds of a proof."""
    untested: tuple[str, ...] = ()

    @property
    def is_alike(self) -> bool:
        return self.status in ("proved", "no_difference_found")


@dataclass(frozen=True, slots=True, kw_only=True)
class RevisionResult:
    format: int = RESULT_FORMAT
    result: Literal["differs", "incomplete", "no_difference_found", "unchanged"]
    """`incomplete`: nothing differs, but a change was not compared. `unchanged`: all is `added` or `removed`."""
    changes: tuple[Change, ...] = ()
    """The gravest first."""
    untested: tuple[str, ...] = ()
    """What no scenario exercised, a sentence each."""
    tests_run: int = 0
    import_roots: dict[str, str] = field(default_factory=dict)
    """For the differences' tests: the folder from which each of the project's top-level modules is imported."""


@dataclass(frozen=True, slots=True, kw_only=True)
class PatchesResult(Result):
    """`check`'s result, with patches as its samples. Its `differences` are between clusters."""

    differences: tuple[RevisionDifference, ...] = ()
    calibrated: Literal[False] = False
    common: tuple[RevisionDifference, ...] = ()
    """What every patch changes in the same way, with outcomes keyed `base` and `all`."""
    like_base: tuple[int, ...] = ()
    """The patches that no scenario tells from the base."""
    failed_votes: dict[str, list[str]] = field(default_factory=dict)
    """By a patch's name, the new tests of other patches that it fails."""
    import_roots: dict[str, str] = field(default_factory=dict)
