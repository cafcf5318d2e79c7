"""Grids of charts, as the figures that they are."""

from typing import Any

from samewise.core.values import Record
from samewise.worker.adapters import matplotlib
from samewise.worker.adapters.task import Task


def describe(value: Any, task: Task) -> Record | None:
    return matplotlib.describe(value.figure, task) if hasattr(value, "figure") else None
