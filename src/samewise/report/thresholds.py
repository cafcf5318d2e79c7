"""The figures behind the curves of risk against coverage: what a threshold would accept, and how much of it fails."""

import math
from collections.abc import Sequence

from samewise.evaluation.saved import Study
from samewise.evaluation.techniques import UNIFORM_ENTROPY
from samewise.report.tables import Table

_STEPS = 10
_SCALE = 1000
_HEADER = ("problems accepted", "accepts that are wrong")


def threshold_tables(study: Study) -> list[Table]:
    """From the rows, since a saved curve does not hold its thresholds."""
    chosen = [
        (row.result.confidence, row.result.chosen is not None and row.grades[row.result.chosen].passed)
        for row in study.rows
    ]
    scored = (row for row in study.rows if UNIFORM_ENTROPY in row.scores and row.grades)
    first = [(-row.scores[UNIFORM_ENTROPY], row.grades[0].passed) for row in scored]
    note = "A verdict also abstains for other causes, so it may accept fewer than the threshold alone would."
    tables = [
        Table(
            "Risk at each threshold: the chosen sample", note, ("confidence at least", *_HEADER), _rows(chosen, study)
        ),
        Table("Risk at each threshold: the first sample", "", ("entropy at most", *_HEADER), _rows(first, study)),
    ]
    return [table for table in tables if table.rows]


def _rows(outcomes: Sequence[tuple[float, bool]], study: Study) -> list[tuple[str, str, str]]:
    """At each tenth of the problems. A threshold is rounded first, so that the figures hold for it as printed."""
    ranked = sorted((score for score, _ in outcomes if math.isfinite(score)), reverse=True)
    scores = (ranked[math.ceil(step * len(ranked) / _STEPS) - 1] for step in range(1, _STEPS + 1) if ranked)
    rows = []
    for threshold in dict.fromkeys(math.floor(score * _SCALE) / _SCALE for score in scores):
        accepted = [passed for score, passed in outcomes if score >= threshold]
        wrong = accepted.count(False)
        rows.append((f"{abs(threshold):.3f}", _share(len(accepted), len(study.rows)), _share(wrong, len(accepted))))
    return rows


def _share(part: int, whole: int) -> str:
    return f"{part / max(whole, 1):.1%} [{part:,} of {whole:,}]"
