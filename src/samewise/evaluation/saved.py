"""A finished study, as `eval` saves it and `report` reads it. Field names are those of the JSON."""

from dataclasses import dataclass, field
from typing import Literal

from samewise.core.result import Result

STUDY_FORMAT = 1
ALL = "all"
"""Stands beside the difficulties, for all problems together."""


@dataclass(frozen=True, slots=True)
class Grade:
    passed: bool
    share: float
    """The share of the tests that passed. For a label that gives none, 1 or 0."""
    tests: int = 0
    """How many tests it was set: none for a label, or for a sample that holds no program."""


@dataclass(frozen=True, slots=True)
class Estimate:
    """A figure with its 95% bootstrap interval, unless the resamples show no spread or often lack the figure."""

    value: float
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True, slots=True)
class Correlation:
    r: Estimate
    p: float


@dataclass(frozen=True, slots=True)
class Abstention:
    """Three shares of all the answers, with right and wrong ones equally many. They add up to 1."""

    accuracy: Estimate
    false_accepts: Estimate
    false_abstentions: Estimate


@dataclass(frozen=True, slots=True, kw_only=True)
class Technique:
    """How well one score of a problem predicts the first sample's correctness. None is a figure that is undefined."""

    name: str
    problems: int = 0
    """Those that have the score."""
    unavailable: str | None = None
    """Why none has it."""
    pearson: dict[str, Correlation | None] = field(default_factory=dict)
    auroc: Estimate | None = None
    abstention: Abstention | None = None


@dataclass(frozen=True, slots=True)
class Size:
    problems: int
    lines: float
    """The mean of a sample."""
    tokens: float | None


@dataclass(frozen=True, slots=True)
class RiskPoint:
    coverage: float
    """The share of problems accepted at some threshold."""
    risk: float
    """The share of those that fail."""


@dataclass(frozen=True, slots=True)
class ReliabilityBin:
    confidence: float
    passed: float
    samples: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Row:
    """One problem."""

    source: str
    """The name of the file that its samples came from, or of the model."""
    difficulty: str | None = None
    grades: tuple[Grade, ...]
    scores: dict[str, float]
    """By technique."""
    result: Result
    error: str | None = None
    """Why it could not be judged. It then counts as an abstention, with no confidence in any sample."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Study:
    format: int = STUDY_FORMAT
    kind: Literal["study"] = "study"
    settings: dict[str, str]
    problems: int
    samples: int
    errors: int
    metrics: dict[str, Estimate | None]
    techniques: tuple[Technique, ...]
    sizes: dict[str, Size]
    risk_coverage: dict[str, tuple[RiskPoint, ...]]
    reliability: tuple[ReliabilityBin, ...]
    rows: tuple[Row, ...]
