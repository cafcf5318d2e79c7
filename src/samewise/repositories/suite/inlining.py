"""Writes a function's body out where it is called, so that a fixture or a helper becomes steps of the test."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from samewise.programs.outline import Definition, Function, is_bare_constant
from samewise.repositories.suite.usage import assignment, bound_by, copied


def parameters(function: Function) -> list[str]:
    """Those that a caller must give."""
    positional = [*function.args.posonlyargs, *function.args.args]
    required = positional[: len(positional) - len(function.args.defaults)]
    keywords = zip(function.args.kwonlyargs, function.args.kw_defaults, strict=True)
    return [each.arg for each in (*required, *(name for name, default in keywords if default is None))]


def own_nodes(statements: Sequence[ast.AST]) -> Iterator[ast.AST]:
    """All the nodes but those inside other functions and classes."""
    waiting = list(statements)
    for node in waiting:
        yield node
        if not isinstance(node, Definition | ast.Lambda):
            waiting += ast.iter_child_nodes(node)


def rename(nodes: Sequence[ast.AST], names: Mapping[str, str]) -> None:
    for each in (each for node in nodes for each in ast.walk(node)) if names else ():
        if isinstance(each, ast.Name):
            each.id = names.get(each.id, each.id)
        elif isinstance(each, Definition):
            each.name = names.get(each.name, each.name)
        elif isinstance(each, ast.Nonlocal):
            each.names = [names.get(name, name) for name in each.names]


def substituted(node: ast.expr, values: Mapping[str, ast.expr]) -> ast.expr:
    """A copy with those expressions in the place of those names."""

    class Substitution(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return copied(values[node.id]) if node.id in values else node

    return Substitution().visit(copied(node))  # type: ignore[no-any-return]


def unused(name: str, taken: set[str]) -> str:
    """Takes the name, or one like it."""
    found = next(
        each for each in (name, *(f"{name}_{number}" for number in range(2, len(taken) + 3))) if each not in taken
    )
    taken.add(found)
    return found


def around(function: Function, name: str | None, rest: list[ast.stmt], taken: set[str]) -> list[ast.stmt]:
    """A fixture's statements, with its value bound to `name` and `rest` run where it yields or after it returns."""
    body = [each for each in function.body if not is_bare_constant(each)]
    own = bound_by(body) - set(parameters(function)) - {name} - _imported(body)
    rename(body, {each: unused(each, taken) for each in sorted(own)})
    if _fill_yield(body, name, rest):
        return _without_finally(body)
    if _fill_returns(body, name):
        return [*body, *rest]
    function.name, function.decorator_list, function.returns = unused(f"make_{function.name}", taken), [], None
    call = ast.Call(ast.Name(function.name), [ast.Name(each) for each in parameters(function)], [])
    return [function, assignment(name, call) if name else ast.Expr(call), *rest]


def called(function: Function, call: ast.Call, taken: set[str]) -> list[ast.stmt] | None:
    """The statements that stand for a call whose value is not used. None if they cannot be written out."""
    given = _arguments(function.args, call)
    body = [each for each in function.body if not is_bare_constant(each)]
    if given is None or function.decorator_list or not _fill_returns(body, None):
        return None
    if any(isinstance(node, ast.Yield | ast.YieldFrom) for node in own_nodes(body)):
        return None
    assigned = bound_by(body) - _imported(body)
    passed = {name: value.id for name, value in given.items() if isinstance(value, ast.Name) and name not in assigned}
    names = passed | {name: unused(name, taken) for name in sorted({*given, *assigned} - set(passed))}
    rename(body, names)
    return [*(assignment(names[name], value) for name, value in given.items() if name not in passed), *body]


def _imported(body: Sequence[ast.stmt]) -> set[str]:
    return bound_by(node for node in own_nodes(body) if isinstance(node, ast.alias))


def _arguments(signature: ast.arguments, call: ast.Call) -> dict[str, ast.expr] | None:
    if any(isinstance(each, ast.Starred) for each in call.args) or not all(each.arg for each in call.keywords):
        return None
    names = [each.arg for each in (*signature.posonlyargs, *signature.args)]
    keywords = {each.arg: default for each, default in zip(signature.kwonlyargs, signature.kw_defaults, strict=True)}
    given: dict[str, Any] = dict(zip(reversed(names), reversed(signature.defaults), strict=False)) | keywords
    given |= dict(zip(names, call.args, strict=False))
    given |= {str(each.arg): each.value for each in call.keywords if each.arg in (*names, *keywords)}
    if signature.vararg:
        given[signature.vararg.arg] = ast.Tuple(call.args[len(names) :])
    if signature.kwarg:
        others = [each for each in call.keywords if each.arg not in given]
        given[signature.kwarg.arg] = ast.Dict([ast.Constant(each.arg) for each in others], [e.value for e in others])
    return given if all(given.get(name) for name in (*names, *keywords)) else None


def _fill_yield(block: list[ast.stmt], name: str | None, rest: list[ast.stmt]) -> bool:
    for place, node in enumerate(block):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Yield):
            block[place : place + 1] = [*_binding(name, node.value.value), *rest] or [ast.Pass()]
            return True
        if isinstance(node, ast.With | ast.AsyncWith | ast.Try | ast.If) and _fill_yield(node.body, name, rest):
            return True
    return False


def _fill_returns(body: list[ast.stmt], name: str | None) -> bool:
    """Turns each `return` into an assignment, if all are the last thing that the function does."""
    blocks = list(_last_blocks(body))
    returns = [node for node in own_nodes(body) if isinstance(node, ast.Return)]
    if not all(any(block[-1] is node for block in blocks) for node in returns):
        return False
    for block in blocks:
        if isinstance(last := block[-1], ast.Return):
            block[-1:] = _binding(name, last.value) or ([] if len(block) > 1 else [ast.Pass()])
    return True


def _last_blocks(block: list[ast.stmt]) -> Iterator[list[ast.stmt]]:
    if block:
        yield block
        if isinstance(last := block[-1], ast.If | ast.With | ast.Try):
            for inner in (last, *getattr(last, "handlers", ())):
                yield from _last_blocks(inner.body)
            yield from _last_blocks(getattr(last, "orelse", []))


def _binding(name: str | None, value: ast.expr | None) -> list[ast.stmt]:
    if name is None:
        return [ast.Expr(value)] if isinstance(value, ast.Call) else []
    if isinstance(value, ast.Name) and value.id == name:
        return []
    return [assignment(name, value or ast.Constant(None))]


def _without_finally(block: list[ast.stmt]) -> list[ast.stmt]:
    """Steps go on after an exception, so `try` and `finally` are needless, and would make one step of many."""
    return [
        inner
        for node in block
        for inner in ([*node.body, *node.finalbody] if isinstance(node, ast.Try) and not node.handlers else [node])
    ]
