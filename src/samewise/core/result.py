"""What samewise answers. Field names are those of the JSON."""

from dataclasses import dataclass, field
from typing import Literal

from samewise.core.program import Kind

RESULT_FORMAT = 1

Status = Literal["ok", "invalid", "fails_example", "crashes", "too_slow", "nondeterministic", "blocked", "untested"]
FindingKind = Literal[
    "crash", "spoilt_by_earlier_call", "changes_argument", "shares_objects", "too_slow", "special_cased",
    "never_gives", "breaks_test", "fails_test", "does_not_apply", "changes_nothing",
]  # fmt: skip


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """What is wrong with a program, whatever the others do."""

    sample: int
    kind: FindingKind
    input: str
    """Code, or the text of stdin, that shows it."""
    detail: str


@dataclass(frozen=True, slots=True, kw_only=True)
class SampleResult:
    cluster: int
    confidence: float
    """The probability that this sample is correct, from all the evidence."""
    agreement: float
    """From 0 to 1, from comparing programs alone, with no expected outputs."""
    status: Status
    detail: str | None = None
    """What lies behind a status other than `ok`."""
    evidence: dict[str, float] = field(default_factory=dict)
    """What the confidence was computed from. Empty where a rule set it, as for an invalid program."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Cluster:
    """Samples that behaved alike. Clusters are numbered from 0, the largest first."""

    samples: tuple[int, ...]
    code: str
    """The program of the cluster's best sample."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Scores:
    """Uncertainty about the whole problem. A score is None where what it needs is missing."""

    entropy: float
    """Shannon's entropy of the clusters in nats, with all samples weighing the same."""
    clusters: int
    entropy_printed: float
    """The sum of -log10 p over the clusters, as Sharma and David print it."""
    entropy_raw: float | None = None
    entropy_normalised: float | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Difference:
    input: str
    """A call, or the text of stdin, that can be pasted."""
    outcomes: dict[str, str]
    """What each cluster gives, keyed by the cluster's number."""
    answers: dict[str, str] = field(default_factory=dict)
    """Those of the outcomes that an example could state, in full."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Question:
    """An input whose right answer would tell the most, and what the chosen program gives."""

    input: str
    output: str
    example: str
    """The `--example` that confirms this output."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Explanation:
    domain: tuple[str, ...] = ()
    """What was assumed about the inputs, a line each."""
    examples: int = 0
    inputs_tried: int = 0
    effects: dict[str, float] = field(default_factory=dict)
    """How far each piece of evidence, in words, moved the chosen sample's log-odds."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    format: int = RESULT_FORMAT
    task_id: str | int | None = None
    verdict: Literal["accept", "abstain"]
    reason: str
    chosen: int | None
    """The best sample, even when abstaining. None if none runs."""
    confidence: float
    samples: tuple[SampleResult, ...]
    scores: Scores
    differences: tuple[Difference, ...] = ()
    findings: tuple[Finding, ...] = ()
    untested: tuple[str, ...] = ()
    """What no scenario exercised in the chosen program, a sentence each."""
    questions: tuple[Question, ...] = ()
    """Where programs agree but that is not enough: outputs for the user to confirm."""
    code: str | None = None
    """The chosen program."""
    clusters: tuple[Cluster, ...] = ()
    prompt: str = ""
    kind: Kind | None = None
    entry_point: str | None = None
    explanation: Explanation = Explanation()


@dataclass(frozen=True, slots=True, kw_only=True)
class DiffResult:
    format: int = RESULT_FORMAT
    result: Literal["differs", "proved", "no_difference_found", "incomplete"]
    """`incomplete`: no difference showed, but a change was not exercised."""
    differences: tuple[Difference, ...] = ()
    """Outcomes are keyed "0" for the first program and "1" for the second."""
    inputs_tried: int
    inputs_compared: int
    """Those on which both programs gave an answer."""
    domain: tuple[str, ...] = ()
    bounds: tuple[str, ...] = ()
    """The inputs that a proof covers. Empty unless proved."""
    changed: tuple[str, ...] = ()
    """Where no difference was found: the statements of the second program's entry point that the first lacks."""
    unreached: tuple[str, ...] = ()
    """Those of them that no compared input ran."""
    untested: tuple[str, ...] = ()
    """What no scenario exercised, a sentence each."""
