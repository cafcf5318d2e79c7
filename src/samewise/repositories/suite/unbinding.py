"""Takes `self` out of a test method: attributes become variables, and the members that it uses come first."""

import ast
from collections.abc import Callable
from typing import Any

from samewise.programs.outline import Function
from samewise.repositories.suite import inlining
from samewise.repositories.suite.collecting import Members
from samewise.repositories.suite.modules import Found
from samewise.repositories.suite.usage import assignment, last_name, names_in

SELF = ("self", "cls")


def without_self(
    body: list[ast.stmt], members: Members, copy: Callable[[Found], Any], taken: set[str]
) -> list[ast.stmt]:
    """`copy` gives a member as a statement that stands alone."""
    taken |= names_in(body)
    stored = {last_name(node) for each in body for node in ast.walk(each) if _is_attribute_of_self(node, ast.Store)}
    unbinder = _Unbinder({*stored, *members}, {name for name in members if _is_property(members[name][0])}, taken)
    body = [unbinder.visit(each) for each in body]
    used: dict[str, tuple[int, ast.stmt]] = {}
    while waiting := [name for name in unbinder.variables if name in members and name not in used]:
        for name in waiting:
            member = copy(found := members[name][0])
            if isinstance(member, Function | ast.ClassDef):
                member.name = unbinder.variable(name)
            elif isinstance(value := getattr(member, "value", None), ast.expr):
                if isinstance(value, ast.Call) and last_name(value) == "staticmethod":
                    value = value.args[0]
                others = sorted(names_in([value]) & members.keys() - {name})
                inlining.rename([value], {each: unbinder.variable(each) for each in others})
                member = assignment(unbinder.variable(name), value)
            used[name] = found.node.lineno, unbinder.visit(member)
    return [*(member for _, member in sorted(used.values(), key=lambda each: each[0])), *body]


class _Unbinder(ast.NodeTransformer):
    """Turns `self.name` into a variable, for those names, or into a call for a property."""

    def __init__(self, names: set[str], properties: set[str], taken: set[str]) -> None:
        self._names, self._properties, self._taken = names, properties, taken
        self.variables: dict[str, str] = {}

    def variable(self, name: str) -> str:
        if name not in self.variables:
            self.variables[name] = inlining.unused(name.lstrip("_") or name, self._taken)
        return self.variables[name]

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        if _is_attribute_of_self(node, ast.expr_context) and node.attr in self._names:
            variable = ast.Name(self.variable(node.attr), getattr(node, "ctx", ast.Load()))
            return ast.Call(variable, [], []) if node.attr in self._properties else variable
        return self.generic_visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
        if any(each.arg in SELF for each in node.args.args):
            return node
        stored = {getattr(each, "attr", "") for each in ast.walk(node) if _is_attribute_of_self(each, ast.Store)}
        self._names |= stored
        self.generic_visit(node)
        if stored:
            node.body.insert(0, ast.Nonlocal([self.variable(name) for name in sorted(stored)]))
        return node


def _is_property(found: Found) -> bool:
    return any(last_name(mark).endswith("property") for mark in getattr(found.node, "decorator_list", ()))


def _is_attribute_of_self(node: ast.AST, use: type[ast.expr_context]) -> bool:
    match node:
        case ast.Attribute(ast.Name(name) | ast.Attribute(ast.Name(name), "__class__")) if name in SELF:
            return isinstance(getattr(node, "ctx", ast.Load()), use)
        case ast.Attribute(ast.Call(ast.Name("type"), [ast.Name("self")])):
            return isinstance(getattr(node, "ctx", ast.Load()), use)
    return False
