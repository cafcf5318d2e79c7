"""Imports the project's modules with probes in the changed statements, and as often as a clean state is needed."""

import ast
import builtins
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from importlib.machinery import (
    EXTENSION_SUFFIXES,
    SOURCE_SUFFIXES,
    ExtensionFileLoader,
    FileFinder,
    SourceFileLoader,
)
from pathlib import Path
from types import CodeType
from typing import Any

from samewise.worker.coverage import Coverage, Probes
from samewise.worker.project.operands import Operands, note_operands
from samewise.worker.project.protocol import Position, Span, Tree, constant_defaults, span

_HIT, _WAY = "__samewise_hit__", "__samewise_way__"
_CONDITIONS_A_FILE = 200


class Importer:
    def __init__(self, tree: Tree) -> None:
        self.hits: list[int] = []
        self.coverage = Coverage()
        self._tree = tree
        self._compiled: dict[str, CodeType] = {}
        self.operands = Operands()
        vars(builtins).update(self.coverage.names, **self.operands.names, **{_HIT: self.hits.append, _WAY: self._way})
        compiled = self._compile

        class Loader(SourceFileLoader):
            def get_code(self, fullname: str) -> CodeType:
                return compiled(self.path)

        def find(folder: str) -> FileFinder:
            if not self._is_ours(f"{folder}/"):
                raise ImportError
            return FileFinder(folder, (ExtensionFileLoader, EXTENSION_SUFFIXES), (Loader, SOURCE_SUFFIXES))

        folders = [os.path.normpath(f"{tree.root}/{each}") for each in tree.code_roots]
        sys.path[:] = [*folders, *(each for each in sys.path if not self._is_ours(f"{each}/"))]
        sys.path += [f"{tree.root}/{each}" for each in tree.test_roots]
        sys.path_hooks.insert(0, find)
        sys.path_importer_cache.clear()
        # The server may have imported an installed copy of the project, as a part of pytest for one.
        entries = [entry for folder in folders for entry in Path(folder).glob("*")]
        own = {entry.stem for entry in entries if entry.suffix == ".py" or (entry / "__init__.py").exists()}
        for name in list(sys.modules):
            if name.partition(".")[0] in own - sys.stdlib_module_names - {"samewise"}:
                del sys.modules[name]

    def forget(self) -> None:
        """Has the project's modules run anew at their next import. Their code is kept, so that costs little."""
        for name, module in list(sys.modules.items()):
            if self.defines(module):
                del sys.modules[name]

    def defines(self, module: object) -> bool:
        names = getattr(module, "__dict__", {})
        return self._is_ours(str(names.get("__file__") or ""))

    def _way(self, true: int, false: int, value: Any) -> Any:
        with suppress(Exception):  # An array is neither.
            self.hits.append(true if value else false)
        return value

    def _is_ours(self, path: str) -> bool:
        return path.startswith(f"{self._tree.root}/")

    def _compile(self, file: str) -> CodeType:
        if file not in self._compiled:
            source: bytes | ast.Module = Path(file).read_bytes()
            path = os.path.relpath(file, self._tree.root)
            if path in self._tree.probes:
                source = ast.parse(source, file)
                _Ways(self._tree.conditions.get(path, {})).visit(source)
                note_operands(source, self._tree.probes[path])
                probes = Probes(list(self._tree.probes).index(path) % 10 * _CONDITIONS_A_FILE)
                _probe(source, self._tree.probes[path], probes)
            self._compiled[file] = compile(source, file, "exec", dont_inherit=True)
        return self._compiled[file]


class _Ways(ast.NodeTransformer):
    """Counts which way each numbered condition goes."""

    def __init__(self, numbers: Mapping[Span, tuple[int, int]]) -> None:
        self._numbers = numbers

    def visit(self, node: ast.AST) -> Any:
        if not self._numbers:
            return node
        self.generic_visit(node)
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            for parameter, default in constant_defaults(node.args).items():
                if span(parameter) in self._numbers:
                    operator = ast.IsNot() if default.value is None else ast.NotEq()
                    test = ast.Compare(ast.Name(parameter.arg, ast.Load()), [operator], [default])
                    statement = ast.copy_location(ast.Expr(self._counted(test, parameter)), parameter)
                    node.body.insert(ast.get_docstring(node) is not None, statement)
        return self._counted(node, node) if isinstance(node, ast.expr) and span(node) in self._numbers else node

    def _counted(self, test: ast.expr, at: ast.expr | ast.arg) -> ast.expr:
        call = ast.Call(ast.Name(_WAY, ast.Load()), [*map(ast.Constant, self._numbers[span(at)]), test], [])
        return ast.fix_missing_locations(ast.copy_location(call, at))


def _probe(node: ast.AST, numbers: Mapping[Position, int], probes: Probes, *, inside: bool = False) -> None:
    """Counts each numbered statement, and records the conditions of the outermost ones with all that is in them."""
    for field in ("body", "orelse", "finalbody", "handlers", "cases"):
        if not isinstance(block := getattr(node, field, None), list):
            continue
        rewritten = []
        for each in block:
            number = numbers.get((each.lineno, each.col_offset)) if isinstance(each, ast.stmt) else None
            if number is not None:
                if not inside:
                    probes.instrument(each)
                hit = ast.Expr(ast.Call(ast.Name(_HIT, ast.Load()), [ast.Constant(number)], []))
                rewritten.append(ast.fix_missing_locations(ast.copy_location(hit, each)))
            _probe(each, numbers, probes, inside=inside or number is not None)
            rewritten.append(each)
        block[:] = rewritten
