"""What an unchecked test brings."""

from typing import NamedTuple

from samewise.core.program import Args, Example


class Proposal(NamedTuple):
    claim: Example | None
    """The answer that it expects, which is only a vote."""
    inputs: tuple[Args, ...] = ()
    """The arguments of its calls on literals."""
    code: str = ""
    """A scenario that is more than such a call, and asserts nothing."""
    times: int = 1
    """In how many of the texts it stands."""
