"""What a program is put through: one call, or a short program that makes several."""

from typing import Literal, NamedTuple

from samewise.core.program import Args
from samewise.core.world import World

Origin = Literal["user", "statement", "made"]
"""Only what the user or the statement gives is sure to be legal."""

AS_SHOWN = "..."
"""As `expected`: the answer is to be held against text, so what a prompt would show for it is wanted."""


class Scenario(NamedTuple):
    """Its answer is that of the one call on `args`, which is the fast path, or else that of the last line of `code`."""

    args: Args = ()
    code: str = ""
    """Statements that run among the program's names, as a doctest's do."""
    origin: Origin = "made"
    expected: str = ""
    """An expression for the right answer, which is evaluated after the code."""
    world: World | None = None
    """None is the usual one: an empty folder, and no network."""
