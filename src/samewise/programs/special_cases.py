"""Finds the examples that a program passes only by looking for their inputs."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from samewise.core.facts import facts_of
from samewise.core.limits import parse_python
from samewise.core.program import Args, Interface

_BASE_CASES = range(-2, 4)


def special_cased(source: str, interface: Interface, examples: Sequence[Args], prompt: str) -> list[Args]:
    """A base case is no such thing, and neither is a table of which the examples show only a part."""
    telling = [args for args in examples if not _is_base_call(args)]
    if not telling or interface.kind == "class":
        return []
    if interface.kind == "script":
        constants = [node.value for node in ast.walk(parse_python(source)) if isinstance(node, ast.Constant)]
        texts = [each.split() for each in constants if isinstance(each, str) and len(each.split()) > 2]
        compares = any(isinstance(node, ast.Eq) for node in ast.walk(parse_python(source))) if texts else False
        return [args for args in telling if compares and args[0].split() in texts]
    written = facts_of(source).constants
    telling = [args for args in telling if all(map(written.__contains__, _spelt(args)))]
    if not telling:
        return []
    sought = list(_sought(parse_python(source), interface))

    def is_sought(args: Args) -> bool:
        return any(_same(value, args) for value in sought) or all(
            any(_same(value, arg) for value in sought) for arg in args
        )

    found = [args for args in telling if is_sought(args) and not _is_described(args, prompt, interface.name)]
    sought = [value for value in sought if not _is_base_case(value)]
    of_examples = [value for value in sought if any(_same(value, part) for args in found for part in (args, *args))]
    seeks_little_else = 3 * len(of_examples) >= 2 * len(sought)
    if seeks_little_else and (len(found) > 1 or any(map(_is_unmistakable, found))):
        return found
    return found if any(map(_is_unmistakable, of_examples)) else []


def _is_unmistakable(value: Any) -> bool:
    """Too particular to stand in the code by chance."""
    return len(list(_leaves(value))) > 2 or len(str(value)) > 20


def _sought(tree: ast.AST, interface: Interface) -> Iterator[Any]:
    """The constants that parameters are compared with, or looked up among."""
    functions = [node for node in ast.walk(tree) if getattr(node, "name", None) == interface.name]
    parameters = {node.arg for function in functions for node in ast.walk(function) if isinstance(node, ast.arg)}
    tables = {
        node.targets[0].id: node.value
        for node in ast.walk(tree)
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
    }

    def is_input(node: ast.expr) -> bool:
        match node:
            case ast.Tuple(items) | ast.List(items) | ast.Call(ast.Name("tuple" | "list" | "sorted"), items):
                return bool(items) and all(map(is_input, items))
        return isinstance(node, ast.Name) and node.id in parameters

    def members(node: ast.expr) -> Sequence[ast.expr | None]:
        whole = tables.get(node.id, node) if isinstance(node, ast.Name) else node
        return whole.keys if isinstance(whole, ast.Dict) else getattr(whole, "elts", ())

    for node in (node for function in functions for node in ast.walk(function)):
        constants: Sequence[ast.expr | None] = ()
        match node:
            case ast.Compare(left, [ast.Eq() | ast.NotEq()], [right]) if is_input(left) or is_input(right):
                constants = (left, right)
            case ast.Compare(key, [ast.In() | ast.NotIn()], [whole]) if is_input(key):
                constants = members(whole)
            case ast.Subscript(whole, key) | ast.Call(ast.Attribute(whole, "get"), [key, *_]) if is_input(key):
                constants = members(whole) if isinstance(tables.get(getattr(whole, "id", ""), whole), ast.Dict) else ()
            case ast.Match(subject, cases) if is_input(subject):
                constants = [case.pattern.value for case in cases if isinstance(case.pattern, ast.MatchValue)]
        for constant in filter(None, constants):
            with suppress(ValueError, TypeError, RecursionError):
                yield ast.literal_eval(constant)


def _is_base_call(args: Args) -> bool:
    """Recursion starts from 0, 1 or 2, and in several arguments seldom from more than 1."""
    return all(map(_is_base_case, args)) and (len(args) < 2 or not any(arg in (2, 3) for arg in args))


def _is_base_case(value: Any) -> bool:
    if isinstance(value, str | list | tuple | dict | set):
        return len(value) < 2
    return value is None or value in _BASE_CASES


def _is_described(args: Args, prompt: str, name: str) -> bool:
    """Where the prose itself speaks of a value, the code has to."""
    prose = " ".join(line for line in prompt.splitlines() if _is_prose(line, name, args))
    words = {word.strip("'\"`.,:;()") for word in prose.split()}
    return all(isinstance(arg, str | int) and str(arg) in words for arg in args)


def _is_prose(line: str, name: str, args: Args) -> bool:
    """Rather than an example, or its answer."""
    return len(line.split()) > 2 and (f"{name}(" not in line or len(line) > 60 + len(str(args)))


def _same(value: Any, other: Any) -> bool:
    if isinstance(value, list | tuple) and isinstance(other, list | tuple):
        return len(value) == len(other) and all(map(_same, value, other))
    return bool(value == other)


def _spelt(args: Args) -> Iterator[object]:
    """The constants that code would need to write them out."""
    for leaf in _leaves([arg for arg in args if not _is_base_case(arg)]):
        yield abs(leaf) if isinstance(leaf, int | float) else leaf if isinstance(leaf, str | bytes) else None


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, list | tuple | dict | set):
        yield from (leaf for item in value for leaf in _leaves(item))
    else:
        yield value
