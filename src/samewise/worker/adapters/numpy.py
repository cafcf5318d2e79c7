"""Arrays, by their items."""

from importlib import import_module
from typing import Any

from samewise.core.values import Record
from samewise.worker.adapters.task import Task

numpy = import_module("numpy")


def describe(value: Any, _: Task) -> Record | None:
    if isinstance(value, numpy.ndarray):
        # `tolist` would turn the finer times into integers.
        items = numpy.datetime_as_string(value, "ns") if value.dtype.kind == "M" else value
        return Record("numpy.array", {"object": items.tolist()})
    if isinstance(value, numpy.dtype):
        return Record("numpy.dtype", {"dtype": str(value)})
    if isinstance(value, numpy.poly1d):
        return Record("numpy.poly1d", {"c_or_r": value.coeffs.tolist()})
    if isinstance(value, numpy.polynomial.Polynomial):
        return Record("numpy.polynomial.Polynomial", {"coef": value.convert().coef.tolist()})
    return None


def exact_type(value: Any) -> str | None:
    if not getattr(value, "shape", ()):
        return None
    name = f"{type(value).__name__} of {value.dtype}"
    return name if value.size else f"{name} and shape {value.shape}"
