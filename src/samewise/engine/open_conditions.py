"""Whether a program has a condition that no input took both ways, and that a solver might.

Most conditions that go one way are guards against illegal input, or repeat an earlier one. What the search misses and
a solver finds is a comparison that needs arithmetic to be solved, or that asks for an unusual value.
"""

import ast

from samewise.core.limits import parse_python
from samewise.core.trace import ways_taken
from samewise.engine.candidate import Candidate
from samewise.inputs.constants import DRAWN_ANYWAY
from samewise.worker.coverage import Probes


def has_open_condition(each: Candidate) -> bool:
    if each.coverage == 1:
        return False
    tree, probes = parse_python(each.program.source), Probes()
    assignments = (node for node in ast.walk(tree) if isinstance(node, ast.Assign | ast.AnnAssign) and node.value)
    computed = {name for node in assignments if _is_hard(node, set()) for name in _assigned_by(node)}
    try:
        probes.instrument(tree)
    except RecursionError:
        return True
    taken = ways_taken(each.traces)
    # One that was never reached lies behind another, which decides.
    one_way = (test for number, test in enumerate(probes.conditions) if taken >> 2 * number & 3 in (1, 2))
    return any(not isinstance(test, ast.Call) and _is_hard(test, computed) for test in one_way)


def _assigned_by(statement: ast.stmt) -> list[str]:
    return [node.id for node in ast.walk(statement) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]


def _is_hard(tree: ast.AST, computed: set[str]) -> bool:
    for node in ast.walk(tree):
        match node:
            case ast.BinOp():
                return True
            case ast.Name(name) if name in computed:
                return True
            case ast.Constant(int(number) | float(number)) if number > DRAWN_ANYWAY:
                return True
            case ast.Constant(str(text)) if len(text) > 1:
                return True
    return False
