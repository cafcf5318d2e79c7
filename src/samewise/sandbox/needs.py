"""What a program needs of its child: which modules it imports, and whether it needs a world."""

import datetime
import functools
import random
from collections.abc import Sequence

from samewise.core.facts import facts_of

_PURE = frozenset(
    "__future__ abc array bisect builtins cmath collections copy dataclasses decimal enum fractions functools heapq "  # noqa: SIM905
    "itertools json math numbers operator re statistics string sys textwrap typing unicodedata".split()
)
_REACHING = ("open", "argv", "execute", "executemany", "executescript", "read_text", "write_text", "iterdir", "rglob")
"""With these a program needs no import to reach its world: a connection or a path may be passed to it."""
_PURE_BUT_FOR = {"random": random.__all__, "datetime": (*datetime.__all__, "now", "today", "utcnow"), "io": ("FileIO",)}
"""Contest preambles import these for every program, and a world for each call would double its cost."""


@functools.lru_cache(maxsize=256)
def needs_of(*sources: str) -> tuple[frozenset[str], bool]:
    facts = [facts_of(source) for source in sources if source]
    imports = frozenset(name for each in facts for name in (*each.imports, *each.members))
    if any(each.is_async for each in facts):
        imports |= {"asyncio"}
    reaches_out = any(not each.names.isdisjoint(_REACHING) for each in facts)
    used = {name for each in facts for name in each.uses} | {name.partition(".")[2] for name in imports}
    pure = _PURE.union(module for module, names in _PURE_BUT_FOR.items() if used.isdisjoint(names))
    return imports, reaches_out or any(name.partition(".")[0] not in pure for name in imports)


def libraries_in(inputs: Sequence[bytes]) -> frozenset[str]:
    """Those whose values are among the packed inputs."""
    together = b"".join(inputs)
    return frozenset(name for name in ("numpy", "pandas") if f"{name}.".encode() in together)
