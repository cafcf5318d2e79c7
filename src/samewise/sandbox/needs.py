"""What a program needs of its child: which modules it imports, and whether it needs a world."""

from collections.abc import Sequence

from samewise.core.facts import facts_of

_PURE = frozenset(
    "__future__ abc array bisect cmath collections copy dataclasses decimal enum fractions functools heapq itertools "  # noqa: SIM905
    "json math numbers operator re statistics string sys textwrap typing unicodedata".split()
)
_REACHING = ("open", "argv", "execute", "executemany", "executescript", "read_text", "write_text", "iterdir", "rglob")
"""With these a program needs no import to reach its world: a connection or a path may be passed to it."""


def needs_of(*sources: str) -> tuple[frozenset[str], bool]:
    facts = [facts_of(source) for source in sources if source]
    imports = frozenset(name for each in facts for name in (*each.imports, *each.members))
    if any(each.is_async for each in facts):
        imports |= {"asyncio"}
    reaches_out = any(not each.names.isdisjoint(_REACHING) for each in facts)
    return imports, reaches_out or any(name.partition(".")[0] not in _PURE for name in imports)


def libraries_in(inputs: Sequence[bytes]) -> frozenset[str]:
    """Those whose values are among the packed inputs."""
    together = b"".join(inputs)
    return frozenset(name for name in ("numpy", "pandas") if f"{name}.".encode() in together)
