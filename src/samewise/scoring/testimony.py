"""What a witness's word may do to the choice of a program. No weight was fitted for it, so it only breaks a tie."""

from collections.abc import Sequence

from samewise.core.observation import Observation

_TIED = 0.5
"""A sound program with this share of the leader's confidence is tied with it."""


def reconsidered(observation: Observation, confidences: Sequence[float], leader: int | None) -> int | None:
    """The program to choose in the leader's place, or the leader."""
    programs = observation.programs
    if leader is None:
        return None
    if observation.only_sample is not None:
        return next(number for number, each in enumerate(programs) if observation.only_sample in each.samples)
    tied = [
        number
        for number, each in enumerate(programs)
        if each.status == "ok" and each.cluster != programs[leader].cluster
        if each.testimony > max(programs[leader].testimony, 0) and confidences[number] >= _TIED * confidences[leader]
    ]
    return max(tied, key=lambda number: (programs[number].testimony, confidences[number]), default=leader)
