"""Records what the probed statements compare, so that a mutation can give the code the word that it looks for."""

import ast
from collections.abc import Mapping
from itertools import islice
from typing import Any

from samewise.worker.project.protocol import Position

_LEFT, _RIGHT = "__samewise_left__", "__samewise_right__"
_MOST_PAIRS, _MOST_MEMBERS, _LONGEST = 24, 12, 60
_COLLECTIONS = (tuple, list, set, frozenset, dict)


class Operands:
    def __init__(self) -> None:
        self.names = {_LEFT: self._left, _RIGHT: self._right}
        self._last: Any = None
        self._pairs: dict[int, dict[tuple[Any, Any], None]] = {}

    def collect(self) -> list[tuple[int, Any, Any]]:
        pairs, self._pairs = self._pairs, {}
        return [(number, *pair) for number, own in pairs.items() for pair in own]

    def _left(self, value: Any) -> Any:
        self._last = value
        return value

    def _right(self, number: int, value: Any) -> Any:
        left, kind = self._last, type(self._last)
        self._last = None
        if (kind is str and 0 < len(left) < _LONGEST) or (kind is int and left.bit_length() < 64):
            pairs = self._pairs.setdefault(number, {})
            if len(pairs) < _MOST_PAIRS:
                for each in islice(value, _MOST_MEMBERS) if type(value) in _COLLECTIONS else (value,):
                    if type(each) is kind and (len(each) < _LONGEST if kind is str else each.bit_length() < 64):
                        pairs[left, each] = None
        return value


def note_operands(node: ast.AST, numbers: Mapping[Position, int], number: int | None = None) -> None:
    """Rewrites, in place, the comparisons in the numbered statements."""
    if isinstance(node, ast.stmt):
        number = numbers.get((node.lineno, node.col_offset))
    for child in ast.iter_child_nodes(node):
        note_operands(child, numbers, number)
    if number is not None and isinstance(node, ast.Compare) and not isinstance(node.ops[0], ast.Is | ast.IsNot):
        node.left = _call(_LEFT, node.left)
        node.comparators[0] = _call(_RIGHT, ast.Constant(number), node.comparators[0])


def _call(name: str, *arguments: ast.expr) -> ast.expr:
    call = ast.Call(ast.Name(name, ast.Load()), list(arguments), [])
    return ast.fix_missing_locations(ast.copy_location(call, arguments[-1]))
