"""The statements that a call of an entry point can run, and those that one version has and another lacks."""

import ast
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from samewise.programs.outline import Definition, Outline, Statement, fingerprint, is_bare_constant, reach

_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")


class Line(NamedTuple):
    number: int
    text: str
    """The statement's first line."""
    key: str
    """Equal for equal statements in one function, whatever their own blocks hold."""
    names: frozenset[str]


def basis_of(outline: Outline, name: str) -> list[Statement]:
    """The top-level statements that the name rests on, in order. With no name, as for a script, all."""
    if not name:
        return outline.statements
    start = "Solution" if name in outline.methods else name
    needed = reach([start], outline.statements, lambda each: each.binds | each.changes, lambda each: each.uses)
    return [each for each in outline.statements if each in needed]


def is_unchanged(first: Outline, second: Outline, name: str) -> bool:
    ours, theirs = (sorted(fingerprint([each]) for each in basis_of(outline, name)) for outline in (first, second))
    return ours == theirs


def lines_of(source: str, name: str) -> list[Line]:
    """Those inside functions, or anywhere in a script. The rest run whenever the module is loaded."""
    texts = source.split("\n")
    tops = [node for each in basis_of(Outline(source), name) for node in each.nodes]
    return [
        Line(node.lineno, texts[node.lineno - 1].strip(), f"{above} {_heading(node)}", _names(node))
        for top in tops
        for node, above in _inside(top, "", is_run=not name)
    ]


def only_in(lines: list[Line], others: list[Line]) -> list[Line]:
    spare = Counter(each.key for each in others)
    found = []
    for line in lines:
        spare[line.key] -= 1
        if spare[line.key] < 0:
            found.append(line)
    return found


def _inside(node: ast.AST, above: str, *, is_run: bool) -> Iterator[tuple[ast.stmt, str]]:
    """Each statement with the function that holds it, and the handler or case that it stands under."""
    if isinstance(node, Definition):
        is_run, above = not isinstance(node, ast.ClassDef), node.name
    elif is_run and isinstance(node, ast.stmt) and not _does_nothing(node):
        yield node, above
    for field in _BLOCKS:
        inner = f"{above} {_heading(node)}" if isinstance(node, ast.ExceptHandler | ast.match_case) else above
        for child in getattr(node, field, ()):
            yield from _inside(child, inner, is_run=is_run)


def _does_nothing(node: ast.stmt) -> bool:
    return is_bare_constant(node) or isinstance(node, ast.Global | ast.Nonlocal)


def _own_parts(node: ast.AST) -> list[object]:
    values = (value for field, value in ast.iter_fields(node) if field not in _BLOCKS)
    return [part for value in values for part in (value if isinstance(value, list) else [value])]


def _heading(node: ast.AST) -> str:
    return " ".join(
        [type(node).__name__, *(ast.dump(p) if isinstance(p, ast.AST) else repr(p) for p in _own_parts(node))]
    )


def _names(node: ast.AST) -> frozenset[str]:
    inner = (each for part in _own_parts(node) if isinstance(part, ast.AST) for each in ast.walk(part))
    return frozenset(each.id for each in inner if isinstance(each, ast.Name))
