"""Functions that take or return functions, as their syntax shows them."""

import ast
import functools
import re
from collections.abc import Iterator

from samewise.programs.outline import Function

_VAGUE = (
    r"(?:\w+\.)*(?:Optional\[)?(?:\w+\.)*(?:[cC]allable|function|Any|object|F|Func\w*)(?:\[\.\.\., \w+\])?\]?"
    r"(?: \| None)?|"
)
_TAKE_A_FUNCTION_FIRST = {
    **dict.fromkeys(("map", "defaultdict", "partial", "wraps", "starmap"), "Any"),
    **dict.fromkeys(("filter", "filterfalse", "takewhile", "dropwhile"), "bool"),
}
_TAKE_A_KEY = ("sorted", "sort", "min", "max", "groupby", "nlargest", "nsmallest", "merge", "bisect_left", "insort")
_MOST_CALLS = 2


def with_callback_type(annotation: str | None, name: str, function: ast.AST) -> str | None:
    """For a parameter that is called and whose annotation says too little, a `Callable` that fits how it is called."""
    if not re.fullmatch(_VAGUE, annotation or ""):
        return annotation
    return next(_callable_types(name, function), annotation)


def _callable_types(name: str, function: ast.AST) -> Iterator[str]:
    nodes, passed = _calls_in(function)
    if name not in passed:
        return

    def is_it(node: ast.AST | None) -> bool:
        return isinstance(node, ast.Name) and node.id == name

    for parent in nodes:
        for field, child in ast.iter_fields(parent):
            for call in child if isinstance(child, list) else [child]:
                if isinstance(call, ast.Call) and is_it(call.func):
                    is_test = field in ("test", "ifs") or isinstance(getattr(parent, "op", None), ast.Not)
                    result = "Awaitable[Any]" if isinstance(parent, ast.Await) else "bool" if is_test else "Any"
                    is_open = call.keywords or any(isinstance(each, ast.Starred) for each in call.args)
                    takes = "..." if is_open else f"[{', '.join('Any' for _ in call.args)}]"
                    yield f"Callable[{takes}, {result}]"
    for call in (node for node in nodes if isinstance(node, ast.Call)):
        callee = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
        if any(keyword.arg == "key" and is_it(keyword.value) for keyword in call.keywords) and callee in _TAKE_A_KEY:
            yield "Callable[[Any], Any]"
        elif call.args and is_it(call.args[0]) and callee == "reduce":
            yield "Callable[[Any, Any], Any]"
        elif call.args and is_it(call.args[0]) and callee in _TAKE_A_FUNCTION_FIRST:
            yield f"Callable[{'[Any]' if len(call.args) == 2 else '...'}, {_TAKE_A_FUNCTION_FIRST[callee]}]"


@functools.lru_cache(maxsize=1)
def _calls_in(function: ast.AST) -> tuple[list[ast.AST], set[str]]:
    """Its nodes, and the names that are called or passed where a function may go. Most parameters are neither."""
    nodes = list(ast.walk(function))
    names = set()
    for call in (node for node in nodes if type(node) is ast.Call):
        callee = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
        first = call.args[:1] if callee in _TAKE_A_FUNCTION_FIRST or callee == "reduce" else []
        names |= {getattr(each, "id", "") for each in (call.func, *first, *(k.value for k in call.keywords))}
    return nodes, names


def returned_functions(function: Function | ast.Lambda) -> list[Function | ast.Lambda]:
    """The function of its own that it returns, then the one that that returns: a decorator with options has two."""
    found: list[Function | ast.Lambda] = []
    while len(found) < _MOST_CALLS and (inner := _returned(found[-1] if found else function)):
        found.append(inner)
    return found


def _returned(function: Function | ast.Lambda) -> Function | ast.Lambda | None:
    if isinstance(function, ast.Lambda):
        return function.body if isinstance(function.body, ast.Lambda) else None
    inner = {node.name: node for node in function.body if isinstance(node, Function)}
    match function.body[-1]:
        case ast.Return(ast.Lambda() as value):
            return value
        case ast.Return(ast.Name(name)) | ast.Return(ast.Call(ast.Call(), [ast.Name(name)])):  # or `wraps(f)(inner)`
            return inner.get(name)
    return None


def keywords_read(name: str, function: ast.AST) -> Iterator[str]:
    """Those that it looks for in its `**name`."""
    for node in ast.walk(function):
        match node:
            case (
                ast.Subscript(ast.Name(owner), ast.Constant(str(key)))
                | ast.Call(ast.Attribute(ast.Name(owner), "get" | "pop" | "setdefault"), [ast.Constant(str(key)), *_])
                | ast.Compare(ast.Constant(str(key)), [ast.In() | ast.NotIn()], [ast.Name(owner)])
            ) if owner == name:
                yield key
