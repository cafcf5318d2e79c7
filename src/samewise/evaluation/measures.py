"""How well scores predict correctness. Most of these return a statistic for `Bootstrap`."""

from itertools import islice

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betainc

from samewise.evaluation.bootstrap import Bootstrap, Floats, Statistic, with_interval
from samewise.evaluation.saved import Abstention, ReliabilityBin, RiskPoint

Flags = NDArray[np.bool_]

_BINS = 10
_MOST_POINTS = 200
_ABSTENTION_DRAWS = 300
_LEAST_OF_A_CLASS = 4


def share(part: ArrayLike, whole: ArrayLike = 1.0) -> Statistic:
    """The sum of `part` over the sum of `whole`: by default, a mean."""
    parts, wholes = np.broadcast_arrays(np.asarray(part, np.float64), np.asarray(whole, np.float64))
    return lambda weights: float((weights * parts).sum() / (weights * wholes).sum())


def auroc(scores: Floats, passed: Flags) -> Statistic:
    """The chance that a passing program outscores a failing one. Ties count half."""
    values, ranks = np.unique(scores, return_inverse=True)
    cells = ranks + len(values) * passed

    def statistic(weights: Floats) -> float:
        bad, good = np.bincount(cells, weights, 2 * len(values)).reshape(2, -1)
        return float((good * (bad.cumsum() - bad / 2)).sum() / (good.sum() * bad.sum()))

    return statistic


def pearson(first: Floats, second: Floats) -> Statistic:
    # The probability of a long program is so small that its square is 0.
    x, y = ((values - values.mean()) / (np.ptp(values) or 1.0) for values in (first, second))
    terms = np.array([x, y, x * x, y * y, x * y])

    def statistic(weights: Floats) -> float:
        mean_x, mean_y, xx, yy, xy = terms @ weights / weights.sum()
        spreads = xx - mean_x**2, yy - mean_y**2
        varies = spreads[0] > 1e-12 * xx and spreads[1] > 1e-12 * yy
        return float(np.clip((xy - mean_x * mean_y) / np.sqrt(spreads[0] * spreads[1]), -1, 1)) if varies else np.nan

    return statistic


def pearson_p(r: float, count: int) -> float:
    """Two-sided, as `scipy.stats.pearsonr` gives it. Importing that module takes longer than a small study."""
    return float(betainc((count - 2) / 2, 0.5, 1 - r * r))


def calibration_error(confidences: Floats, passed: Flags) -> Statistic:
    """The mean gap between confidence and pass rate, in ten bins of equal width."""
    bins, gaps = _bins(confidences), confidences - passed
    return lambda weights: float(np.abs(np.bincount(bins, weights * gaps)).sum() / weights.sum())


def reliability(confidences: Floats, passed: Flags) -> tuple[ReliabilityBin, ...]:
    bins = _bins(confidences)
    members = (bins == number for number in np.unique(bins))
    return tuple(ReliabilityBin(float(confidences[m].mean()), float(passed[m].mean()), int(m.sum())) for m in members)


def risk_coverage(scores: Floats, passed: Flags) -> tuple[RiskPoint, ...]:
    """A point for each threshold, from the strictest down. No threshold can part equal scores."""
    ranks = np.unique(-scores, return_inverse=True)[1]
    accepted, wrong = np.bincount(ranks).cumsum(), np.bincount(ranks, ~passed).cumsum()
    kept = np.unique(np.linspace(0, len(accepted) - 1, _MOST_POINTS).round().astype(int))
    return tuple(RiskPoint(float(accepted[i] / len(scores)), float(wrong[i] / accepted[i])) for i in kept)


def abstention(scores: Floats, correct: Flags, bootstrap: Bootstrap, rows: ArrayLike, seed: int) -> Abstention | None:
    """Sharma and David's protocol, where a higher score means accept. It is random, so this gives the mean of many.

    For the interval, each draw's answers are also resampled, but only after its thresholds are chosen: a copy of one
    answer in both halves would flatter.
    """
    classes = np.flatnonzero(correct), np.flatnonzero(~correct)
    size = min(map(len, classes))
    if size < _LEAST_OF_A_CLASS:
        return None
    random = np.random.default_rng(abs(seed))
    plain, resampled = [], []
    for weights in islice(bootstrap.weights(rows), _ABSTENTION_DRAWS):
        kept = np.concatenate([random.choice(members, size, replace=False) for members in classes])
        halves = kept[::2], kept[1::2]
        thresholds = [_best_threshold(scores[half], correct[half]) for half in reversed(halves)]
        accepted = np.concatenate([scores[half] > limit for half, limit in zip(halves, thresholds, strict=True)])
        kept = np.concatenate(halves)
        kinds = np.array([accepted == correct[kept], accepted & ~correct[kept], ~accepted & correct[kept]])
        plain.append(kinds.mean(axis=1))
        resampled.append(kinds @ weights[kept] / (weights[kept].sum() or np.nan))
    return Abstention(*map(with_interval, np.mean(plain, axis=0), np.transpose(resampled)))


def _best_threshold(scores: Floats, correct: Flags) -> float:
    values, ranks = np.unique(scores, return_inverse=True)
    gains_of_refusing = np.r_[0, np.bincount(ranks, np.where(correct, -1, 1)).cumsum()]
    return float(np.r_[-np.inf, (values[:-1] + values[1:]) / 2, np.inf][gains_of_refusing.argmax()])


def _bins(confidences: Floats) -> NDArray[np.int64]:
    return np.minimum((confidences * _BINS).astype(np.int64), _BINS - 1)
