"""Steps towards a simpler input, for shrinking one on which programs differ."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from samewise.core.domain import Domain, Format
from samewise.core.program import Args
from samewise.inputs.cases import is_opaque, pack, unpack
from samewise.inputs.expressions import Scope
from samewise.inputs.fitting import changed
from samewise.inputs.membership import contains, within_totals
from samewise.inputs.rules import identity
from samewise.inputs.shapes import format_of, parts, per_domain, with_strictness

Edit = Callable[[Any], Any]


def complexity(args: Args) -> tuple[int, float, str]:
    """The one order of simplicity: fewer items and characters, then values nearer to zero, then by spelling."""
    size, weight = _measure(args)
    return size, weight, _spelling(args) if size < 1000 and weight < 1e300 else ""


def _spelling(value: Any) -> str:
    """Unlike `repr`, it does not depend on the order in which a set happens to hold its members."""
    if isinstance(value, (set, frozenset)):
        return ",".join(sorted(map(_spelling, value)))
    if isinstance(value, (dict, list, tuple)):
        return f"[{','.join(map(_spelling, value.items() if isinstance(value, dict) else value))}]"
    return repr(value)


def _measure(value: Any) -> tuple[int, float]:
    if isinstance(value, str):
        return len(value), 0
    if isinstance(value, int):
        return 0, 2 * abs(value) + (value < 0)
    if isinstance(value, float):
        return 0, 2 * abs(value) + (value < 0) + len(repr(value)) if math.isfinite(value) else 1e300
    if isinstance(value, (dict, list, tuple, set, frozenset)):
        measures = [_measure(item) for item in (value.items() if isinstance(value, dict) else value)]
        return len(value) + sum(size for size, _ in measures), sum(min(weight, 1e300) for _, weight in measures)
    return 0, 0


def simpler(domain: Domain, args: Args) -> Iterator[Args]:
    """Inputs inside the domain that are simpler than `args`, boldest first."""
    cases = None if is_opaque(domain) else unpack(domain, args)
    if not cases:
        return
    limit, seen = complexity(args), set()
    for candidate in _candidates(domain, cases):
        if within_totals(domain, candidate) and (key := identity(packed := pack(domain, candidate))) not in seen:
            seen.add(key)
            if complexity(packed) < limit:
                yield packed


def _candidates(domain: Domain, cases: list[Scope]) -> Iterator[list[Scope]]:
    if len(cases) > 1:
        yield from ([case] for case in cases)
        yield from (rest for cut in _cuts(len(cases)) if (rest := cut(cases)))
    for position, case in enumerate(cases):
        for name, value, edit in _steps(case, _formats(domain)):
            if (result := changed(domain, case, name, value, edit)) is not None:
                yield [*cases[:position], result, *cases[position + 1 :]]


@per_domain
def _formats(domain: Domain) -> dict[str, list[Format]]:
    return {each.name: list(filter(None, map(format_of, parts(each.shape)))) for each in domain.variables}


def _format_kept(value: Any, formats: Sequence[Format]) -> Format | None:
    """The format, if any, in which this value is well-formed text. It shrinks within that, and so stays natural."""
    if not formats or not isinstance(value, str):
        return None
    from samewise.inputs.formats import is_well_formed

    return next((format for format in formats if is_well_formed(format, value)), None)


def _steps(case: Scope, formats: dict[str, list[Format]]) -> Iterator[tuple[str, Any, Edit | None]]:
    for name, value in case.items():
        if isinstance(value, (list, tuple, str)) and not _format_kept(value, formats.get(name, ())):
            yield from ((name, cut(value), cut) for cut in _cuts(len(value)))
    for name, value in case.items():
        yield from ((name, smaller, None) for smaller in _smaller(value, formats.get(name, ()), is_cut=True))


def _cuts(length: int) -> Iterator[Edit]:
    """Ways to drop a run of items: all, then halves, quarters, and so on down to single ones."""
    width = length
    while width:
        for start in range(0, length, width):
            yield lambda items, start=start, end=start + width: items[:start] + items[end:]  # type: ignore[misc]
        width = width // 2 if width < 4 else (width + 1) // 2


def _smaller(value: Any, formats: Sequence[Format], is_cut: bool = False) -> Iterator[Any]:
    if format := _format_kept(value, formats):
        from samewise.inputs.formats import simpler_texts

        yield from simpler_texts(format, value)
        return
    if isinstance(value, (list, tuple, str)) and not is_cut:
        yield from (cut(value) for cut in _cuts(len(value)))
    if isinstance(value, bool):
        yield False
    elif isinstance(value, int):
        yield from _smaller_integers(value)
    elif isinstance(value, float):
        yield from (0.0, 1.0, abs(value), round(value, 0), round(value, 1), round(value, 2), round(value / 2, 1))
    elif isinstance(value, str):
        for letter in dict.fromkeys(value):
            plain = "a" if letter.islower() else "A" if letter.isupper() else "0" if letter.isdigit() else letter
            yield from (value.replace(letter, plain), value.replace(letter, chr(ord(plain) + (plain != letter))))
    elif isinstance(value, dict):
        smaller = _smaller(list(value.items()), formats)
        yield from (dict(pairs) for pairs in smaller if all(len(pair) == 2 for pair in pairs))
    elif isinstance(value, (set, frozenset)):
        yield from map(type(value), _smaller(sorted(value, key=repr), formats))
    elif isinstance(value, (list, tuple)):
        yield from map(type(value), _smaller_items(list(value), formats))


def _smaller_integers(value: int) -> Iterator[int]:
    yield from (0, 1, 2, abs(value))
    sign, step = (1 if value > 0 else -1), abs(value) // 2
    while step:
        yield value - sign * step
        step //= 2


def _smaller_items(items: list[Any], formats: Sequence[Format]) -> Iterator[list[Any]]:
    rows = list if formats else (list, str)
    if len(items) > 1 and all(isinstance(item, rows) and len(item) == len(items[0]) for item in items):
        yield from (list(map(cut, items)) for cut in _cuts(len(items[0])))
    if len(items) > 1 and all(type(item) is int for item in items):
        yield sorted(items)
        # Ranks keep every tie and every comparison, which is often all that a difference needs.
        ranks = {item: rank for rank, item in enumerate(sorted(set(items)))}
        yield from ([ranks[item] + first for item in items] for first in (0, 1))
    for position, item in enumerate(items):
        yield from ([*items[:position], smaller, *items[position + 1 :]] for smaller in _smaller(item, formats))


def is_natural(domain: Domain, args: Args) -> bool:
    """Whether each text that has a format is well formed, even where that is not required."""
    return not any(_formats(domain).values()) or contains(_strict(domain), args)


@per_domain
def _strict(domain: Domain) -> Domain:
    return replace(domain, variables=tuple(replace(v, shape=with_strictness(v.shape, True)) for v in domain.variables))
