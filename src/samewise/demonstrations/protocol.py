"""What the rest of samewise asks of a way to choose demonstrations."""

from typing import NamedTuple, Protocol, runtime_checkable

from samewise.core.problem import Problem

SELECTORS = ("none", "random", "bm25", "embeddings", "latent", "latent-normalised")
DEFAULT_SHOTS = 4
MBPP_SPLITS = {"prompt": range(1, 11), "test": range(11, 511), "validation": range(511, 601), "train": range(601, 975)}
"""Task numbers, as MBPP's authors divide them."""


class Demonstration(NamedTuple):
    statement: str
    code: str
    imports: str | None = None
    """For a project's function, and no other: what its `code` needs, one name to a line."""


class Selector(Protocol):
    """It gives one answer for one statement, and may be called from several threads at once."""

    def select(self, statement: str) -> tuple[tuple[str, str], ...]:
        """Statements with their code, the best first. None of them is a near copy of `statement`."""


@runtime_checkable
class ProblemSelector(Selector, Protocol):
    """One that takes the whole problem, and so knows which function is being written."""

    def demonstrate(self, problem: Problem) -> tuple[Demonstration, ...]:
        """The best first."""
