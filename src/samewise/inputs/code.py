"""Mutating and shrinking a scenario that is only code, by its literals and its statements."""

import ast
from collections.abc import Iterator
from random import Random
from typing import Any

from samewise.core.domain import Domain, Variable
from samewise.core.limits import parse_expression, parse_python
from samewise.inputs.declared import shape_of
from samewise.inputs.mutation import mutate
from samewise.inputs.pool import Pool


def mutate_code(code: str, rng: Random, pool: Pool) -> str | None:
    """The code with one literal changed to one near it, or None if there is none to change."""
    tree = parse_python(code)
    literals = list(_literals(tree))
    if not literals:
        return None
    node, value = rng.choice(literals)
    near = mutate(Domain((Variable("it", shape_of([value])),)), (value,), rng, pool)
    return None if near is None else ast.unparse(_Replacer(node, parse_expression(repr(near[0]))).visit(tree))


def shorter_code(code: str) -> Iterator[str]:
    """The code without one of the statements before its last."""
    statements = list(map(ast.unparse, parse_python(code).body))
    for place in range(len(statements) - 1):
        yield "\n".join(statements[:place] + statements[place + 1 :])


def _literals(node: ast.AST) -> Iterator[tuple[ast.AST, Any]]:
    """Numbers, strings and lists of them. Keys, indices and options name things, and are left as they are."""
    match node:
        case ast.Constant(value):
            if type(value) in (int, float, str):
                yield node, value
        case ast.List(items) if items and all(isinstance(item, ast.Constant) for item in items):
            yield node, ast.literal_eval(node)
        case ast.Dict(values=inside):
            yield from (found for each in inside for found in _literals(each))
        case ast.Subscript(whole):
            yield from _literals(whole)
        case ast.keyword(value=ast.Constant(str())) | ast.JoinedStr() | ast.Lambda() | ast.With() | ast.Try():
            return
        case _:
            yield from (found for child in ast.iter_child_nodes(node) for found in _literals(child))


class _Replacer(ast.NodeTransformer):
    def __init__(self, old: ast.AST, new: ast.AST) -> None:
        self._old, self._new = old, new

    def visit(self, node: ast.AST) -> Any:
        return self._new if node is self._old else self.generic_visit(node)
