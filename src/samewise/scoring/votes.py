"""How the assertions of unchecked tests move a program's log-odds.

As in CodeT's dual agreement, an assertion weighs as much as the samples bear it out, and a program is judged by the
share of that weight which it passes. The weights come from `benchmarks/fit_votes.py`.
"""

import math
from collections.abc import Sequence

from samewise.core.observation import Observation, Summary

WEIGHTS = {"confirmed": 1.71, "behind": -2.06}
_HALF_SURE = 2
"""With assertions on this many inputs, the evidence has half its strength."""


def vote_evidence(observation: Observation) -> list[dict[str, float]]:
    """`confirmed`: it passes nearly all, and no example has already said as much. `behind`: another passes more."""
    programs, votes = observation.programs, observation.votes
    voters = [each for each in programs if not each.examples_failed] or list(programs)
    said = [math.sqrt(vote.times) for vote in votes]
    borne_out = [
        weight * math.sqrt(sum(len(each.samples) for each in voters if each.votes[at] > 0))
        for at, weight in enumerate(said)
    ]
    inputs = len({vote.question for at, vote in enumerate(votes) if any(each.votes[at] for each in programs)})
    strength = inputs / (inputs + _HALF_SURE)
    # Where even the best program fails most assertions, it is their writer who is lost.
    trust = max(_share(each, said) or 0.0 for each in voters)
    lead = max(_share(each, borne_out) or 0.0 for each in voters)
    evidence = []
    for program in programs:
        passed, weighed = _share(program, said) or 0.0, _share(program, borne_out)
        gap = 0.0 if weighed is None else max(lead - weighed, 0.0)
        confirmed = 0.0 if observation.examples else strength * passed**4 * _known(program)
        evidence.append({"confirmed": confirmed, "behind": trust * math.sqrt(strength * gap)})
    return evidence


def vote_shifts(observation: Observation) -> list[float]:
    """For each program, what is added to its log-odds."""
    if not observation.votes:
        return [0.0] * len(observation.programs)
    return [sum(WEIGHTS[name] * value for name, value in each.items()) for each in vote_evidence(observation)]


def shifted(chance: float, shift: float) -> float:
    return chance / (chance + (1 - chance) * math.exp(-shift)) if shift else chance


def _share(program: Summary, weights: Sequence[float]) -> float | None:
    """Of the weight on which it took a side, what it passed."""
    sides = list(zip(program.votes, weights, strict=True))
    total = sum(weight for side, weight in sides if side)
    return sum(weight for side, weight in sides if side > 0) / total if total else None


def _known(program: Summary) -> float:
    """The share of the assertions that it got as far as passing or failing."""
    return 1 - program.votes.count(0) / len(program.votes)
