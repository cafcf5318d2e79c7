"""The values that a test is run with, from marks, hooks, strategies and fixtures, read from the syntax tree."""

import ast
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from typing import NamedTuple

from samewise.repositories.suite.collecting import CollectedTest
from samewise.repositories.suite.inlining import own_nodes, substituted
from samewise.repositories.suite.marks import Mark
from samewise.repositories.suite.modules import SuiteModule
from samewise.repositories.suite.requests import WithoutRequest
from samewise.repositories.suite.strategies import Drawer, Unreadable
from samewise.repositories.suite.usage import last_name

_COMPUTED_ROWS = 8
"""So many are taken from a table that only running it would show."""
_DRAWN_ROWS = 6
_HOOK = "pytest_generate_tests"


class Axis(NamedTuple):
    names: list[str]
    rows: list[list[ast.expr]]
    module: SuiteModule
    """Where the names in the rows are looked up."""


def axes_of_marks(marks: Sequence[Mark], parameters: Sequence[str]) -> list[Axis]:
    axes = []
    for module, mark in marks:
        match last_name(mark), mark:
            case "parametrize", ast.Call() as call if axis := _parametrized(call, module):
                axes.append(axis)
            case "expand", ast.Call(_, [table]):
                axes.append(axis_of(parameters, table, module, is_bare=False))
            case "given", ast.Call() as call:
                examples = [each for _, each in marks if isinstance(each, ast.Call) and last_name(each) == "example"]
                axes.append(_drawn(call, examples, parameters, module))
    return axes


def axes_of_hooks(test: CollectedTest, wanted: Set[str]) -> Iterator[Axis]:
    """What `pytest_generate_tests` gives to those names. Of several values for a variable, it takes the last."""
    hooks = [module.resolve(ast.Name(_HOOK)) for module in (test.module, *reversed(test.module.conftests))]
    for module, hook in filter(None, [*test.members.get(_HOOK, [])[:1], *hooks]):
        values: dict[str, ast.expr] = {}
        nodes = own_nodes(WithoutRequest(test.name).visit(module.standalone(hook)).body)
        for node in sorted((each for each in nodes if isinstance(each, ast.Assign | ast.Expr)), key=lambda e: e.lineno):
            match node:
                case ast.Assign([ast.Name(name)], value):
                    values[name] = substituted(value, values)
                case ast.Expr(ast.Call() as call) if last_name(call) == "parametrize":
                    call.args = [substituted(each, values) for each in call.args]
                    if (axis := _parametrized(call, module)) and wanted >= set(axis.names):
                        wanted = wanted - set(axis.names)
                        yield axis


def _drawn(given: ast.Call, examples: Sequence[ast.Call], parameters: Sequence[str], module: SuiteModule) -> Axis:
    """Hypothesis's explicit examples, and then some from its strategies. Positional ones fill in from the right."""

    def by_name(call: ast.Call) -> dict[str, ast.expr]:
        named = dict(zip(reversed(parameters), reversed(call.args), strict=False))
        return named | {each.arg: each.value for each in call.keywords if each.arg}

    strategies = by_name(given)
    rows = [[row[name] for name in strategies] for row in map(by_name, examples) if row.keys() == strategies.keys()]
    for seed in range(_DRAWN_ROWS):
        with suppress(Unreadable):
            rows.append(list(map(Drawer(module.definition, seed).example, strategies.values())))
    return Axis(list(strategies), rows, module)


def _parametrized(mark: ast.Call, module: SuiteModule) -> Axis | None:
    given = dict(zip(("argnames", "argvalues"), mark.args, strict=False)) | {e.arg: e.value for e in mark.keywords}
    match given.get("argnames"):
        case ast.Constant(str(text)):
            names = text.replace(",", " ").split()
            is_bare = len(names) == 1
        case ast.Tuple(items) | ast.List(items) if all(isinstance(each, ast.Constant) for each in items):
            names, is_bare = [str(ast.literal_eval(each)) for each in items], False
        case _:
            return None
    if "argvalues" not in given or not all(map(str.isidentifier, names)):
        return None
    return axis_of(names, given["argvalues"], module, is_bare=is_bare)


def axis_of(names: Sequence[str], table: ast.expr, module: SuiteModule, *, is_bare: bool = True) -> Axis:
    """`is_bare`: a row is the one value itself."""
    rows = []
    for row in _rows(table, module):
        if isinstance(row, ast.Call) and last_name(row) == "param":
            rows.append(row.args)
        elif is_bare:
            rows.append([row])
        elif isinstance(row, ast.Tuple | ast.List):
            rows.append(row.elts)
        else:
            rows.append([ast.Subscript(row, ast.Constant(place)) for place in range(len(names))])
    return Axis(list(names), [row for row in rows if len(row) == len(names)], module)


def _rows(table: ast.expr, module: SuiteModule, hops: int = 5) -> Iterator[ast.expr]:
    match table:
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            for item in items:
                yield from _rows(item.value, module, hops) if isinstance(item, ast.Starred) else [item]
            return
        case ast.BinOp(left, ast.Add(), right):
            yield from _rows(left, module, hops)
            yield from _rows(right, module, hops)
            return
        case ast.Name(name) if hops and len(bindings := module.bindings.get(name, [])) == 1:
            if isinstance(value := getattr(bindings[0], "value", None), ast.List | ast.Tuple) and value.elts:
                yield from _rows(value, module, hops - 1)
                return
    listed = ast.Call(ast.Name("list"), [table], [])
    yield from (ast.Subscript(listed, ast.Constant(place)) for place in range(_COMPUTED_ROWS))
