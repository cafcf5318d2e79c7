"""A program as a list of top-level statements, with the names that each binds and uses."""

import ast
import hashlib
import marshal
import symtable
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from samewise.core.limits import UNTRUSTED, guarded_parsing, parse_python

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef
SOLUTION = "Solution"


@dataclass(eq=False)
class Statement:
    """Whole lines: one top-level statement, or several that share a line, with the comments above."""

    nodes: list[ast.stmt]
    text: str

    @property
    def is_definition(self) -> bool:
        return isinstance(self.nodes[0], Definition)

    @property
    def is_import(self) -> bool:
        return all(isinstance(node, ast.Import | ast.ImportFrom) for node in self.nodes)

    @cached_property
    def binds(self) -> frozenset[str]:
        first = self.nodes[0]
        if isinstance(first, Definition) and "global" not in self.text:
            return frozenset([first.name])
        return _global_names(self.text)[0]

    @cached_property
    def uses(self) -> frozenset[str]:
        """The global names that it reads, when run or when called."""
        names = _global_names(self.text)[1]
        if isinstance(loop := self.nodes[0], ast.For):
            names -= {node.id for node in ast.walk(loop.target) if isinstance(node, ast.Name)}
        return names

    @cached_property
    def changes(self) -> frozenset[str]:
        """The names whose objects it may fill in when run: `table[i] = ...`, `table.append(...)`, `@f.register`."""
        first = self.nodes[0]
        if isinstance(first, Definition):
            parts = [
                node for mark in first.decorator_list for node in ast.walk(mark) if isinstance(node, ast.Attribute)
            ]
            return frozenset(filter(None, map(_root_name, parts)))
        return frozenset(filter(None, (_changed_name(node) for top in self.nodes for node in ast.walk(top))))


@lru_cache(maxsize=64)
def _global_names(text: str) -> tuple[frozenset[str], frozenset[str]]:
    """Those that a statement binds, and those that it reads. Remembered, since samples have many lines in common."""
    try:
        with guarded_parsing():
            top = symtable.symtable(text, UNTRUSTED, "exec")
    except SyntaxError:  # The whole compiled, so only a part at the very limit of nesting can fail.
        return frozenset(), frozenset()
    symbols, scopes = top.get_symbols(), top.get_children()
    while scopes:
        scope = scopes.pop()
        # A class body may read a global and bind the same name, as in `MOD = MOD`.
        in_class = isinstance(scope, symtable.Class)
        symbols += [s for s in scope.get_symbols() if s.is_global() or (in_class and s.is_referenced())]
        scopes += scope.get_children()
    bound = frozenset(symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported())
    return bound, frozenset(symbol.get_name() for symbol in symbols if symbol.is_referenced())


class Outline:
    """Source text that compiles. Raises SyntaxError for any other."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.tree = parse_python(source)
        with guarded_parsing():  # Only the compiler refuses a `return` outside a function, or a stray `break`.
            compile(source, UNTRUSTED, "exec", dont_inherit=True)

    @cached_property
    def statements(self) -> list[Statement]:
        lines = self.source.split("\n")
        statements: list[Statement] = []
        done = 0
        for node in self.tree.body:
            end = node.end_lineno or node.lineno
            text = "\n".join([*lines[done:end], ""])
            if node.lineno > done:
                statements.append(Statement([node], text))
            else:
                statements[-1].nodes.append(node)
                statements[-1].text += text
            done = end
        if statements and (closing_comments := "\n".join(lines[done:]).rstrip()):
            statements[-1].text += closing_comments + "\n"
        return statements

    @cached_property
    def functions(self) -> dict[str, Function | ast.Lambda]:
        return _functions_in(self.tree.body)

    @cached_property
    def methods(self) -> dict[str, Function | ast.Lambda]:
        """Those of `class Solution`, with what it inherits from other classes of the program."""
        classes = {node.name: node for node in self.tree.body if isinstance(node, ast.ClassDef)}
        lineage, names = [], [SOLUTION]
        while names:
            if found := classes.pop(names.pop(), None):
                lineage.append(found)
                names += [base.id for base in reversed(found.bases) if isinstance(base, ast.Name)]
        return _functions_in([node for each in reversed(lineage) for node in each.body])

    @cached_property
    def holds_code(self) -> bool:
        """A word, a number or a line of sample data parses too, but does nothing."""
        return any(
            isinstance(node.value, ast.Call | ast.ListComp) if isinstance(node, ast.Expr) else not _is_label(node)
            for node in self.tree.body
        )

    @cached_property
    def reads_stdin(self) -> bool:
        return any(map(_reads_stdin, ast.walk(self.tree)))

    def binds(self, name: str) -> bool:
        return name in self.functions or any(name in each.binds for each in self.statements if name in each.text)


def fingerprint(statements: Iterable[Statement]) -> str:
    """A digest of the syntax trees, without positions or docstrings."""
    flat: list[object] = []
    queue: list[Any] = [[node for statement in statements for node in statement.nodes]]
    for item in queue:  # Every node of every sample passes here, so the commonest kinds come first.
        kind = type(item)
        if kind is ast.Name:
            flat += ("Name", item.id)
        elif kind is list:
            queue += item
            queue.append(...)  # Marks the end.
        elif kind is ast.Constant:
            flat += ("Constant", item.value)
        elif not isinstance(item, ast.AST):
            flat.append(item)
        elif kind is not ast.Expr or not is_bare_constant(item):
            flat.append(kind.__name__)
            for field in kind._fields:
                queue.append(getattr(item, field, None))
    # Later versions of marshal record which equal objects are the same object, which is an accident of parsing.
    return hashlib.blake2b(marshal.dumps(flat, 2), digest_size=16).hexdigest()


def is_bare_constant(node: object) -> bool:
    """A docstring, or `...`."""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def is_stub(function: Function | ast.Lambda) -> bool:
    return not isinstance(function, ast.Lambda) and all(map(_is_placeholder, function.body))


def reach(
    names: Iterable[str],
    statements: Sequence[Statement],
    by: Callable[[Statement], Iterable[str]],
    onward: Callable[[Statement], Iterable[str]],
) -> set[Statement]:
    """The statements that have one of the names in `by`, then those for their `onward` names, and so on."""
    index = defaultdict(list)
    for statement in statements:
        for name in by(statement):
            index[name].append(statement)
    found: set[Statement] = set()
    pending = list(names)
    while pending:
        for statement in index.pop(pending.pop(), ()):
            if statement not in found:
                found.add(statement)
                pending += onward(statement)
    return found


def joined(statements: Iterable[Statement]) -> str:
    return "".join(statement.text for statement in statements).lstrip("\n")


def _functions_in(body: list[ast.stmt]) -> dict[str, Function | ast.Lambda]:
    functions: dict[str, Function | ast.Lambda] = {}
    for node in body:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                functions[node.name] = node
            case ast.Assign([ast.Name(name)], ast.Lambda() as value):
                functions[name] = value
            case ast.Assign([ast.Name(name)], ast.Name(other)) if other in functions:
                functions[name] = functions[other]
    return functions


def _is_placeholder(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Return(None | ast.Constant(None) | ast.Name("NotImplemented")):
            return True
        case ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))):
            return True
    return is_bare_constant(node)


def _is_label(node: ast.stmt) -> bool:
    """`Output: 5` parses, as an annotation."""
    return isinstance(node, ast.AnnAssign) and node.value is None


def _reads_stdin(node: ast.AST) -> bool:
    match node:
        case ast.Attribute(attr="stdin") | ast.alias(name="stdin" | "fileinput") | ast.Constant("/dev/stdin"):
            return True
        case ast.Call(ast.Name("input")) | ast.Call(ast.Attribute(ast.Name("stdin"))):
            return True
        case ast.Call(ast.Name("open") | ast.Attribute(attr="open" | "read" | "FileIO"), [ast.Constant(0), *_]):
            return True
    return False


def _changed_name(node: ast.AST) -> str | None:
    match node:
        case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store() | ast.Del()):
            return _root_name(node)
        case ast.Expr(ast.Call(ast.Attribute() as method)):
            return _root_name(method)
    return None


def _root_name(node: ast.AST) -> str | None:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None
