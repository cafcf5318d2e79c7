"""Records which way each condition in a program goes, by rewriting it to pass through a probe.

A probe costs far less than tracing, and sees inside a line: both sides of `a and b`, and a comparison that is returned.
"""

import ast
from typing import Any

from samewise.core.limits import MAX_PARAMETERS
from samewise.worker import endless

_TAKE, _PROBE = "__samewise_take__", "__samewise_probe__"
_MAX_CONDITIONS, MAX_LINES = 2000, 16_000
FIRST_PARAMETER = MAX_LINES + 1
"""Where lines are marked, the bits from this one on are for the parameters that were read."""


class Coverage:
    """What the probes of a running program have seen."""

    def __init__(self) -> None:
        self.conditions = 0
        self._taken: set[int] = set()
        self.names = {_TAKE: self._taken.add, _PROBE: self._probe, **endless.NAMES}

    def collect(self) -> int:
        """The ways taken since the last collection, under a top bit that tells how many ways there are."""
        mask = 1 << 2 * self.conditions
        for bit in self._taken:
            mask |= 1 << bit
        self._taken.clear()
        return mask

    def _probe(self, bit: int, value: Any) -> Any:
        if value is True:
            self._taken.add(bit)
        elif value is False:
            self._taken.add(bit + 1)
        return value


class Probes:
    """Rewrites a syntax tree in place."""

    def __init__(self, first: int = 0) -> None:
        self._first = first
        self.conditions: list[ast.expr] = []
        """They are numbered from `first`. The nth has the bits 2n, for true, and 2n + 1."""

    def mark_lines(self, tree: ast.AST) -> None:
        """Instead of conditions, records the line of each statement that is run."""

        def marked(statement: ast.stmt) -> list[ast.stmt]:
            if statement.lineno > MAX_LINES or getattr(statement, "module", None) == "__future__":
                return [statement]
            if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant):
                return [statement]
            return [ast.Expr(_call(_TAKE, statement.lineno, statement), **_place(statement)), statement]

        for node in list(ast.walk(tree)):
            for field in ("body", "orelse", "finalbody"):
                if isinstance(block := getattr(node, field, None), list):
                    block[:] = [each for statement in block for each in marked(statement)]

    def mark_parameters(self, tree: ast.AST, entry: str) -> None:
        """Records each reading of one of the entry point's parameters, by its place in `parameters_of`."""
        for function in ast.walk(tree):
            if isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef) and function.name == entry:
                marker = _ReadMarker({name: FIRST_PARAMETER + at for at, name in enumerate(parameters_of(function))})
                function.body = list(map(marker.visit, function.body))

    def instrument(self, node: ast.AST) -> None:
        for field in node._fields:
            value = getattr(node, field, None)
            if type(value) is list:
                if value:
                    is_test = field == "ifs"
                    value[:] = [self._visit(item, is_test) if isinstance(item, ast.AST) else item for item in value]
            elif isinstance(value, ast.AST) and value._fields:
                setattr(node, field, self._visit(value, field == "test" and type(node) is not ast.Assert))

    def _visit(self, node: Any, is_test: bool) -> Any:
        kind = type(node)
        if kind is ast.Constant or (kind is ast.Name and not is_test):
            return node
        if kind is ast.Compare and getattr(node.left, "id", None) == "__name__":
            return node
        if is_test and kind is ast.BoolOp:
            node.values = [self._visit(value, True) for value in node.values]
            return node
        if is_test and kind is ast.UnaryOp and type(node.op) is ast.Not:
            node.operand = self._visit(node.operand, True)
            return node
        self.instrument(node)
        bit = 2 * (self._first + len(self.conditions))
        if not (is_test or kind is ast.Compare) or bit >= 2 * _MAX_CONDITIONS:
            return node
        self.conditions.append(node)
        if not is_test:  # Its value is kept as it is, since a comparison may give an array.
            return _call(_PROBE, bit, node, node)
        # `not take(bit) if test else take(bit + 1)` is as true as the test, and calls no function written in Python.
        true = ast.UnaryOp(ast.Not(), _call(_TAKE, bit, node), **_place(node))
        return ast.IfExp(node, true, _call(_TAKE, bit + 1, node), **_place(node))


def parameters_of(function: ast.FunctionDef | ast.AsyncFunctionDef) -> list[str]:
    given = function.args
    names = filter(None, (*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg))
    return [each.arg for each in names if each.arg != "self"][:MAX_PARAMETERS]


class _ReadMarker(ast.NodeTransformer):
    def __init__(self, bits: dict[str, int]) -> None:
        self._bits = bits

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id not in self._bits or not isinstance(node.ctx, ast.Load):
            return node
        return ast.BoolOp(ast.Or(), [_call(_TAKE, self._bits[node.id], node), node], **_place(node))

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.pattern:
        return node  # A pattern takes no expression.


def _call(name: str, bit: int, at: ast.stmt | ast.expr, *more: ast.expr) -> ast.Call:
    place = _place(at)
    return ast.Call(ast.Name(name, ast.Load(), **place), [ast.Constant(bit, **place), *more], [], **place)


def _place(node: ast.stmt | ast.expr) -> dict[str, Any]:
    return {"lineno": node.lineno, "col_offset": 0}
