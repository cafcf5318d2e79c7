"""Reads the simple parts of a user's precondition into bounds, so that few generated inputs break it."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from samewise.core.domain import Domain
from samewise.inputs.expressions import parse
from samewise.statements.constraints.draft import Draft
from samewise.statements.constraints.formulas import read_formula
from samewise.statements.constraints.terms import FUNCTIONS

_ARITHMETIC = (
    *(ast.Compare, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq),
    *(ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Pow, ast.Mod, ast.FloorDiv, ast.UnaryOp, ast.USub),
    *(ast.Name, ast.Load),
)


def narrow(domain: Domain, precondition: str) -> Domain:
    """Only comparisons of arithmetic are read, alone or under `all`. The precondition itself must still be run."""
    if domain.layout:
        return domain
    try:
        conjuncts = list(_conjuncts(parse(precondition), {}))
    except SyntaxError:
        return domain
    draft = Draft(domain)
    draft.keep_bounds()
    for conjunct in conjuncts:
        read_formula(conjunct, draft)
    return replace(draft.domain(), bounded=domain.bounded or draft.states_sizes(every=True))


def _conjuncts(node: ast.expr, items: dict[str, str]) -> Iterator[str]:
    """`items` spell the variables of enclosing loops: in `all(x > 0 for x in xs)`, `x` is `xs[i]`."""
    match node:
        case ast.BoolOp(ast.And(), values):
            for value in values:
                yield from _conjuncts(value, items)
        case ast.Call(ast.Name("all"), [ast.GeneratorExp(test, [ast.comprehension(ast.Name(name), ast.Name(of), [])])]):
            yield from _conjuncts(test, {**items, name: f"{items.get(of, of)}[{'ijk'[min(len(items), 2)]}]"})
        case ast.Compare() if all(map(_is_arithmetic, ast.walk(node))):
            yield re.sub(r"\w+", lambda word: items.get(word[0], word[0]), ast.unparse(node)).replace("**", "^")


def _is_arithmetic(node: ast.AST) -> bool:
    if isinstance(node, ast.Constant):
        return type(node.value) in (int, float)
    if isinstance(node, ast.Call):
        return isinstance(node.func, ast.Name) and node.func.id in FUNCTIONS
    return isinstance(node, _ARITHMETIC)
