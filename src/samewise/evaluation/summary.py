"""From a study's rows to its figures."""

from collections.abc import Mapping, Sequence
from itertools import chain
from statistics import fmean

import numpy as np

from samewise.evaluation import measures
from samewise.evaluation.bootstrap import Bootstrap, Floats, Statistic
from samewise.evaluation.labelled import Labelled, problem_numbers
from samewise.evaluation.saved import ALL, Correlation, Estimate, RiskPoint, Row, Size, Study, Technique
from samewise.evaluation.techniques import SCORERS, UNIFORM_ENTROPY

CORRECT_SHARE = 0.9
"""In the abstention protocol, an answer that passes this share of its tests is correct."""

_USUAL_DIFFICULTIES = ("easy", "medium", "hard")
_MOST_DIFFICULTIES = 12


def summarise(
    labelled: Sequence[Labelled], rows: Sequence[Row], reasons: Mapping[str, str], settings: dict[str, str], seed: int
) -> Study:
    """`reasons` says, by technique, why a problem had no score."""
    bootstrap = Bootstrap(problem_numbers([each.problem for each in labelled]), seed)
    levels = _levels(rows)
    sizes = list(map(_size_of, labelled))
    names = dict.fromkeys([*SCORERS, *(name for row in rows for name in row.scores)])
    return Study(
        settings=settings,
        problems=len(rows),
        samples=sum(len(row.grades) for row in rows),
        errors=sum(row.error is not None for row in rows),
        metrics=_metrics(rows, bootstrap),
        techniques=tuple(_technique(name, rows, levels, bootstrap, reasons.get(name), seed) for name in names),
        sizes={level: _mean_size([sizes[number] for number in numbers]) for level, numbers in levels.items()},
        risk_coverage=_risk_coverage(rows),
        reliability=measures.reliability(_of_samples(rows, "confidence"), _passed(rows)),
        rows=tuple(rows),
    )


def _pick_passes(row: Row) -> bool:
    return row.result.chosen is not None and row.grades[row.result.chosen].passed


def _levels(rows: Sequence[Row]) -> dict[str, list[int]]:
    """The rows of each difficulty. Ratings on a fine scale, with a few problems each, make no table."""
    found = dict.fromkeys(row.difficulty for row in rows if row.difficulty)
    names = dict.fromkeys([*(name for name in _USUAL_DIFFICULTIES if name in found), *sorted(found)])
    shown = names if len(names) <= _MOST_DIFFICULTIES else {}
    levels = {name: [number for number, row in enumerate(rows) if row.difficulty == name] for name in shown}
    return levels | {ALL: list(range(len(rows)))}


def _of_samples(rows: Sequence[Row], name: str) -> Floats:
    values = ([getattr(each, name) for each in row.result.samples] or [0.0] * len(row.grades) for row in rows)
    return np.array([value for row in values for value in row], np.float64)


def _passed(rows: Sequence[Row]) -> measures.Flags:
    return np.array([grade.passed for row in rows for grade in row.grades])


def _metrics(rows: Sequence[Row], bootstrap: Bootstrap) -> dict[str, Estimate | None]:
    picked = np.array(list(map(_pick_passes, rows)))
    accepted = np.array([row.result.verdict == "accept" for row in rows])
    solvable = np.array([any(grade.passed for grade in row.grades) for row in rows])
    of_problems: dict[str, Statistic] = {
        "random": measures.share([fmean(grade.passed for grade in row.grades) for row in rows]),
        "picked": measures.share(picked),
        "best": measures.share(solvable),
        "accepted": measures.share(accepted),
        "wrong": measures.share(accepted & ~picked, accepted),
        "recall": measures.share(accepted & picked, solvable),
    }
    return _sample_metrics(rows, bootstrap) | {name: bootstrap.estimate(each) for name, each in of_problems.items()}


def _sample_metrics(rows: Sequence[Row], bootstrap: Bootstrap) -> dict[str, Estimate | None]:
    """Most of a problem's samples are rated alike, so each kind is resampled once, with its count as a weight."""
    owners = np.repeat(np.arange(len(rows)), [len(row.grades) for row in rows])
    columns = owners, _of_samples(rows, "confidence"), _of_samples(rows, "agreement"), _passed(rows)
    kinds, counts = np.unique(np.array(columns), axis=1, return_counts=True)
    passed = kinds[3] > 0

    def estimate(statistic: Statistic) -> Estimate | None:
        return bootstrap.estimate(lambda weights: statistic(weights * counts), kinds[0].astype(int))

    return {
        "auroc": estimate(measures.auroc(kinds[1], passed)),
        "agreement": estimate(measures.auroc(kinds[2], passed)),
        "ece": estimate(measures.calibration_error(kinds[1], passed)),
    }


def _technique(
    name: str, rows: Sequence[Row], levels: dict[str, list[int]], bootstrap: Bootstrap, reason: str | None, seed: int
) -> Technique:
    scores = np.array([row.scores.get(name, np.nan) for row in rows], np.float64)
    having = np.flatnonzero(~np.isnan(scores))
    if not len(having):
        return Technique(name=name, unavailable=reason)
    shares = np.array([row.grades[0].share for row in rows], np.float64)
    passed = np.array([row.grades[0].passed for row in rows])
    trust = -scores if name in SCORERS and SCORERS[name].measures_doubt else scores

    def correlation(members: list[int]) -> Correlation | None:
        among = np.intersect1d(having, members)
        if len(among) < 3 or not (r := bootstrap.estimate(measures.pearson(scores[among], shares[among]), among)):
            return None
        return Correlation(r, measures.pearson_p(r.value, len(among)))

    return Technique(
        name=name,
        problems=len(having),
        pearson={level: correlation(members) for level, members in levels.items()},
        auroc=bootstrap.estimate(measures.auroc(trust[having], passed[having]), having),
        abstention=measures.abstention(trust[having], shares[having] >= CORRECT_SHARE, bootstrap, having, seed),
    )


def _size_of(labelled: Labelled) -> list[tuple[int, int | None]]:
    """Each sample's lines and tokens."""
    return [(sum(map(bool, map(str.strip, s.code.splitlines()))), s.n_tokens) for s in labelled.problem.samples]


def _mean_size(problems: Sequence[list[tuple[int, int | None]]]) -> Size:
    lines, tokens = zip(*chain.from_iterable(problems), strict=True)
    known = [count for count in tokens if count is not None]
    return Size(len(problems), fmean(lines), fmean(known) if known else None)


def _risk_coverage(rows: Sequence[Row]) -> dict[str, tuple[RiskPoint, ...]]:
    confidences = np.array([row.result.confidence for row in rows], np.float64)
    entropies = np.array([row.scores.get(UNIFORM_ENTROPY, np.inf) for row in rows], np.float64)
    first_passes = np.array([row.grades[0].passed for row in rows])
    return {
        "chosen sample, by confidence": measures.risk_coverage(confidences, np.array(list(map(_pick_passes, rows)))),
        "first sample, by entropy": measures.risk_coverage(-entropies, first_passes),
    }
