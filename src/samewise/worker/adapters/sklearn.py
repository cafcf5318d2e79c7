"""Estimators, by what they have learnt, and by the settings that the task speaks of."""

from typing import Any

from samewise.core.values import Record
from samewise.worker.adapters.task import Task

_OF_THE_FITTING = ("feature_names_in_", "n_iter_", "n_samples_seen_", "rank_", "singular_", "t_")
"""These say how it was fitted, as from a frame or from an array, and not what it will predict."""


def describe(value: Any, task: Task) -> Record | None:
    kind = type(value).__name__
    if kind == "Tree":
        return Record(kind, {"feature": value.feature, "threshold": value.threshold, "value": value.value})
    if not hasattr(value, "get_params"):
        return None
    settings = {
        name: setting
        for name, setting in value.get_params(deep=False).items()
        if name in ("steps", "transformers") or task.speaks_of(rf"\b{name.replace('_', '.')}\b")
    }
    learnt = {
        name: getattr(value, name)
        for name in (*vars(value), "coef_", "idf_")  # Some have these as properties.
        if name.endswith("_") and not name.startswith("_") and hasattr(value, name)
        if not (task.statement and name in _OF_THE_FITTING)
    }
    if hasattr(value, "_fit_X"):  # All that a search for neighbours learns is its data.
        learnt |= {"points": value._fit_X, "targets": getattr(value, "_y", None)}
    return Record(kind, {"model": kind, **{name: _named(each) for name, each in settings.items()}, **learnt})


def _named(setting: Any) -> Any:
    """A library's own function, such as `f_classif`, is known by its name."""
    is_librarys = callable(setting) and str(getattr(setting, "__module__", "")).startswith(("sklearn", "numpy"))
    return getattr(setting, "__name__", setting) if is_librarys else setting
