"""Writes a function in one of the many spellings that mean the same, so that a change of spelling needs no running."""

import ast
import pickle
import re
import string
from collections.abc import Iterator, Sequence
from typing import Any

from samewise.programs.outline import Function

_CONVERSION = re.compile(r"%(.)", re.DOTALL)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_SEEING_NAMES = frozenset(["locals", "vars", "dir", "eval", "exec", "_getframe", "currentframe"])


def spelt_alike(old: Function, new: Function, owner: str) -> tuple[Function, Function]:
    """Copies with the same statements in the same order. `owner` is the name of their class, or empty."""
    copies: list[Function] = pickle.loads(pickle.dumps([old, new]))
    was, now = (_Respeller(each, owner).visit(each) for each in copies)
    gone, come = _own_variables(was, now), _own_variables(now, was)
    if len(gone) == len(come) and _SEEING_NAMES.isdisjoint([*_words(was), *_words(now)]):
        names = dict(zip(gone, come, strict=True))
        for node in ast.walk(was):
            if isinstance(node, ast.Name):
                node.id = names.get(node.id, node.id)
    return was, now


def _own_variables(function: Function, other: Function) -> list[str]:
    """Those that it assigns and the other never mentions, in their order. None if it has inner scopes."""
    nodes = [node for each in function.body for node in ast.walk(each)]
    if any(isinstance(node, ast.Global | ast.ClassDef | Function) for node in nodes):
        return []
    taken = {*_words(other), *(word for node in ast.walk(function) for word in _fixed_words(node))}
    inner = {each for node in nodes if isinstance(node, _COMPREHENSIONS) for each in ast.walk(node)}
    outer = [node for node in nodes if isinstance(node, ast.Name) and node not in inner]
    # A comprehension's variable may hide one of the module's.
    taken |= {node.id for node in outer} - {node.id for node in outer if isinstance(node.ctx, ast.Store)}
    stored = [node for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    ordered = sorted(stored, key=lambda node: (node.lineno, node.col_offset))
    return list(dict.fromkeys(node.id for node in ordered if node.id not in taken))


def _words(function: Function) -> Iterator[str]:
    for node in ast.walk(function):
        yield from [node.id] if isinstance(node, ast.Name) else _fixed_words(node)
        if isinstance(node, ast.Attribute) and node.attr in _SEEING_NAMES:
            yield node.attr


def _fixed_words(node: ast.AST) -> Iterator[str]:
    """The names that it binds, if it is no `Name` and so would not be renamed."""
    if not isinstance(node, ast.keyword):
        yield from filter(None, (getattr(node, field, None) for field in ("arg", "name", "asname", "rest")))


class _Respeller(ast.NodeTransformer):
    def __init__(self, function: Function, owner: str) -> None:
        has_scopes = any(isinstance(e, ast.ClassDef | ast.Lambda | Function) for e in list(ast.walk(function))[1:])
        first = [each.arg for each in function.args.args[:1]]
        self._plain_super = f"super({owner}, {first[0]})" if owner and first and not has_scopes else None
        self._is_message = False

    def visit_Raise(self, node: ast.Raise) -> Any:
        self._is_message = True
        self.generic_visit(node)
        self._is_message = False
        return node

    def visit_Constant(self, node: ast.Constant) -> Any:
        node.kind = None
        return node

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Any:
        match self.generic_visit(node):
            case ast.UnaryOp(ast.Not(), ast.Compare(left, [ast.In() | ast.Is() as operator], right)):
                return ast.Compare(left, [ast.NotIn() if isinstance(operator, ast.In) else ast.IsNot()], right)
        return node

    def visit_Call(self, node: ast.Call) -> Any:
        match self.generic_visit(node):
            case ast.Call(ast.Name("super"), [_, _]) if ast.unparse(node) == self._plain_super:
                node.args = []
            case ast.Call(ast.Attribute(ast.Constant(str(template)), "format")):
                return self._joined(
                    _format_parts(template, node), [*node.args, *(e.value for e in node.keywords)], node
                )
        return node

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        match self.generic_visit(node):
            case ast.BinOp(ast.Constant(str(template)), ast.Mod(), ast.Tuple(values)):
                return self._joined(_percent_parts(template, values), values, node)
        return node

    def visit_FormattedValue(self, node: ast.FormattedValue) -> Any:
        self.generic_visit(node)
        return self._plain(node)

    def _plain(self, node: ast.FormattedValue) -> ast.FormattedValue:
        """`str` and `format` differ for a few types, which a message may do."""
        if self._is_message and node.conversion == ord("s") and not node.format_spec:
            node.conversion = -1
        return node

    def _joined(self, parts: Iterator[ast.expr], given: Sequence[ast.expr], original: ast.expr) -> ast.expr:
        """As an f-string, if that evaluates the same things in the same order."""
        try:
            values = list(parts)
            ast.unparse(ast.JoinedStr(values))  # Not every expression may stand in one.
        except (ValueError, LookupError):
            return original
        used = [self._plain(each).value for each in values if isinstance(each, ast.FormattedValue)]
        are_names = all(isinstance(each, ast.Name) for each in given) and set(used) == set(given)
        is_plain = (used == list(given) or are_names) and not any(isinstance(each, ast.Starred) for each in given)
        return ast.JoinedStr(values) if is_plain else original


def _format_parts(template: str, call: ast.Call) -> Iterator[ast.expr]:
    values: dict[str | None, ast.expr] = {str(place): each for place, each in enumerate(call.args)}
    values |= {each.arg: each.value for each in call.keywords}
    fields = list(string.Formatter().parse(template))
    if any(name == "" for _, name, _, _ in fields) and any(name and name.isdigit() for _, name, _, _ in fields):
        raise ValueError("Python refuses the mixture")
    places = map(str, range(len(fields)))
    for text, name, layout, conversion in fields:
        if text:
            yield ast.Constant(text)
        if name is not None:
            if "{" in (layout or "") or conversion not in (None, "r", "s", "a"):
                raise ValueError("it is not plain")
            spec = ast.JoinedStr([ast.Constant(layout)]) if layout else None
            yield ast.FormattedValue(values[name or next(places)], ord(conversion) if conversion else -1, spec)


def _percent_parts(template: str, values: Sequence[ast.expr]) -> Iterator[ast.expr]:
    for place, part in enumerate(_CONVERSION.split(template)):
        if place % 2 == 0 and "%" not in part:
            yield from [ast.Constant(part)] if part else []
        elif part in ("r", "s"):
            yield ast.FormattedValue(values[place // 2], ord(part), None)
        else:
            raise ValueError("it is not plain")
