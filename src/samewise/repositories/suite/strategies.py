"""Draws from Hypothesis's strategies by reading them, so that an example is an expression that can be mutated."""

import ast
from collections.abc import Callable
from random import Random
from typing import Any

from samewise.inputs.patterns import strings_matching
from samewise.programs.outline import Function
from samewise.repositories.suite.inlining import substituted
from samewise.repositories.suite.usage import last_name

Lookup = Callable[[ast.expr], ast.stmt | None]
"""Gives the definition or assignment that a name stands for."""

_DEEPEST = 8
_POSITIONAL = {
    "integers": ("min_value", "max_value"),
    "floats": ("min_value", "max_value"),
    "text": ("alphabet",),
    "dictionaries": ("keys", "values"),
    **dict.fromkeys(("lists", "sets", "frozensets", "iterables", "sampled_from", "permutations"), ("elements",)),
}
_WRAPPERS = {"lists": "", "sets": "set", "frozensets": "frozenset", "iterables": "iter"}
_FIXED = {
    "none": "None",
    "data": "None",
    "dates": "datetime.date(2021, 3, 14)",
    "times": "datetime.time(1, 59, 26)",
    "datetimes": "datetime.datetime(2021, 3, 14, 1, 59, 26)",
    "timedeltas": "datetime.timedelta(1, 30)",
    "decimals": "decimal.Decimal('1.5')",
    "fractions": "fractions.Fraction(3, 2)",
    "emails": "'a@example.com'",
    "characters": "'a'",
}


class Unreadable(Exception):
    """Only running the strategy would show what it gives."""


class Drawer(ast.NodeTransformer):
    """`example` draws from one strategy. `visit` puts examples in the place of a function's calls of `draw`."""

    def __init__(self, lookup: Lookup, seed: int = 0) -> None:
        self._lookup, self._rng = lookup, Random(seed)

    def example(self, strategy: ast.expr, depth: int = 0) -> ast.expr:
        """Raises Unreadable."""
        found = self._lookup(getattr(strategy, "func", strategy))
        match strategy:
            case _ if depth > _DEEPEST:
                raise Unreadable
            case ast.Call() if isinstance(found, Function) and is_composite(found):
                return strategy
            case ast.Call() if isinstance(found, Function) and isinstance(last := found.body[-1], ast.Return):
                return self.example(last.value or strategy, depth + 1)
            case ast.Name() | ast.Attribute() if isinstance(found, ast.Assign):
                return self.example(found.value, depth + 1)
            case ast.BinOp(left, ast.BitOr(), right):
                return self.example(self._rng.choice((left, right)), depth + 1)
            case ast.Call(ast.Attribute(source, "filter")):
                return self.example(source, depth + 1)
            case ast.Call(ast.Attribute(source, "map"), [function]):
                return ast.Call(function, [self.example(source, depth + 1)], [])
            case ast.Call(ast.Attribute(source, "flatmap"), [ast.Lambda(ast.arguments(args=[name]), body)]):
                return self.example(substituted(body, {name.arg: self.example(source, depth + 1)}), depth + 1)
            case ast.Call():
                return self._built_in(strategy, lambda inner: self.example(inner, depth + 1))
        raise Unreadable

    def visit_Call(self, node: ast.Call) -> Any:
        self.generic_visit(node)
        try:
            return self.example(node.args[0]) if last_name(node) == "draw" and node.args else node
        except Unreadable:
            return node

    def visit_Expr(self, node: ast.Expr) -> Any:
        is_advice = isinstance(node.value, ast.Call) and last_name(node.value) in ("assume", "note", "event")
        return ast.Pass() if is_advice else self.generic_visit(node)

    def _built_in(self, call: ast.Call, draw: Callable[[ast.expr], ast.expr]) -> ast.expr:
        name, rng = last_name(call), self._rng
        given = dict(zip(_POSITIONAL.get(name, ()), call.args, strict=False))
        given |= {each.arg: each.value for each in call.keywords if each.arg}
        least = _number(given.get("min_size")) or 0
        sizes = range(int(min(max(rng.randint(1, 4), least), _number(given.get("max_size")) or 99)))
        match name, call.args:
            case "integers" | "floats", _:
                return self._between(given.get("min_value"), given.get("max_value"), int if name[0] == "i" else float)
            case "booleans", _:
                return ast.Constant(rng.random() < 0.5)
            case "text" | "binary", _:
                letters = getattr(given.get("alphabet"), "value", None)
                text = "".join(rng.choice(letters if letters and isinstance(letters, str) else "abC1") for _ in sizes)
                return ast.Constant(text if name == "text" else text.encode())
            case "from_regex", [ast.Constant(str(pattern)), *_] if texts := strings_matching(pattern, rng, 1):
                return ast.Constant(texts[0])
            case "just", [value]:
                return value
            case "sampled_from", [ast.List(items) | ast.Tuple(items)] if items:
                return rng.choice(items)
            case "sampled_from", [values]:
                return ast.Subscript(ast.Call(ast.Name("list"), [values], []), ast.Constant(-rng.randrange(2)))
            case "permutations", [values]:
                return ast.Call(ast.Name("list"), [values], [])
            case "one_of", [first, *others]:
                return draw(rng.choice(getattr(first, "elts", None) or [first, *others]))
            case "recursive" | "shared", [base, *_]:
                return draw(base)
            case "tuples", items:
                return ast.Tuple(list(map(draw, items)))
            case "builds", [target, *items]:
                return ast.Call(target, list(map(draw, items)), [ast.keyword(k, draw(v)) for k, v in given.items()])
            case "fixed_dictionaries", [ast.Dict(keys, values), *_]:
                return ast.Dict(keys, list(map(draw, values)))
            case "dictionaries", _ if {"keys", "values"} <= given.keys():
                return ast.Dict([draw(given["keys"]) for _ in sizes], [draw(given["values"]) for _ in sizes])
            case _ if name in _WRAPPERS and "elements" in given:
                listed = ast.List([draw(given["elements"]) for _ in sizes])
                return ast.Call(ast.Name(_WRAPPERS[name]), [listed], []) if _WRAPPERS[name] else listed
            case _ if name in _FIXED:
                return ast.parse(_FIXED[name], mode="eval").body
        raise Unreadable

    def _between(self, low: ast.expr | None, high: ast.expr | None, kind: type) -> ast.expr:
        for bound in (low, high):
            if bound and _number(bound) is None and getattr(bound, "value", 0) is not None:
                return bound
        least, most = _number(low), _number(high)
        start = least if least is not None else -3 if most is None else most - 20
        end = start + 20 if most is None else min(most, start + 1000)
        return ast.Constant(kind(min(max(round(self._rng.uniform(start, end), 1), start), end)))


def is_composite(function: Function) -> bool:
    return any(last_name(mark) == "composite" for mark in function.decorator_list)


def _number(node: ast.expr | None) -> float | None:
    match node:
        case ast.Constant(int(value) | float(value)) if abs(value) < 1e300:
            return value
        case ast.UnaryOp(ast.USub(), operand) if (inner := _number(operand)) is not None:
            return -inner
    return None
