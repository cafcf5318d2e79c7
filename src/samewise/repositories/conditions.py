"""The conditions that a change brings in. Each has to go both ways, since a fix often adds no more than one of them."""

import ast
from collections import Counter
from collections.abc import Iterator, Sequence

from samewise.programs.outline import Function
from samewise.repositories.functions import heads

_OPPOSITES: dict[type, type] = {
    ast.NotEq: ast.Eq,
    ast.IsNot: ast.Is,
    ast.NotIn: ast.In,
    ast.GtE: ast.Lt,
    ast.LtE: ast.Gt,
}


def new_conditions(was: Sequence[Function], now: Sequence[Function]) -> set[ast.expr]:
    """Without those that were only moved, negated or given other variables."""
    old, new = ([each for function in side for each in _conditions(function)] for side in (was, now))
    known = {_key(each, with_names=True) for each in old}
    grown = Counter(map(_key, new)) - Counter(map(_key, old))
    return {each for each in new if _key(each, with_names=True) not in known and _key(each) in grown}


def _conditions(function: Function) -> Iterator[ast.expr]:
    statements = [head.bare for head in heads(function) if not isinstance(head.bare, ast.Assert | ast.Raise | Function)]
    answers = [each.value for each in statements if isinstance(each, ast.Return) and each.value]
    is_predicate = any(isinstance(each, ast.Constant) and type(each.value) is bool for each in answers)
    has_inner_functions = any(isinstance(head.node, Function) for head in heads(function))
    tested = answers if is_predicate and not has_inner_functions else []
    for node in (node for statement in statements for node in ast.walk(statement)):
        if isinstance(node, ast.If | ast.While | ast.IfExp):
            tested.append(node.test)
        elif isinstance(node, ast.comprehension):
            tested += node.ifs
        elif isinstance(node, ast.BoolOp):
            tested += node.values[:-1]
    yield from dict.fromkeys(part for each in tested for part in _parts(each))


def _parts(test: ast.expr) -> Iterator[ast.expr]:
    match test:
        case ast.BoolOp(values=values):
            yield from (part for each in values for part in _parts(each))
        case ast.UnaryOp(ast.Not(), inner) | ast.Call(ast.Name("bool"), [inner]):
            yield from _parts(inner)
        case ast.Constant() | ast.Tuple() | ast.List() | ast.Dict() | ast.Name("NotImplemented"):
            return
        case _:
            yield test


def _key(test: ast.expr, *, with_names: bool = False) -> tuple[object, ...]:
    return tuple(
        (
            _OPPOSITES.get(type(node), type(node)),
            getattr(node, "attr", None),
            node.id if isinstance(node, ast.Name) and with_names else None,
            repr(node.value) if isinstance(node, ast.Constant) else None,
        )
        for node in ast.walk(test)
    )
