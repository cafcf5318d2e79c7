"""The other ways in which a caller can read a module's state: its public variables and functions."""

import ast
from collections.abc import Sequence

from samewise.core.limits import parse_python
from samewise.core.program import Interface
from samewise.programs.outline import Function

_CONTAINERS = ("list", "dict", "set", "deque", "Counter", "defaultdict", "OrderedDict")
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
    plain = {name for node in assignments if _is_plain_data(node.value) for name in _names(node, ast.Store)}
    readers += [(name, None) for name in sorted(used & plain - _caches(tree))]
    return [(name, count) for name, count in readers if not name.startswith("_")]


def _is_plain_data(value: ast.expr | None) -> bool:
    """Rather than a logger, a pattern or a lock."""
    return not isinstance(value, ast.Call) or ast.unparse(value.func).rpartition(".")[2] in _CONTAINERS


def _caches(tree: ast.Module) -> set[str]:
    """What is stored under a key that was first looked for is the module's own business, whatever its name."""
    nodes = list(ast.walk(tree))
    stored = {
        ast.unparse(node.value) for node in nodes if isinstance(node, ast.Subscript) and type(node.ctx) is ast.Store
    }
    searches = (node for node in nodes if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.In | ast.NotIn))
    return stored.intersection(ast.unparse(node.comparators[0]) for node in searches)


def _names(node: ast.AST, use: type) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, use)}
