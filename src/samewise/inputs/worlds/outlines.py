"""The structure that a program expects of parsed JSON or configuration, from how it takes that apart."""

import ast
from dataclasses import dataclass, field
from typing import Self

_PARSERS = frozenset(["load", "loads", "json", "safe_load", "ConfigParser"])
_GETTERS = frozenset(["get", "pop", "setdefault", "getint", "getfloat", "getboolean"])
_OF_TEXT = frozenset(["lower", "upper", "strip", "split", "startswith", "endswith", "replace", "encode"])
_DEEPEST = 5


@dataclass
class Outline:
    """With neither keys nor an item, it is a single value."""

    keys: dict[str, "Outline"] = field(default_factory=dict)
    item: "Outline | None" = None
    """For a list."""
    value: "Outline | None" = None
    """For a dictionary with keys of any name."""
    is_text: bool = False
    depth: int = 0

    def __bool__(self) -> bool:
        return bool(self.keys) or self.item is not None or self.value is not None

    def at(self, key: str) -> "Outline":
        return self.keys.setdefault(key, Outline(depth=self.depth + 1))

    def each(self) -> "Outline":
        if self.item is None:
            self.item = Outline(depth=self.depth + 1)
        return self.item

    def any_value(self) -> "Outline":
        if self.value is None:
            self.value = Outline(depth=self.depth + 1)
        return self.value

    def absorb(self, other: Self) -> None:
        self.is_text |= other.is_text
        for key, inner in other.keys.items():
            self.at(key).absorb(inner)
        if other.item is not None:
            self.each().absorb(other.item)
        if other.value is not None:
            self.any_value().absorb(other.value)


def outline_of(tree: ast.AST) -> Outline:
    """All that the program parses is taken to have one structure."""
    reader = _Reader()
    for _ in range(3):  # A name may be used above the line that binds it, as in a comprehension.
        for node in ast.walk(tree):
            reader.read(node)
    return reader.root


class _Reader:
    def __init__(self) -> None:
        self.root = Outline()
        self._names: dict[str, Outline] = {}

    def read(self, node: ast.AST) -> None:
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.NamedExpr(ast.Name(name), value):
                self._bind(name, self._of(value))
            case ast.For(target, source) | ast.comprehension(target, source):
                self._loop(target, source)
            case ast.Compare(ast.Constant(str(key)), [ast.In() | ast.NotIn()], [whole]):
                if (outline := self._of(whole)) is not None and not outline.is_text:
                    outline.at(key)
            case ast.expr():
                self._of(node)

    def _bind(self, name: str, outline: Outline | None) -> None:
        if outline is not None:
            self._names.setdefault(name, outline)

    def _loop(self, target: ast.expr, source: ast.expr) -> None:
        match target, source:
            case (ast.Tuple([_, ast.Name(name)]), ast.Call(ast.Attribute(whole, "items"))) | (
                ast.Name(name),
                ast.Call(ast.Attribute(whole, "values")),
            ):
                if (outline := self._of(whole)) is not None:
                    self._bind(name, outline.any_value())
            case (ast.Tuple([_, ast.Name(name)]), ast.Call(ast.Name("enumerate"), [whole, *_])) | (
                ast.Name(name),
                whole,
            ):
                if (outline := self._of(whole)) is not None and not outline.keys and outline.value is None:
                    self._bind(name, outline.each())

    def _of(self, node: ast.expr) -> Outline | None:
        match node:
            case ast.Name(name):
                return self._names.get(name)
            case ast.Await(value):
                return self._of(value)
            case ast.Call(ast.Attribute(attr=name) | ast.Name(name)) if name in _PARSERS:
                return self.root
            case ast.Subscript(whole, key) | ast.Call(ast.Attribute(whole), [key, *_]) | ast.Attribute(whole, key):
                outline = self._of(whole)
                return None if outline is None or outline.depth >= _DEEPEST else _part(outline, node, key)
        return None


def _part(outline: Outline, node: ast.expr, key: ast.expr | str) -> Outline | None:
    match node, key:
        case ast.Attribute(), str():
            outline.is_text |= key in _OF_TEXT
        case ast.Call(ast.Attribute(attr=method)), _ if method not in _GETTERS:
            pass
        case _, ast.Constant(str(name)):
            return outline.at(name)
        case ast.Subscript(), ast.Constant(int()):
            return outline.each()
    return None
