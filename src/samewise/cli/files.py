"""Reading the files that are named on the command line."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from samewise.core.errors import InputError
from samewise.core.files import STDIN
from samewise.core.limits import MAX_SAMPLE_CHARACTERS, MAX_SAMPLES, MAX_STATEMENT_CHARACTERS

_PROGRAM_SUFFIXES = (".py",)
_REPLY_SUFFIXES = (".md", ".txt")
_NEVER_SAMPLES = ("__init__.py", "conftest.py", "readme.md", "readme.txt")


def read_text(name: str | Path, what: str = "the file", limit: int = MAX_STATEMENT_CHARACTERS) -> str:
    """A UTF-8 file, or standard input for `-`."""
    try:
        with open(0 if name == STDIN else name, encoding="utf-8-sig", closefd=name != STDIN) as file:
            text = file.read(limit + 1)
    except UnicodeError:
        raise InputError(f"{what} {name} is not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        hint = "; give the name of a file, or - for standard input" if " " in str(name) else ""
        raise InputError(f"cannot read {what} {str(name)[:200]}: {error.strerror}{hint}") from None
    if len(text) > limit:
        raise InputError(f"{what} {name} is longer than the limit of {limit:,} characters")
    if name == STDIN and not text:
        raise InputError(f"standard input holds nothing for {what}; - can stand for only one file")
    if "\0" in text:
        raise InputError(f"{what} {name} is not UTF-8 text (it holds null bytes); save it as UTF-8")
    return text


def read_program(name: str | Path) -> str:
    return read_text(name, "the program", MAX_SAMPLE_CHARACTERS)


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
    """Its Python files or, if it has none, its saved replies. `2.py` comes before `10.py`."""
    files = [
        path
        for path in folder.iterdir()
        if path.is_file() and path.name[0] != "." and path.name.lower() not in _NEVER_SAMPLES
        if os.path.realpath(path) not in others
    ]
    for suffixes in (_PROGRAM_SUFFIXES, _REPLY_SUFFIXES):
        if found := [str(path) for path in files if path.suffix.lower() in suffixes]:
            return sorted(found, key=lambda name: (re.sub(r"\d+", lambda number: number[0].zfill(20), name), name))
    raise InputError(f"the folder {folder} holds no programs (.py) and no saved replies (.md, .txt)")
