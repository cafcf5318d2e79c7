"""The evaluator of bounds and relations.

They come from statements, which are untrusted, so nothing here reaches `eval`: a few kinds of syntax node are turned
into closures, and any other is refused.
"""

import ast
import math
import operator
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import accumulate
from typing import Any

from samewise.core.domain import Bound
from samewise.core.limits import parse_expression

Scope = dict[str, Any]
Evaluator = Callable[[Scope], Any]

UNDEFINED = (ArithmeticError, LookupError, TypeError, ValueError)
"""What an expression raises on values that it does not fit."""

_MOST_BITS = 4096
_MOST_PRIME_BITS = 128
_MOST_CHARACTERS = 600
_WITNESSES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)


def _power(base: Any, exponent: Any) -> Any:
    if abs(base) > 1 and abs(exponent) * math.log2(abs(base)) > _MOST_BITS:
        raise OverflowError("the power is too large")
    return base**exponent


def _product(left: Any, right: Any) -> Any:
    if isinstance(product := left * right, int) and product.bit_length() > _MOST_BITS:
        raise OverflowError("the product is too large")
    return product


def _numeric(operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """Keeps `*` and `%` from repeating or formatting sequences, which can take any amount of memory."""

    def apply(left: Any, right: Any) -> Any:
        if isinstance(left, int | float) and isinstance(right, int | float):
            return operation(left, right)
        raise TypeError("expected numbers")

    return apply


def _is_prime(number: int) -> bool:
    """Fermat's test to a dozen bases, then the square roots of 1 that unmask the rest (Miller and Rabin)."""
    if number < 2 or any(number % base == 0 for base in _WITNESSES):
        return number in _WITNESSES
    if number.bit_length() > _MOST_PRIME_BITS:
        raise OverflowError("the number is too large to test")
    twos = ((number - 1) & (1 - number)).bit_length() - 1
    odd = (number - 1) >> twos
    return number < 41 * 41 or all(
        pow(base, odd, number) == 1 or any(pow(base, odd << shift, number) == number - 1 for shift in range(twos))
        for base in _WITNESSES
    )


def _is_balanced(text: str) -> bool:
    depths = [0, *accumulate(1 if character == "(" else -1 for character in text)]
    return min(depths) == depths[-1] == 0


def _positions(*limits: int) -> range:
    if len(positions := range(*limits)) > 10**7:
        raise OverflowError("the range is too long")
    return positions


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{function.__name__: function for function in (len, min, max, sum, abs, all, any, set, sorted)},
    "floor": math.floor,
    "ceil": math.ceil,
    "gcd": math.gcd,
    "range": _positions,
    "is_prime": _is_prime,
    "is_balanced": _is_balanced,
}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: _numeric(_product),
    ast.Mod: _numeric(operator.mod),
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: _power,
    ast.USub: operator.neg,
    ast.Not: operator.not_,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.In: lambda item, values: item in values,
    ast.NotIn: lambda item, values: item not in values,
}


@lru_cache(maxsize=4096)
def parse(text: str) -> ast.expr:
    """Raises SyntaxError. The tree is shared, so it must not be changed."""
    if len(text) > _MOST_CHARACTERS:
        raise SyntaxError("the expression is too long")
    return parse_expression(text.strip())


@lru_cache(maxsize=4096, typed=True)
def evaluator(expression: Bound) -> Evaluator:
    """A function from variables' values to the expression's. Raises SyntaxError for what is not allowed."""
    return _compile(parse(expression)) if isinstance(expression, str) else lambda _: expression


@lru_cache(maxsize=4096)
def names_in(expression: Bound) -> frozenset[str]:
    """The variables that an expression reads."""
    if not isinstance(expression, str):
        return frozenset()
    nodes = list(ast.walk(parse(expression)))
    called = {id(node.func) for node in nodes if isinstance(node, ast.Call)}
    names = [node for node in nodes if isinstance(node, ast.Name) and id(node) not in called]
    return frozenset({name.id for name in names} - {name.id for name in names if isinstance(name.ctx, ast.Store)})


def holds(condition: str, scope: Scope) -> bool:
    try:
        return bool(evaluator(condition)(scope))
    except UNDEFINED:
        return False


def _compile(node: ast.expr | None) -> Evaluator:
    match node:
        case None:
            return lambda _: None
        case ast.Constant(value):
            return lambda _: value
        case ast.Name(name):
            return operator.itemgetter(name)
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            return _applied(_OPERATORS[type(op)], [operand])
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]) if type(op) in _OPERATORS:
            return _applied(_OPERATORS[type(op)], [left, right])
        case ast.Compare(left, ops, rest) if len(ops) > 1:
            links = [ast.Compare(a, [link], [b]) for a, link, b in zip([left, *rest], ops, rest, strict=False)]
            return _compile(ast.BoolOp(ast.And(), list(links)))
        case ast.BoolOp(joint, values):
            parts, combine = [_compile(value) for value in values], all if isinstance(joint, ast.And) else any
            return lambda scope: combine(part(scope) for part in parts)
        case ast.Call(ast.Name(name), arguments, []) if name in _FUNCTIONS:
            return _applied(_FUNCTIONS[name], arguments)
        case ast.Subscript(sequence, index):
            return _applied(operator.getitem, [sequence, index])
        case ast.Slice(lower, upper, step):
            return _applied(slice, [lower, upper, step])
        case ast.Tuple(items):
            return _applied(lambda *values: values, items)
        case ast.GeneratorExp(item, [ast.comprehension(ast.Name(name), source, [], 0)]):
            return _generator(_compile(item), name, _compile(source))
    raise SyntaxError(f"{type(node).__name__} is not allowed in a bound or relation")


def _applied(function: Callable[..., Any], arguments: list[Any]) -> Evaluator:
    parts = [_compile(argument) for argument in arguments]
    if len(parts) == 1:
        (only,) = parts
        return lambda scope: function(only(scope))
    if len(parts) == 2:
        first, second = parts
        return lambda scope: function(first(scope), second(scope))
    return lambda scope: function(*[part(scope) for part in parts])


def _generator(item: Evaluator, name: str, source: Evaluator) -> Evaluator:
    def generate(scope: Scope) -> Iterator[Any]:
        inner = dict(scope)
        for inner[name] in source(scope):
            yield item(inner)

    return generate
