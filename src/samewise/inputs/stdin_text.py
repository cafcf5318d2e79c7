"""Turns a script's variables into the text of stdin, and back."""

from collections import deque
from collections.abc import Iterator
from itertools import chain, islice, pairwise
from typing import Any

from samewise.core.domain import Choice, Collection, Domain, Either, Integer, Layout, Real, Row, Shape
from samewise.inputs.expressions import UNDEFINED, Scope, evaluator
from samewise.inputs.shapes import exact_length


def write(domain: Domain, layout: Layout, cases: list[Scope]) -> str:
    shapes = {variable.name: variable.shape for variable in domain.variables}
    lines = [str(len(cases))] if layout.cases else []
    for case in cases:
        for line in layout.lines:
            shape = shapes[line.names[0]]
            if line.breaks and isinstance(shape, Collection) and isinstance(shape.item, Row):
                spans = [slice(start, end) for start, end in pairwise((0, *line.breaks, None))]
                cells = shape.item.items
                lines.extend(_spelled(Row(cells[span]), row[span]) for row in case[line.names[0]] for span in spans)
            elif line.repeated and isinstance(shape, Collection):
                lines.extend(_spelled_all(shape.item, case[line.names[0]]))
            else:
                lines.append(" ".join([_spelled(shapes[name], case[name]) for name in line.names]).rstrip())
    return "\n".join(lines) + "\n"


def _spelled(shape: Shape, value: Any) -> str:
    if isinstance(shape, Collection):
        return " ".join(_spelled_all(shape.item, value))
    if isinstance(shape, Real):
        return f"{value:.{6 if shape.places is None else shape.places}f}"
    if isinstance(shape, Row):
        return " ".join(map(_spelled, shape.items, value)).rstrip()
    return " ".join(map(str, value)) if isinstance(value, list) else str(value)


def _spelled_all(shape: Shape, values: list[Any]) -> list[str]:
    if isinstance(shape, Row) and not any(isinstance(item, Collection | Real) for item in shape.items):
        form = " ".join(["%s"] * len(shape.items))
        return [form % tuple(row) for row in values]
    if isinstance(shape, Collection | Real | Row | Either):
        return [_spelled(shape, value) for value in values]
    return list(map(str, values))


def read(domain: Domain, layout: Layout, text: str) -> list[Scope] | None:
    """Each test case's variables, or None if the text is not laid out so. Ranges are not checked."""
    shapes = {variable.name: variable.shape for variable in domain.variables}
    lines = (deque(tokens) for tokens in map(str.split, text.splitlines()) if tokens)
    try:
        count = _whole_line(Integer(), lines, {}) if layout.cases else 1
        cases = [_case(shapes, layout, lines) for _ in range(_at_most(count, len(text)))]
    except UNDEFINED:
        return None
    return None if next(lines, None) else cases


def _case(shapes: dict[str, Shape], layout: Layout, lines: Iterator[deque[str]]) -> Scope:
    scope: Scope = {}
    for line in layout.lines:
        name, shape = line.names[0], shapes[line.names[0]]
        if line.repeated and isinstance(shape, Collection):
            rows = _joined(lines, len(line.breaks)) if line.breaks else lines
            scope[name] = [_whole_line(shape.item, rows, {**scope, "_i": at}) for at in range(_length(shape, scope))]
        elif len(line.names) == 1:
            scope[name] = _whole_line(shape, lines, scope)
        else:
            row = Row(tuple([shapes[name] for name in line.names]), "list", line.names)
            scope.update(zip(line.names, _whole_line(row, lines, scope), strict=True))
    return scope


def _joined(lines: Iterator[deque[str]], more: int) -> Iterator[deque[str]]:
    return (deque(chain(first, *islice(lines, more))) for first in lines)


def _at_most(count: int, most: int) -> int:
    if not 0 <= count <= most:
        raise ValueError("the text is too short for the count")
    return count


def _length(shape: Any, scope: Scope) -> int:
    return _at_most(int(evaluator(shape.length.low)(scope)), 10**8)


def _whole_line(shape: Shape, lines: Iterator[deque[str]], scope: Scope) -> Any:
    if exact_length(shape) is not None and _length(shape, scope) == 0:
        return [] if isinstance(shape, Collection) else ""
    if (tokens := next(lines, None)) is None:
        raise ValueError("a line is missing")
    value = _taken(shape, tokens, scope)
    if tokens:
        raise ValueError("the line is too long")
    return value


def _taken(shape: Shape, tokens: deque[str], scope: Scope) -> Any:
    """Takes one value's tokens from the front of a line."""
    match shape:
        case Integer():
            return int(tokens.popleft())
        case Real():
            return float(tokens.popleft())
        case Choice(values):
            return values[[str(value) for value in values].index(tokens.popleft())]
        case Collection():
            count = len(tokens) if exact_length(shape) is None else _length(shape, scope)
            return [_taken(shape.item, tokens, scope) for _ in range(_at_most(count, len(tokens)))]
        case Row(items, _, names):
            inner, row = dict(scope), []
            for position, item in enumerate(items):
                row.append(_taken(item, tokens, inner))
                inner[names[position] if names else ""] = row[-1]
            return row
        case Either(options):
            return _first_fitting(options, tokens, scope)
    return tokens.popleft()


def _first_fitting(options: tuple[Shape, ...], tokens: deque[str], scope: Scope) -> Any:
    for option in options:
        # A row takes a whole line, and any other option one token.
        rest = tokens.copy() if isinstance(option, Row) else deque([tokens[0]])
        needed = len(rest)
        try:
            value = _taken(option, rest, scope)
        except UNDEFINED:
            continue
        if not rest:
            for _ in range(needed):
                tokens.popleft()
            return value
    raise ValueError("no form fits")
