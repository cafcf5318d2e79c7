"""Runs a scenario that is code, among the program's names."""

import ast
import contextlib
import inspect
from collections.abc import Callable
from typing import Any

from samewise.core.imports import free_names
from samewise.worker.building import SCENARIO, find_class
from samewise.worker.loading import awaited


def run_code(code: str, scope: dict[str, Any], before_last: Callable[[], None] | None = None) -> Any:
    """The value of the last statement, if that is an expression. `before_last` is called just before it is run."""
    tree = ast.parse(code, SCENARIO)
    for name in free_names(list(ast.walk(tree))) - scope.keys():
        if name[0].isupper():
            with contextlib.suppress(NameError):  # The code will raise it again.
                scope[name] = find_class(name, scope)
    *earlier, last = tree.body
    for statement in earlier:
        _run(statement, scope)
    if before_last:
        before_last()
    return _run(last, scope)


def _run(statement: ast.stmt, scope: dict[str, Any]) -> Any:
    """As at an asyncio prompt, `await` is allowed. A coroutine that a line gives is run, as it is for a plain call."""
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    if isinstance(statement, ast.Expr):
        code = compile(ast.Expression(statement.value), SCENARIO, "eval", flags, dont_inherit=True)
    else:
        code = compile(ast.Module([statement], []), SCENARIO, "exec", flags, dont_inherit=True)
    value = eval(code, scope)
    return awaited(value) if code.co_flags & inspect.CO_COROUTINE or isinstance(statement, ast.Expr) else value
