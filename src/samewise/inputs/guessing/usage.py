"""Clues to a parameter's type from what the programs do with it."""

import ast
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from samewise.inputs.guessing.library_calls import is_a_field, library_implications

KEY, OPTIONAL_KEY, EQUALS, ATTRIBUTE = "key:", "optional key:", "equals:", "attribute:"
"""The openings of findings that hold a constant: a key, one that may be missing, a text compared, an attribute."""

_STRENGTH = 3.0
_LONGEST_CHAIN = 10
_METHODS = {
    **dict.fromkeys((name for name in dir(str) if not hasattr(list, name)), "text"),
    **dict.fromkeys(("append", "extend", "insert", "sort", "reverse"), "list"),
    **dict.fromkeys(("items", "keys", "values", "get", "setdefault", "update"), "dict"),
    **dict.fromkeys(("union", "intersection", "issubset", "issuperset", "add", "discard"), "set"),
    **dict.fromkeys(("count", "index"), "sized"),
    "bit_length": "int",
}
_FUNCTIONS = {
    **dict.fromkeys(("len", "sorted", "set", "list", "tuple", "enumerate", "zip", "reversed", "Counter"), "sized"),
    **dict.fromkeys(("range", "bin", "hex", "chr", "divmod", "gcd", "factorial", "comb", "isqrt"), "int"),
    **dict.fromkeys(("abs", "round", "sqrt", "floor", "ceil", "log", "pow", "sin", "cos", "tan"), "number"),
    **dict.fromkeys(("search", "match", "fullmatch", "findall", "finditer", "sub"), "text"),
    "ord": "character",
    "sum": "item:number",
    "join": "item:text",
}
_KEEP_ITEMS = ("sorted", "list", "tuple", "set", "reversed")
_WHOLE_NUMBER_OPERATORS = (ast.FloorDiv, ast.LShift, ast.RShift, ast.BitXor, ast.BitAnd)

Place = tuple[str, int]
"""A parameter, and how many levels inside it."""
Finding = tuple[Place, str]
Function = ast.FunctionDef | ast.AsyncFunctionDef


def usage_odds(findings: Sequence[Sequence[Finding]], parameter: str) -> Counter[str]:
    """Log-odds for a parameter's traits, in proportion to the share of programs that imply them."""
    odds: Counter[str] = Counter()
    for found in findings:
        for (name, depth), trait in set(found):
            if name == parameter:
                odds["item:" * depth + trait] += _STRENGTH / len(findings)  # type: ignore[assignment]
    return odds


def findings_in(function: Function, names: Sequence[str]) -> list[Finding]:
    """`names` are those by which all the programs' parameters go, which this one may spell otherwise."""
    arguments = function.args
    own = [each.arg for each in arguments.posonlyargs + arguments.args + arguments.kwonlyargs]
    own = [name for name in own if name not in ("self", "cls")]
    return list(_Reader({name: (shared, 0) for name, shared in zip(own, names, strict=False)}).clues(function))


def keys_looked_up(node: ast.AST) -> list[str]:
    match node:
        case ast.Subscript(_, key, ast.Load()) | ast.Call(ast.Attribute(_, "get" | "pop"), [key, *_]):
            keys = [key]
        case ast.Call(ast.Name("itemgetter") | ast.Attribute(_, "itemgetter"), keys):
            pass
        case _:
            return []
    return [each.value for each in keys if isinstance(each, ast.Constant) and isinstance(each.value, str)]


class _Reader:
    def __init__(self, places: dict[str, Place]) -> None:
        self.places = places

    def place(self, node: ast.AST) -> Place | None:
        """Which part of which parameter an expression is, if any."""
        depth = 0
        for _ in range(_LONGEST_CHAIN):
            match node:
                case ast.Name(name) if name in self.places:
                    return self.places[name][0], self.places[name][1] + depth
                case ast.Subscript(whole, index):
                    node, depth = whole, depth + (not isinstance(index, ast.Slice))
                case ast.Call(ast.Name(name), [whole, *_]) if name in _KEEP_ITEMS:
                    node = whole
                case ast.Call(ast.Attribute(whole, "strip" | "copy"), []):
                    node = whole
                case _:
                    break
        return None

    def clues(self, function: ast.AST) -> Iterator[Finding]:
        nodes = list(ast.walk(function))
        for node in nodes:
            yield from self._bind(node)
        called = {id(node.func) for node in nodes if isinstance(node, ast.Call)}
        for node in nodes:
            if isinstance(node, ast.Attribute) and id(node) not in called and is_a_field(node.attr):
                yield from ((place, ATTRIBUTE + node.attr) for place in [self.place(node.value)] if place)
            for operand, trait in chain(_implications(node), _constants(node), library_implications(node)):
                if place := self.place(operand):
                    yield place, trait

    def _bind(self, node: ast.AST) -> Iterator[Finding]:
        match node:
            case ast.For(target, source) | ast.comprehension(target, source):
                yield from self._loop(target, source)
            case ast.Assign([target], value) if place := self.place(value):
                yield from self._name(target, place)
            case ast.Call(_, [source, *_], [ast.keyword("key", ast.Lambda(arguments)), *_]) if arguments.args:
                yield from self._loop(ast.Name(arguments.args[0].arg), source)

    def _loop(self, target: ast.expr, source: ast.expr) -> Iterator[Finding]:
        match source, target:
            case ast.Call(ast.Name("enumerate"), [whole, *_]), ast.Tuple([_, item]):
                yield from self._loop(item, whole)
            case ast.Call(ast.Name("zip"), wholes), ast.Tuple(items):
                for item, whole in zip(items, wholes, strict=False):
                    yield from self._loop(item, whole)
            case ast.Call(ast.Attribute(whole, "items"), []), ast.Tuple([_, item]):
                yield from self._loop(item, whole)
            case ast.Call(ast.Attribute(whole, "values"), []), _:
                yield from self._loop(target, whole)
            case _ if place := self.place(source):
                yield place, "sized"
                yield from self._name(target, (place[0], place[1] + 1))

    def _name(self, target: ast.expr, place: Place) -> Iterator[Finding]:
        if isinstance(target, ast.Name):
            self.places.setdefault(target.id, place)
        elif isinstance(target, ast.Tuple):
            yield place, f"width{len(target.elts)}"


def _implications(node: ast.AST) -> Iterator[tuple[ast.AST, str]]:
    match node:
        case ast.Call(ast.Name("isinstance"), [value, kinds]):
            names = {kind.id for kind in ast.walk(kinds) if isinstance(kind, ast.Name)}
            yield value, "nested" if names & {"list", "tuple"} else "mixed"
            yield from ((value, f"is:{name}") for name in sorted(names))
            yield from [(value, "dict")] if "dict" in names else []
        case ast.Subscript(whole, ast.Constant(str(key)), ast.Load()) | ast.Call(
            ast.Attribute(whole, "get"), [ast.Constant(str(key)), *_]
        ):
            yield from ((whole, "dict"), (whole, KEY + key))
        case ast.Subscript(whole, ast.Name() as index, ast.Load()):
            yield from ((whole, "sized"), (index, "index"))
        case ast.Call(ast.Name("max" | "min"), [whole]):
            yield whole, "sized"
        case ast.Call(ast.Name(name) | ast.Attribute(_, name), arguments) if name in _FUNCTIONS:
            yield from ((argument, _FUNCTIONS[name]) for argument in arguments)
        case ast.Attribute(value, name) if name in _METHODS:
            yield value, _METHODS[name]
        case ast.Subscript(whole, index):
            yield whole, "sized"
            yield from (
                (end, "int") for end in ([index.lower, index.upper] if isinstance(index, ast.Slice) else []) if end
            )
        case ast.BinOp(left, operator, right) | ast.AugAssign(left, operator, right):
            yield from _arithmetic(left, operator, right)
        case ast.Compare(left, [ast.In() | ast.NotIn()], [right]):
            yield right, "sized"
            yield left, "text" if isinstance(getattr(right, "value", None), str) else "scalar"
        case ast.Call(ast.Name() as callee):
            yield callee, "callable"
        case ast.Compare(left, operators, others):
            operands = [left, *others]
            if isinstance(operators[0], ast.Lt | ast.LtE | ast.Gt | ast.GtE):
                yield from ((operand, "scalar") for operand in operands)
            if any(map(_is_a_length, operands)):
                yield from ((operand, trait) for operand in operands for trait in ("int", "length"))
            for constant in (each.value for each in operands if isinstance(each, ast.Constant)):
                trait = {str: "text", int: "number", float: "float", type(None): "mixed"}.get(type(constant), "bool")
                yield from ((operand, trait) for operand in operands)


def _is_a_length(node: ast.AST) -> bool:
    match node:
        case ast.BinOp(left, ast.Add() | ast.Sub(), right):
            return _is_a_length(left) or _is_a_length(right)
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") == "len"


def _constants(node: ast.AST) -> Iterator[tuple[ast.AST, str]]:
    match node:
        case ast.Call(ast.Attribute(whole, "get"), [ast.Constant(str(key)), *_]) | ast.Compare(
            ast.Constant(str(key)), [ast.In() | ast.NotIn()], [whole]
        ):
            yield whole, OPTIONAL_KEY + key
        case ast.Call(ast.Attribute(whole, "split"), [ast.Constant(str(separator))]) if separator:
            yield whole, "splits:" + separator
        case ast.Compare(left, [ast.Eq() | ast.NotEq() | ast.In() | ast.NotIn()], [right]):
            texts = (each for each in getattr(right, "elts", [right]) if isinstance(each, ast.Constant))
            yield from ((left, EQUALS + each.value) for each in texts if isinstance(each.value, str))


def _arithmetic(left: ast.expr, operator: ast.operator, right: ast.expr) -> Iterator[tuple[ast.AST, str]]:
    for operand, other in ((left, right), (right, left)):
        constant = other.value if isinstance(other, ast.Constant) else None
        if isinstance(operator, _WHOLE_NUMBER_OPERATORS) or (isinstance(operator, ast.Mod) and type(constant) is int):
            yield operand, "int"
        elif isinstance(operator, ast.Sub | ast.Div | ast.Pow | ast.Mult) or isinstance(constant, int | float):
            yield operand, "number"
        elif isinstance(operator, ast.Add) and isinstance(other, ast.Tuple | ast.List):
            yield operand, type(other).__name__.lower()
