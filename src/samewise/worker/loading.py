"""Gives a program a fresh module as often as asked, and calls its entry point."""

import contextlib
import functools
import importlib
import marshal
import sys
import types
from collections.abc import Callable
from io import TextIOBase
from typing import Any

from samewise.core.calls import are_all_positional, calls_for
from samewise.core.facts import facts_of
from samewise.core.nodes import ListNode, TreeNode
from samewise.core.program import Args
from samewise.worker.compiling import compile_subject
from samewise.worker.coverage import Coverage
from samewise.worker.flattening import MAX_DRAINED
from samewise.worker.protocol import Compiled, Subject

# What LeetCode runs before a solution. `builtins` comes after the others so that `pow` and `open` stay Python's own.
_LEETCODE_MODULES = (
    "string re datetime collections heapq bisect copy math random statistics itertools functools operator io sys json"
)
_LEETCODE_DEPTH = 550_000
LEETCODE_PREAMBLE = (
    "".join(f"from {name} import *\n" for name in [*_LEETCODE_MODULES.split(), "builtins", "typing"])
    + f"import {_LEETCODE_MODULES.replace(' ', ', ')}\nsys.setrecursionlimit({_LEETCODE_DEPTH})\n"
)
_OWN_FRAMES = 20
AWAITABLE = (types.CoroutineType, types.AsyncGeneratorType)
_MODULE_IDENTITY = ("__package__", "__path__", "__spec__", "__file__")


@functools.cache
def leetcode_names() -> dict[str, Any]:
    names: dict[str, Any] = {}
    exec(LEETCODE_PREAMBLE, names)
    return names


class Loader:
    def __init__(self, subject: Subject, compiled: Compiled | None = None) -> None:
        self.subject = subject
        self._compiled = compiled
        self.coverage = Coverage()
        self._name = "__main__" if subject.interface.kind == "script" else subject.module or "solution"
        self._facts = compiled.facts if compiled else facts_of(subject.source)
        self._is_positional = are_all_positional(subject.interface.parameters)

    def import_ahead(self) -> None:
        """Imports what the program names, so that the time of that is not charged to its first call."""
        names = [*self._facts.imports, self.subject.module or "sys"]
        if self.subject.preamble:
            names += facts_of(self.subject.preamble).imports
        if self._facts.is_async:
            names.append("asyncio")
        for name in names:
            if name not in sys.modules:
                with contextlib.suppress(Exception):  # The program's own import will raise it again.
                    importlib.import_module(name)

    def prepare(self) -> None:
        """Compiles, unless the parent has, and makes the names that every module starts with."""
        subject = self.subject
        code, preamble, self.coverage.conditions, _ = self._compiled or compile_subject(subject)
        self._code = marshal.loads(code)
        self._given: dict[str, Any] = {"__name__": self._name, "__file__": "solution.py", **self.coverage.names}
        if subject.module and (original := sys.modules.get(subject.module)):
            self._given |= {name: vars(original)[name] for name in _MODULE_IDENTITY if name in vars(original)}
        elif subject.module:
            self._given["__package__"] = subject.module.rpartition(".")[0]
        if "Node" in subject.source or subject.interface.kind == "method":
            self._given |= {"ListNode": ListNode, "TreeNode": TreeNode}
        if subject.interface.kind == "method":
            self._given |= leetcode_names()
        sys.setrecursionlimit(_LEETCODE_DEPTH if subject.interface.kind == "method" else 1000 + _OWN_FRAMES)
        exec(marshal.loads(preamble), self._given)
        self._recursion_limit = sys.getrecursionlimit()
        self._streams = [
            name for name in ("stdin", "stdout", "stderr") if isinstance(self._given.get(name), TextIOBase)
        ]

    def new_module(self) -> dict[str, Any]:
        """The names that a program starts with, in a real module: dataclasses and pickle look it up."""
        module = sys.modules[self._name] = types.ModuleType(self._name)
        names = vars(module)
        names.update(self._given)
        for stream in self._streams:
            names[stream] = getattr(sys, stream)
        sys.setrecursionlimit(self._recursion_limit)
        return names

    def execute(self, names: dict[str, Any]) -> None:
        exec(self._code, names)

    def entry(self, names: dict[str, Any]) -> Callable[..., Any]:
        interface = self.subject.interface
        owner = "Solution" if interface.kind == "method" else interface.name
        if owner not in names:
            raise NameError(f"name {owner!r} is not defined")
        found: Callable[..., Any] = getattr(names[owner](), interface.name) if owner == "Solution" else names[owner]
        return found

    def call(self, names: dict[str, Any], args: Args) -> Any:
        """What it returns may still have to be awaited."""
        interface = self.subject.interface
        value: Any = self.entry(names)
        if self._is_positional:
            return value(*args)
        for positional, keywords in calls_for(interface.parameters, args):
            value = awaited(value)(*positional, **keywords)
        return value


def awaited(value: Any) -> Any:
    if not isinstance(value, AWAITABLE):
        return value
    import asyncio

    async def drain(value: Any) -> Any:
        items = []
        async for item in value:
            items.append(item)
            if len(items) > MAX_DRAINED:
                break
        return iter(items)

    return asyncio.run(value if isinstance(value, types.CoroutineType) else drain(value))
