"""Rates every sample, picks the best, and decides whether to accept it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from samewise.core.calibration import Calibration
from samewise.core.display import shorten, show_probability
from samewise.core.observation import Observation, Summary
from samewise.scoring.agreement import Consensus, agreement, consensus_of
from samewise.scoring.confidence import confidence
from samewise.scoring.evidence import Evidence, gather_evidence
from samewise.scoring.testimony import reconsidered
from samewise.scoring.votes import shifted, vote_shifts

# The most confidence that a program can have when a rule forbids accepting it.
_FAULTY, _WITHOUT_EVIDENCE, _TOO_SLOW, _CONTESTED = 0.3, 0.5, 0.8, 0.88

_TIED = "The samples disagree, and the best is not in a cluster larger than all others."
_ONE_ANSWER = "The best sample gave one answer to every input, so agreeing with it shows nothing."
_ALL_ARE = {
    "crashes": "Every program crashes",
    "too_slow": "Every program is too slow",
    "fails_example": "Every program fails an example",
    "nondeterministic": "Every program answers at random",
    "untested": "No input was found that suits the programs, which is no fault of theirs",
    "blocked": "Every program needs something that the sandbox denies",
}


@dataclass(frozen=True, slots=True)
class Rating:
    confidence: float
    agreement: float
    evidence: Evidence
    objection: str | None
    """Why it cannot be accepted, at any threshold."""

    @property
    def may_be_confirmed(self) -> bool:
        """Whether right answers from the user could get it accepted."""
        return self.objection in (None, _TIED, _ONE_ANSWER)


def rate(observation: Observation, calibration: Calibration) -> list[Rating]:
    """One rating for each distinct program."""
    steady = [program.status != "nondeterministic" for program in observation.programs]
    sizes = Counter(each.cluster for each in observation.programs if each.status == "ok" for _ in each.samples)
    ratings = []
    pieces = zip(observation.programs, consensus_of(observation, steady), gather_evidence(observation), strict=True)
    for (program, consensus, evidence), shift in zip(pieces, vote_shifts(observation), strict=True):
        most, objection = _objection(observation, program, consensus, sizes)
        chance = shifted(confidence(evidence, calibration), shift)
        if chance > most:
            chance, evidence = most, {}
        agrees = agreement(observation, program, consensus)
        shown = {name: round(value, 4) for name, value in evidence.items() if value}
        ratings.append(Rating(round(chance, 5), round(agrees, 5), shown, objection))
    return ratings


def best(observation: Observation, ratings: Sequence[Rating]) -> int | None:
    """The program to choose, or None if none gave an answer."""
    programs = observation.programs
    running = [number for number, program in enumerate(programs) if program.answers]

    def merit(number: int) -> tuple[object, ...]:
        program, rating = programs[number], ratings[number]
        return not program.examples_failed, rating.confidence, rating.agreement, -program.cluster, len(program.samples)

    def soundness(number: int) -> tuple[object, ...]:
        return not programs[number].faults, -programs[number].quirks, merit(number)

    leader = max(running, key=merit, default=None)
    # A sound program that answers just as the leader does is better than a leader that is too slow, or has a quirk.
    sound = [n for n in running if programs[n].status == "ok" and programs[n].cluster == programs[leader or 0].cluster]
    return reconsidered(observation, [each.confidence for each in ratings], max(sound, key=soundness, default=leader))


def decide(
    observation: Observation, ratings: Sequence[Rating], chosen: int | None, allies: int, threshold: float
) -> tuple[bool, str]:
    """Whether to accept, and why in one sentence. `allies` is the size of the chosen program's cluster."""
    statuses = Counter(program.status for program in observation.programs)
    program = observation.programs[chosen or 0]
    if "ok" not in statuses:
        summary = _ALL_ARE[program.status] if len(statuses) == 1 else "No program is sound"
        return False, f"{summary}: sample {program.samples[0]} {' '.join((program.detail or '').split())}."
    if chosen is None:
        return False, "No input was found on which a program gives an answer that can be compared."
    rating, total = ratings[chosen], observation.samples
    if rating.objection:
        return False, rating.objection
    agree = f"All {total} samples behave alike" if allies == total else f"{allies} of {total} samples behave alike"
    passed = f" and pass {_count(program.examples_passed, 'example')}"
    found = f"{agree} on {_count(len(observation.chances), 'input')}{passed * bool(program.examples_passed)}"
    if rating.confidence >= threshold:
        return True, f"{found}."
    short = f"confidence {show_probability(rating.confidence)} is below {threshold:g}"
    ruled_out = sum(len(each.samples) for each in observation.programs if each.examples_failed)
    if allies < total <= allies + ruled_out:
        return False, f"The examples rule out {ruled_out} of {total} samples, few are left to agree, and {short}."
    if allies < total:
        return False, f"The samples disagree: the best is backed by {allies - 1} of the other {total - 1}, and {short}."
    if not observation.examples:
        return False, f"{found}, but no example confirms that they read the task as you mean it, and {short}."
    return False, f"{found}, but they may share a mistake, and {short}."


def _objection(
    observation: Observation, program: Summary, consensus: Consensus, sizes: Counter[int]
) -> tuple[float, str | None]:
    """The most confidence that it may have, and why. `sizes` counts the sound samples of each cluster."""
    if program.status != "ok":
        most = _TOO_SLOW if program.speed == "slow" else _WITHOUT_EVIDENCE
        return most, f"The best sample {' '.join((program.detail or '').split())}."
    if program.faults:
        kind, shown, detail = program.faults[0]
        most = _FAULTY if kind != "crash" else _CONTESTED if observation.samples > 1 else _WITHOUT_EVIDENCE
        return most, f"The best sample {' '.join(detail.split())}: see {shorten('; '.join(shown.splitlines()))}."
    if observation.samples < 2:
        return _WITHOUT_EVIDENCE, "There is only one sample, so nothing can vouch for it."
    if not consensus.shared:
        return _WITHOUT_EVIDENCE, "No two samples give the same answer on any input."
    if len(program.answers) < 2 and (observation.takes_input or program.returns == "NoneType"):
        return _WITHOUT_EVIDENCE, _ONE_ANSWER
    if program.contradiction:
        return _CONTESTED, program.contradiction
    if observation.untested:
        return _CONTESTED, observation.untested
    if any(size >= sizes[program.cluster] for cluster, size in sizes.most_common(2) if cluster != program.cluster):
        return _CONTESTED, _TIED
    return 1.0, None


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
