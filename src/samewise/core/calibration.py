"""The learned state that turns evidence into a probability."""

from dataclasses import dataclass

CALIBRATION_FORMAT = 1
EVIDENCE_EDITION = 2
"""Raised with each release that adds, removes or changes a piece of evidence, or what is observed to make one."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Guarantee:
    """With probability `1 - delta`, at most `risk` of the accepts are wrong, on problems like the user's."""

    risk: float
    delta: float
    problems: int
    """Held out from fitting. Of those, `accepted` reached the threshold, and `wrong` of these failed."""
    accepted: int
    wrong: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Calibration:
    """A logistic model: the log-odds of being correct are the intercept plus the weighted sum of the evidence."""

    format: int = CALIBRATION_FORMAT
    edition: int = EVIDENCE_EDITION
    """Of the evidence that it was fitted to."""
    intercept: float
    weights: dict[str, float]
    threshold: float | None = None
    guarantee: Guarantee | None = None
    """What is known of the threshold. It has no effect on a verdict."""
