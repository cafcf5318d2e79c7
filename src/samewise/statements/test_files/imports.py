"""Finds the module that tests are about, and puts the program in its place."""

import ast
import importlib.util
import sys
from collections import defaultdict
from collections.abc import Sequence

from samewise.core.imports import free_names
from samewise.core.limits import parse_expression
from samewise.statements.test_files.trees import Body, Function, last_name, rewritten, statements, walk

_PROGRAM = "sys.modules[__name__]"


class StandIn:
    """A scenario runs among the program's names, so what the tests import from that module is already there."""

    def __init__(self, body: Sequence[ast.stmt], own: frozenset[str]) -> None:
        self._spellings: dict[str, str] = {}
        """The module behind each expression that may be one, such as `pkg.cart` or an alias."""
        used: dict[str, set[str]] = defaultdict(set)
        renamed: set[str] = set()
        for node in walk(body):
            for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
                if isinstance(node, ast.ImportFrom):
                    used[_source(node)] |= own if alias.name == "*" else {alias.name} & own
                    renamed |= {_source(node)} if alias.asname else set()
                if isinstance(node, ast.Import) or alias.name not in own:
                    self._spellings[alias.asname or alias.name] = _full_name(node, alias)
        for node in walk(body):
            if isinstance(node, ast.Attribute) and node.attr in own and (module := self._module_of(node.value)):
                used[module].add(node.attr)

        stored = (node for node in walk(body) if _binds(node))
        self._taken = {getattr(node, field, None) for node in stored for field in ("id", "arg", "attr", "name")}
        """The tests' own names, which would hide the program's."""

        def likelihood(module: str) -> tuple[bool, bool, int]:
            return not _is_library(module), module not in renamed, len(used[module])

        # With `from statistics import median as oracle` alone, the tests take the program's names for granted.
        candidates = [
            name for name in used if used[name] and not (_is_library(name) and own & free_names(list(walk(body))))
        ]
        self._module = max(candidates, key=likelihood, default=None)

    def applied(self, body: Sequence[ast.stmt]) -> Body:
        return rewritten(body, self._changed)

    def _module_of(self, node: ast.AST) -> str | None:
        return self._spellings.get(ast.unparse(node)) if isinstance(node, ast.Name | ast.Attribute) else None

    def _is_program(self, node: ast.AST) -> bool:
        return self._module is not None and self._module_of(node) == self._module

    def _changed(self, node: ast.AST) -> ast.AST | Body:
        match node:
            case ast.ImportFrom(names=names) if _source(node) == self._module:
                return [
                    each for alias in names if alias.asname for each in statements(f"{alias.asname} = {alias.name}")
                ]
            case ast.Import(names=names) | ast.ImportFrom(names=names):
                node.names = [alias for alias in names if _full_name(node, alias) != self._module]
                is_helper = isinstance(node, ast.ImportFrom) and _source(node).endswith(("conftest", "__future__"))
                return node if node.names and not is_helper else []
            case ast.Call(ast.Attribute(ast.Subscript() as owner, name)) if ast.unparse(owner) == _PROGRAM:
                node.func = node.func if name in self._taken else ast.Name(name, ast.Load())
            case ast.Attribute(ast.Subscript() as owner, name, ast.Load()) if ast.unparse(owner) == _PROGRAM:
                # A variable is read from the module, since the program may bind it anew.
                return (
                    ast.Name(name, ast.Load())
                    if name[0].isupper() and not name.isupper() and name not in self._taken
                    else node
                )
            case ast.Call(args=[ast.Constant(str(target)), *_]) if last_name(node) in ("patch", "setattr", "dict"):
                if self._module and target.startswith(f"{self._module}."):
                    node.args[0] = parse_expression(f"__name__ + {target.removeprefix(self._module)!r}")
            case ast.Name() | ast.Attribute() if self._is_program(node):
                return parse_expression(_PROGRAM)
        return node


def _binds(node: ast.AST) -> bool:
    return isinstance(node, ast.arg | Function | ast.ClassDef) or isinstance(getattr(node, "ctx", None), ast.Store)


def _source(node: ast.ImportFrom) -> str:
    return "." * node.level + (node.module or "")


def _full_name(node: ast.AST, alias: ast.alias) -> str:
    return f"{_source(node)}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name


def _is_library(module: str) -> bool:
    """Only a top-level name is looked up, which imports nothing."""
    top = module.partition(".")[0]
    if not top or top in sys.stdlib_module_names:
        return bool(top)
    found = None if top in ("__main__", "solution") else importlib.util.find_spec(top)
    return found is not None and "-packages" in (found.origin or "")
