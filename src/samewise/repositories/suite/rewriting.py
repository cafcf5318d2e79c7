"""Rewrites one test, with its fixtures, set-up, helpers and parameters, as steps that stand alone."""

import ast
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from samewise.emitted_tests.differences import rescope
from samewise.programs.outline import Function, is_bare_constant
from samewise.repositories.suite import inlining
from samewise.repositories.suite.collecting import CollectedTest
from samewise.repositories.suite.fixtures import Fixture, asked_by_name, fixtures_of
from samewise.repositories.suite.marks import Mark, gives_a_mock, is_context_manager, marks_of
from samewise.repositories.suite.modules import Found, SuiteModule, is_fixture
from samewise.repositories.suite.parameters import Axis, axes_of_hooks, axes_of_marks, axis_of
from samewise.repositories.suite.requests import WithoutRequest
from samewise.repositories.suite.unbinding import SELF, without_self
from samewise.repositories.suite.usage import Usage, assignment, bound_by, last_name, names_in

_SET_UP = ("setUpClass", "setUpTestData", "setup_class", "setUp", "asyncSetUp", "setup_method", "setup")
_TEAR_DOWN = ("teardown", "teardown_method", "asyncTearDown", "tearDown", "teardown_class", "tearDownClass")
_MOST_INLINED = 30
_CASE = ("import unittest", "self = unittest.TestCase()")
_OUR_MODULES = re.compile(r"(?<![\w.])(os|pathlib|datetime|decimal|fractions)\.")
"""Those that rewriting brings in."""


def usages_of(test: CollectedTest) -> Iterator[Usage]:
    """One for each set of parameters."""
    return _Rewriter(test).usages()


class _Rewriter:
    def __init__(self, test: CollectedTest) -> None:
        self._test = test
        self._needs: dict[SuiteModule, set[str]] = defaultdict(set)
        self._taken = names_in([test.function.node]) | set(test.module.bindings)
        self._inlined = 0

    def usages(self) -> Iterator[Usage]:
        test, marks = self._test, marks_of(self._test)
        function = self._copy(test.function)
        body = self._decorated(function, marks)
        asked = inlining.parameters(function)
        axes = axes_of_marks(marks, asked)
        given = {name for axis in axes for name in axis.names}
        by_name = asked_by_name(test, [test.function.node, *(mark for _, mark in marks)])
        fixtures = fixtures_of(test, [*asked, *by_name], given, marks)
        axes += axes_of_hooks(test, {*asked, *(name for each in fixtures for name in each.needs)} - given)
        self._taken |= {name for axis in axes for name in axis.names} | {each.name for each in fixtures}
        if not {"request", "pytestconfig"}.isdisjoint({*asked} - given):
            body = list(map(WithoutRequest(test.name, fixtures=by_name).visit, body))
        body = self._with_set_up(self._helpers_inlined(body, test.function))
        for fixture in reversed(fixtures):
            body = self._with_fixture(fixture, body, axes)
        if test.classes:
            body = without_self(body, test.members, self._copy, self._taken)
        rescope(body, as_function=False)
        steps = [*(_CASE if not names_in(body).isdisjoint(SELF) else ()), *map(ast.unparse, body)]
        for rows in _combinations(axes):
            needs = {module: set(names) for module, names in self._needs.items()}
            values: list[str] = []
            for axis, row in zip(axes, rows, strict=True):
                needs.setdefault(axis.module, set()).update(names_in(row))
                values += (ast.unparse(axis.module.standalone(e)) for e in map(assignment, axis.names, row))
            modules = dict.fromkeys([*test.module.conftests, *reversed(needs)])
            header = dict.fromkeys(step for module in modules for step in module.header(needs.get(module, ())))
            yield Usage(self._with_our_imports((*header, *values, *steps)), test.name)

    @staticmethod
    def _with_our_imports(steps: tuple[str, ...]) -> tuple[str, ...]:
        text = "\n".join(steps)
        used = sorted(set(_OUR_MODULES.findall(text)))
        missing = [name for name in used if not re.search(rf"\b(?:import|as|for) {name}\b|\b{name} = ", text)]
        return (*(f"import {name}" for name in missing), *steps)

    def _copy(self, found: Found) -> Any:
        """A copy of a member or a function, whose names are noted as needed from its module."""
        node = found.module.standalone(found.node)
        own = set()
        if isinstance(node, Function):
            node.decorator_list = [each for each in node.decorator_list if last_name(each).endswith("contextmanager")]
            own = bound_by(node.body) | set(inlining.parameters(node))
            if found.node not in found.module.statements and node.args.args and node.args.args[0].arg in SELF:
                del node.args.args[0]
        self._needs[found.module] |= names_in([node]) - own
        return node

    def _decorated(self, function: Function, marks: Sequence[Mark]) -> list[ast.stmt]:
        """The body, within `@patch(...)` and its like. Each patch's mock is a parameter, innermost first."""
        body = [each for each in function.body if not is_bare_constant(each)]
        for node in inlining.own_nodes(body):
            if isinstance(node, ast.Return):  # It skips the rest, which may as well be tried.
                node.__class__, node.value = ast.Expr, node.value or ast.Constant(None)  # type: ignore[assignment]
        own = len(getattr(self._test.function.node, "decorator_list", ()))
        for module, mark in (*reversed(marks[:own]), *reversed(marks[own:])):
            if is_context_manager(module, mark):
                self._needs[module] |= names_in([mark])
                target = None
                if isinstance(mark, ast.Call) and gives_a_mock(mark) and function.args.args:
                    target = ast.Name(function.args.args.pop(0).arg, ast.Store())
                body = [ast.With([ast.withitem(module.standalone(mark), target)], body or [ast.Pass()], lineno=0)]
        defaults = zip(reversed(function.args.args), reversed(function.args.defaults), strict=False)
        return [*(assignment(name.arg, value) for name, value in defaults), *body]

    def _with_set_up(self, body: list[ast.stmt]) -> list[ast.stmt]:
        before, after = (
            [each for name in names for each in self._member_body(name)] for names in (_SET_UP, _TEAR_DOWN)
        )
        return _contexts_entered([*before, *body, *after])

    def _member_body(self, name: str) -> list[ast.stmt]:
        found = self._test.members.get(name, [None])[0]
        if not found or not isinstance(found.node, Function) or is_fixture(found.node):
            return []
        return self._helpers_inlined(inlining.around(self._copy(found), None, [], self._taken), found)

    def _with_fixture(self, fixture: Fixture, body: list[ast.stmt], axes: list[Axis]) -> list[ast.stmt]:
        function = self._copy(fixture.found)
        if not {"request", "pytestconfig"}.isdisjoint(fixture.needs):
            value = inlining.unused(f"{fixture.name}_param", self._taken)
            for axis in axes:  # An indirect parameter goes to the fixture of its name.
                axis.names[:] = [value if name == fixture.name else name for name in axis.names]
            if fixture.params is not None and not any(value in axis.names for axis in axes):
                axes.append(axis_of([value], fixture.params, fixture.found.module))
            parameter = value if any(value in axis.names for axis in axes) else None
            WithoutRequest(self._test.name, parameter=parameter, fixtures=fixture.needs_by_name).visit(function)
            function.args.args += [ast.arg(name) for name in fixture.needs_by_name if name not in fixture.needs]
        return inlining.around(function, None if fixture.is_unnamed else fixture.name, body, self._taken)

    def _helpers_inlined(self, block: list[ast.stmt], caller: Found) -> list[ast.stmt]:
        """A helper that asserts would hide the values that it compares, so it is written out."""
        result = []
        for node in block:
            if isinstance(node, ast.For | ast.With | ast.If | ast.Try):
                node.body = self._helpers_inlined(node.body, caller) or [ast.Pass()]
            call = node.value if isinstance(node, ast.Expr) else None
            call = call.value if isinstance(call, ast.Await) else call
            if isinstance(call, ast.Call) and (helper := self._helper(call, caller)):
                self._inlined += 1
                if (body := inlining.called(self._copy(helper), call, self._taken)) is not None:
                    result += self._helpers_inlined(body, helper)
                    continue
            elif isinstance(call, ast.Call) and _is_inherited(call, caller):
                continue  # It goes to unittest's own, which does nothing.
            result.append(node)
        return result

    def _helper(self, call: ast.Call, caller: Found) -> Found | None:
        members = self._test.members.get(last_name(call), [])
        if _is_inherited(call, caller):
            found = next(iter(members[members.index(caller) + 1 :]), None) if caller in members else None
            call.args = [each for each in call.args if getattr(each, "id", None) not in SELF]
        elif isinstance(call.func, ast.Attribute) and getattr(call.func.value, "id", None) in SELF:
            found = next(iter(members), None)
        else:
            found = caller.module.resolve(call.func) if isinstance(call.func, ast.Name | ast.Attribute) else None
        return found if found and isinstance(found.node, Function) and self._inlined < _MOST_INLINED else None


def _is_inherited(call: ast.Call, caller: Found) -> bool:
    """Whether it calls the method that the caller overrides: `super().setUp()` or `Base.setUp(self)`."""
    if not isinstance(call.func, ast.Attribute) or call.func.attr != getattr(caller.node, "name", None):
        return False
    return last_name(call.func.value) == "super" or any(getattr(each, "id", None) in SELF for each in call.args[:1])


def _contexts_entered(block: list[ast.stmt]) -> list[ast.stmt]:
    """unittest's `enterContext` becomes `with`, so that it does not outlast the test."""
    for place, node in enumerate(block):
        match node:
            case ast.Expr(ast.Call(_, [manager]) as call) | ast.Assign(_, ast.Call(_, [manager]) as call):
                if last_name(call) in ("enterContext", "enterClassContext"):
                    item = ast.withitem(manager, getattr(node, "targets", [None])[0])
                    rest = _contexts_entered(block[place + 1 :]) or [ast.Pass()]
                    return [*block[:place], ast.With([item], rest, lineno=0)]
    return block


def _combinations(axes: Sequence[Axis]) -> Iterator[tuple[list[ast.expr], ...]]:
    """Every row of each axis comes early, since a long product is seldom run to its end."""
    sizes = [len(axis.rows) for axis in axes]
    diagonal = [tuple(place % size for size in sizes) for place in range(max(sizes, default=1))] if all(sizes) else []
    seen = set(diagonal)
    for places in itertools.chain(diagonal, (e for e in itertools.product(*map(range, sizes)) if e not in seen)):
        yield tuple(axis.rows[place] for axis, place in zip(axes, places, strict=True))
