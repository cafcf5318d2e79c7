"""A stateful class as an entry point. Its input is the constructor's arguments, and then a list of calls."""

import ast
from collections import Counter
from collections.abc import Sequence

from samewise.core.errors import InputError
from samewise.core.program import STEPS, Interface, Parameter
from samewise.programs.entry import EntryPoint
from samewise.programs.outline import SOLUTION, Function, Outline
from samewise.programs.signatures import signature

_SPECIAL = ("__len__", "__contains__", "__getitem__", "__setitem__", "__delitem__", "__call__", "__iter__", "__str__")
_TEXT_NAMES = ("word", "prefix", "text", "name", "s", "string", "line", "token", "path", "url", "message", "chunk")


def class_entry(entry: EntryPoint, outlines: Sequence[Outline]) -> EntryPoint | None:
    """The class that is named as the entry point, or that the code is all about, having no function and no stdin."""
    if entry.kind == "method" or (entry.kind == "script" and any(outline.reads_stdin for outline in outlines)):
        return None
    votes = Counter(name for outline in outlines for name in _classes(outline, entry.name))
    most = max(votes.values(), default=0)
    leaders = [name for name, count in votes.items() if count == most]
    if len(leaders) > 1:
        raise InputError(f"cannot tell which class to try: it could be {', '.join(leaders[:10])}; name it with --entry")
    return EntryPoint("function", leaders[0]) if leaders else None


def _classes(outline: Outline, wanted: str) -> list[str]:
    """The one wanted, or else those that no other class uses. Each has something to call."""
    classes = [node for node in outline.tree.body if isinstance(node, ast.ClassDef) and node.name != SOLUTION]
    if wanted:
        return [node.name for node in classes if node.name == wanted and _methods(node)]
    used = {n.id for node in classes for n in ast.walk(node) if isinstance(n, ast.Name) and n.id != node.name}
    return [node.name for node in classes if node.name not in used and _methods(node)]


def class_interface(name: str, outlines: Sequence[Outline]) -> Interface:
    """`outlines` are in order of authority. A method counts if most versions of the class have it."""
    versions = [
        node for each in outlines for node in each.tree.body if isinstance(node, ast.ClassDef) and node.name == name
    ]
    methods = [_methods(node) for node in versions]
    votes = Counter(method for its in methods for method in its)
    enough = min(len(versions) // 2 + 1, max(votes.values()))
    first = {method: function for its in reversed(methods) for method, function in its.items()}
    steps = [_step(first[method]) for method, count in votes.items() if count >= enough]
    constructor = [Parameter(p.name, _kind(p), keyword_only=p.keyword_only) for p in _constructor(versions[0])]
    return Interface("class", name, (*constructor, Parameter(STEPS, f"list[Union[{', '.join(steps)}]]")))


def _step(method: Function) -> str:
    """The type of one call: the method's name, and then its arguments."""
    kinds = [_kind(each) for each in _parameters(method) if not each.keyword_only]
    return f"tuple[{', '.join([f'Literal[{method.name!r}]', *kinds])}]"


def _parameters(method: Function) -> list[Parameter]:
    return [each for each in signature(EntryPoint("method"), method).parameters if not (each.stars or each.call)]


def _functions(node: ast.ClassDef) -> dict[str, Function]:
    return {each.name: each for each in node.body if isinstance(each, ast.FunctionDef | ast.AsyncFunctionDef)}


def _methods(node: ast.ClassDef) -> dict[str, Function]:
    return {
        name: function
        for name, function in _functions(node).items()
        if (not name.startswith("_") or name in _SPECIAL)
        and not any(ast.unparse(each).endswith(("property", "setter", "deleter")) for each in function.decorator_list)
    }


def _constructor(node: ast.ClassDef) -> list[Parameter]:
    if initialiser := _functions(node).get("__init__"):
        return [each for each in _parameters(initialiser) if each.annotation or not each.default]
    fields = [each for each in node.body if isinstance(each, ast.AnnAssign) and not each.value and node.decorator_list]
    return [Parameter(ast.unparse(each.target), ast.unparse(each.annotation)) for each in fields]


def _kind(parameter: Parameter) -> str:
    """Containers mostly do not care what they hold, so a missing type is taken for an integer."""
    annotation = parameter.annotation or ""
    if len(annotation) > 1 and annotation not in ("Any", "object", "Hashable"):
        return annotation
    return "str" if parameter.name in _TEXT_NAMES else "int"
