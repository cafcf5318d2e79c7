"""Whether a collection keeps the promises made about it as a whole."""

import math
from collections.abc import Hashable, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from operator import itemgetter
from typing import Any

from samewise.core.domain import Collection, Integer, Row, Rule, Shape
from samewise.inputs.expressions import Scope
from samewise.inputs.shapes import limits


def identity(value: Any) -> Hashable:
    """Something hashable that is equal for equal values."""
    if isinstance(value, (list, tuple)):
        return tuple([identity(item) for item in value])
    if isinstance(value, dict):
        return frozenset((key, identity(item)) for key, item in value.items())
    return frozenset(value) if isinstance(value, set) else value


def all_distinct(values: Sequence[Any]) -> bool:
    try:
        return len(set(values)) == len(values)
    except TypeError:
        return len(set(map(identity, values))) == len(values)


def is_ordered(values: Sequence[Any], order: str) -> bool:
    return list(values) == sorted(values, reverse=order == "descending")


def column_shape(item: Shape, column: int) -> Shape:
    if isinstance(item, Row):
        return item.items[column]
    return item.item if isinstance(item, Collection) else item


def column_range(shape: Collection, columns: tuple[int, ...], scope: Scope) -> tuple[Any, Any]:
    """The least value of the first column and the greatest of the last: a graph's vertices, or where intervals lie."""
    first, last = column_shape(shape.item, columns[0]), column_shape(shape.item, columns[-1])
    if not isinstance(first, Integer) or not isinstance(last, Integer):
        raise TypeError("the columns do not hold integers")
    return limits(Integer(first.low, last.high), scope)


def amount_of(item: Any) -> Any:
    return item if isinstance(item, (int, float)) else len(item)


def keeps(rule: Rule, shape: Collection, items: Sequence[Any], scope: Scope) -> bool:
    keys = list(map(itemgetter(*rule.columns), items)) if rule.columns else list(items)
    match rule.kind:
        case "distinct":
            return all_distinct(keys if rule.columns else [cell for row in items for cell in row])
        case "ascending" | "descending":
            return is_ordered(keys, rule.kind)
        case "disjoint":
            return all(before[1] + rule.amount <= after[0] for before, after in pairwise(keys))
        case "total":
            return bool(sum(map(amount_of, keys)) <= rule.amount)
        case "marks":
            return all(sum(row.count(letter) for row in keys) == 1 for letter in rule.letters)
        case "symmetric":
            return list(map(list, keys)) == list(map(list, zip(*keys, strict=True)))
        case "hollow":
            return all(row[at] == 0 for at, row in enumerate(keys))
        case "parents":
            return keys[:1] == [-1] and _joined(list(enumerate(keys))[1:]) == len(keys) - 1 and -1 not in keys[1:]
        case "simple":
            return all(u != v for u, v in keys) and all_distinct([(u, v) if u < v else (v, u) for u, v in keys])
        case "tree":
            return _joined(keys) == len(keys) and len({end for edge in keys for end in edge}) <= len(keys) + 1
        case "connected":
            low, high = column_range(shape, rule.columns, scope)
            # Where the range is open, vertices are numbered from 0, or are just those that the edges name.
            named = len({end for edge in keys for end in edge})
            count = max(named, 1) if high == math.inf else high - (0 if low == -math.inf else low) + 1
            return bool(_joined(keys) == count - 1 and named <= count)
        case "acyclic":
            return _is_acyclic(keys)


def _joined(edges: Sequence[tuple[int, int]]) -> int:
    """How many edges join two components that were apart."""
    leader: dict[int, int] = {}

    def find(vertex: int) -> int:
        while (above := leader.get(vertex, vertex)) != vertex:
            leader[vertex] = leader.get(above, above)
            vertex = leader[vertex]
        return vertex

    for u, v in edges:
        if (first := find(u)) != (second := find(v)):
            leader[first] = second
    return len(leader)


def _is_acyclic(edges: Sequence[tuple[int, int]]) -> bool:
    sorter: TopologicalSorter[int] = TopologicalSorter()
    for u, v in edges:
        sorter.add(v, u)
    try:
        sorter.prepare()
    except CycleError:
        return False
    return True
