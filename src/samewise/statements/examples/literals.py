"""Values written in text: where one ends, and what it is. Nothing is executed, and no value can grow past a limit."""

import ast
import math
import operator
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from samewise.core.limits import MAX_LITERAL_DEPTH, MAX_LITERAL_SIZE, MAX_STATEMENT_LITERAL_SIZE, parse_expression
from samewise.core.program import Args, Interface

_MAX_INTEGER_BITS = 14_000
"""Just under the 4,300 digits past which Python refuses to print an integer."""
_WORDS = {"true": True, "false": False, "null": None, "inf": math.inf, "Infinity": math.inf, "nan": math.nan}
_MAKERS: dict[str, Callable[..., Any]] = {
    maker.__name__: maker for maker in (list, tuple, set, frozenset, dict, float, complex)
}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_TYPOGRAPHY = str.maketrans("“”‘’−–", "\"\"''--")
STRING = r""""(?>(?:[^"\\\n]++|\\.)*)"|'(?>(?:[^'\\\n]++|\\.)*)'|“[^“”\n]*+”|‘[^‘’\n]*+’"""
_LANDMARK = re.compile(rf"{STRING}|[][(){{}}\"']|\b(?P<word>[^\W\d]\w*+)(?= ?[(:])")
_HARMLESS_WORDS = {*_WORDS, *_MAKERS, "range", "True", "False", "None"}
_ATOM = re.compile(rf"[-+−–]? ?(?:[rb]?(?:{STRING})|\d[\d_]*+(?:\.\d++)?(?:[eE][-+]?\d++)?\w*+|\.\d++|\w*+)")
_OPERATOR = re.compile(r" *+(?:\*\*|//|[-+*/]) *+(?=[\d(\[\"'])")
_ONLY_LITERALS = "where only literal values can be read"

T = TypeVar("T")


class UnreadableError(ValueError):
    """The text is not a literal."""


class UnfitError(UnreadableError):
    """The arguments can be read, and do not fit the function."""


def affordable(examples: Iterable[T]) -> Iterator[T]:
    """The first of a statement's examples that are together no larger than one that the user may give."""
    size = 0
    for example in examples:
        size += len(repr(example))
        if size > MAX_LITERAL_SIZE:
            return
        yield example


def closing(text: str, start: int, *, typed: bool = False) -> int:
    """The position just past the bracket that matches the one at `start`."""
    depth = 0
    for token in _LANDMARK.finditer(text, start):
        # Stopping here keeps examples inside examples from being read once for each level.
        if token["word"] and not typed and token["word"] not in _HARMLESS_WORDS:
            raise UnreadableError(f"it holds code, {_ONLY_LITERALS}")
        if token[0] in "([{":
            depth += 1
        elif token[0] in ")]}":
            depth -= 1
        if depth == 0:
            return token.end()
        if depth > MAX_LITERAL_DEPTH or token[0] in ("'", '"'):
            break
    raise UnreadableError("a bracket or a quote is never closed, or brackets are nested too deeply")


def value_at(text: str, start: int, names: Mapping[str, Any] | None = None) -> tuple[Any, int]:
    """The value that starts there, with any arithmetic, and where it ends."""
    end = start
    while True:
        atom = _ATOM.match(text, end)
        end = atom.end() if atom else end
        if text.startswith(("(", "[", "{"), end):
            end = closing(text, end)
        if (operation := _OPERATOR.match(text, end)) is None:
            return evaluate(expression(text[start:end]), names), end
        end = operation.end()


def expression(text: str) -> ast.expr:
    for spelling in dict.fromkeys([text, text.translate(_TYPOGRAPHY)]):
        try:
            return parse_expression(spelling.strip())
        except SyntaxError:
            continue
    raise UnreadableError(f"{text.strip()[:60]!r} is not a Python value")


def evaluate(node: ast.expr, names: Mapping[str, Any] | None = None, *, typed: bool = False) -> Any:
    """What the user has `typed` may be larger than what a statement shows, and may hold objects."""
    try:
        return _Evaluator(names or {}, typed).value(node)
    except (TypeError, ArithmeticError, LookupError, RecursionError, ValueError) as error:
        raise UnreadableError(str(error)) from None


def bind(interface: Interface, positional: Sequence[Any], named: Mapping[str, Any]) -> Args:
    """Arguments in the order of the parameters. One that is skipped takes its default."""
    parameters = interface.parameters
    if any(each.call for each in parameters):
        raise UnreadableError("the function that it returns is not called")
    signature = f"{interface.name}({', '.join(each.stars + each.name for each in parameters)})"
    by_place = [each.name for each in parameters if not (each.keyword_only or each.stars)]
    by_name = [each.name for each in parameters if not each.stars and each.name not in by_place[: len(positional)]]
    rest = {each.stars: each.name for each in parameters if each.stars}
    given = dict(zip(by_place, positional, strict=False)) | {name: named[name] for name in by_name if name in named}
    if len(positional) > len(by_place):
        if "*" not in rest:
            raise UnfitError(f"{len(positional)} arguments are too many for {signature}")
        given[rest["*"]] = tuple(positional[len(by_place) :])
    if strangers := {name: value for name, value in named.items() if name not in by_name}:
        if "**" not in rest or not strangers.keys().isdisjoint(by_place):
            raise UnfitError(f"{signature} has no further parameter {min(strangers)}")
        given[rest["**"]] = strangers
    if missing := [each.name for each in parameters if each.name not in given and each.default is None]:
        raise UnfitError(f"{signature} needs a value for {missing[0]}")
    used = parameters[: max((place + 1 for place, each in enumerate(parameters) if each.name in given), default=0)]
    return tuple(given[each.name] if each.name in given else evaluate(expression(each.default or "")) for each in used)


def arguments(call: ast.Call, interface: Interface, names: Mapping[str, Any], *, typed: bool = False) -> Args:
    values = evaluate(ast.List([*call.args, *(keyword.value for keyword in call.keywords)]), names, typed=typed)
    named = {keyword.arg or "**": value for keyword, value in zip(call.keywords, values[len(call.args) :], strict=True)}
    return bind(interface, values[: len(call.args)], named)


class _Evaluator:
    """Counts the size of what it builds, since `[[0] * 1000] * 1000` multiplies."""

    def __init__(self, names: Mapping[str, Any], typed: bool) -> None:
        self.names = names
        self.typed = typed
        self.most = MAX_LITERAL_SIZE if typed else MAX_STATEMENT_LITERAL_SIZE
        self.size = 0

    def value(self, node: ast.expr | None) -> Any:
        self._grow(1)
        match node:
            case ast.Constant(value) if value is not ...:
                return self._counted(value)
            case ast.List(items):
                return [self.value(item) for item in items]
            case ast.Tuple(items):
                return tuple(self.value(item) for item in items)
            case ast.Set(items):
                return {self.value(item) for item in items}
            case ast.Dict(keys, values):
                return {self.value(key): self.value(value) for key, value in zip(keys, values, strict=True)}
            case ast.Name(name) if name in self.names:
                return self._counted(self.names[name])
            case ast.Name(name) | ast.Attribute(ast.Name("math"), name) if name in _WORDS:
                return _WORDS[name]
            case ast.UnaryOp(sign, operand) if type(sign) in _OPERATORS:
                return _OPERATORS[type(sign)](self.value(operand))
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                return self._arithmetic(left, sign, right)
            case ast.Call(ast.Name(name), [ast.Call(ast.Name("range"), bounds, [])], []) if name in _MAKERS:
                numbers = range(*map(self.value, bounds))
                self._grow(len(numbers) * (1 + max(numbers.start.bit_length(), numbers.stop.bit_length()) // 64))
                return _MAKERS[name](numbers)
            case ast.Call(ast.Name(name), items, []) if name in _MAKERS:
                return _MAKERS[name](*map(self.value, items))
            case ast.Call(ast.Name() | ast.Attribute(ast.Name()) as maker, items, keywords) if self.typed:
                from samewise.statements.examples.objects import make_object

                named = {keyword.arg or "**": self.value(keyword.value) for keyword in keywords}
                return make_object(ast.unparse(maker), list(map(self.value, items)), named)
        culprit = f"{node.id} is a name" if isinstance(node, ast.Name) else "it holds code"
        raise UnreadableError(f"{culprit}, {_ONLY_LITERALS}")

    def _arithmetic(self, left_node: ast.expr, sign: ast.operator, right_node: ast.expr) -> Any:
        before = self.size
        left, right = self.value(left_node), self.value(right_node)
        integers = [side for side in (left, right) if isinstance(side, int)]
        if isinstance(sign, ast.Pow) and len(integers) == 2 and (left.bit_length() - 1) * right > _MAX_INTEGER_BITS:
            raise UnreadableError("a number is too large")
        if isinstance(sign, ast.Mult) and len(integers) == 1 and not {type(left), type(right)} & {float, complex}:
            self._grow(max(self.size - before - 2, 1) * max(integers[0], 0))
        result = _OPERATORS[type(sign)](left, right)
        return self._counted(result) if isinstance(result, int) else result

    def _counted(self, value: Any) -> Any:
        if isinstance(value, int):
            if value.bit_length() > _MAX_INTEGER_BITS:
                raise UnreadableError("a number is too large")
            self._grow(value.bit_length() // 64)
        elif isinstance(value, str | bytes):
            self._grow(max(len(value) - 1, 0))
        elif isinstance(value, list | tuple | set | frozenset | dict):
            self._grow(len(repr(value)) // 3)
        return value

    def _grow(self, size: int) -> None:
        self.size += size
        if self.size > self.most:
            raise UnreadableError(f"a value has more than {self.most:,} items")
