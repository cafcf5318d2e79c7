"""What identifies a value of a library's type, where its attributes would not. Each library has one small module.

An adapter has `describe(value, task)`, which gives a `Record`, a dictionary of fields, or None for a type that it does
not know. It may also have `exact_type(value)`, for what only a `diff` counts, such as dtypes. It is imported when a
value of its library first turns up. A user's own is a module named `samewise_<library>`, on the programs' path.
"""

import importlib
import importlib.util
import sys
from functools import cache
from types import ModuleType
from typing import Any

from samewise.core.values import Record
from samewise.worker.adapters.task import Task

__all__ = ["Task", "described", "exact_type"]

_BUILT_IN = ("matplotlib", "numpy", "pandas", "scipy", "seaborn", "sklearn")


def described(value: Any, task: Task) -> Record | None:
    for adapter in _adapters(type(value)):
        if (found := adapter.describe(value, task)) is not None:
            return found if isinstance(found, Record) else Record(type(value).__name__, dict(found))
    return None


def exact_type(value: Any) -> str | None:
    found = (adapter.exact_type(value) for adapter in _adapters(type(value)) if hasattr(adapter, "exact_type"))
    return next(filter(None, found), None)


def _adapters(kind: type) -> list[ModuleType]:
    libraries = dict.fromkeys(str(base.__module__).partition(".")[0] for base in kind.__mro__)
    return [adapter for library in libraries for adapter in _for_library(library)]


@cache
def _for_library(library: str) -> list[ModuleType]:
    """The user's comes first, so that it can overrule ours."""
    if library in sys.stdlib_module_names or library == "__main__" or not library.isidentifier():
        return []
    names = [f"samewise_{library}"] if importlib.util.find_spec(f"samewise_{library}") else []
    if library in _BUILT_IN:
        names.append(f"{__name__}.{library}")
    return list(map(importlib.import_module, names))
