"""Turns the statements of one test into examples: one for each assertion, with what leads up to it."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from samewise.core.display import show_value
from samewise.core.errors import InputError
from samewise.core.imports import free_names, with_imports
from samewise.core.limits import parse_python
from samewise.core.program import Example, Interface
from samewise.core.values import Source
from samewise.statements.examples import parse_examples
from samewise.statements.examples.code import Session
from samewise.statements.examples.sessions import Step
from samewise.statements.test_files.trees import (
    Body,
    Function,
    bound_names,
    last_name,
    read_names,
    rewritten,
    statements,
    walk,
)

_LONGEST_TEST = 60
"""Statements. Each assertion repeats those before it, so a longer test is one example as a whole."""
_EXPECTS = ("raises", "warns", "deprecated_call", "fail")
_REPEATING = (ast.For, ast.While, ast.Lambda, ast.comprehension, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(frozen=True)
class Claims:
    interface: Interface
    own: frozenset[str]
    is_stateful: bool

    def examples(self, name: str, steps: Sequence[Step]) -> list[Example]:
        if any(step.shown for step in steps):
            session = self._session(steps)
            found = [self._plainest(each) for each in map(session.example, range(len(steps))) if each]
        else:
            found = list(self._asserted(_simplified([step.statement for step in steps])))
        return [replace(each, from_user=True, test=name) for each in found]

    def calls(self, steps: Sequence[Step]) -> list[str]:
        """Code for the values that no example holds in full, as in `assert len(f(3)) > 1`."""
        body = _simplified([step.statement for step in steps])[:_LONGEST_TEST]
        found: list[str] = []
        for place, statement in enumerate(body):
            earlier = _lead_up(body[:place])
            match statement:
                case ast.Assert(ast.Compare(ast.Call(ast.Name(self.interface.name)), [ast.Eq()])):
                    continue
                case ast.Assert(test) if self.own.intersection(read_names([*earlier, subject := _subject(test)])):
                    lines = [*_without_unused_imports(earlier, ast.Expr(subject)), subject]
                    found.append(with_imports("\n".join(map(ast.unparse, lines)), self.own))
            found += self._session([Step(each, "") for each in (*earlier, statement)]).calls(len(earlier))
        return list(dict.fromkeys(found))

    def _session(self, steps: Sequence[Step]) -> Session:
        return Session(steps, self.interface.name, self.own, is_stateful=True)

    def _asserted(self, body: Body) -> Iterator[Example]:
        if not self.own & free_names(list(walk(body))) and "__name__" not in read_names(body):
            return
        checkers = {each.name for each in body if isinstance(each, Function) and _checks(each, set())}
        places = [
            at
            for at, each in enumerate(body)
            if not isinstance(each, Function | ast.ClassDef) and _checks(each, checkers)
        ]
        if not places or (len(body) > _LONGEST_TEST and not self._are_independent(body)):
            yield self._whole(body)
            return
        is_independent = self._are_independent(body)
        for place in places:
            earlier = [each for each in _lead_up(body[:place]) if not (is_independent and isinstance(each, ast.Expr))]
            yield self._one(earlier, body[place]) or self._whole([*earlier, body[place]])

    def _are_independent(self, body: Body) -> bool:
        """Whether it is a row of checks that share no variable, and never make one call twice."""
        checks = [each for each in body if not isinstance(each, ast.Import | ast.ImportFrom)]
        calls = [ast.dump(n) for n in walk(checks) if isinstance(n, ast.Call) and last_name(n) == self.interface.name]
        is_flat = all(isinstance(each, ast.Assert) or _raised(each) for each in checks)
        others = self.own.intersection(read_names(checks)) - {self.interface.name}
        shares = any(not name[0].isupper() for name in others)
        return is_flat and not shares and not self.is_stateful and len(calls) == len(set(calls))

    def _one(self, earlier: Body, check: ast.stmt) -> Example | None:
        """An example with an answer of its own, if the check is a plain one."""
        raised = _raised(check)
        last = Step(raised[1], f"Traceback :\n {raised[0]}") if raised else Step(_plainer(check), "")
        if not raised and not isinstance(last.statement, ast.Assert):
            return None
        steps = [*(Step(each, "") for each in _without_unused_imports(earlier, last.statement)), last]
        used = self.own.intersection(read_names(step.statement for step in steps))
        subject = self.interface.name if self.interface.name in used else min(used, default="")
        found = Session(steps, subject, self.own, is_stateful=True).example(len(steps) - 1)
        return self._plainest(found) if found else None

    def _whole(self, body: Body) -> Example:
        """It passes by running to its end."""
        return Example((), True, code=with_imports("\n".join([*map(ast.unparse, body), "True"]), self.own))

    def _plainest(self, example: Example) -> Example:
        """One call on literals becomes a plain example, from which other inputs can be made."""
        if not example.raises and any(name[0].isupper() and not name.isupper() for name in self.own):
            # An object of the program's may equal a literal by an `__eq__` of its own, which only the sandbox can ask.
            is_literal = example.expected_text is None and not isinstance(example.expected, Source | bool | None)
            return replace(example, expected=Source(show_value(example.expected))) if is_literal else example
        [*earlier, last] = parse_python(example.code).body
        call = getattr(last, "value", None)
        if earlier or self.interface.kind == "class" or last_name(call or ast.Constant(0)) != self.interface.name:
            return example
        claim = f"raises {example.raises}" if example.raises else f"== {example.expected!r}"
        with suppress(InputError):
            [plain] = parse_examples(f"{example.code} {claim}", self.interface, self.own)
            if not plain.code and (example.raises or repr(plain.expected) == repr(example.expected)):
                return plain
        return example


def _subject(claim: ast.expr) -> ast.expr:
    """The value that a claim is about."""
    match claim:
        case ast.Compare(_, [ast.In() | ast.NotIn()], [inner]) | ast.Compare(inner) | ast.UnaryOp(ast.Not(), inner):
            return _subject(inner)
        case ast.Call(ast.Name("len" | "bool" | "isinstance" | "sorted" | "set"), [inner, *_]):
            return _subject(inner)
    return claim


def _checks(statement: ast.stmt, checkers: set[str]) -> bool:
    names = (last_name(node) for node in ast.walk(statement) if isinstance(node, ast.Call))
    is_called = any(name.startswith("assert") or name in _EXPECTS or name in checkers for name in names)
    return is_called or any(isinstance(node, ast.Assert) for node in ast.walk(statement))


def _raised(statement: ast.stmt) -> tuple[str, ast.stmt] | None:
    """The exception and the statement of a plain `with pytest.raises(...)`."""
    match statement:
        case ast.With([ast.withitem(ast.Call(_, [ast.Name() | ast.Attribute() as kind], []) as call, None)], [inner]):
            if last_name(call) in ("raises", "assertRaises") and isinstance(inner, ast.Expr | ast.Assign):
                return last_name(kind), inner
    return None


def _lead_up(body: Body) -> Body:
    """Earlier assertions are examples of their own, and stay only for what their calls may change."""
    kept: Body = []
    for statement in body:
        if isinstance(statement, ast.Assert):
            test = statement.test
            sides = [test.left, *test.comparators] if isinstance(test, ast.Compare) else [test]
            acting = [side for side in sides if any(isinstance(n, ast.Call | ast.NamedExpr) for n in ast.walk(side))]
            kept += [
                ast.Expr(side)
                for side in acting
                if last_name(side) not in ("approx", "len", "isinstance") or _has_inner_call(side)
            ]
        elif raised := _raised(statement):
            [quiet] = statements("with contextlib.suppress(Exception): pass")
            assert isinstance(quiet, ast.With)
            quiet.body = [raised[1]]
            kept.append(quiet)
        else:
            kept.append(statement)
    return kept


def _has_inner_call(node: ast.expr) -> bool:
    return sum(isinstance(each, ast.Call) for each in ast.walk(node)) > 1


def _without_unused_imports(earlier: Body, check: ast.stmt) -> Body:
    used = set(read_names([*earlier, check]))
    is_import = (ast.Import, ast.ImportFrom)
    return [each for each in earlier if not isinstance(each, is_import) or bound_names([each]) & {*used, "*"}]


def _simplified(body: Body) -> Body:
    """With each value that is used once written in its place."""
    body = list(body)
    for place in reversed(range(min(len(body), _LONGEST_TEST) - 1)):
        match body[place]:
            case ast.Assign([ast.Name(name)], value) if _can_move(name, value, body[:place], body[place + 1 :]):

                def filled(node: ast.AST, name: str = name, value: ast.expr = value) -> ast.AST:
                    return value if isinstance(node, ast.Name) and node.id == name else node

                body[place:] = rewritten(body[place + 1 :], filled)
    return body


def _plainer(node: ast.stmt) -> ast.stmt:
    """An example's floats have a tolerance anyway, so `approx` can go."""
    match node:
        case ast.Assert(ast.Compare(left, [ast.Eq()], [ast.Call(_, [value], []) as call])):
            if last_name(call) == "approx" and not any(isinstance(each, ast.Call) for each in ast.walk(value)):
                return ast.Assert(ast.Compare(left, [ast.Eq()], [value]))
        case ast.Assert(ast.Compare(left, [ast.Is()], [ast.Constant(None) as value])):
            return ast.Assert(ast.Compare(left, [ast.Eq()], [value]))
        case ast.Expr(ast.Call(ast.Attribute(_, "assertAlmostEqual"), [left, ast.Constant() as value], [])):
            return ast.Assert(ast.Compare(left, [ast.Eq()], [value]))
    return node


def _can_move(name: str, value: ast.expr, before: Body, rest: Body) -> bool:
    is_scoped = any(isinstance(node, _REPEATING) for node in walk(rest)) or name in read_names(before)
    if is_scoped or name in bound_names(rest) or bound_names(rest).intersection(read_names([value])):
        return False
    uses = read_names(rest).count(name)
    if isinstance(value, ast.Constant):
        return True
    if not any(isinstance(node, ast.Call | ast.Name | ast.Await) for node in ast.walk(value)):
        return uses == 1
    test = getattr(rest[0], "test", None)
    return uses == 1 and isinstance(rest[0], ast.Assert) and getattr(getattr(test, "left", test), "id", None) == name
