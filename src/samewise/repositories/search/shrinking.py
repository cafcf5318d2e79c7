"""Makes a scenario as small as it can be while it still shows the same difference."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from samewise.core.limits import parse_python
from samewise.programs.outline import is_bare_constant
from samewise.repositories.suite.usage import Usage, facts, needed_for

Check = Callable[[Sequence[Usage]], list[Usage | None]]
"""For each scenario that still shows the difference, the scenario up to the step that shows it."""

_MOST_ROUNDS, _MOST_AT_ONCE = 30, 24
_MOST_TRIED = 500


def shrink(usage: Usage, check: Check) -> Usage:
    """Deletes steps, then simplifies the ones that are left, and so on until nothing more can go."""
    tried = {usage.steps}
    for _ in range(_MOST_ROUNDS):
        usage = _without_steps(usage, check, tried)
        options = (each for each in _simpler(usage) if each.steps not in tried and _size(each) < _size(usage))
        while len(tried) < _MOST_TRIED and (
            batch := [each for each, _ in zip(options, range(_MOST_AT_ONCE), strict=False)]
        ):
            tried.update(each.steps for each in batch)
            if passed := [each for each in check(batch) if each]:
                usage = min(passed, key=_size)
                break
        else:
            break
    return usage


def _size(usage: Usage) -> int:
    return sum(len(step) + 20 for step in usage.steps)


def _without_steps(usage: Usage, check: Check, tried: set[tuple[str, ...]]) -> Usage:
    """Tries each deletion alone, and then as many of the good ones together as will do."""
    steps, last = usage.steps, len(usage.steps) - 1
    sliced = [usage.with_steps(steps[at] for at in needed_for(steps, [last], effects=each)) for each in (False, True)]
    sliced = [each for each in sliced if each.steps not in tried]
    tried.update(each.steps for each in sliced)
    usage = min(filter(None, [usage, *check(sliced)]), key=_size)
    steps = usage.steps

    def without(places: Sequence[int]) -> Usage:
        return usage.with_steps(step for place, step in enumerate(steps) if place not in places)

    needed = needed_for(steps, [len(steps) - 1], effects=False)
    places = [at for at in reversed(range(len(steps) - 1)) if at not in needed and without([at]).steps not in tried]
    tried.update(without([at]).steps for at in places)
    needless = [at for at, found in zip(places, check([without([at]) for at in places]), strict=True) if found]
    together = check([without(needless[:count]) for count in range(1, len(needless) + 1)])
    return min(filter(None, [usage, *together]), key=_size)


def _simpler(usage: Usage) -> Iterator[Usage]:
    """The larger cuts come first."""
    steps = usage.steps
    yield usage.with_steps(e for at, e in enumerate(steps) if not (facts(e).is_import and e in steps[:at]))
    yield from _inlined(usage)
    for change in (_fewer_statements, _fewer_items, _shorter_literals):
        for place in sorted(range(len(steps)), key=lambda at: -len(steps[at])):
            is_a_path = change is _shorter_literals and "abspath" in facts(steps[place]).mentions
            for texts in () if is_a_path else _variants(steps[place], change):
                yield usage.with_steps([*steps[:place], *texts, *steps[place + 1 :]])


def _inlined(usage: Usage) -> Iterator[Usage]:
    """With a variable's value in the place of its one use."""
    steps = usage.steps
    for place, step in enumerate(steps):
        match facts(step).tree:
            case ast.Assign([ast.Name(name)], value) if len(step) < 100:
                users = [at for at in range(place + 1, len(steps)) if name in facts(steps[at]).uses]
                if len(users) != 1:
                    continue
                tree = parse_python(steps[users[0]])
                for node in [each for each in ast.walk(tree) if isinstance(each, ast.Name) and each.id == name][:1]:
                    if isinstance(node.ctx, ast.Load):
                        vars(node).update(vars(value))
                        node.__class__ = value.__class__  # type: ignore[assignment]
                        if len(text := ast.unparse(tree)) < 110:
                            yield usage.with_steps(
                                text if at == users[0] else e for at, e in enumerate(steps) if at != place
                            )


def _variants(step: str, change: Callable[[ast.AST], Iterator[tuple[str, Any]]]) -> Iterator[list[str]]:
    """`change` gives a field of a node with another value for it."""
    tree = parse_python(step)
    for node in list(ast.walk(tree)):
        for field, value in list(change(node)):
            earlier = getattr(node, field)
            setattr(node, field, value)
            try:
                texts = list(map(ast.unparse, tree.body))
                list(map(facts, texts))
            except (SyntaxError, ValueError):
                texts = [step]
            setattr(node, field, earlier)
            yield texts


def _fewer_statements(node: ast.AST) -> Iterator[tuple[str, Any]]:
    block = getattr(node, "body", None)
    if isinstance(node, ast.ImportFrom) and "._" in (node.module or ""):
        yield "module", (node.module or "").partition("._")[0]
    if not isinstance(block, list):
        return
    for place, each in enumerate(block):
        if isinstance(each, ast.With | ast.If | ast.Try | ast.For):
            for inner in filter(None, (each.body, getattr(each, "orelse", None))):
                yield "body", [*block[:place], *inner, *block[place + 1 :]]
        if is_bare_constant(each) and len(block) > 1:
            yield "body", [*block[:place], *block[place + 1 :]]
        if isinstance(each, ast.Assign) and isinstance(node, ast.Module):
            yield "body", [ast.Expr(each.value)]
    # A function that has lost a statement may no longer do what its callers expect of it.
    if not isinstance(node, ast.Module | ast.FunctionDef | ast.AsyncFunctionDef):
        yield from (("body", rest or [ast.Pass()]) for rest in _cuts(block))


def _fewer_items(node: ast.AST) -> Iterator[tuple[str, Any]]:
    if isinstance(node, ast.List | ast.Tuple | ast.Set):
        yield from (("elts", rest) for rest in _cuts(node.elts))
    elif isinstance(node, ast.Call):
        yield from (("keywords", rest) for rest in _cuts(node.keywords))
    for field, child in ast.iter_fields(node):
        if isinstance(child, ast.Dict):
            for rest in _cuts(list(zip(child.keys, child.values, strict=True))):
                yield field, ast.Dict([key for key, _ in rest], [value for _, value in rest])
        elif isinstance(node, ast.Expr) and isinstance(child, ast.Attribute | ast.Subscript):
            yield field, child.value


def _shorter_literals(node: ast.AST) -> Iterator[tuple[str, Any]]:
    if isinstance(node, ast.Constant) and isinstance(node.value, str) and len(node.value) > 8:
        yield from (("value", "".join(rest)) for rest in _cuts(re.findall(r"\s*(?:\w+|\S)|\s+", node.value)))
    elif isinstance(node, ast.Constant) and type(node.value) is int and node.value > 99:
        yield from (("value", each) for each in (1, 10, 100, node.value // 1000, node.value // 10))


def _cuts(items: list[Any]) -> Iterator[list[Any]]:
    """Without each half, then without each quarter, and so on down to single items or sixteenths."""
    size = max(len(items) // 2, 1)
    while size >= max(len(items) // 16, 1):
        for start in range(0, len(items), size):
            yield [*items[:start], *items[start + size :]]
        size //= 2
