"""What a program needs of its child: which modules it imports, and whether it needs a world."""

from samewise.core.facts import facts_of

_PURE = frozenset(
    "__future__ abc array bisect cmath collections copy dataclasses decimal enum fractions functools heapq itertools "  # noqa: SIM905
    "json math numbers operator re statistics string sys textwrap typing unicodedata".split()
)


def needs_of(*sources: str) -> tuple[frozenset[str], bool]:
    facts = [facts_of(source) for source in sources if source]
    imports = frozenset(name for each in facts for name in (*each.imports, *each.members))
    if any(each.is_async for each in facts):
        imports |= {"asyncio"}
    reaches_out = any(not each.names.isdisjoint(("open", "argv")) for each in facts)
    return imports, reaches_out or any(name.partition(".")[0] not in _PURE for name in imports)
