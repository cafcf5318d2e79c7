"""Reads the files that are named as tests."""

import os
import tokenize
from collections.abc import Iterable
from pathlib import Path

from samewise.core.errors import InputError
from samewise.core.limits import MAX_CODE_CHARACTERS, MAX_TESTS, parse_python


def read_test_files(paths: Iterable[str | os.PathLike[str]], within: Path | None = None) -> tuple[str, ...]:
    """The text of each file, after that of the `conftest.py` beside it. A folder stands for the tests in it.

    With `within`, no file outside that folder is read.
    """
    files = {file.resolve(): file for path in paths for file in _test_files(Path(path))}
    if within and (outside := [file for real, file in files.items() if not real.is_relative_to(within)]):
        raise InputError(f"{outside[0]} leads outside {within}")
    if len(files) > MAX_TESTS:
        raise InputError(f"there are {len(files):,} files of tests; the limit is {MAX_TESTS}")
    return tuple("\n".join(map(_text, [*_conftests(file, within or Path.cwd()), file])) for file in files.values())


def _test_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = sorted({*path.rglob("test_*.py"), *path.rglob("*_test.py")})
    found = [file for file in found if not any(_is_foreign(part) for part in file.relative_to(path).parts)]
    if not found:
        raise InputError(f"the folder {path} holds no test_*.py or *_test.py")
    return found


def _is_foreign(part: str) -> bool:
    return part.startswith(".") or part == "site-packages"


def _conftests(file: Path, top: Path) -> list[Path]:
    """From `top` down to the file's own, where pytest would look. A link could lead to any file."""
    folder = file.resolve().parent
    above = [each for each in reversed(folder.parents) if each.is_relative_to(top)]
    found = (each / "conftest.py" for each in (*above, folder))
    return [each for each in found if file.suffix == ".py" and each.is_file() and not each.is_symlink()]


def _text(file: Path) -> str:
    try:
        with tokenize.open(file) as stream:
            text = stream.read(MAX_CODE_CHARACTERS + 1)
        if len(text) > MAX_CODE_CHARACTERS:
            raise InputError(f"the tests {file} are longer than the limit of {MAX_CODE_CHARACTERS:,} characters")
        if file.suffix == ".py":
            parse_python(text)
    except OSError as error:
        raise InputError(f"cannot read the tests {file}: {error.strerror}") from None
    except UnicodeError:
        raise InputError(f"the tests {file} are not UTF-8 text; save them as UTF-8") from None
    except SyntaxError as error:
        raise InputError(f"the tests {file} are not Python: line {error.lineno or 1}: {error.msg}") from None
    return text
