"""Small operations on the statements of a test."""

import ast
import copy
from collections.abc import Callable, Iterable, Iterator, Sequence

from samewise.core.limits import parse_python

Function = ast.FunctionDef | ast.AsyncFunctionDef
Body = list[ast.stmt]


class UnusableError(Exception):
    """A test needs what only pytest itself can give. The message says what."""


def statements(template: str, **parts: ast.expr) -> Body:
    """The template's statements, with these expressions in place of its names."""
    return parse_python(template.format(**{name: f"({ast.unparse(part)})" for name, part in parts.items()})).body


def rewritten(body: Iterable[ast.stmt], change: Callable[[ast.AST], ast.AST | Body]) -> Body:
    """A copy in which `change` has had each node, the innermost first. For a statement it may give several."""

    class Rewriter(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST | Body:
            self.generic_visit(node)
            if not isinstance(node, ast.Module) and getattr(node, "body", None) == []:
                node.body = [ast.Pass()]  # type: ignore[attr-defined]
            return change(node)

    module = ast.Module(copy.deepcopy(list(body)), [])
    Rewriter().generic_visit(module)
    return ast.fix_missing_locations(module).body


def walk(body: Iterable[ast.AST]) -> Iterator[ast.AST]:
    return (node for statement in body for node in ast.walk(statement))


def read_names(body: Iterable[ast.AST]) -> list[str]:
    return [node.id for node in walk(body) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)]


def bound_names(body: Iterable[ast.AST]) -> set[str]:
    """Those that the statements bind in their own scope."""
    names = set()
    for node in in_scope(body):
        match node:
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                names.add(name)
            case ast.alias(imported, alias):
                names.add(alias or imported.partition(".")[0])
    return names


def in_scope(body: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """The nodes, without the insides of the functions and classes that they define."""
    for node in body:
        yield node
        if not isinstance(node, Function | ast.ClassDef | ast.Lambda):
            yield from in_scope(ast.iter_child_nodes(node))


def last_name(node: ast.expr) -> str:
    """`fixture`, of `pytest.fixture(scope="module")`."""
    node = node.func if isinstance(node, ast.Call) else node
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))


def keyword(call: ast.expr | None, name: str) -> ast.expr | None:
    return next((each.value for each in getattr(call, "keywords", ()) if each.arg == name), None)


def assignment(target: ast.expr | str, value: ast.expr) -> ast.stmt:
    target = ast.Name(target, ast.Store()) if isinstance(target, str) else target
    return ast.fix_missing_locations(ast.Assign([target], value))


def without_docstring(body: Sequence[ast.stmt]) -> Body:
    return [each for each in body if not (isinstance(each, ast.Expr) and isinstance(each.value, ast.Constant))]


def as_top_level(function: Function) -> Body:
    """Statements that do what a call of a test does: its own body, unless that needs a function around it."""
    body = without_docstring(function.body)
    if not any(isinstance(node, ast.Return) for node in in_scope(body)):
        return rewritten(body, lambda node: ast.Global(node.names) if isinstance(node, ast.Nonlocal) else node)
    is_async = isinstance(function, ast.AsyncFunctionDef)
    [wrapper, call] = statements("async def run(): pass\nawait run()" if is_async else "def run(): pass\nrun()")
    assert isinstance(wrapper, Function)
    wrapper.body = body
    return [wrapper, call]
