"""What a program needs of its child: which modules it imports, and whether it may touch files."""

import ast
import functools
from contextlib import suppress

from samewise.core.limits import guarded_parsing

_PURE = frozenset(
    "__future__ abc array bisect cmath collections copy dataclasses decimal enum fractions functools heapq itertools "  # noqa: SIM905
    "json math numbers operator re statistics string sys textwrap typing unicodedata".split()
)


@functools.lru_cache(maxsize=64)
def needs_of(source: str) -> tuple[frozenset[str], bool]:
    imports: set[str] = set()
    opens = False
    with suppress(SyntaxError), guarded_parsing():
        for node in ast.walk(ast.parse(source)):
            match node:
                case ast.Import(names):
                    imports.update(alias.name for alias in names)
                case ast.ImportFrom(str(module), names):
                    imports.update(f"{module}.{alias.name}" for alias in names)
                case ast.Name("open"):
                    opens = True
    return frozenset(imports), opens or any(name.partition(".")[0] not in _PURE for name in imports)
