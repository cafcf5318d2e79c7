"""Rewrites `while` loops so that now and then they show their state to `endless`. Nothing is run."""

import ast
from collections.abc import Iterator

from samewise.worker.endless import FORGET, IS_DUE, LOOK

_DEEPEST = 3
"""Each probe takes one of the twenty blocks that Python lets a function nest."""
_OUTSIDE_INFLUENCE = (ast.Yield, ast.YieldFrom, ast.Await, ast.AsyncFor, ast.AsyncWith, ast.Import, ast.ImportFrom)


class LoopProbes(ast.NodeTransformer):
    def __init__(self) -> None:
        self._count = self._depth = 0

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.expr):
            return node
        return self._probed(node) if isinstance(node, ast.While) else self.generic_visit(node)

    def _probed(self, loop: ast.While) -> ast.stmt:
        if self._depth == _DEEPEST:
            return loop
        nodes = list(ast.walk(loop))
        self._depth += 1
        self.generic_visit(loop)
        self._depth -= 1
        names = [node for node in nodes if isinstance(node, ast.Name)]
        if any(isinstance(node, _OUTSIDE_INFLUENCE) for node in nodes) or any(n.id.startswith("__") for n in names):
            return loop
        tallied = {name for node in nodes for name in _tallied(node)}
        changed = {node.target for node in nodes if isinstance(node, ast.AugAssign)}
        read = {n.id for n in names if (isinstance(n.ctx, ast.Load) or n in changed) and n not in tallied}
        tallies = {name.id for name in tallied} - read
        self._count += 1
        look = f"{IS_DUE}() and {LOOK}({self._count}, {tuple(sorted(read))}, {tuple(sorted(tallies))})"
        loop.body.insert(0, _statement(look, loop))
        return ast.copy_location(ast.Try([loop], [], [], [_statement(f"{FORGET}({self._count}, 0)", loop)]), loop)


def _tallied(node: ast.AST) -> Iterator[ast.Name]:
    """The uses of a name that only add to it. If it has no others, it can grow without ever ending the loop."""
    match node:
        case ast.AugAssign(target=ast.Name() as name, op=ast.Add() | ast.Sub() | ast.Mult()):
            yield name
        case ast.Expr(ast.Call(func=ast.Attribute(ast.Name() as name, "append"))):
            yield name
        case ast.Assign(targets=[ast.Name(target)], value=ast.BinOp() as value):
            yield from (name for name in _operands(value) if name.id == target)


def _operands(node: ast.expr) -> Iterator[ast.Name]:
    match node:
        case ast.Name():
            yield node
        case ast.BinOp(left, ast.Add() | ast.Mult(), right):
            yield from _operands(left)
            yield from _operands(right)


def _statement(text: str, at: ast.stmt) -> ast.stmt:
    [statement] = ast.parse(text).body
    for node in ast.walk(statement):
        ast.copy_location(node, at)
    return statement
