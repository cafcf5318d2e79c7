"""Fits the confidence model to a user's labels, starting from the shipped one, so that little data does no harm."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from samewise.core.calibration import Calibration
from samewise.core.result import Result
from samewise.evaluation.bootstrap import Floats

# How far the truth is expected to lie from the shipped model, as standard deviations. Most of all, a user's problems
# are easier or harder as a whole; next, all the evidence counts for more or for less; least, one piece does.
_SHIFT = 0.5
_SCALE = 0.15
_ONE_PIECE = 0.2
"""In log-odds, for the usual spread of that piece of evidence."""
_LEAST_SPREAD = 0.3


@dataclass(frozen=True, slots=True)
class Observations:
    """A row for each sample whose confidence came from evidence, and not from a rule."""

    evidence: Floats
    passed: Floats
    problems: Floats
    weights: Floats
    """A problem's samples are much alike, so together they count as one observation."""

    @classmethod
    def gather(
        cls, results: Sequence[Result], labels: Sequence[Sequence[bool]], problems: Sequence[int], names: Sequence[str]
    ) -> "Observations":
        rows = [
            [problem, passed, *(sample.evidence.get(name, 0.0) for name in names)]
            for result, marks, problem in zip(results, labels, problems, strict=True)
            for sample, passed in zip(result.samples, marks, strict=False)
            if sample.evidence
        ]
        table = np.array(rows, np.float64).reshape(-1, 2 + len(names))
        sizes = Counter(table[:, 0])
        return cls(table[:, 2:], table[:, 1], table[:, 0], np.array([1 / sizes[each] for each in table[:, 0]]))

    def where(self, wanted: np.ndarray) -> "Observations":
        return Observations(self.evidence[wanted], self.passed[wanted], self.problems[wanted], self.weights[wanted])

    def log_odds(self, calibration: Calibration) -> Floats:
        return np.asarray(calibration.intercept + self.evidence @ list(calibration.weights.values()))


def fit(seen: Observations, start: Calibration) -> Calibration:
    """The most probable logistic model, under a normal prior around `start`. Columns follow its weights' order."""
    if not len(seen.passed):
        return Calibration(intercept=start.intercept, weights=start.weights)
    origin = np.array([start.intercept, *start.weights.values()])
    steps = _ONE_PIECE / np.maximum(seen.evidence.std(axis=0), _LEAST_SPREAD)
    # Each row is a way to move the coefficients by one standard deviation. A single weight turns about its mean.
    pieces = np.column_stack([-steps * seen.evidence.mean(axis=0), np.diag(steps)])
    moves = np.vstack([_SHIFT * np.eye(len(origin))[0], _SCALE * origin, pieces])
    design = np.column_stack([np.ones(len(seen.passed)), seen.evidence])
    offset, features = design @ origin, design @ moves.T

    def loss(amounts: Floats) -> tuple[float, Floats]:
        odds = offset + features @ amounts
        misfit = -seen.weights @ log_expit(np.where(seen.passed, odds, -odds))
        return misfit + amounts @ amounts / 2, features.T @ (seen.weights * (expit(odds) - seen.passed)) + amounts

    best = minimize(loss, np.zeros(len(moves)), jac=True, method="L-BFGS-B").x
    intercept, *weights = (origin + best @ moves).round(5)
    return Calibration(intercept=float(intercept), weights=dict(zip(start.weights, map(float, weights), strict=True)))


def cross_validated(seen: Observations, start: Calibration, folds: int = 5) -> Floats:
    """Each sample's confidence, by a model that was fitted without its problem."""
    fold_of = np.unique(seen.problems, return_inverse=True)[1] % folds
    confidences = np.empty(len(seen.passed))
    for held in (fold_of == fold for fold in np.unique(fold_of)):
        confidences[held] = expit(seen.where(held).log_odds(fit(seen.where(~held), start)))
    return confidences
