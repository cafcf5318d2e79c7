"""A module's documented functions, each with the imports that let it stand alone."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import resolve_name

from samewise.programs.outline import Function, Outline, Statement, is_stub

MOST_FUNCTION_CHARACTERS = 4000
"""A longer one would crowd the other demonstrations out of a small model's context."""

_GIVEN = frozenset([*dir(builtins), "__file__", "__path__"])


@dataclass(frozen=True, slots=True)
class Documented:
    name: str
    line: int
    text: str
    """As it is written, from its first decorator."""
    stub: str
    """The same, as far as the end of its docstring."""
    imports: str


def documented_functions(source: str, module: str, package: str) -> Iterator[Documented]:
    """Those at the top level. Source that does not compile has none."""
    try:
        outline = Outline(source)
    except SyntaxError:
        return
    lines, names = source.split("\n"), _Names(outline, module, package)
    for statement in outline.statements:
        node = statement.nodes[0]
        if not isinstance(node, Function) or not ast.get_docstring(node) or is_stub(node):
            continue
        start = min(each.lineno for each in (node, *node.decorator_list)) - 1
        text, stub = ("\n".join(lines[start : last.end_lineno]) for last in (node, node.body[0]))
        if len(text) <= MOST_FUNCTION_CHARACTERS and stub != text:
            yield Documented(node.name, node.lineno, text, stub, names.imports_for(statement))


class _Names:
    """Where each of a module's global names comes from."""

    def __init__(self, outline: Outline, module: str, package: str) -> None:
        self._module, self._package = module, package
        self._lines: defaultdict[str, list[str]] = defaultdict(list)
        """The statements that give a program the name. `import a.b` and `import a.c` both give `a`."""
        for statement in outline.statements:
            imports = [node for each in statement.nodes for node in _imports_in(each)]
            for name in statement.binds:
                if not imports:
                    self._lines[name] = [self._from_here(name)]
            for node in imports:
                for alias in node.names:
                    self._add(node, alias)

    def imports_for(self, function: Statement) -> str:
        lines = set()
        for name in function.uses - function.binds:
            if name in self._lines:
                lines.update(self._lines[name])
            elif name not in _GIVEN:  # It comes by `import *`, or is set by `global`.
                lines.add(self._from_here(name))
        return "\n".join(sorted(lines, key=lambda line: (line.startswith("from "), line)))

    def _add(self, node: ast.Import | ast.ImportFrom, alias: ast.alias) -> None:
        name = alias.asname or alias.name.partition(".")[0]
        if isinstance(node, ast.Import):
            self._lines[name].append(ast.unparse(ast.Import([alias])))
            return
        try:
            home = resolve_name("." * node.level + (node.module or ""), self._package)
        except ImportError:  # It leads out of the folder that was given.
            self._lines[name] = [self._from_here(name)]
        else:
            self._lines[name] = [ast.unparse(ast.ImportFrom(home, [alias], 0))]

    def _from_here(self, name: str) -> str:
        return f"from {self._module} import {name}"


def _imports_in(node: ast.stmt) -> list[ast.Import | ast.ImportFrom]:
    """Under any other condition an import may have a stand-in, so the name is better taken from the module itself."""
    match node:
        case ast.Import() | ast.ImportFrom():
            return [node]
        case ast.If(ast.Name("TYPE_CHECKING") | ast.Attribute(attr="TYPE_CHECKING"), body, []):
            return [each for child in body for each in _imports_in(child)]
    return []
