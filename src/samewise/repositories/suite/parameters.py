"""The values of `parametrize` marks and of fixtures with `params`, read from the syntax tree."""

import ast
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from samewise.repositories.suite.modules import SuiteModule
from samewise.repositories.suite.usage import last_name

_COMPUTED_ROWS = 8
"""So many are taken from a table that only running it would show."""


class Axis(NamedTuple):
    names: list[str]
    rows: list[list[ast.expr]]
    module: SuiteModule
    """Where the names in the rows are looked up."""


def axis_of_mark(mark: ast.Call, module: SuiteModule) -> Axis | None:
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
