"""The files that an agent may name: those of the project, and no others."""

import tokenize
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from samewise.api.test_files import read_test_files
from samewise.core.errors import InputError
from samewise.core.limits import MAX_SAMPLE_CHARACTERS
from samewise.programs.notebooks import MAX_NOTEBOOK_CHARACTERS, read_notebook

_PROGRAMS = (".py", ".ipynb", ".md", ".txt")
_TESTS = (".py", ".md", ".txt", ".rst")
_PATCHES = (".patch", ".diff")


@dataclass(frozen=True)
class Project:
    root: Path
    """With its links resolved."""

    def path(self, name: str) -> Path:
        """Links are followed first, so that none leads out."""
        try:
            path = (self.root / name).resolve()
        except (OSError, ValueError, RuntimeError):
            raise InputError(f"{name!r} is not a path") from None
        if not path.is_relative_to(self.root) or ".git" in path.relative_to(self.root).parts:
            raise InputError(f"{name} is outside the project; give a path from its root, or the text itself")
        return path

    def program(self, name: str) -> str:
        path = self._file(name, _PROGRAMS)
        try:
            with tokenize.open(path) as file:
                if path.suffix == ".ipynb":
                    return read_notebook(file.read(MAX_NOTEBOOK_CHARACTERS), name)
                return file.read(MAX_SAMPLE_CHARACTERS + 1)
        except (OSError, SyntaxError, UnicodeError, LookupError) as error:
            raise InputError(f"cannot read {name}: {getattr(error, 'strerror', 'it is not text')}") from None

    def tests(self, names: Sequence[str]) -> tuple[str, ...]:
        paths = [path if (path := self.path(name)).is_dir() else self._file(name, _TESTS) for name in names]
        return read_test_files(paths, within=self.root)

    def candidate(self, name: str) -> str:
        """A patch file or a worktree must lie inside. Any other name is a revision, which only git reads."""
        if "\0" not in name and (self.root / name).exists() and not self.path(name).is_dir():
            self._file(name, _PATCHES)
        return name

    def _file(self, name: str, suffixes: Sequence[str]) -> Path:
        """What a file holds can come back in a result, so one such as `.env` is not read."""
        path = self.path(name)
        if path.suffix not in suffixes or path.name.startswith("."):
            raise InputError(f"{name} is not read: give a file that is not hidden, and ends in {' or '.join(suffixes)}")
        if not path.is_file():
            raise InputError(f"{name} is no file of the project")
        return path
