"""Frames and series, by their cells and labels."""

from importlib import import_module
from typing import Any

from samewise.core.values import Record
from samewise.worker.adapters.task import Task

pandas = import_module("pandas")


def describe(value: Any, _: Task) -> Record | None:
    if isinstance(value, pandas.DataFrame):
        rows = value.to_numpy(dtype=object).tolist()
        return Record("pandas.DataFrame", {"data": rows, "columns": list(value), "index": list(value.index)})
    if isinstance(value, pandas.Series):
        return Record("pandas.Series", {"data": value.tolist(), "index": list(value.index)})
    if isinstance(value, pandas.api.typing.DataFrameGroupBy | pandas.api.typing.SeriesGroupBy):
        return Record("pandas.GroupBy", {"groups": list(value)})
    if hasattr(value, "tolist"):
        return Record("pandas.Index", {"data": value.tolist()})
    is_scalar = pandas.api.types.is_scalar(value) or isinstance(value, pandas.api.extensions.ExtensionDtype)
    return Record(f"pandas.{type(value).__name__}", {"text": str(value)}) if is_scalar else None


def exact_type(value: Any) -> str | None:
    kind = type(value).__name__
    if kind == "DataFrame":
        return f"{kind} of {', '.join(map(str, value.dtypes))}{_named('index', value.index.names)}"
    if kind == "Series":
        return f"{kind} of {value.dtype}{_named('name', [value.name])}{_named('index', value.index.names)}"
    return f"{kind} of {value.dtype}" if getattr(value, "shape", ()) else None


def _named(what: str, names: list[Any]) -> str:
    return f", with {what} {', '.join(map(repr, names))}" if any(name is not None for name in names) else ""
