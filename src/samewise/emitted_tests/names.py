"""Leads each name in a test to the program, or to a module, and notes what the file must import for it."""

import ast
import builtins
from collections.abc import Collection

from samewise.core.imports import free_names, with_imports
from samewise.core.limits import parse_python
from samewise.core.nodes import BINARY_TREE, LINKED_LIST

FIXTURE = "program"


class Names:
    def __init__(self, source: str, given: Collection[str], *, is_imported: bool) -> None:
        """`is_imported`: the tests import names from the program, and do not take it as a fixture."""
        self.is_imported = is_imported
        body = parse_python(source).body
        self.classes = {each.name: each for each in body if isinstance(each, ast.ClassDef)}
        coroutines = [n for each in body for n in ast.walk(each) if isinstance(n, ast.AsyncFunctionDef)]
        self.coroutines = {each.name for each in coroutines}
        self.has_async_generator = any(isinstance(n, ast.Yield) for each in coroutines for n in ast.walk(each))
        self.own = {*given, LINKED_LIST, BINARY_TREE, *(name for each in body for name in _defined_by(each))}
        self._members = {
            alias.asname or alias.name for each in body if isinstance(each, ast.ImportFrom) for alias in each.names
        }
        self.imports: set[str] = set()
        """Statements."""
        self.used: set[str] = set()
        """Those of the program's names that the tests use."""
        self.needs_module = False
        """Whether a test needs the module itself, which importing names from it does not give."""

    def module(self, name: str, alias: str = "") -> str:
        self.imports.add(f"import {name} as {alias}" if alias else f"import {name}")
        return alias or name

    def member(self, module: str, name: str) -> str:
        self.imports.add(f"from {module} import {name}")
        return name

    def helper(self, name: str) -> str:
        return self.member("samewise.testing", name)

    def statements(self, code: str) -> list[ast.stmt]:
        """The code as a test can run it. Its imports move to the top of the file."""
        body = []
        for statement in parse_python(with_imports(code, self.own)).body:
            if isinstance(statement, ast.Import | ast.ImportFrom) and statement.names[0].name != "*":
                self.imports.add(ast.unparse(statement))
            else:
                body.append(statement)
        nodes = list(ast.walk(parse_python(with_imports(code, self.own))))
        bound = {node.id for node in nodes if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load)}
        free = free_names(nodes) | (self.own & vars(builtins).keys()) - bound
        owners = {ast.unparse(node.value) for node in nodes if isinstance(node, ast.Attribute)}
        leader = _Leader(self, free, owners)
        return [leader.visit(statement) for statement in body]

    def expression(self, code: str) -> str:
        return ast.unparse(self.statements(code)[-1])

    def resolved(self, name: str, *, is_owner: bool = False) -> str:
        if name in self.own or name in self._members:
            self.used.add(name)
            return name if self.is_imported else f"{FIXTURE}.{name}"
        if is_owner and name.islower():
            return self.module(name)
        self.needs_module = True
        return f"{self.helper('class_of')}({FIXTURE}, {name!r})"


class _Leader(ast.NodeTransformer):
    def __init__(self, names: Names, free: set[str], owners: set[str]) -> None:
        self._names, self._free, self._owners = names, free, owners

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id not in self._free:
            return node
        return ast.Name(self._names.resolved(node.id, is_owner=node.id in self._owners))

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        """Python refuses to write or read so many decimal digits."""
        is_huge = isinstance(node.value, int) and node.value.bit_length() > 10_000
        return ast.Name(hex(node.value)) if is_huge and isinstance(node.value, int) else node


def _defined_by(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return [statement.name]
    return [node.id for node in ast.walk(statement) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
