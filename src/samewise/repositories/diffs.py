"""A patch as a person reads it."""

from collections.abc import Iterator
from difflib import unified_diff
from itertools import islice

from samewise.repositories.git import Files
from samewise.repositories.modules import is_test_file

_MOST_LINES = 2_000


def show_patch(base: Files, files: Files) -> str:
    """A unified diff of the modules, with the tests last. Other files are only named."""
    lines = list(islice(_lines(base, files), _MOST_LINES + 1))
    if len(lines) > _MOST_LINES:
        lines[-1] = f"(only the first {_MOST_LINES:,} lines are kept)"
    return "".join(f"{line}\n" for line in lines)


def _lines(base: Files, files: Files) -> Iterator[str]:
    changed = (path for path in {*base, *files} if base.get(path) != files.get(path))
    for path in sorted(changed, key=lambda path: (is_test_file(path), path)):
        if path.endswith(".py"):
            old, new = (each.get(path, b"").decode(errors="replace").splitlines() for each in (base, files))
            yield from unified_diff(old, new, f"a/{path}", f"b/{path}", lineterm="")
        else:
            yield f"Files a/{path} and b/{path} differ"
