"""Rewrites one test, with its fixtures, set-up, helpers and parameters, as steps that stand alone."""

import ast
import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from samewise.emitted_tests.differences import rescope
from samewise.programs.outline import Function, is_bare_constant
from samewise.repositories.suite import inlining
from samewise.repositories.suite.collecting import CollectedTest
from samewise.repositories.suite.fixtures import Fixture, fixtures_of, marks_of
from samewise.repositories.suite.modules import Found, SuiteModule
from samewise.repositories.suite.parameters import Axis, axis_of, axis_of_mark
from samewise.repositories.suite.usage import Usage, assignment, bound_by, last_name, names_in

_SELF = ("self", "cls")
_SET_UP = ("setUpClass", "setUpTestData", "setup_class", "setUp", "asyncSetUp", "setup_method", "setup")
_TEAR_DOWN = ("teardown", "teardown_method", "asyncTearDown", "tearDown", "teardown_class", "tearDownClass")
_MOST_INLINED = 30
_CASE = ("import unittest", "self = unittest.TestCase()")


def usages_of(test: CollectedTest) -> Iterator[Usage]:
    """One for each set of parameters."""
    return _Rewriter(test).usages()


class _Rewriter:
    def __init__(self, test: CollectedTest) -> None:
        self._test = test
        self._needs: dict[SuiteModule, set[str]] = defaultdict(set)
        self._taken = names_in([test.function.node]) | set(test.module.bindings)
        self._attributes: dict[str, str] = {}
        self._inlined = 0

    def usages(self) -> Iterator[Usage]:
        function = self._copy(self._test.function)
        marks = marks_of(self._test)
        axes = [
            axis
            for module, mark in marks
            if isinstance(mark, ast.Call) and last_name(mark) == "parametrize" and (axis := axis_of_mark(mark, module))
        ]
        given = {name for axis in axes for name in axis.names}
        body = self._decorated(function, [each for each in function.body if not is_bare_constant(each)])
        body = self._with_set_up(self._helpers_inlined(body, self._test.function.module))
        fixtures = fixtures_of(self._test, inlining.parameters(function), given)
        self._taken |= given | {each.name for each in fixtures}
        for fixture in reversed(fixtures):
            body = self._with_fixture(fixture, body, axes)
        body = self._without_self(body)
        rescope(body, as_function=False)
        steps = [*(_CASE if not names_in(body).isdisjoint(_SELF) else ()), *map(ast.unparse, body)]
        for rows in _combinations(axes):
            needs = {module: set(names) for module, names in self._needs.items()}
            values: list[str] = []
            for axis, row in zip(axes, rows, strict=True):
                needs.setdefault(axis.module, set()).update(names_in(row))
                values += map(ast.unparse, map(assignment, axis.names, row))
            modules = dict.fromkeys([*self._test.module.conftests, *reversed(needs)])
            header = dict.fromkeys(step for module in modules for step in module.header(needs.get(module, ())))
            whole = (*header, *values, *steps)
            is_about_its_file = "import os" not in header and any("os.path.abspath(" in step for step in whole)
            yield Usage(("import os", *whole) if is_about_its_file else whole, self._test.name)

    def _copy(self, found: Found) -> Any:
        """A copy of a member or a function, whose names are noted as needed from its module."""
        node = found.module.standalone(found.node)
        parts, own = [node], set()
        if isinstance(node, Function):
            node.decorator_list = [each for each in node.decorator_list if _wraps_the_call(each)]
            own = bound_by(node.body) | set(inlining.parameters(node))
            if found.node not in found.module.statements and node.args.args and node.args.args[0].arg in _SELF:
                del node.args.args[0]
        self._needs[found.module] |= names_in(parts) - own
        return node

    def _decorated(self, function: Function, body: list[ast.stmt]) -> list[ast.stmt]:
        """`@patch(...)` and its like are context managers too. Each patch's mock is a parameter, innermost first."""
        for mark in reversed(function.decorator_list):
            target = None
            if isinstance(mark, ast.Call) and _gives_a_mock(mark) and function.args.args:
                target = ast.Name(function.args.args.pop(0).arg, ast.Store())
            body = [ast.With([ast.withitem(mark, target)], body or [ast.Pass()], lineno=0)]
        defaults = zip(reversed(function.args.args), reversed(function.args.defaults), strict=False)
        return [*(assignment(name.arg, value) for name, value in defaults), *body]

    def _with_set_up(self, body: list[ast.stmt]) -> list[ast.stmt]:
        before, after = (
            [each for name in names for each in self._member_body(name)] for names in (_SET_UP, _TEAR_DOWN)
        )
        return [*before, *body, *after]

    def _member_body(self, name: str, level: int = 0) -> list[ast.stmt]:
        found = self._test.members.get(name, [])[level:]
        if (
            not found
            or not isinstance(found[0].node, Function)
            or any(map(_is_fixture_mark, found[0].node.decorator_list))
        ):
            return []
        body = []
        for node in inlining.around(self._copy(found[0]), None, [], self._taken):
            is_inherited = isinstance(node, ast.Expr) and last_name(node.value) == name
            body += self._member_body(name, level + 1) if is_inherited else [node]
        return self._helpers_inlined(body, found[0].module)

    def _with_fixture(self, fixture: Fixture, body: list[ast.stmt], axes: list[Axis]) -> list[ast.stmt]:
        function = self._copy(fixture.found)
        if "request" in inlining.parameters(function):
            value = inlining.unused(f"{fixture.name}_param", self._taken)
            function = _Request(value).visit(function)
            for axis in axes:  # An indirect parameter goes to the fixture of its name.
                axis.names[:] = [value if name == fixture.name else name for name in axis.names]
            if fixture.params is not None and not any(value in axis.names for axis in axes):
                axes.append(axis_of([value], fixture.params, fixture.found.module))
        return inlining.around(function, None if fixture.is_unnamed else fixture.name, body, self._taken)

    def _helpers_inlined(self, block: list[ast.stmt], module: SuiteModule) -> list[ast.stmt]:
        """A helper that asserts would hide the values that it compares, so it is written out."""
        result = []
        for node in block:
            if isinstance(node, ast.For | ast.With | ast.If | ast.Try):
                node.body = self._helpers_inlined(node.body, module) or [ast.Pass()]
            call = node.value if isinstance(node, ast.Expr) else None
            if isinstance(call, ast.Call) and (helper := self._helper(call.func, module)):
                self._inlined += 1
                if (body := inlining.called(self._copy(helper), call, self._taken)) is not None:
                    result += self._helpers_inlined(body, helper.module)
                    continue
            result.append(node)
        return result

    def _helper(self, callee: ast.expr, module: SuiteModule) -> Found | None:
        if isinstance(callee, ast.Attribute) and getattr(callee.value, "id", None) in _SELF:
            found = self._test.members.get(callee.attr, [None])[0]
        else:
            found = module.resolve(callee) if isinstance(callee, ast.Name) else None
        return found if found and isinstance(found.node, ast.FunctionDef) and self._inlined < _MOST_INLINED else None

    def _without_self(self, body: list[ast.stmt]) -> list[ast.stmt]:
        """Attributes of the test's instance become variables, and the members that are used come first."""
        if not self._test.classes:
            return body
        self._taken |= names_in(body)
        stored = {last_name(node) for each in body for node in ast.walk(each) if _is_attribute_of_self(node, ast.Store)}
        unbinder = _Unbinder({*stored, *self._test.members}, self._attributes, self._taken)
        body = [unbinder.visit(each) for each in body]
        members: dict[str, tuple[int, ast.stmt]] = {}
        while waiting := [name for name in self._attributes if name in self._test.members and name not in members]:
            for name in waiting:
                found = self._test.members[name][0]
                member = self._copy(found)
                if isinstance(member, Function | ast.ClassDef):
                    member.name = self._attributes[name]
                elif isinstance(value := getattr(member, "value", None), ast.expr):
                    if isinstance(value, ast.Call) and last_name(value) == "staticmethod":
                        value = value.args[0]
                    inlining.rename(
                        [value],
                        {
                            e: unbinder.variable(e)
                            for e in sorted(names_in([value]))
                            if e != name and e in self._test.members
                        },
                    )
                    member = assignment(self._attributes[name], value)
                members[name] = found.node.lineno, unbinder.visit(member)
        return [*(member for _, member in sorted(members.values(), key=lambda each: each[0])), *body]


class _Unbinder(ast.NodeTransformer):
    """Turns `self.name` into a variable, for those names."""

    def __init__(self, names: set[str], variables: dict[str, str], taken: set[str]) -> None:
        self._names, self._variables, self._taken = names, variables, taken

    def variable(self, name: str) -> str:
        if name not in self._variables:
            self._variables[name] = inlining.unused(name.lstrip("_") or name, self._taken)
        return self._variables[name]

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        if _is_attribute_of_self(node, ast.expr_context) and node.attr in self._names:
            return ast.Name(self.variable(node.attr), getattr(node, "ctx", ast.Load()))
        return self.generic_visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
        if any(each.arg in _SELF for each in node.args.args):
            return node
        stored = {getattr(each, "attr", "") for each in ast.walk(node) if _is_attribute_of_self(each, ast.Store)}
        self._names |= stored
        self.generic_visit(node)
        if stored:
            node.body.insert(0, ast.Nonlocal([self.variable(name) for name in sorted(stored)]))
        return node


class _Request(ast.NodeTransformer):
    """Takes pytest's `request` out of a fixture."""

    def __init__(self, value: str) -> None:
        self._value = value

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        return ast.Name(self._value, ast.Load()) if ast.unparse(node) == "request.param" else self.generic_visit(node)

    def visit_Expr(self, node: ast.Expr) -> Any:
        return ast.Pass() if last_name(node.value) == "addfinalizer" else self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> Any:
        return None if node.arg == "request" else node


def _combinations(axes: Sequence[Axis]) -> Iterator[tuple[list[ast.expr], ...]]:
    """Every row of each axis comes early, since a long product is seldom run to its end."""
    sizes = [len(axis.rows) for axis in axes]
    diagonal = [tuple(place % size for size in sizes) for place in range(max(sizes, default=1))] if all(sizes) else []
    seen = set(diagonal)
    for places in itertools.chain(diagonal, (e for e in itertools.product(*map(range, sizes)) if e not in seen)):
        yield tuple(axis.rows[place] for axis, place in zip(axes, places, strict=True))


def _is_attribute_of_self(node: ast.AST, use: type[ast.expr_context]) -> bool:
    if not isinstance(node, ast.Attribute) or getattr(node.value, "id", None) not in _SELF:
        return False
    return isinstance(getattr(node, "ctx", ast.Load()), use)


def _is_fixture_mark(mark: ast.expr) -> bool:
    return last_name(mark) in ("fixture", "yield_fixture")


def _wraps_the_call(mark: ast.expr) -> bool:
    """Whether a decorator changes what happens in the function, rather than how it is collected or bound."""
    is_about_collecting = "mark." in ast.unparse(getattr(mark, "func", mark)) or last_name(mark).startswith("skip")
    is_about_binding = last_name(mark) in ("staticmethod", "classmethod", "expectedFailure")
    return not (is_about_collecting or is_about_binding or _is_fixture_mark(mark))


def _gives_a_mock(mark: ast.Call) -> bool:
    name = ast.unparse(mark.func)
    without_new = 1 if name.endswith("patch") else 2 if name.endswith("patch.object") else None
    return len(mark.args) == without_new and not any(each.arg == "new" for each in mark.keywords)
