"""What changed between two versions of a project, as pairs of definitions. Nothing here runs code."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Set
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from samewise.programs.outline import Definition, Statement
from samewise.repositories.git import Files
from samewise.repositories.modules import Module
from samewise.repositories.result import Change

WHOLE_FILE = "(file)"
TOP_LEVEL = "(top level)"
_ALIASING = ("Union", "Optional", "Callable", "TypeVar", "ParamSpec", "Literal", "List", "Dict", "Tuple")


@dataclass(frozen=True, slots=True)
class Pair:
    name: str
    before: Module
    after: Module


class Changes:
    """Gives a `Pair` for each definition to run, and a `Change` for what is settled without running."""

    def __init__(self, before: Files, after: Files) -> None:
        self._files = before, after
        self._modules: dict[tuple[int, str], Module | None] = {}
        self._unreadable: dict[str, str] = {}
        self._edited = sorted(path for path in {*before, *after} if not _is_same(before, after, path))
        self.stale = self._stale_imports()

    def __iter__(self) -> Iterator[Pair | Change]:
        unclaimed = {(path, name) for name, paths in self._arrivals.items() for path in paths}
        for path in sorted({*self._edited, *self.stale}):
            old, new = self.module(0, path), self.module(1, path)
            if path in self._unreadable:
                yield Change(path=path, name=WHOLE_FILE, status="not_compared", reason=self._unreadable[path])
                continue
            for name in old.definitions if old else ():
                assert old is not None
                home = self._new_home(old, name)
                unclaimed.discard((home.path if home else "", name))
                # What is still imported in its old place is run from there, as its callers would.
                now = new if new and name in new.names else home
                if now is None:
                    yield self._removed(old, name)
                elif self._differs(old, now, name):
                    yield Pair(name, old, now)
            if old and (line := self._loose_change(old, new or self._successor(old))):
                reason = f"code outside any function has changed: {line}"
                yield Change(path=path, name=TOP_LEVEL, status="not_compared", reason=reason)
        yield from (
            Change(path=path, name=name, status="added")
            for path, name in sorted(unclaimed)
            if path not in self._unreadable
        )

    def touched(self) -> list[str]:
        """The files that import something that has changed or gone, and then those that were edited."""
        return list(dict.fromkeys([*sorted(self.stale), *self._edited]))

    def moves(self) -> Iterator[tuple[str, Module, Module]]:
        """Each definition that is no longer in its module but in another, with both."""
        for path in self._edited:
            old, new = self.module(0, path), self.module(1, path)
            for name in old.definitions if old else ():
                if old and not (new and name in new.names) and (home := self._new_home(old, name)):
                    yield name, old, home

    @cached_property
    def changed_assignments(self) -> list[ast.stmt]:
        """The top-level statements, other than imports and definitions, that only one of the two sides has."""
        found = []
        for path in self._edited:
            modules = filter(None, (self.module(side, path) for side in (0, 1)))
            own = [
                (module.digest(e), e)
                for module in modules
                for e in module.statements
                if not (e.is_import or e.is_definition)
            ]
            counts = Counter(digest for digest, _ in own)
            found += [node for digest, each in own if counts[digest] == 1 for node in each.nodes]
        return found

    def is_unused(self, pair: Pair) -> bool:
        """Whether it is private, and the project names it only to define it."""
        word = re.compile(rf"\b{re.escape(pair.name)}\b".encode())
        count = sum(len(word.findall(data)) for data in self._files[1].values() if pair.name.encode() in data)
        return count == 1 and _is_reached_by_name_only(pair.before.definitions[pair.name])

    def module(self, side: int, path: str) -> Module | None:
        if (side, path) not in self._modules:
            try:
                data = self._files[side].get(path)
                self._modules[side, path] = None if data is None else Module(path, data)
            except ValueError as error:
                self._modules[side, path] = None
                self._unreadable[path] = f"{('its earlier version', 'it')[side]} cannot be read: {error}"
        return self._modules[side, path]

    def _defined(self, side: int, path: str) -> set[str]:
        module = self.module(side, path)
        return set(module.definitions) if module else set()

    @cached_property
    def _arrivals(self) -> dict[str, list[str]]:
        """For each name, the files in which it is new."""
        paths = defaultdict(list)
        for path in self._edited:
            for name in self._defined(1, path) - self._defined(0, path):
                paths[name].append(path)
        return paths

    def _new_home(self, old: Module, name: str) -> Module | None:
        """Where a definition has moved: of the files in which the name is new, the one most like its old file."""
        if name in self._defined(1, old.path):
            return None
        homes = [home for path in self._arrivals.get(name, ()) if (home := self.module(1, path))]
        return max(
            homes, key=lambda home: (len(home.names & old.names), _stem(home.path) == _stem(old.path)), default=None
        )

    def _successor(self, old: Module) -> Module | None:
        """The file that a removed one was renamed to."""
        added = [path for path in self._edited if path not in self._files[0]]
        same = (self.module(1, path) for path in added if self._files[1][path] == self._files[0][old.path])
        homes = (self._new_home(old, name) for name in old.definitions)
        return next(filter(None, (*same, *homes)), None)

    def _differs(self, old: Module, new: Module, name: str) -> bool:
        if old.digests(name) != new.digests(name):
            return True
        # The same relative import means something else in another package.
        is_moved = PurePosixPath(old.path).parent != PurePosixPath(new.path).parent
        stale = self.stale.get(new.path, ())
        return any(each in stale or (is_moved and each.text.startswith("from .")) for each in new.basis(name))

    def _removed(self, old: Module, name: str) -> Change:
        path = old.path
        mention = re.compile(rf"\b{re.escape(name)}\b".encode())
        users = [each for each, data in self._files[1].items() if name.encode() in data and mention.search(data)]
        if not users and _is_reached_by_name_only(old.definitions[name]):
            return Change(path=path, name=name, status="removed")
        reason = "it was removed or renamed" + (f", and {min(users)} still names it" if users else "")
        return Change(path=path, name=name, status="not_compared", reason=reason)

    def _loose_change(self, old: Module, new: Module | None) -> str | None:
        """The first line of changed top-level code that no definition rests on, here or in a module that imports it."""
        was, now = ({module.digest(each) for each in module.statements} if module else set() for module in (old, new))
        come = [each for each in _loose(new) if new.digest(each) not in was] if new else []
        gone = [each for each in _loose(old) if old.digest(each) not in now]
        # An import that nothing here uses matters only where it offers a name to a package's users.
        offered = old.names - (new.names if new else set()) if old.path.endswith("__init__.py") else set()
        gone = [each for each in gone if not each.is_import or each.binds & offered]
        for each in (*come, *gone):
            is_new_name = (each.is_import or _is_assignment(each)) and not each.binds & old.names
            if not is_new_name and not (each.binds and each.binds <= self._accounted_for):
                return ast.unparse(each.nodes[0]).partition("\n")[0][:60]
        return None

    @cached_property
    def _accounted_for(self) -> set[str]:
        """Names whose change shows elsewhere: definitions that may have moved, and variables that others import."""
        names = {name for path in self._edited for name in self._defined(0, path) - self._defined(1, path)}
        for path, stale in self.stale.items():
            module = self.module(1, path)
            for basis in map(module.basis, module.definitions) if module else ():
                if not stale.isdisjoint(basis):
                    names.update(word for each in basis for word in re.findall(r"\w+", each.text))
        return names

    def _stale_imports(self) -> dict[str, set[Statement]]:
        """For each file, its imports of variables that have changed and of names that have gone."""
        stale: dict[str, set[Statement]] = {}
        told: dict[str, set[str]] = {}
        waiting = list(self._edited)
        while waiting:
            path = waiting.pop()
            variables = self._changed_variables(path, stale.get(path, set())) - told.setdefault(path, set())
            told[path] |= variables
            for user, statement in self._importers(path, variables):
                stale.setdefault(user, set()).add(statement)
                waiting.append(user)
        return stale

    def _changed_variables(self, path: str, stale: Set[Statement]) -> set[str]:
        old, new = self.module(0, path), self.module(1, path)
        if not old or not new:
            return old.names if old else set()
        return (old.names - new.names) | {
            name
            for name in old.names - old.definitions.keys()
            if old.meaning(name) != new.meaning(name)
            or any(each in stale for each in new.basis(name) if not each.is_definition)
        }

    def _importers(self, path: str, variables: Set[str]) -> Iterator[tuple[str, Statement]]:
        if not variables:
            return
        stem, folder = _stem(path).encode(), path.rpartition("/")[0]
        dotted = path.removesuffix(".py").removesuffix("/__init__").replace("src/", "").replace("/", ".")
        words = re.compile(rf"\b(?:{'|'.join(sorted(variables))})\b|import \*".encode())
        for user, data in self._files[1].items():
            is_inside = path.endswith("__init__.py") and user.startswith(folder)
            if user == path or user not in self._files[0] or not (stem in data or is_inside) or not words.search(data):
                continue
            module = self.module(1, user)
            for statement in module.statements if module else ():
                # An import may stand inside a function, or under a `try`.
                for node in (
                    (node for top in statement.nodes for node in ast.walk(top)) if "import" in statement.text else ()
                ):
                    if (
                        module
                        and isinstance(node, ast.Import | ast.ImportFrom)
                        and _brings(module, node, dotted, variables)
                    ):
                        yield user, statement


def _brings(user: Module, node: ast.Import | ast.ImportFrom, dotted: str, variables: Set[str]) -> bool:
    """Whether it imports one of a module's variables, or that module where one is read as an attribute."""

    def is_it(name: str) -> bool:
        return bool(name) and f".{dotted}".endswith(f".{name}")

    source = user.imported(node)
    if is_it(source) and any(alias.name in (*variables, "*") for alias in node.names):
        return True
    is_read = any(f".{name}" in user.outline.source for name in variables)
    wholes = (f"{source}.{alias.name}".lstrip(".").split(".") for alias in node.names)
    return is_read and any(
        is_it(".".join(parts[:end]))
        for parts in wholes
        for end in range(len(source.split(".")) + bool(source), len(parts) + 1)
    )


def _is_reached_by_name_only(node: Definition) -> bool:
    """And only within the project. Python calls `__getattr__` itself, and a decorator or a base class may enlist it."""
    is_private = node.name.startswith("_") and not node.name.endswith("__")
    return is_private and not node.decorator_list and not (isinstance(node, ast.ClassDef) and node.bases)


def _is_same(before: Files, after: Files, path: str) -> bool:
    """Git may check every file out with CRLF, which Python does not see."""
    old, new = before.get(path), after.get(path)
    return old == new or (old is not None and new is not None and old.splitlines() == new.splitlines())


def _loose(module: Module) -> list[Statement]:
    used = {statement for name in module.definitions for statement in module.basis(name)}
    return [each for each in module.statements if each not in used and not _is_about_the_module(each)]


def _is_about_the_module(statement: Statement) -> bool:
    """`__all__`, `__version__`, or imports and aliases for a type checker."""
    node = statement.nodes[0]
    if isinstance(node, ast.If):
        return ast.unparse(node.test).endswith("TYPE_CHECKING")
    if isinstance(node, ast.Assign | ast.AnnAssign) and isinstance(node.value, ast.Subscript | ast.Call):
        made_by = node.value.func if isinstance(node.value, ast.Call) else node.value.value
        if ast.unparse(made_by).rpartition(".")[2] in _ALIASING:
            return True
    return bool(statement.binds) and all(name.startswith("__") for name in statement.binds)


def _is_assignment(statement: Statement) -> bool:
    return isinstance(statement.nodes[0], ast.Assign | ast.AnnAssign) and not statement.changes


def _stem(path: str) -> str:
    file = PurePosixPath(path)
    return file.parent.name if file.stem == "__init__" else file.stem
