"""Sparse matrices, by their entries whatever the storage, and distributions, by their parameters."""

from typing import Any

from samewise.core.values import Record
from samewise.worker.adapters.task import Task


def describe(value: Any, _: Task) -> Record | None:
    if hasattr(value, "tocoo"):
        matrix = value.tocoo(copy=True)
        matrix.sum_duplicates()
        places = zip(*(axis.tolist() for axis in matrix.nonzero()), strict=True)
        pairs = zip(places, matrix.data[matrix.data != 0].tolist(), strict=True)
        entries = dict(sorted(pairs, key=lambda pair: pair[0]))
        return Record("scipy.sparse", {"shape": value.shape, "entries": entries})
    if hasattr(value, "dist") and hasattr(value, "kwds"):
        # Its parameters may have been given by place or by name. These quantiles say the same of both.
        return Record(f"scipy.stats.{value.dist.name}", {"quantiles": value.ppf([0.1, 0.3, 0.5, 0.9]).tolist()})
    return None


def exact_type(value: Any) -> str | None:
    return f"{type(value).__name__} of {value.dtype}" if hasattr(value, "tocoo") else None
