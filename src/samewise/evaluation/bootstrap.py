"""Intervals by resampling problems.

A resample is a weight for each row: how often its problem was drawn. Statistics that take weights can sort their data
once, where resampling the rows themselves would have them sort it a thousand times.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from samewise.evaluation.saved import Estimate

Floats = NDArray[np.float64]
Statistic = Callable[[Floats], float]
"""From a weight for each row to a figure, or to NaN where that is undefined."""

RESAMPLES = 1000


class Bootstrap:
    """Rows of one group are drawn together. Every statistic meets the same resamples, so comparisons are paired."""

    def __init__(self, groups: ArrayLike, seed: int = 0) -> None:
        names, self._groups = np.unique(groups, return_inverse=True)
        random = np.random.default_rng(abs(seed))
        self._counts = np.empty((RESAMPLES, len(names)), np.uint8)
        for counts in self._counts:
            counts[:] = np.bincount(random.integers(len(names), size=len(names)), minlength=len(names))

    def weights(self, rows: ArrayLike | None = None) -> Iterator[Floats]:
        groups = self._groups if rows is None else self._groups[np.asarray(rows)]
        return (counts[groups].astype(np.float64) for counts in self._counts)

    def estimate(self, statistic: Statistic, rows: ArrayLike | None = None) -> Estimate | None:
        """`rows` are the indexes of the rows that the statistic is about, if not all."""
        with np.errstate(all="ignore"):
            value = statistic(np.ones_like(next(self.weights(rows))))
            return with_interval(value, list(map(statistic, self.weights(rows)))) if np.isfinite(value) else None


def with_interval(value: float, resampled: Sequence[float] | Floats) -> Estimate:
    defined = np.extract(np.isfinite(resampled), resampled)
    # A figure that hangs on a problem or two is undefined without them, and the other resamples would flatter it.
    low, high = np.percentile(defined, [2.5, 97.5]) if len(defined) > 0.975 * len(resampled) else (value, value)
    # No wrong accept among twenty does not show that there are none, though every resample says so.
    return Estimate(float(value)) if np.isclose(low, high) else Estimate(float(value), float(low), float(high))
