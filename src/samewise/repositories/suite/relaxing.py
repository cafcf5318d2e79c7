"""Takes the expectations out of a test, and leaves the expressions that it asked about.

Once a literal is mutated the expected values are stale, and an assertion that fails on both sides would hide what
each side gave.
"""

import ast
from collections.abc import Iterator
from dataclasses import replace

from samewise.repositories.suite.inlining import own_nodes
from samewise.repositories.suite.usage import Usage, copied, facts, last_name, needed_for

_EXPECTING = ("raises", "warns", "deprecated_call", "subTest", "catch_warnings", "raises_regex")
_NEEDLESS = ("fail", "skip", "skipTest", "xfail", "addCleanup", "simplefilter", "filterwarnings")
_MOST_UNROLLED = 12
_OPERATORS: dict[str, ast.cmpop] = {
    "assertEqual": ast.Eq(),
    "assertEquals": ast.Eq(),
    "assertNotEqual": ast.NotEq(),
    "assertLess": ast.Lt(),
    "assertLessEqual": ast.LtE(),
    "assertGreater": ast.Gt(),
    "assertGreaterEqual": ast.GtE(),
    "assertIn": ast.In(),
    "assertNotIn": ast.NotIn(),
    "assertIs": ast.Is(),
    "assertIsNot": ast.IsNot(),
}


def relaxed(usage: Usage) -> Usage:
    steps = [ast.unparse(node) for step in usage.steps for node in _relaxed(copied(facts(step).tree))]
    return replace(without_unused(usage.with_steps(steps)), trust="kept")


def without_unused(usage: Usage) -> Usage:
    """Without the imports, definitions and constants that no other step needs."""
    steps = usage.steps
    active = [place for place, step in enumerate(steps) if not _only_binds(facts(step).tree)]
    wanted = {name for step in steps for name in facts(step).uses}
    kept = {*needed_for(steps, active, effects=False)}
    # A function may use a name that is bound after it.
    return usage.with_steps(
        step
        for place, step in enumerate(steps)
        if place in kept
        or (facts(step).binds & wanted and any(_is_definition(steps[each]) for each in kept if each < place))
    )


def _is_definition(step: str) -> bool:
    return isinstance(facts(step).tree, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)


def _only_binds(node: ast.stmt) -> bool:
    if isinstance(node, ast.Assign):
        is_inert = _is_constant(node.value) or last_name(node.value) == "TestCase"
        return is_inert and all(isinstance(target, ast.Name) for target in node.targets)
    return isinstance(node, ast.Import | ast.ImportFrom | ast.Pass) or (
        isinstance(node, ast.FunctionDef) and not node.decorator_list
    )


def _block(block: list[ast.stmt]) -> list[ast.stmt]:
    return [each for node in block for each in _relaxed(node)]


def _relaxed(node: ast.stmt) -> Iterator[ast.stmt]:
    match node:
        case ast.Assert(test):
            yield from map(ast.Expr, _asked(test))
        case ast.Expr(ast.Call() as call) if last_name(call).startswith("assert") or last_name(call) in _EXPECTING:
            yield from map(ast.Expr, _asked_by_call(call))
        case ast.Expr(ast.Call() as call) if last_name(call) in _NEEDLESS:
            return
        case ast.With(items, body):
            node.items = [each for each in items if not _expects(each.context_expr)]
            node.body = _block(body)
            yield from [node] if node.items and node.body else node.body
        case ast.For(target, ast.List(items) | ast.Tuple(items), body, []) if _can_unroll(items, body):
            for item in items:
                yield ast.Assign([target], item, lineno=0)
                yield from _block(copied(body))
        case ast.For() | ast.AsyncFor() | ast.While() | ast.If() | ast.Try() | ast.AsyncWith():
            for owner in (node, *getattr(node, "handlers", ())):
                owner.body = _block(owner.body) or [ast.Pass()]
            if not isinstance(node, ast.AsyncWith):
                node.orelse = _block(node.orelse)
            yield node
        case ast.Pass() | ast.Return():
            return
        case _:
            yield node


def _expects(manager: ast.expr) -> bool:
    return last_name(manager) in _EXPECTING or last_name(manager).startswith("assert")


def _can_unroll(items: list[ast.expr], body: list[ast.stmt]) -> bool:
    jumps = any(isinstance(node, ast.Break | ast.Continue) for node in own_nodes(body))
    return len(items) <= _MOST_UNROLLED and not jumps and not any(isinstance(each, ast.Starred) for each in items)


def _asked(test: ast.expr) -> list[ast.expr]:
    """The expressions whose values an assertion is about."""
    match test:
        case ast.BoolOp(values=values):
            return [each for value in values for each in _asked(value)]
        case ast.UnaryOp(ast.Not(), operand):
            return _asked(operand)
        case ast.Call(ast.Name("repr" | "isinstance"), [value, *_]):
            return _asked(value)
        case ast.Compare(left, [operator], [right]):
            sides = [each for each in (left, right) if not _is_constant(each) and last_name(each) != "approx"]
            if len(sides) == 1 and isinstance(operator, ast.Eq | ast.Is | ast.IsNot):
                return _asked(sides[0])
            # The project may define the operator. Two calls are not made twice, since they may change something.
            if isinstance(operator, ast.Eq) and any(map(_calls, sides)):
                return [*sides, test] if all(map(_is_construction, sides)) else sides
            return [*(each for each in sides if not _calls(each)), test] if sides else []
    return [] if _is_constant(test) else [test]


def _asked_by_call(call: ast.Call) -> list[ast.expr]:
    name, values = last_name(call), call.args
    if any(isinstance(each, ast.Starred) for each in values[:2]):
        return []
    if name in _EXPECTING or name.startswith(("assertRaises", "assertWarns")):
        callee, *arguments = values[1 + name.endswith(("Regex", "Regexp", "Message")) :] or [ast.Constant(None)]
        return [] if _is_constant(callee) else [ast.Call(callee, arguments, call.keywords)]
    if name.startswith(("assert_called", "assert_not_called", "assert_any", "assert_has")):
        return [ast.Call(ast.Name("str"), [ast.Attribute(getattr(call.func, "value", call.func), "mock_calls")], [])]
    if name in _OPERATORS and len(values) >= 2:
        return _asked(ast.Compare(values[0], [_OPERATORS[name]], [values[1]]))
    count = 1 if name.endswith(("True", "False", "None", "Instance")) else 2
    return [each for value in values[:count] for each in _asked(value)]


def _calls(node: ast.expr) -> bool:
    return any(isinstance(each, ast.Call) for each in ast.walk(node))


def _is_construction(node: ast.expr) -> bool:
    """Whether it starts from a class, as `Version(1)` and `Version.parse("1")` do."""
    return isinstance(node, ast.Call) and any(part[:1].isupper() for part in ast.unparse(node.func).split(".")[-2:])


def _is_constant(node: ast.expr) -> bool:
    return not any(isinstance(each, ast.Name) for each in ast.walk(node))
