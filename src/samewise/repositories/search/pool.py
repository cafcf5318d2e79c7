"""The expressions that the project's tests pass and assign, by the place where they stand."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from samewise.repositories.suite.usage import Usage, facts, last_name, names_in

Slot = tuple[str, int | str]
"""A function's name with a position or a keyword. The name is `=` for a variable, and empty for any function."""

_MOST_IN_A_SLOT, _LONGEST = 80, 600


class Value(NamedTuple):
    text: str
    imports: tuple[str, ...] = ()
    """The steps that it needs."""


class Pool:
    def __init__(self) -> None:
        self.values: dict[Slot, list[Value]] = defaultdict(list)
        self.keywords: dict[str, list[str]] = defaultdict(list)
        self.made_by: dict[str, list[Value]] = defaultdict(list)
        """The same, by the name of what they call."""
        self._read: set[str] = set()

    def add(self, usage: Usage) -> None:
        imports = {name: step for step in usage.steps if facts(step).is_import for name in facts(step).binds}
        assigned: dict[str, ast.expr] = {}
        for step in usage.steps:
            tree = facts(step).tree
            if step not in self._read or facts(step).uses & assigned.keys():
                self._read.add(step)
                for slot, node in slots(tree):
                    self._keep(slot, assigned.get(getattr(node, "id", ""), node), imports)
            if isinstance(tree, ast.Assign) and isinstance(tree.targets[0], ast.Name):
                assigned[tree.targets[0].id] = tree.value

    def _keep(self, slot: Slot, node: ast.expr, imports: dict[str, str]) -> None:
        if len(self.values[slot]) >= _MOST_IN_A_SLOT:
            return
        names = names_in([node]) - {each.arg for each in ast.walk(node) if isinstance(each, ast.arg)}
        if not all(name in imports or hasattr(builtins, name) for name in names):
            return
        value = Value(ast.unparse(node), tuple(imports[name] for name in sorted(names) if name in imports))
        if len(value.text) <= _LONGEST and value not in self.values[slot]:
            self.values[slot].append(value)
            if isinstance(node, ast.Call):
                self.made_by[last_name(node)].append(value)
            function, keyword = slot
            if isinstance(keyword, str) and function != "=":
                self.values["", keyword].append(value)
                if keyword not in self.keywords[function]:
                    self.keywords[function].append(keyword)


def slots(tree: ast.AST) -> Iterator[tuple[Slot, ast.expr]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and not _is_about_paths_or_text(node):
            name = last_name(node) or "()"
            yield from (((name, at), each) for at, each in enumerate(node.args) if not isinstance(each, ast.Starred))
            yield from (((name, each.arg), each.value) for each in node.keywords if each.arg)
        elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            yield ("=", node.targets[0].id), node.value


def _is_about_paths_or_text(call: ast.Call) -> bool:
    """Their methods share names, such as `join`, with each other and with the project's."""
    owner = getattr(call.func, "value", None)
    return isinstance(owner, ast.Constant) or getattr(owner, "attr", "") == "path"
