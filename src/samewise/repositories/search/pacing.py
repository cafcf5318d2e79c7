"""How a search shares its effort between tests and mutants, and when it stops."""

from dataclasses import dataclass, field, replace
from time import monotonic

from samewise.core.settings import Effort


@dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    """Counts come first, so that one seed gives one result. Seconds are CPU seconds, here and in the children."""

    tests: int
    idle_tests: int
    """In a row that do not come near the change, once all of it has run."""
    mutants: int
    patience: int
    """Mutants in a row that do nothing new, once all of the change has run."""
    after_a_find: int
    """Mutants in search of a further cause."""
    seconds: float
    most_seconds: float
    """For a change that is large, that has not all run, or that sends the versions different ways."""

    @property
    def wall_seconds(self) -> float:
        """For scenarios that wait, and for a busy machine."""
        return 1.5 * self.most_seconds + 4

    def for_versions(self, count: int) -> "Limits":
        """Each version costs time, and patches that are nearly alike are harder to part than a change and its base."""
        if count <= 2:
            return self
        seconds = self.most_seconds * min(count / 4, 2.5)
        return replace(self, seconds=seconds, most_seconds=seconds)


LIMITS: dict[Effort, Limits] = {
    "quick": Limits(tests=400, idle_tests=40, mutants=1200, patience=800, after_a_find=80, seconds=2, most_seconds=4),
    "normal": Limits(
        tests=3000, idle_tests=120, mutants=20_000, patience=8000, after_a_find=240, seconds=7, most_seconds=24
    ),
    "thorough": Limits(
        tests=30_000, idle_tests=3000, mutants=200_000, patience=30_000, after_a_find=4000, seconds=60, most_seconds=180
    ),
}


@dataclass(slots=True)
class Pace:
    """What one stretch of search has spent."""

    limits: Limits
    functions: int
    """How many have changed."""
    tests: int = 0
    idle_tests: int = 0
    test_seconds: float = 0.0
    mutants: int = 0
    idle_mutants: int = 0
    mutant_seconds: float = 0.0
    last_find: int | None = None
    """The number of mutants at that time."""
    started: float = field(default_factory=monotonic)

    def wants_tests(self, *, has_seeds: bool, is_reached: bool) -> bool:
        if self.tests >= self.limits.tests or self.test_seconds >= self.limits.most_seconds / 2:
            return False
        if not has_seeds:
            return True
        is_idle = self.idle_tests >= self.limits.idle_tests * (1 if is_reached else 8)
        is_slow = self.test_seconds > self.limits.seconds / 3 + self.mutant_seconds / 2
        if is_reached and self.idle_tests and self.test_seconds > self.limits.seconds / 5:
            return False  # A large suite has no end of tests that are costly and of no use.
        return not is_idle and not is_slow and self.tests <= self.limits.idle_tests + self.mutants / 3

    def is_over(self, *, seeds: int, is_reached: bool, is_promising: bool) -> bool:
        limits = self.limits
        if self.last_find is not None and self.mutants >= self.last_find + limits.after_a_find:
            return True
        if monotonic() - self.started > limits.wall_seconds:
            return True
        # A few small tests have few variants.
        patience = limits.patience * min(1, (15 + seeds) / 75) * (4 if is_promising or not is_reached else 1)
        seconds = (
            limits.seconds * (1 + (self.functions - 1) / 4) if is_reached and not is_promising else limits.most_seconds
        )
        is_late = self.test_seconds + self.mutant_seconds >= min(seconds, limits.most_seconds)
        return is_late or self.idle_mutants >= patience or self.mutants >= limits.mutants
