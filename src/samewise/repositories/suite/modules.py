"""The files of a test suite: what each name in them stands for, and the top-level code that a name needs."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from importlib.util import decode_source
from pathlib import PurePosixPath
from typing import NamedTuple, TypeVar

from samewise.core.limits import MAX_SAMPLE_CHARACTERS, parse_python
from samewise.programs.outline import Function, is_bare_constant
from samewise.repositories.modules import is_main_block, is_test_file, one_alias_each
from samewise.repositories.suite.inlining import own_nodes, parameters
from samewise.repositories.suite.strategies import Drawer, is_composite
from samewise.repositories.suite.usage import bound_by, copied, last_name, names_in

_Node = TypeVar("_Node", bound=ast.AST)
_STARTING_HOOKS = ("pytest_configure", "pytest_sessionstart")


class Found(NamedTuple):
    """A statement, with the module in which its names are looked up."""

    module: "SuiteModule"
    node: ast.stmt


class SuiteModules:
    """Parses each file once, and only when it is asked for."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.files = files
        self._parsed: dict[str, SuiteModule | None] = {}

    def get(self, path: str) -> "SuiteModule | None":
        """None for a file that is missing, or that Python could not read either."""
        if path not in self._parsed:
            try:
                is_readable = path in self.files and len(self.files[path]) <= MAX_SAMPLE_CHARACTERS
                self._parsed[path] = SuiteModule(self, path, decode_source(self.files[path])) if is_readable else None
            except (SyntaxError, UnicodeError):
                self._parsed[path] = None
        return self._parsed[path]

    def import_root(self, path: str) -> PurePosixPath:
        """The folder that pytest puts on `sys.path` for the file: the nearest that is no package."""
        folder = PurePosixPath(path).parent
        while folder.parts and str(folder / "__init__.py") in self.files:
            folder = folder.parent
        return folder


class SuiteModule:
    def __init__(self, modules: SuiteModules, path: str, source: str) -> None:
        self.modules, self.path = modules, path
        self.lines = source.split("\n")
        self.tree = parse_python(source)
        self._texts: dict[ast.stmt, tuple[str, set[str]]] = {}

    @cached_property
    def statements(self) -> list[ast.stmt]:
        return [
            part
            for node in _with_hooks_written_out(self.tree.body)
            if not (is_bare_constant(node) or is_main_block(node) or _is_for_tools(node))
            for part in (one_alias_each(node) if isinstance(node, ast.Import | ast.ImportFrom) else [node])
        ]

    @cached_property
    def bindings(self) -> dict[str, list[ast.stmt]]:
        """The statements that bind each name. Those that bind none, and star imports, are under `*`."""
        bindings = defaultdict(list)
        for node in self.statements:
            for name in bound_by([node]) or "*":
                bindings[name].append(node)
        return dict(bindings)

    @cached_property
    def conftests(self) -> list["SuiteModule"]:
        """Outermost first, after the project's own modules that they name in `pytest_plugins`."""
        paths = (str(folder / "conftest.py") for folder in reversed(PurePosixPath(self.path).parents))
        conftests = [module for path in paths if path != self.path and (module := self.modules.get(path))]
        plugins = (
            module._sibling(node.value, is_any_file=True)
            for module in (*conftests, self)
            for statement in module.bindings.get("pytest_plugins", ())
            for node in ast.walk(statement)
            if isinstance(node, ast.Constant) and isinstance(node.value, str)
        )
        return [*filter(None, plugins), *conftests]

    @cached_property
    def starred(self) -> list["SuiteModule"]:
        """The files of the suite from which it imports everything."""
        stars = (node for node in self.bindings.get("*", ()) if isinstance(node, ast.ImportFrom))
        return [home for node in stars if (home := self._sibling(self._absolute(node)))]

    def definition(self, node: ast.expr) -> ast.stmt | None:
        return found.node if (found := self.resolve(node)) else None

    def resolve(self, node: ast.expr, hops: int = 5) -> Found | None:
        """The definition or assignment that a name stands for, here or in another file of the suite."""
        owner, name = (node.value, node.attr) if isinstance(node, ast.Attribute) else (None, last_name(node))
        binding = self.bindings.get(last_name(owner) if owner else name, [None])[-1]
        if binding is None and hops:
            return next(filter(None, (home.resolve(node, hops - 1) for home in self.starred)), None)
        if not isinstance(binding, ast.Import | ast.ImportFrom):
            return Found(self, binding) if binding and not owner else None
        dotted = binding.names[0].name
        if isinstance(binding, ast.ImportFrom):
            dotted = f"{self._absolute(binding)}.{dotted}".lstrip(".")
        if not owner:
            dotted, _, name = dotted.rpartition(".")
        home = self._sibling(dotted)
        return home.resolve(ast.Name(name), hops - 1) if home and hops else None

    def header(self, names: Iterable[str]) -> list[str]:
        """The top-level statements that those names need, as steps, with those that are run for their effect."""
        nodes: set[ast.stmt] = set()
        waiting = ["*", *names]
        for name in waiting:
            for node in self.bindings.get(name, ()):
                if node not in nodes and not is_fixture(node):
                    nodes.add(node)
                    waiting += self._text(node)[1]
        return [self._text(node)[0] for node in sorted(nodes, key=self._order.__getitem__)]

    def standalone(self, node: _Node) -> _Node:
        """A copy that means the same in another file, and without Hypothesis."""
        node = copied(node)
        if self._draws and isinstance(node, Function):
            if is_composite(node):
                node.decorator_list, node.args.args = [], node.args.args[1:]
            Drawer(self.definition).visit(node)
        for each in ast.walk(node) if self._depends_on_its_file else ():
            if isinstance(each, ast.ImportFrom) and each.level:
                each.module, each.level = self._absolute(each) or "__init__", 0
            elif isinstance(each, ast.Name) and each.id == "__file__":
                each.id = f"os.path.abspath({self.path!r})"
            elif isinstance(each, ast.arg) and self._postpones_annotations:
                each.annotation = None
            elif isinstance(each, Function) and self._postpones_annotations:
                each.returns = None
        return node

    def segment(self, node: ast.stmt) -> str:
        start = min([node.lineno, *(each.lineno for each in getattr(node, "decorator_list", ()))])
        return "\n".join(self.lines[start - 1 : node.end_lineno])

    @cached_property
    def _order(self) -> dict[ast.stmt, int]:
        return {node: place for place, node in enumerate(self.statements)}

    @cached_property
    def _postpones_annotations(self) -> bool:
        return any(getattr(node, "module", None) == "__future__" for node in self.tree.body)

    @cached_property
    def _draws(self) -> bool:
        return any("hypothesis" in line and "import " in line for line in self.lines)

    @cached_property
    def _depends_on_its_file(self) -> bool:
        return self._postpones_annotations or any("__file__" in line or "from ." in line for line in self.lines)

    def _text(self, node: ast.stmt) -> tuple[str, set[str]]:
        if node not in self._texts:
            alone = self.standalone(node)
            self._texts[node] = ast.unparse(alone), names_in([alone])
        return self._texts[node]

    def _absolute(self, node: ast.ImportFrom) -> str:
        package = PurePosixPath(self.path).parent.relative_to(self.modules.import_root(self.path)).parts
        start = package[: len(package) - node.level + 1] if node.level else ()
        return ".".join([*start, *filter(None, [node.module])])

    def _sibling(self, dotted: str, *, is_any_file: bool = False) -> "SuiteModule | None":
        for root in (self.modules.import_root(self.path), PurePosixPath(), PurePosixPath("src")):
            stem = root.joinpath(*dotted.split("."))
            for path in (f"{stem}.py", str(stem / "__init__.py")):
                if (is_any_file or is_test_file(path)) and (module := self.modules.get(path)):
                    return module
        return None


def is_fixture(node: ast.stmt) -> bool:
    return any(fixture_marks(node))


def fixture_marks(node: ast.stmt) -> Iterator[ast.expr]:
    return (mark for mark in getattr(node, "decorator_list", ()) if last_name(mark) in ("fixture", "yield_fixture"))


def _with_hooks_written_out(body: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    """What a hook does before any test is top-level code, as far as it does not need pytest's own objects."""
    for node in body:
        if isinstance(node, ast.FunctionDef) and node.name in _STARTING_HOOKS:
            needless = set(parameters(node))
            for each in node.body:
                if names_in([each]) & needless or any(isinstance(e, ast.Return) for e in own_nodes([each])):
                    needless |= bound_by([each])
                else:
                    yield each
        else:
            yield node


def _is_for_tools(node: ast.stmt) -> bool:
    if isinstance(node, ast.If):
        return last_name(node.test) == "TYPE_CHECKING"
    return isinstance(node, ast.ImportFrom) and node.module == "__future__"
