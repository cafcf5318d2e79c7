"""Writes out the inputs that a test computes or reads from a file, since only a literal can be mutated."""

import ast
import builtins
from collections import Counter

from samewise.core.limits import parse_expression, parse_python
from samewise.repositories.suite.relaxing import without_unused
from samewise.repositories.suite.usage import Usage, facts, last_name
from samewise.worker.project.protocol import Run, sites


def folded(usage: Usage, run: Run) -> Usage | None:
    """With the values that the run gave in the place of arguments and variables. None if there are none to write."""
    closed, steps = usage.closed(), list(usage.steps)
    places = [place for place, step in enumerate(steps) if _computed(step)]
    if not places:
        return None
    values = {each[:2]: each.text for each in run.observations() if each[2:5] == (0, "{}", "value")}
    bindings = Counter(name for step in steps for name in facts(step).binds)
    for place in places:
        tree = parse_python(steps[place]).body[0]
        known = {node: values.get((place, site)) for site, (node, _) in enumerate(sites(tree))}
        wanted = _arguments(tree)
        match tree:
            case ast.Assign([ast.Name(name)], value) if place not in run.hits and _is_passed_on(
                name, steps[place + 1 :]
            ):
                if not known.get(value) and bindings[name] == 1 and name in closed[len(steps) :]:
                    known[value] = values.get((closed.index(name, len(steps)), 0))
                wanted.append(value)
        for node in wanted:
            if literal := _literal(known.get(node)):
                node.__class__, node.__dict__ = literal.__class__, literal.__dict__
        steps[place] = ast.unparse(tree)
    return without_unused(usage.with_steps(steps)) if tuple(steps) != usage.steps else None


def _computed(step: str) -> bool:
    tree = facts(step).tree
    return bool(_arguments(tree)) or (isinstance(tree, ast.Assign) and isinstance(tree.value, ast.Call | ast.Subscript))


def _arguments(tree: ast.AST) -> list[ast.expr]:
    """The calls whose values go to something other than a built-in function."""
    calls = (each for each, _ in sites(tree) if isinstance(each, ast.Call) and not hasattr(builtins, last_name(each)))
    return [each for call in calls for each in call.args if isinstance(each, ast.Call)]


def _is_passed_on(name: str, later: list[str]) -> bool:
    return any(name in facts(step).uses and "(" in step for step in later)


def _literal(text: str | None) -> ast.expr | None:
    """The text comes from the sandbox."""
    try:
        node = parse_expression(text or "")
        return node if isinstance(ast.literal_eval(node), str | bytes | list | tuple | dict | int | float) else None
    except (SyntaxError, ValueError, TypeError):
        return None
