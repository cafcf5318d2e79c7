"""What a file from `--emit-tests` imports, where Python's own `==` cannot say whether an answer is the same."""

import importlib
import types
from pathlib import Path
from typing import Any

from samewise.core.display import show_value
from samewise.core.encoding import decode
from samewise.core.nodes import ListNode, TreeNode
from samewise.core.world import REFUSED, TIMED_OUT, Reply
from samewise.worker.adapters import Task
from samewise.worker.building import find_class
from samewise.worker.flattening import Flattener
from samewise.worker.loading import awaited
from samewise.worker.world.borrowing import stand_ins
from samewise.worker.world.reading import read_by_format

__all__ = [
    "REFUSED",
    "TIMED_OUT",
    "ListNode",
    "Reply",
    "TreeNode",
    "awaited",
    "class_of",
    "contents",
    "described",
    "exact_types",
    "open_figures",
    "stand_ins",
]


def described(value: Any, task: str = "") -> str:
    """The value as samewise shows it: an object by its fields, and an iterator by what it gives.

    With the task's statement, a chart or a model is shown without what that leaves to the programmer.
    """
    return show_value(decode(Flattener(Task(task), takes_parts=True).encode(awaited(value))))


def open_figures() -> list[Any]:
    """The charts that have been drawn with pyplot, and not closed."""
    pyplot = importlib.import_module("matplotlib.pyplot")
    return [figure for figure in map(pyplot.figure, pyplot.get_fignums()) if figure.axes]


def exact_types(value: Any) -> list[str]:
    """The types in the value that `==` overlooks, such as a `defaultdict` or an array's dtype."""
    flattener = Flattener(takes_parts=True)
    flattener.flatten(value)
    return sorted(flattener.types)


def contents(path: str) -> Any:
    """A file read by its format: the rows of a CSV, the members of an archive, or the tables of a database."""
    from samewise.worker.world import databases

    data = Path(path).read_bytes()
    return databases.read(path) if databases.is_one(data) else read_by_format(path, data)


def class_of(program: types.ModuleType, name: str) -> Any:
    """A class that the program uses, even if it does not import it by name."""
    return find_class(name, vars(program))
