"""A scenario while it is being mutated."""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import Any

from samewise.core.limits import parse_expression, parse_python
from samewise.repositories.search.corpus import Entry
from samewise.repositories.search.pool import Value
from samewise.repositories.suite.usage import facts

_TRIES = 4


@lru_cache(maxsize=4096)
def _nodes(tree: ast.AST) -> list[ast.AST]:
    return list(ast.walk(tree))


class Unsuitable(Exception):
    """The scenario has nothing for this kind of mutation."""


@dataclass
class Replacement:
    node: ast.expr
    note: Any
    text: str = ""
    """The expression that takes the node's place."""
    before: str = ""
    """A step that has to come first."""


class Draft:
    def __init__(self, steps: list[str], anchor: str, entry: Entry, rng: Random) -> None:
        self.steps, self.classes, self.operands = steps, entry.classes, entry.operands
        self.is_guess = False
        self._anchor, self._rng = anchor, rng
        self._imports: list[str] = []

    @contextmanager
    def editing(self, suits: Callable[[ast.AST], bool]) -> Iterator[Any]:
        """A node of one of the steps, to be changed in place."""
        place, tree, (node, _) = self._find(lambda tree: [(each, None) for each in _nodes(tree) if suits(each)])
        yield node
        self._store(place, tree)

    @contextmanager
    def replacing(self, options: Callable[[ast.AST], Sequence[tuple[Any, Any]]]) -> Iterator[Replacement]:
        """One of a step's `options`, which are expressions with notes."""
        place, tree, (node, note) = self._find(options)
        yield (edit := Replacement(node, note))
        try:
            new = parse_expression(edit.text)
        except SyntaxError:
            raise Unsuitable from None
        node.__class__, node.__dict__ = new.__class__, new.__dict__
        self._store(place, tree, edit.before)

    def taken(self, value: Value) -> str:
        """The text of a value from another test, whose imports are added with the next change."""
        self._imports += value.imports
        return value.text

    def insert(self, step: str, *, early: bool = False) -> None:
        """Somewhere after the steps that bind what it uses."""
        try:
            uses = facts(step).uses
        except SyntaxError:
            raise Unsuitable from None
        first: dict[str, int] = {}
        for place, each in enumerate(self.steps):
            first |= dict.fromkeys(facts(each).binds & uses - first.keys(), place)
        start = max(first.values(), default=-1) + 1
        end = len(self.steps)
        self.steps.insert(start if early else self._rng.choice((end, self._rng.randint(start, end))), step)
        self._anchor = step
        self._add_imports()

    def _find(self, options: Callable[[ast.AST], Sequence[tuple[Any, Any]]]) -> tuple[int, ast.stmt, tuple[Any, Any]]:
        weights = [self._weight(step) for step in self.steps]
        for place in self._rng.choices(range(len(weights)), weights, k=_TRIES) if any(weights) else ():
            if options(facts(self.steps[place]).tree):
                tree = parse_python(self.steps[place]).body[0]
                return place, tree, self._rng.choice(options(tree))
        raise Unsuitable

    def _weight(self, step: str) -> float:
        each = facts(step)
        if each.is_import or "abspath" in each.mentions:
            return 0
        return 4 if step == self._anchor else 3 if each.binds & facts(self._anchor).uses else 1

    def _store(self, place: int, tree: ast.stmt, before: str = "") -> None:
        try:
            facts(text := ast.unparse(tree))
        except (SyntaxError, ValueError, RecursionError):
            raise Unsuitable from None
        if self.steps[place] == self._anchor:
            self._anchor = text
        self.steps[place : place + 1] = [before, text] if before else [text]
        self._add_imports()

    def _add_imports(self) -> None:
        self.steps[:0] = [step for step in dict.fromkeys(self._imports) if step not in self.steps]
        self._imports.clear()
