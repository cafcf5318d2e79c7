"""Makes a collection keep its promises by construction: distinct, sorted, a tree, a simple graph."""

from collections.abc import Callable
from itertools import combinations
from operator import itemgetter
from typing import Any

from samewise.core.domain import Collection, Integer, Row, Rule, Text
from samewise.inputs.drawing.style import DeadEndError, Style
from samewise.inputs.expressions import UNDEFINED, Scope, names_in
from samewise.inputs.rules import amount_of, column_range, column_shape, identity, keeps
from samewise.inputs.shapes import limits, names_used

More = Callable[[int], list[Any]]

GRAPH_RULES = frozenset(["tree", "simple", "connected", "acyclic"])
_TOP_UPS = 6


def _is_distinct(shape: Collection) -> bool:
    return shape.distinct or "set" in shape.kind


def room_for(shape: Collection, scope: Scope) -> Any:
    """The most items that can keep the promises, where that is easy to tell."""
    try:
        if isinstance(shape.item, Integer) and _is_distinct(shape):
            low, high = limits(shape.item, scope)
            return high - low + 1
        for rule in shape.rules:
            if rule.kind == "simple":
                low, high = column_range(shape, rule.columns, scope)
                return (high - low + 1) * (high - low) / 2 // 1
    except UNDEFINED:
        pass
    return None


def arranged(shape: Collection, style: Style, scope: Scope, more: More, length: int, is_free: bool) -> list[Any]:
    """`length` items from `more`. They are free if their bounds do not depend on their positions."""
    if not _is_distinct(shape):
        items = style.arrange(more(length)) if is_free else more(length)
    elif isinstance(shape.item, Integer) and is_free and not shape.item.where:
        items = _sample(shape.item, style, scope, length)
    else:
        items = _without_repeats(style, more(length), more, identity)
    if shape.rules and not items and not all(keeps(rule, shape, items, scope) for rule in shape.rules):
        raise DeadEndError
    if shape.rules and items:
        items = _under_rules(shape, style, scope, items, more)
    return sorted(items, reverse=shape.order == "descending") if shape.order else items


def _sample(shape: Integer, style: Style, scope: Scope, count: int) -> list[int]:
    low, high = style.window(shape, *limits(shape, scope), count)
    values = style.rng.sample(range(low, min(high, low + 2**62) + 1), count)
    return values if style.tree == "random" else sorted(values, reverse=style.tree == "star")


def _without_repeats(style: Style, items: list[Any], more: More, key: Callable[[Any], Any]) -> list[Any]:
    kept = {key(item): item for item in items}
    for _ in range(_TOP_UPS):
        if len(kept) >= len(items):
            return list(kept.values())[: len(items)]
        style.loosen()
        for item in more(2 * (len(items) - len(kept)) + 2):
            kept.setdefault(key(item), item)
    raise DeadEndError


def _under_rules(shape: Collection, style: Style, scope: Scope, items: list[Any], more: More) -> list[Any]:
    if graph := [rule for rule in shape.rules if rule.kind in GRAPH_RULES]:
        items = _with_columns(items, graph[0].columns, _edges(shape, graph, style, scope, len(items)))
    for rule in shape.rules:
        if rule.kind == "distinct" and not (graph and rule.columns == graph[0].columns):
            items = _with_distinct(shape, rule, style, scope, items, more)
        elif rule.kind == "parents":
            items = [-1, *(parent for parent, _ in _tree(style, len(items)))]
        elif rule.kind == "marks" and isinstance(shape.item, Text):
            items = _with_marks(items, rule.letters, shape.item.alphabet or ".", style)
        elif rule.kind == "symmetric":
            items = [[above[at] for above in items[:at]] + row[at:] for at, row in enumerate(items)]
        elif rule.kind == "hollow":
            items = [[*row[:at], 0, *row[at + 1 :]] for at, row in enumerate(items)]
        elif rule.kind == "disjoint":
            items = _with_columns(items, rule.columns, _intervals(shape, rule, style, scope, len(items)))
        elif rule.kind == "total" and not rule.columns and sum(map(amount_of, items)) > rule.amount:
            share = rule.amount // len(items)
            items = [min(item, share) if isinstance(item, (int, float)) else item[:share] for item in items]
    for rule in shape.rules:
        if rule.kind in ("ascending", "descending"):
            items = sorted(items, key=itemgetter(*rule.columns), reverse=rule.kind == "descending")
    return items


def _with_columns(rows: list[Any], columns: tuple[int, ...], values: list[Any]) -> list[Any]:
    cells = list(zip(*rows, strict=True))
    for column, replacement in zip(columns, zip(*values, strict=True), strict=True):
        cells[column] = replacement
    return list(map(type(rows[0]), zip(*cells, strict=True)))


def _with_distinct(shape: Collection, rule: Rule, style: Style, scope: Scope, rows: list[Any], more: More) -> list[Any]:
    cell = column_shape(shape.item, rule.columns[0] if rule.columns else 0)
    if not rule.columns and isinstance(cell, Integer):
        fresh = iter(_sample(cell, style, scope, sum(map(len, rows))))
        return [type(row)([next(fresh) for _ in row]) for row in rows]
    is_tied = isinstance(shape.item, Row) and not names_used(shape.item).isdisjoint(shape.item.names)
    if len(rule.columns) == 1 and isinstance(cell, Integer) and not is_tied:
        return _with_columns(rows, rule.columns, [(value,) for value in _sample(cell, style, scope, len(rows))])
    return _without_repeats(style, rows, more, itemgetter(*rule.columns))


def _with_marks(rows: list[str], marks: str, alphabet: str, style: Style) -> list[str]:
    blank = "." if "." in alphabet else alphabet.strip(marks)[:1]
    rows = [row.translate(dict.fromkeys(map(ord, marks), blank)) for row in rows]
    width = len(rows[0])
    for mark, cell in zip(marks, style.rng.sample(range(len(rows) * width), len(marks)), strict=True):
        row, column = divmod(cell, width)
        rows[row] = rows[row][:column] + mark + rows[row][column + 1 :]
    return rows


def _intervals(shape: Collection, rule: Rule, style: Style, scope: Scope, count: int) -> list[Any]:
    low, high = column_range(shape, rule.columns, scope)
    ends = sorted(_sample(Integer(low, None if high == float("inf") else high), style, scope, 2 * count))
    # Pulling an end back to its neighbour gives single points and touching intervals, where they are legal.
    if rule.amount == 0 and style.rng.random() < 0.5:
        for position in range(2, len(ends), 2):
            ends[position] = ends[position - style.rng.randrange(2)]
    return list(zip(ends[::2], ends[1::2], strict=True))


def _tree(style: Style, size: int) -> list[tuple[int, int]]:
    """Edges from a parent to each of the vertices 1 to size - 1."""
    if style.tree == "path":
        return [(child - 1, child) for child in range(1, size)]
    if style.tree == "star":
        return [(0, child) for child in range(1, size)]
    chance = style.rng.random
    return [(int(chance() * child), child) for child in range(1, size)]


def _edges(shape: Collection, rules: list[Rule], style: Style, scope: Scope, count: int) -> list[tuple[int, int]]:
    kinds, columns = {rule.kind for rule in rules}, rules[0].columns
    low, high = column_range(shape, columns, scope)
    low = 0 if low == -float("inf") else low
    size = count + 1 if "tree" in kinds else min(high - low + 1, 2 * count + 2)
    edges = _tree(style, size) if kinds & {"tree", "connected"} else []
    different = min(count, size * (size - 1) // 2)
    if len(edges) > count or size > high - low + 1 or (different < count and ("simple" in kinds or not different)):
        raise DeadEndError
    edges = _padded(edges, style, size, different)
    edges += style.rng.choices(edges, k=count - different)
    labels = list(range(low, low + size))
    second = column_shape(shape.item, columns[1])
    names = shape.item.names if isinstance(shape.item, Row) else ()
    if names and isinstance(second, Integer) and names[columns[0]] in names_in(second.low):
        return [(low + u, low + v) for u, v in edges]
    if style.tree == "random":
        style.rng.shuffle(labels)
        if "acyclic" not in kinds:
            edges = [(v, u) if style.rng.random() < 0.5 else (u, v) for u, v in edges]
    return [(labels[u], labels[v]) for u, v in edges]


def _padded(edges: list[tuple[int, int]], style: Style, size: int, count: int) -> list[tuple[int, int]]:
    """The edges and enough new ones to make `count`, each from a lower vertex to a higher."""
    if len(edges) == count:
        return edges
    kept = dict.fromkeys(edges)
    if size * size <= 8 * count:
        free = [pair for pair in combinations(range(size), 2) if pair not in kept]
        return edges + style.rng.sample(free, count - len(edges))
    chance = style.rng.random
    while len(kept) < count:
        u, v = int(chance() * size), int(chance() * size)
        if u != v:
            kept[(u, v) if u < v else (v, u)] = None
    return list(kept)
