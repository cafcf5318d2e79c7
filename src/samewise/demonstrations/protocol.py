"""What the rest of samewise asks of a way to choose demonstrations."""

from typing import Protocol

SELECTORS = ("none", "random", "bm25", "embeddings", "latent", "latent-normalised", "latent-bm25")
DEFAULT_SHOTS = 4
MBPP_SPLITS = {"prompt": range(1, 11), "test": range(11, 511), "validation": range(511, 601), "train": range(601, 975)}
"""Task numbers, as MBPP's authors divide them."""


class Selector(Protocol):
    """It gives one answer for one statement, and may be called from several threads at once."""

    def select(self, statement: str) -> tuple[tuple[str, str], ...]:
        """Statements with their code, the best first. None of them is a near copy of `statement`."""
