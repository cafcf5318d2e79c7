"""Reading the files that are named on the command line."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from samewise.core.errors import InputError
from samewise.core.files import STDIN
from samewise.core.limits import MAX_SAMPLE_CHARACTERS, MAX_SAMPLES, MAX_STATEMENT_CHARACTERS

_PROGRAM_SUFFIXES = (".py",)
_NOTEBOOK_SUFFIXES = (".ipynb",)
_REPLY_SUFFIXES = (".md", ".txt")
_WIDEST_CHARACTER = 4
_DECLARATION_REACH = 1000
_NEVER_SAMPLES = ("__init__.py", "conftest.py", "readme.md", "readme.txt")


def read_text(name: str | Path, what: str = "the file", limit: int = MAX_STATEMENT_CHARACTERS) -> str:
    """A UTF-8 file, or standard input for `-`."""
    return _decoded(_read_bytes(name, what, limit), "utf-8-sig", f"{what} {name}", limit)


def read_program(name: str | Path) -> str:
    """Python source in the encoding that it declares, as the interpreter reads it; or the code of a notebook."""
    if str(name).lower().endswith(".ipynb"):
        from samewise.programs.notebooks import MAX_NOTEBOOK_CHARACTERS, read_notebook

        return read_notebook(read_text(name, "the notebook", MAX_NOTEBOOK_CHARACTERS), str(name))
    data = _read_bytes(name, "the program", MAX_SAMPLE_CHARACTERS)
    encoding = "utf-8-sig"
    if b"coding" in data[:_DECLARATION_REACH]:
        import tokenize

        try:
            encoding = tokenize.detect_encoding(iter(data.splitlines(keepends=True)).__next__)[0]
        except SyntaxError as error:
            if str(name).endswith(".py"):
                raise InputError(f"the program {name} cannot be decoded: {error.msg}") from None
    return _decoded(data, encoding, f"the program {name}", MAX_SAMPLE_CHARACTERS)


def _read_bytes(name: str | Path, what: str, limit: int) -> bytes:
    try:
        with open(0 if name == STDIN else name, "rb", closefd=name != STDIN) as file:
            data = file.read(_WIDEST_CHARACTER * limit + 1)
    except OSError as error:
        hint = "; give the name of a file, or - for standard input" if " " in str(name) else ""
        raise InputError(f"cannot read {what} {str(name)[:200]}: {error.strerror}{hint}") from None
    if len(data) > _WIDEST_CHARACTER * limit:
        raise InputError(f"{what} {name} is longer than the limit of {limit:,} characters")
    if name == STDIN and not data:
        raise InputError(f"standard input holds nothing for {what}; - can stand for only one file")
    return data


def _decoded(data: bytes, encoding: str, label: str, limit: int) -> str:
    try:
        text = data.decode(encoding).replace("\r\n", "\n").replace("\r", "\n")
    except (UnicodeError, LookupError):
        shown = "UTF-8" if encoding.startswith("utf-8") else encoding
        raise InputError(f"{label} is not {shown} text; save it as UTF-8") from None
    if len(text) > limit:
        raise InputError(f"{label} is longer than the limit of {limit:,} characters")
    if "\0" in text:
        raise InputError(f"{label} is not UTF-8 text (it holds null bytes); save it as UTF-8")
    return text


def read_proposed_tests(names: Sequence[str]) -> tuple[str, ...]:
    """A folder stands for its Python files or, if it has none, its saved replies. They need not compile."""
    return tuple(read_text(file, "the proposed tests") for file in program_files(names))


def require_writable(path: Path) -> None:
    """For a file that is yet to be made, perhaps with its folders."""
    folder = next(each for each in path.absolute().parents if each.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)):
        raise InputError(f"{path} cannot be written: {folder} is not a folder that you may write in")


def program_files(names: Sequence[str], besides: Iterable[str | None] = ()) -> list[str]:
    """The names, with each folder replaced by its programs. `besides` are files there that play another part.

    A file that is named twice counts once, since it would vouch for itself.
    """
    others = {os.path.realpath(name) for name in besides if name}
    files: dict[str, str] = {}
    for name in names:
        for file in _in_folder(Path(name), others) if Path(name).is_dir() else [name]:
            files.setdefault(os.path.realpath(file), file)
    if len(files) > MAX_SAMPLES:
        raise InputError(f"there are {len(files):,} programs; the limit is {MAX_SAMPLES:,}")
    return list(files.values())


def _in_folder(folder: Path, others: set[str]) -> list[str]:
    """Its Python files or, if it has none, its notebooks, or else its saved replies. `2.py` comes before `10.py`."""
    files = [
        path
        for path in folder.iterdir()
        if path.is_file() and path.name[0] != "." and path.name.lower() not in _NEVER_SAMPLES
        if os.path.realpath(path) not in others
    ]
    for suffixes in (_PROGRAM_SUFFIXES, _NOTEBOOK_SUFFIXES, _REPLY_SUFFIXES):
        if found := [str(path) for path in files if path.suffix.lower() in suffixes]:
            return sorted(found, key=lambda name: (re.sub(r"\d+", lambda number: number[0].zfill(20), name), name))
    raise InputError(f"the folder {folder} holds no programs (.py, .ipynb) and no saved replies (.md, .txt)")
