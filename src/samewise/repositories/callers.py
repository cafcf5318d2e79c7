"""Who uses a name, in any module. Matched by the name alone: a needless match costs only a comparison."""

import ast
import posixpath
from collections.abc import Iterable, Iterator
from importlib.util import decode_source
from typing import NamedTuple

from samewise.core.limits import MAX_SAMPLE_CHARACTERS, parse_python
from samewise.programs.outline import Function
from samewise.repositories.functions import functions_in, mentions, plain_name
from samewise.repositories.git import Files
from samewise.repositories.modules import is_test_file

_MOST_FILES, _MOST_CALLERS, _DEEPEST = 8, 40, 4


class Located(NamedTuple):
    path: str
    name: str
    """Dotted, for a method."""
    node: Function

    @property
    def called_as(self) -> str:
        """The name in a caller's code, which for a special method is that of its class."""
        name = plain_name(self.name)
        return self.name.split(".")[-2] if name.endswith("__") and "." in self.name else name


class CallGraph:
    """Parses only the files that name what is asked about, so that time follows the change."""

    def __init__(self, files: Files) -> None:
        self._files = {path: data for path, data in files.items() if path.endswith(".py") and not is_test_file(path)}
        self._functions: dict[str, list[tuple[Located, set[str]]]] = {}
        self._bodies: dict[str, list[ast.stmt]] = {}

    def users(self, name: str, near: str, most_files: int | None = _MOST_FILES) -> Iterator[Located]:
        """The functions that name it, from the files nearest to `near`."""
        paths = self._naming(name, near)[:most_files]
        return (each for path in paths for each, names in self._in(path) if name in names)

    def rows_naming(self, name: str, near: str) -> list[ast.AST]:
        """Outside any function: the assignments to a name, and the rows of tables in which it stands."""
        rows: list[ast.AST] = []
        for path in self._naming(name, near)[:_MOST_FILES]:
            waiting: list[ast.AST] = list(self._body(path))
            for node in waiting:
                if isinstance(node, ast.Dict):
                    waiting += (ast.Tuple([*filter(None, row)]) for row in zip(node.keys, node.values, strict=True))
                elif isinstance(node, ast.Tuple | ast.Assign | ast.AnnAssign) and name in _own_names(node):
                    rows.append(node)
                elif not isinstance(node, Function):
                    waiting += ast.iter_child_nodes(node)
        return rows

    def callers(self, functions: Iterable[Located]) -> Iterator[tuple[Located, int]]:
        """Direct and indirect, nearest first, each with the number of calls between."""
        waiting = [(each, 0) for each in functions]
        seen, asked = {(each.path, each.name) for each, _ in waiting}, set()
        limit = len(waiting) + _MOST_CALLERS
        for function, depth in waiting:
            if depth < _DEEPEST and function.called_as not in asked:
                asked.add(function.called_as)
                for user in self.users(function.called_as, function.path):
                    if len(waiting) >= limit:
                        return
                    if (user.path, user.name) not in seen:
                        seen.add((user.path, user.name))
                        waiting.append((user, depth + 1))
                        yield user, depth + 1

    def parsed(self) -> Iterator[Located]:
        """The functions of the files that have been read so far, which are those near the change."""
        return (each for functions in self._functions.values() for each, _ in functions)

    def _naming(self, name: str, near: str) -> list[str]:
        word = name.encode()
        return sorted((path for path, data in self._files.items() if word in data), key=lambda p: _distance(p, near))

    def _in(self, path: str) -> list[tuple[Located, set[str]]]:
        if path not in self._functions:
            functions = functions_in(self._body(path))
            self._functions[path] = [(Located(path, name, node), mentions(node)) for name, node in functions]
        return self._functions[path]

    def _body(self, path: str) -> list[ast.stmt]:
        if path not in self._bodies:
            try:
                is_readable = len(self._files[path]) <= MAX_SAMPLE_CHARACTERS
                self._bodies[path] = parse_python(decode_source(self._files[path])).body if is_readable else []
            except (SyntaxError, UnicodeError):
                self._bodies[path] = []
        return self._bodies[path]


def _own_names(node: ast.AST) -> set[str | None]:
    return {getattr(each, "attr", None) or getattr(each, "id", None) for each in ast.iter_child_nodes(node)}


def _distance(path: str, near: str) -> tuple[int, str]:
    return -len(posixpath.commonpath([path, near])), path
