"""Finds the tests in a file as pytest and unittest would, with the members that their classes inherit."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field

from samewise.programs.outline import Function
from samewise.repositories.suite.modules import Found, SuiteModule, is_fixture
from samewise.repositories.suite.usage import bound_by

Members = dict[str, list[Found]]
"""For each name in a class, its definitions from the class itself up to its last base."""

_DEEPEST = 10


@dataclass(frozen=True, slots=True)
class CollectedTest:
    name: str
    """As pytest names it."""
    module: SuiteModule
    """Where it is collected, which for an inherited test is not where it is written."""
    function: Found
    classes: tuple[Found, ...] = ()
    members: Members = field(default_factory=dict)


def collect(module: SuiteModule) -> Iterator[CollectedTest]:
    for node in module.statements:
        if _is_test(node):
            yield CollectedTest(f"{module.path}::{getattr(node, 'name', '')}", module, Found(module, node))
        elif isinstance(node, ast.ClassDef):
            yield from _of_class(module, node, module.path)


def _of_class(module: SuiteModule, node: ast.ClassDef, prefix: str) -> Iterator[CollectedTest]:
    # A base that several classes share comes after the last of them, as in Python's own order.
    lineage = tuple(reversed(dict.fromkeys(reversed(list(_lineage(Found(module, node), _DEEPEST))))))
    bases = [ast.unparse(base) for each in lineage for base in getattr(each.node, "bases", ())]
    # A base that is not in the suite, such as a framework's, may well be a `TestCase`.
    foreign = set(bases) - {"object", *(getattr(each.node, "name", "") for each in lineage)}
    if not (node.name.startswith("Test") or any("Test" in base or "Case" in base for base in foreign)):
        return
    members: Members = {}
    for home, each in lineage:
        for member in reversed(getattr(each, "body", [])):
            for name in bound_by([member]):
                members.setdefault(name, []).append(Found(home, member))
    for name, [found, *_] in sorted(members.items(), key=lambda item: item[1][0].node.lineno):
        if _is_test(found.node):
            yield CollectedTest(f"{prefix}::{node.name}::{name}", module, found, lineage, members)
        elif isinstance(found.node, ast.ClassDef) and found.node in node.body:
            yield from _of_class(module, found.node, f"{prefix}::{node.name}")


def _lineage(found: Found, depth: int) -> Iterator[Found]:
    yield found
    for base in getattr(found.node, "bases", ()) if depth else ():
        if (parent := found.module.resolve(base)) and isinstance(parent.node, ast.ClassDef) and parent != found:
            yield from _lineage(parent, depth - 1)


def _is_test(node: ast.stmt) -> bool:
    return isinstance(node, Function) and node.name.startswith("test") and not is_fixture(node)
