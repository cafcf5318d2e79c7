"""How far each program agrees with the others, from their outcomes alone."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from samewise.core.observation import FAILED, UNKNOWN, Observation, Summary

_MOST_RIVALS = 40
"""Each program is set beside only the commonest behaviours, which keeps the work linear in programs."""


@dataclass(frozen=True, slots=True)
class Consensus:
    """One program among the voters. Counts of samples leave out the sample itself."""

    support: float
    """Averaged over inputs, the share of the other samples that give its answer."""
    allies: float
    """Samples that behave like it, near misses counting in part."""
    outvoted: float
    """The share of inputs on which another answer has more votes."""
    shared: float
    """The weight of the inputs on which another sample gives its value."""


def consensus_of(observation: Observation, voters: Sequence[bool]) -> list[Consensus]:
    programs = observation.programs
    votes: Counter[tuple[int, ...]] = Counter()
    for program, is_voter in zip(programs, voters, strict=True):
        if is_voter:
            votes[program.labels] += len(program.samples)
    tallies: list[dict[int, int]] = [{} for _ in observation.chances]
    for row, count in votes.items():
        for tally, label in zip(tallies, row, strict=True):
            tally[label] = tally.get(label, 0) + count
    polls = [_poll(tally, chance) for chance, tally in zip(observation.chances, tallies, strict=True)]
    weights = [poll.weight for poll in polls]
    topics: dict[str, list[int]] = {}
    for place, topic in enumerate(observation.topics):
        topics.setdefault(topic, []).append(place)
    rivals = [row for row, _ in votes.most_common(_MOST_RIVALS)]
    known: dict[tuple[tuple[int, ...], bool], Consensus] = {}
    for program, is_voter in zip(programs, voters, strict=True):
        row = program.labels
        if (row, is_voter) not in known:
            closeness = {rival: _closeness_by_topic(row, rival, weights, topics) for rival in {*rivals, row}}
            own = closeness[row] * is_voter
            known[row, is_voter] = Consensus(
                allies=sum(votes[rival] * near for rival, near in closeness.items()) - own,
                **_by_input(row, polls, is_voter),
            )
    return [known[program.labels, is_voter] for program, is_voter in zip(programs, voters, strict=True)]


def agreement(observation: Observation, program: Summary, consensus: Consensus) -> float:
    """From 0 to 1. Whole behaviours decide it, and single inputs order the programs that stand alone.

    It shrinks with what went unseen: sure inputs that got no answer, and conditions that were not taken both ways.
    """
    if observation.samples < 2 or program.status == "nondeterministic":
        return 0.0
    seen = (1 - 0.5 * math.sqrt(unanswered_share(observation, program))) * (0.6 + 0.4 * program.covered)
    return min(max(0.9 * consensus.allies / (observation.samples - 1) + 0.1 * consensus.support, 0.0), 1.0) * seen


def unanswered_share(observation: Observation, program: Summary) -> float:
    """Of the surest inputs."""
    surest = max(observation.chances[observation.examples :], default=1.0)
    sure = [label for label, chance in zip(program.labels, observation.chances, strict=True) if chance >= surest]
    return (sure.count(FAILED) + sure.count(UNKNOWN)) / len(sure) if sure else 1.0


class _Poll(NamedTuple):
    """The votes on one input."""

    tally: dict[int, int]
    cast: int
    most: int
    """For any one value."""
    weight: float


def _poll(tally: dict[int, int], chance: float) -> _Poll:
    """An input that most programs refuse or crash on is probably not legal, and weighs little."""
    cast = sum(tally.values()) - tally.get(UNKNOWN, 0)
    for_values = [count for label, count in tally.items() if label >= 0]
    return _Poll(tally, cast, max(for_values, default=0), chance * (sum(for_values) / cast) if cast else 0.0)


def _closeness_by_topic(
    first: Sequence[int], second: Sequence[int], weights: Sequence[float], topics: dict[str, list[int]]
) -> float:
    """Programs that differ in one member of many are near, though one of them is wrong, which the power allows for."""
    if not topics:
        return _closeness(first, second, weights)
    compared = (
        [place for place in places if weights[place] and UNKNOWN not in (first[place], second[place])]
        for places in topics.values()
    )
    each = [
        _closeness(*([row[place] for place in places] for row in (first, second, weights)))
        for places in compared
        if places
    ]
    return fmean(each) ** 3 if each else 0.0


def _closeness(first: Sequence[float], second: Sequence[float], weights: Sequence[float]) -> float:
    """The chance that no legal input tells them apart. One sure difference is as bad as many."""
    apart, shares_an_answer = 0.0, False
    for one, other, weight in zip(first, second, weights, strict=True):
        if one == other:
            shares_an_answer = shares_an_answer or (one >= 0 and weight > 0)
        elif weight > apart and one != UNKNOWN and other != UNKNOWN:
            apart = weight
    return 1 - apart if shares_an_answer else 0.0


def _by_input(row: Sequence[int], polls: Sequence[_Poll], is_voter: bool) -> dict[str, float]:
    total = support = outvoted = shared = 0.0
    for label, (tally, cast, most, weight) in zip(row, polls, strict=True):
        if label == UNKNOWN or not weight:
            continue
        total += weight
        if label == FAILED:
            continue
        votes = tally.get(label, 0)
        support += weight * (votes - is_voter) / max(cast - is_voter, 1)
        shared += weight * (votes > is_voter and label >= 0)
        outvoted += weight * (most > votes and len(tally) > 1)
    total = total or 1.0
    return {"support": support / total, "outvoted": outvoted / total, "shared": shared}
