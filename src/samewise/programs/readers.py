"""The other ways in which a caller can read a module's state: its public variables and functions."""

import ast
from collections.abc import Sequence

from samewise.core.limits import parse_python
from samewise.core.program import Interface
from samewise.programs.outline import Function

_MOST = 6


def state_readers(sources: Sequence[str], interface: Interface) -> list[tuple[str, int | None]]:
    """Those that every version has and that touch its variables. A function comes with its arity."""
    first, *others = (_readers(parse_python(source), interface) for source in sources)
    return [reader for reader in first if all(reader in its for its in others)][:_MOST]


def _readers(tree: ast.Module, interface: Interface) -> list[tuple[str, int | None]]:
    functions = {node.name: node for node in tree.body if isinstance(node, Function)}
    assignments = [node for node in tree.body if isinstance(node, ast.Assign | ast.AnnAssign)]
    variables = {name for node in assignments for name in _names(node, ast.Store)}
    used = variables.intersection(name for node in functions.values() for name in _names(node, ast.expr_context))
    readers: list[tuple[str, int | None]] = []
    for name, function in functions.items():
        count = len(function.args.posonlyargs + function.args.args) - len(function.args.defaults)
        if name != interface.name and count <= len(interface.parameters) and used & _names(function, ast.Load):
            readers.append((name, count))
    readers += [(name, None) for name in sorted(used)]
    return [(name, count) for name, count in readers if not name.startswith("_")]


def _names(node: ast.AST, use: type) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, use)}
