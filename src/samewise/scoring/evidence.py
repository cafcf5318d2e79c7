"""The evidence about each program, as the named numbers that the confidence model weighs.

After any change here, or to what is observed, refit the model with `benchmarks/fit_confidence.py`.
"""

import math
from typing import NamedTuple

from samewise.core.observation import Observation, Summary
from samewise.scoring.agreement import Consensus, consensus_of, unanswered_share

Evidence = dict[str, float]


class Piece(NamedTuple):
    meaning: str
    direction: int
    """Whether more of it may only raise (1) or only lower (-1) the confidence. The fit is held to that."""


PIECES = {
    "fails_example": Piece("fails an example", -1),
    "example_in_doubt": Piece("the samples agree with each other against one example of the statement", 1),
    "passes_examples": Piece("passes the examples", 1),
    "examples": Piece("passes the examples", 1),
    "confirmed": Piece("passes your examples and answers", 1),
    "unpinned": Piece("conditions that no example takes both ways", -1),
    "other_answer": Piece("gives another answer than an example, where several are allowed", -1),
    "allies": Piece("samples that behave alike", 1),
    "support": Piece("samples that behave alike", 1),
    "rivals": Piece("sound samples that behave otherwise", -1),
    "outvoted": Piece("inputs on which it is outvoted", -1),
    "unanswered": Piece("inputs on which it crashes or hangs", -1),
    "hangs": Piece("inputs on which it crashes or hangs", -1),
    "uncovered": Piece("conditions that no input took both ways", -1),
    "monotony": Piece("gives the same answer to most inputs", -1),
    "returns_nothing": Piece("mostly returns None", -1),
    "too_slow": Piece("too slow at the largest size", -1),
    "hopelessly_slow": Piece("too slow at the largest size", -1),
    "nearly_too_slow": Piece("near the time limit at the largest size", -1),
    "others_too_slow": Piece("other samples are too slow", -1),
    "size_unchecked": Piece("not tried at the largest size", -1),
    "readings": Piece("sound samples that behave otherwise", -1),
    "faulty": Piece("has a fault that needs no example", -1),
    "compound_answer": Piece("no example shows the form of the answer", -1),
}


def gather_evidence(observation: Observation) -> list[Evidence]:
    """Only programs that may be right get a vote: agreeing with one that fails an example is no merit."""
    programs = observation.programs
    voters = [program.status in ("ok", "too_slow") and not program.examples_failed for program in programs]
    slow = sum(len(program.samples) for program in programs if program.speed == "slow") / observation.samples
    others = sum(len(program.samples) for program, votes in zip(programs, voters, strict=True) if votes) - 1
    readings = len({program.cluster for program, votes in zip(programs, voters, strict=True) if votes})
    doubters = consensus_of(observation, [p.example_in_doubt for p in programs]) if _any_doubt(observation) else None
    evidence = []
    for number, (program, consensus) in enumerate(zip(programs, consensus_of(observation, voters), strict=True)):
        if program.examples_failed:
            doubt = _share(doubters[number], observation) if doubters and program.example_in_doubt else 0.0
            evidence.append({"fails_example": 1.0, "example_in_doubt": doubt, "support": consensus.support})
        else:
            own = {**_of_examples(observation, program, consensus), **_of_agreement(observation, consensus, others)}
            evidence.append({**own, **_of_behaviour(observation, program, slow), "readings": math.log(readings or 1)})
    return evidence


def _any_doubt(observation: Observation) -> bool:
    """A contest's examples are made by running its solution. A docstring's are typed, and now and then are wrong."""
    return not observation.from_contest and any(p.example_in_doubt for p in observation.programs)


def _share(consensus: Consensus, observation: Observation) -> float:
    """By Laplace's rule, so that two samples out of two count for less than ten out of ten."""
    return (consensus.allies + 1) / (observation.samples + 1)


def _of_examples(observation: Observation, program: Summary, consensus: Consensus) -> Evidence:
    """Each further example counts for less. It counts for more where many samples agree beyond it.

    The statement's examples were in front of the model, which the user's were not. So those also stand in for allies.
    """
    is_compound = program.returns not in ("int", "float", "bool")
    return {
        "passes_examples": float(program.examples_passed > 0),
        "examples": _share(consensus, observation) * math.log1p(program.examples_passed),
        "confirmed": (1 - _share(consensus, observation)) * math.log1p(program.examples_confirmed),
        "unpinned": math.log1p(program.unpinned),
        "other_answer": float(program.examples_unsettled > 0),
        "compound_answer": float(is_compound and not observation.examples),
    }


def _of_agreement(observation: Observation, consensus: Consensus, others: int) -> Evidence:
    return {
        "allies": _share(consensus, observation),
        "support": consensus.support,
        "rivals": max(others - consensus.allies, 0) / observation.samples,
        "outvoted": math.sqrt(consensus.outvoted),
    }


def _of_behaviour(observation: Observation, program: Summary, slow: float) -> Evidence:
    is_slow = program.speed == "slow"
    return {
        "uncovered": 1 - program.covered,
        "monotony": (program.answers[0] / sum(program.answers)) ** 4 if program.answers else 1.0,
        "returns_nothing": float(program.returns == "NoneType"),
        "unanswered": math.sqrt(unanswered_share(observation, program)),
        "hopelessly_slow": float(program.hopelessly_slow),
        "hangs": float(program.status == "too_slow" and not is_slow),
        "too_slow": float(is_slow),
        "faulty": float(any(fault.kind not in ("crash", "too_slow") for fault in program.faults)),
        "nearly_too_slow": float(program.speed == "borderline"),
        "others_too_slow": 0.0 if is_slow else slow,
        "size_unchecked": float(observation.bounded and program.speed == "unknown"),
    }
