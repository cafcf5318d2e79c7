"""What `samewise calibrate` does: judge labelled problems, fit the confidence, and choose a threshold."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.special import expit

from samewise.batch.results import Saved
from samewise.core.calibration import Calibration
from samewise.core.errors import InputError
from samewise.core.settings import Settings
from samewise.evaluation import measures
from samewise.evaluation.fitting import Observations, cross_validated, fit
from samewise.evaluation.labelled import Labelled, problem_numbers
from samewise.evaluation.risk import FITTING_SHARE, Decisions, choose_threshold, fewest_accepts, with_fitting
from samewise.evaluation.workspace import Workspace, saved_results
from samewise.scoring.calibration_file import shipped
from samewise.scoring.confidence import confidence


@dataclass(frozen=True, slots=True)
class Risk:
    share: float
    """Of the accepts, that may be wrong."""
    delta: float
    """The chance that the guarantee itself is false."""

    def __post_init__(self) -> None:
        for name, value in (("risk", self.share), ("delta", self.delta)):
            if not 1e-6 <= value < 1:
                raise InputError(f"the {name} is {value:g}; give a share above 0 and below 1, such as 0.05")


@dataclass(frozen=True, slots=True, kw_only=True)
class Fitted:
    calibration: Calibration
    problems: int
    """Those that the fit used."""
    samples: int
    error_before: float
    """Calibration error on those samples, with the shipped weights."""
    error_after: float
    """The same after fitting, by cross-validation."""
    unjudged: tuple[str, ...]
    """The errors of problems that were left out of the fit."""


def calibrate(
    labelled: Sequence[Labelled],
    settings: Settings,
    workspace: Workspace,
    risk: Risk | None = None,
    results: Path | None = None,
) -> Fitted:
    """`results` is what `batch` wrote for these same problems, to be used in place of judging them."""
    if risk and results:
        raise InputError("--risk judges the held-out problems with the fitted weights, so it cannot use --results")
    # At a threshold of 0, only a rule can make a verdict abstain.
    settings = replace(settings, min_confidence=0.0, calibration=None)
    fitting, held_out = _split(labelled, risk, settings.seed) if risk else (labelled, [])
    problems = [each.problem for each in fitting]
    judged = saved_results(problems, results) if results else workspace.judge(problems, settings)
    fitted = _fit(fitting, judged)
    if risk is None:
        return fitted
    calibration = fitted.calibration
    # The weights steer the search and the pick, so the held-out problems are judged as later ones will be.
    tested = workspace.judge([each.problem for each in held_out], replace(settings, calibration=calibration), "testing")
    pilot = _decisions(fitting, [_rescored(saved, calibration) for saved in judged])
    threshold, guarantee = choose_threshold(pilot, _decisions(held_out, tested), risk.share, risk.delta)
    return replace(fitted, calibration=replace(calibration, threshold=threshold, guarantee=guarantee))


def _split(labelled: Sequence[Labelled], risk: Risk, seed: int) -> tuple[list[Labelled], list[Labelled]]:
    """The guarantee needs independent decisions, so a held-out problem keeps only one of its lines."""
    lines: dict[int, list[Labelled]] = {}
    for number, each in zip(problem_numbers([each.problem for each in labelled]), labelled, strict=True):
        lines.setdefault(number, []).append(each)
    accepts = fewest_accepts(risk.share, risk.delta)
    if len(lines) < with_fitting(accepts):
        repeats = f" in {len(labelled):,} lines (the same task_id or prompt is the same problem)"
        raise InputError(
            f"a risk of {risk.share:g} needs at least {with_fitting(accepts):,} labelled problems, and there are "
            f"{len(lines):,}{repeats if len(labelled) > len(lines) else ''}: some are for fitting, and {accepts:,} of "
            "the rest must be accepted with none wrong; give more, or allow more --risk"
        )
    chance = random.Random(seed)
    problems = chance.sample(list(lines.values()), len(lines))
    cut = max(1, int(len(problems) * FITTING_SHARE))
    return [each for problem in problems[:cut] for each in problem], list(map(chance.choice, problems[cut:]))


def _fit(labelled: Sequence[Labelled], judged: Sequence[Saved]) -> Fitted:
    start = shipped()
    labels = [[grade.passed for grade in each.grades] for each in labelled]
    numbers = problem_numbers([each.problem for each in labelled])
    seen = Observations.gather([saved.result for saved in judged], labels, numbers, list(start.weights))
    if not len(seen.passed):
        cause = f"; the first problem: {judged[0].result.reason}" if judged else ""
        raise InputError(f"there is nothing to fit: it needs labelled problems with programs that run{cause}")

    def error(confidences: np.ndarray) -> float:
        return measures.calibration_error(confidences, seen.passed > 0)(np.ones(len(confidences)))

    return Fitted(
        calibration=fit(seen, start),
        problems=len(set(seen.problems)),
        samples=len(seen.passed),
        error_before=error(expit(seen.log_odds(start))),
        error_after=error(cross_validated(seen, start)),
        unjudged=tuple(saved.error for saved in judged if saved.error),
    )


def _rescored(saved: Saved, calibration: Calibration) -> Saved:
    result = saved.result
    if result.chosen is None or not (evidence := result.samples[result.chosen].evidence):
        return saved
    return replace(saved, result=replace(result, confidence=confidence(evidence, calibration)))


def _decisions(labelled: Sequence[Labelled], judged: Sequence[Saved]) -> Decisions:
    results = [saved.result for saved in judged]
    confidences = [result.confidence if result.verdict == "accept" else -1.0 for result in results]
    passed = [each.grades[result.chosen or 0].passed for each, result in zip(labelled, results, strict=True)]
    return Decisions(np.array(confidences, np.float64), np.array(passed, np.bool_))
