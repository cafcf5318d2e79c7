"""One version of a file: what it defines, what each definition rests on, and the name under which it is imported."""

import ast
import copy
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cached_property
from importlib.util import decode_source
from pathlib import PurePosixPath

from samewise.core.limits import MAX_SAMPLE_CHARACTERS
from samewise.programs.outline import Definition, Function, Outline, Statement, fingerprint, is_bare_constant
from samewise.repositories.functions import mentions

_EVERYTHING = "*"
_TEST_FILE = re.compile(r"(?:^|/)(?:tests?(?:/|$)|tests\.py$|test_[^/]*$|[^/]*_tests?\.py$|conftest\.py$)|^test\.py$")


def is_test_file(path: str) -> bool:
    """Whether it is a test, a file that tests use, or a folder of them."""
    return bool(_TEST_FILE.search(path))


class Module:
    def __init__(self, path: str, data: bytes) -> None:
        """Raises ValueError, with the cause, if Python could not read it either."""
        self.path = path
        if len(data) > MAX_SAMPLE_CHARACTERS:
            raise ValueError(f"it is longer than the limit of {MAX_SAMPLE_CHARACTERS:,} bytes")
        try:
            self.outline = Outline(decode_source(data))
        except UnicodeError:
            raise ValueError("it is not UTF-8 text, and declares no other encoding") from None
        except SyntaxError as error:
            raise ValueError(f"{error.msg}{f' on line {error.lineno}' if error.lineno else ''}") from None
        self._digests: dict[Statement, str] = {}

    @cached_property
    def statements(self) -> list[Statement]:
        """With one import to a statement, so that adding a name to a line does not change the users of the others."""
        parts = (part for statement in self.outline.statements for part in _split(statement))
        return [each for each in parts if not all(map(is_bare_constant, each.nodes))]

    @cached_property
    def definitions(self) -> dict[str, Definition]:
        """The last of each name, also under an `if` or a `try`, but not under `if __name__`."""
        return {node.name: node for node in _definitions(self.outline.tree.body)}

    @cached_property
    def names(self) -> set[str]:
        return {name for statement in self.statements for name in statement.binds}

    def basis(self, name: str) -> list[Statement]:
        """The statements that make the name what it is, in the file's order."""
        places: set[int] = set()
        waiting = [(name, False), (_EVERYTHING, False)]
        seen = set(waiting)
        while waiting:
            used, is_registry = waiting.pop()
            for place in self._affecting.get(used, ()):
                statement = self.statements[place]
                # Definitions that enlist in one registry, as by `@app.route`, do not rest on each other.
                if is_registry and statement.is_definition and used not in statement.binds:
                    continue
                places.add(place)
                onward = {(each, statement.is_definition and each in statement.changes) for each in statement.uses}
                waiting += onward - seen
                seen |= onward
        return [self.statements[place] for place in sorted(places)]

    @cached_property
    def _affecting(self) -> dict[str, list[int]]:
        """Kept, so that a file of thousands of functions is not searched once for each."""
        places = defaultdict(list)
        for place, statement in enumerate(self.statements):
            for name in _affects(statement):
                places[name].append(place)
        return places

    def digest(self, statement: Statement) -> str:
        if statement not in self._digests:
            self._digests[statement] = fingerprint([statement])
        return self._digests[statement]

    def digests(self, name: str) -> list[str]:
        """Reordering imports or definitions changes nothing, unlike reordering the rest."""
        basis = self.basis(name)
        free = {self.digest(each) for each in basis if each.is_import or each.is_definition}
        own = [self.digest(each) for each in basis if name in each.binds]
        return [*sorted(free), *own, *(self.digest(each) for each in basis if self.digest(each) not in free)]

    def meaning(self, name: str) -> list[str]:
        """What makes a variable. Definitions count only if it calls one, since they are compared in their own right."""
        own = [each for each in self.basis(name) if name in each.binds | each.changes or name == _EVERYTHING]
        own = [each for each in own if not each.is_definition]
        if all(each.is_import for each in own):
            return list(map(self._identity, own))
        calls = any(isinstance(node, ast.Call) for each in own for node in ast.walk(each.nodes[0]))
        used = {statement for each in own for other in each.uses - {name} for statement in self.basis(other)}
        counted = [each for each in used.difference(own) if not each.is_definition or (calls and not each.changes)]
        idle = _idle_methods([node for each in (*own, *counted) for node in each.nodes])
        return [*sorted(self._identity(_without(idle, each)) for each in counted), *map(self._identity, own)]

    def imported(self, node: ast.Import | ast.ImportFrom) -> str:
        """The module that a `from` names, as a dotted path that ends alike whether it is written as relative or not."""
        start = PurePosixPath(self.path).parts[:-level] if (level := getattr(node, "level", 0)) else ()
        return ".".join(part for part in (*start, getattr(node, "module", None)) if part and part != "src")

    def _identity(self, statement: Statement) -> str:
        node = statement.nodes[0]
        if isinstance(node, ast.Import | ast.ImportFrom):
            return f"{self.imported(node)}.{node.names[0].name}".lstrip(".")
        return self.digest(statement)


def place(module: Module, files: Container[str], project: str | None) -> tuple[str, str]:
    """The folder that must be on `sys.path` for the module, and its dotted name."""
    path = PurePosixPath(module.path)
    packages = [folder for folder in path.parents[:-1] if f"{folder}/__init__.py" in files]
    root = packages[-1].parent if packages else path.parent
    sources = [folder for folder in path.parents if folder.name == "src" and folder not in packages]
    if project is not None and path.is_relative_to(project) and PurePosixPath(project, "src") not in sources:
        root = PurePosixPath(project)
    elif named := [f for f in path.parents[:-1] if _imports(module, f.name) and f.name != path.stem]:
        root = min(root, named[-1].parent, key=lambda folder: len(folder.parts))  # A package with no __init__.py.
    elif sources:
        root = sources[0]
    elif not packages and re.search(r"(?m)^\s*from \.", module.outline.source):
        root = PurePosixPath()
    parts = path.relative_to(root).with_suffix("").parts
    return str(root), ".".join(parts[:-1] if parts[-1] == "__init__" and parts[1:] else parts)


def _idle_methods(code: Sequence[ast.stmt]) -> set[ast.stmt]:
    """Those that running the code does not call, since nothing on its way names them."""
    classes = [node for node in code if isinstance(node, ast.ClassDef)]
    idle: set[ast.stmt] = {e for node in classes for e in node.body if isinstance(e, Function) and e.name[-2:] != "__"}
    waiting = [each for node in code for each in _members(node) if each not in idle]
    for node in waiting if idle else ():
        names = mentions(node)
        waiting += (called := [each for each in idle if getattr(each, "name", "") in names])
        idle.difference_update(called)
    return idle


def _members(node: ast.stmt) -> list[ast.stmt]:
    return node.body if isinstance(node, ast.ClassDef) else [node]


def _without(methods: set[ast.stmt], statement: Statement) -> Statement:
    if not isinstance(node := copy.copy(statement.nodes[0]), ast.ClassDef):
        return statement
    node.body = [each for each in node.body if each not in methods]
    return Statement([node], "")


def _imports(module: Module, package: str) -> bool:
    return bool(re.search(rf"(?m)^\s*(?:from|import) {re.escape(package)}[. \n]", module.outline.source))


def _affects(statement: Statement) -> Iterable[str]:
    is_star = statement.is_import and statement.text.rstrip().endswith(_EVERYTHING)
    return (
        [_EVERYTHING] if is_star else () if is_main_block(statement.nodes[0]) else statement.binds | statement.changes
    )


def is_main_block(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and "'__main__'" in ast.unparse(node.test)


def _split(statement: Statement) -> Iterator[Statement]:
    if not statement.is_import:
        yield statement
        return
    for node in statement.nodes:
        assert isinstance(node, ast.Import | ast.ImportFrom)
        for one in one_alias_each(node):
            yield Statement([one], f"{ast.unparse(one)}\n")


def one_alias_each(node: ast.Import | ast.ImportFrom) -> Iterator[ast.stmt]:
    for alias in node.names:
        one = ast.Import([alias]) if isinstance(node, ast.Import) else ast.ImportFrom(node.module, [alias], node.level)
        yield ast.copy_location(one, node)


def _definitions(body: Iterable[ast.AST]) -> Iterator[Definition]:
    for node in body:
        if isinstance(node, Definition):
            yield node
        elif isinstance(node, ast.ExceptHandler) or (isinstance(node, ast.If | ast.Try) and not is_main_block(node)):
            yield from _definitions(ast.iter_child_nodes(node))
