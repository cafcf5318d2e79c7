"""What kind of dictionary a `dict` is: a record with fixed keys, a nested configuration, or a map with any keys."""

import re
from collections import Counter
from dataclasses import replace
from typing import Any

from samewise.core.domain import BOOLEAN, Choice, Collection, Either, Format, Integer, Mapping, Shape, Text
from samewise.core.facts import facts_of
from samewise.core.program import Parameter
from samewise.inputs.declared import filled, shape_of
from samewise.inputs.guessing.clues import Clues
from samewise.inputs.guessing.usage import KEY, OPTIONAL_KEY
from samewise.inputs.shapes import record_shape

_MOST_FIELDS = 20
_LEVELS = 4
_DEEP = re.compile(r"(?i)recursive|\bdeep|any (?:depth|level)|arbitrar\w+ (?:nest|de)")
_MAY_BE_MISSING = re.compile(
    r"(?i)\b(?:missing|absent|optional (?:key|field)|lacks?|not present|if present|without an?)\b"
)
_SETTING = Either(
    (
        Integer(0, 9),
        Integer(0, 9),
        Choice(("on", "off", "")),
        BOOLEAN,
        Choice((None,)),
        Collection(Integer(0, 9), Integer(0, 2)),
    )
)


def record_of(clues: Clues, name: str, depth: int, shape: Mapping, values: list[dict[Any, Any]]) -> Mapping | None:
    """A record, if the programs name the keys that the examples share, or if their values are of several types."""
    if not isinstance(shape.key, Text):
        return None
    if not any(values):
        return None
    filled_in = [value for value in values if value]
    counts = Counter(key for value in filled_in for key in value)
    shared = [key for key, count in counts.items() if 2 * count > len(filled_in)]
    if not shared or len(counts) > _MOST_FIELDS or not all(isinstance(key, str) for key in counts):
        return None
    fields = {key: filled(shape_of([v[key] for v in values if key in v]), Collection(Integer())) for key in counts}
    is_named = any(clues.mention(key) and key in clues.keys for key in shared)
    is_mixed = len(filled_in) > 1 and len({type(fields[key]) for key in shared}) > 1 and 2 * len(shared) > len(counts)
    if not is_named and not is_mixed:
        return None
    absent = [key for key in counts if counts[key] < len(values)]
    return record_shape(fields, dict.fromkeys([*absent, *may_be_missing(clues, name, depth)]))


def may_be_missing(clues: Clues, name: str, depth: int) -> list[str]:
    """The keys that a program is ready not to find, where that is legal."""
    is_legal = clues.exact or _MAY_BE_MISSING.search(clues.statement)
    return clues.uses(name, depth, OPTIONAL_KEY) if is_legal else []


def nested(
    clues: Clues, parameter: Parameter, shape: Mapping, values: list[dict[Any, Any]], related: list[Any]
) -> Shape | None:
    """Dictionaries within dictionaries, mostly over two keys, so that they overlap at every level.

    `related` are the examples' values for all the parameters, which share their keys.
    """
    is_vague = not re.search(r"(?i)\[str, *(?!any|object|dict|union)", parameter.annotation or "")
    has_inner = any(isinstance(item, dict) for value in values for item in value.values())
    if not is_vague or not isinstance(shape.key, Text) or (any(values) and not has_inner):
        return None
    if not _goes_deep(clues, has_examples=has_inner) or clues.uses(parameter.name, 0, KEY):
        return None
    leaves = list(_leaves(values))
    leaf = filled(shape_of(leaves), Collection(Integer())) if leaves else _SETTING
    if not leaves and re.search(r"(?i)\bsum|\btotal|numeric|average", clues.statement):
        leaf = Integer()
    keys = tuple(dict.fromkeys([*_keys(related), "db", "port", "debug"]))[: max(3, len(set(_keys(related))))]
    key = Choice(keys[:2] * len(keys) + keys[2:])
    level = Mapping(key, leaf)
    for _ in range(max(_LEVELS, _height(values)) - 1):
        level = Mapping(key, Either((leaf, level)))
    return level


def _goes_deep(clues: Clues, *, has_examples: bool) -> bool:
    """The word "nested" alone may mean a dictionary of dictionaries, and no deeper."""
    if _DEEP.search(f"{clues.interface.name} {clues.statement}"):
        return True
    findings = clues.findings if clues.mention("isinstance") else []
    depths = {depth for found in findings for (_, depth), trait in found if trait in ("is:dict", "is:Mapping")}
    if "nested" not in clues.statement:
        return any(depths)
    return any(depths) or (bool(depths) and not has_examples) or any(facts_of(s).is_recursive for s in clues.sources)


def keyed(clues: Clues, shape: Mapping, values: list[dict[Any, Any]]) -> Mapping:
    """Keys come mostly from a few, or no two dictionaries would share one."""
    if shape.key != Text():
        return shape
    known = tuple(dict.fromkeys(key for value in values for key in value if isinstance(key, str)))[:_MOST_FIELDS]
    return replace(shape, key=Text(format=Format("key", known, strict=False)))


def _leaves(values: Any) -> Any:
    for value in values:
        yield from _leaves(value.values()) if isinstance(value, dict) else [value]


def _keys(values: Any) -> Any:
    for value in values:
        if isinstance(value, dict):
            yield from (key for key in value if isinstance(key, str))
            yield from _keys(value.values())


def _height(values: Any) -> int:
    return max((1 + _height(value.values()) for value in values if isinstance(value, dict)), default=0)
