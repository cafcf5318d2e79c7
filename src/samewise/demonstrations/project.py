"""A source tree as a pool: its documented functions. Only what git tracks is read, and none of it is run."""

import keyword
import os
import subprocess
from collections.abc import Iterator
from importlib.util import decode_source
from pathlib import Path

from samewise.core.errors import InputError
from samewise.core.limits import MAX_CODE_CHARACTERS
from samewise.core.records import Record
from samewise.demonstrations.functions import documented_functions

_TEST_FOLDERS = frozenset({"test", "tests", "site-packages"})
_TOOL_FILES = ("test_*.py", "*_test.py", "tests.py", "conftest.py", "setup.py", "noxfile.py", "__main__.py")


def project_records(folder: Path, project: Path | None = None) -> Iterator[tuple[str, Record]]:
    """A pool's record for each function, with its place. Its task is its module.

    Modules are named as a program would import them from `project`, if the folder lies in that.
    """
    folder = folder.resolve()
    root = _import_root(folder, project)
    for name in _tracked(folder):
        path = folder / name
        module = _module_name(path, root)
        if module is None or not _is_product_code(name) or (source := _source(path)) is None:
            continue
        package = module if path.name == "__init__.py" else module.rpartition(".")[0]
        for function in documented_functions(source, module, package):
            place = f"{name}:{function.line}"
            code = f"{function.imports}\n\n\n{function.text}".lstrip()
            origin = {"project_function": f"{module}.{function.name}", "place": place}
            yield place, {"prompt": function.stub, "code": code, "task": module, **origin}


def _tracked(folder: Path) -> list[Path]:
    # A repository's own settings could name a program for git to run as its monitor.
    command = ["git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--deduplicate"]
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, stdin=subprocess.DEVNULL)
    except OSError as error:
        raise InputError(f"cannot run git, which says what in {folder} may be read: {error}") from None
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
        raise InputError(
            f"{folder} was not made by `samewise demos learn`, and of a project only what git tracks is read "
            f"(git: {cause})"
        )
    return [Path(name) for name in map(os.fsdecode, done.stdout.split(b"\0")) if name.endswith(".py")]


def _is_product_code(name: Path) -> bool:
    return _TEST_FOLDERS.isdisjoint(name.parts) and not any(map(name.match, _TOOL_FILES))


def _source(path: Path) -> str | None:
    """None for a file that Python could not read either, and for a link, which could lead to any file at all."""
    try:
        if path.resolve() != path or not path.is_file() or path.stat().st_size > MAX_CODE_CHARACTERS:
            return None
        return decode_source(path.read_bytes())
    except (OSError, RuntimeError, SyntaxError, UnicodeError, LookupError):
        return None


def _import_root(folder: Path, project: Path | None) -> Path:
    if project and folder.is_relative_to(project.resolve()) and not _is_package(project):
        return project.resolve()
    return next((each for each in (folder, *folder.parents) if not _is_package(each)), folder)


def _module_name(path: Path, root: Path) -> str | None:
    """None where no import statement could name the file."""
    sources = (each for each in path.parents if each.name == "src" and each.is_relative_to(root))
    root = next((each for each in sources if not _is_package(each)), root)
    parts = (path.parent if path.name == "__init__.py" else path.with_suffix("")).relative_to(root).parts
    if parts and all(part.isidentifier() and not keyword.iskeyword(part) for part in parts):
        return ".".join(parts)
    return None


def _is_package(folder: Path) -> bool:
    return (folder / "__init__.py").is_file()
