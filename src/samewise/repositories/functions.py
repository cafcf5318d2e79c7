"""The functions and methods of a file, and their statements in a form in which two versions can be matched."""

import ast
import copy
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from samewise.programs.outline import Function, is_bare_constant
from samewise.repositories.suite.usage import last_name

_BLOCKS = ("body", "orelse", "finalbody")
_MESSAGES = ("warn", "debug", "info", "warning", "error", "exception")


class Head(NamedTuple):
    """A statement without the blocks inside it, and without annotations."""

    node: ast.stmt
    bare: ast.stmt
    text: str
    repeat: int
    """How many statements of the same text come before it in the function."""
    depth: int


def functions_in(body: Iterable[ast.AST], prefix: str = "") -> Iterator[tuple[str, Function]]:
    """With dotted names, such as `Cart.total`. A function inside another is a part of that one."""
    for node in body:
        if isinstance(node, Function):
            setter = [f".{mark.attr}" for mark in node.decorator_list if isinstance(mark, ast.Attribute)]
            if not any(ast.unparse(mark).endswith("overload") for mark in node.decorator_list):
                yield prefix + node.name + "".join(each for each in setter if each in (".setter", ".deleter")), node
        elif isinstance(node, ast.ClassDef):
            yield from functions_in(node.body, f"{prefix}{node.name}.")
        elif isinstance(node, ast.If | ast.Try | ast.ExceptHandler):
            yield from functions_in(ast.iter_child_nodes(node), prefix)


def plain_name(dotted: str) -> str:
    return dotted.removesuffix(".setter").removesuffix(".deleter").rpartition(".")[2]


def is_private(name: str) -> bool:
    return name.startswith("_") and not name.endswith("__")


def heads(function: Function) -> list[Head]:
    counts: Counter[str] = Counter()
    found = []
    for node, guard, depth in _statements(function.body, "", 0):
        shell = bare(node)
        text = guard + ast.unparse(shell)
        found.append(Head(node, shell, text, counts[text], depth))
        counts[text] += 1
    return found


def _statements(block: list[ast.stmt], guard: str, depth: int) -> Iterator[tuple[ast.stmt, str, int]]:
    """The first statement of an `except` or a `case` stands for that clause, and so has its text as a guard."""
    for node in block:
        if is_bare_constant(node) or isinstance(node, ast.Global | ast.Nonlocal) or _is_label(node):
            continue
        yield node, guard, depth
        guard = ""
        for field in _BLOCKS:
            yield from _statements(getattr(node, field, []), "", depth + 1)
        for handler in getattr(node, "handlers", ()):
            yield from _statements(
                handler.body, f"except {ast.unparse(handler.type) if handler.type else ''}: ", depth + 1
            )
        for case in getattr(node, "cases", ()):
            clause = " if ".join(map(ast.unparse, filter(None, (case.pattern, case.guard))))
            yield from _statements(case.body, f"case {clause}: ", depth + 1)


def _is_label(node: ast.stmt) -> bool:
    return isinstance(node, ast.AnnAssign) and node.value is None


def bare(node: ast.stmt) -> ast.stmt:
    """A shallow copy without blocks and annotations."""
    if isinstance(node, ast.AnnAssign) and node.value:
        return ast.copy_location(ast.Assign([node.target], node.value), node)
    shell = copy.copy(node)
    for field in (*_BLOCKS, "handlers", "cases"):
        if hasattr(node, field):
            setattr(shell, field, [])
    if isinstance(shell, Function):
        shell.returns, shell.args = None, copy.deepcopy(shell.args)
        for each in ast.walk(shell.args):
            if isinstance(each, ast.arg):
                each.annotation = None
    return shell


def is_message(node: ast.AST) -> bool:
    """Whether it raises, warns or logs, so that its text is for people."""
    return isinstance(node, ast.Raise) or (isinstance(node, ast.Call) and last_name(node) in _MESSAGES)


def mentions(node: ast.AST) -> set[str]:
    """The names and the attributes in it."""
    return {getattr(each, "id", None) or getattr(each, "attr", "") for each in ast.walk(node)} - {""}
