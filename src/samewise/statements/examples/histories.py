"""What examples do with the objects of a class, as steps that other scenarios can be made of."""

import ast
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from samewise.core.imports import free_names
from samewise.core.limits import parse_python
from samewise.core.program import Args, Interface, Member, Parameter
from samewise.core.text import plain_statement
from samewise.statements.examples.calls import as_python_sees_it
from samewise.statements.examples.literals import UnreadableError, arguments, evaluate
from samewise.statements.examples.sessions import Step, read_sessions

_MOST = 40


class History(NamedTuple):
    given: Args
    """The constructor's arguments."""
    steps: list[tuple[Member, Args]]


def class_sessions(text: str, interface: Interface) -> Iterator[list[Step]]:
    """The doctests of each method. They often use an object that another's made, or none, so that is put first."""
    names = {member.name for member in interface.members}
    made: dict[str, ast.stmt] = {}
    needs_nothing = all(each.default for each in interface.parameters[1:])
    for steps in islice(read_sessions(as_python_sees_it(plain_statement(text))), _MOST):
        nodes = [node for step in steps[:_MOST] for node in ast.walk(step.statement)]
        owners = {ast.unparse(node.value) for node in nodes if isinstance(node, ast.Attribute) and node.attr in names}
        missing = sorted(
            name for name in free_names(nodes) & owners - {interface.name} if name in made or needs_nothing
        )
        first = [Step(made.get(name) or parse_python(f"{name} = {interface.name}()").body[0], "") for name in missing]
        for step in steps:
            match step.statement:
                case ast.Assign([ast.Name(name)], ast.Call(ast.Name(interface.name))):
                    made[name] = step.statement
        yield [*first, *steps[:_MOST]]


def read_history(statements: Iterable[ast.stmt], interface: Interface) -> History | None:
    """What they do with literals to the first object that they make. None if they make none."""
    history, variables = None, dict[str, Any]()
    constructor = Interface("function", interface.name, interface.parameters[1:])
    for statement in statements:
        calls = [node for node in ast.walk(statement) if isinstance(node, ast.Call)]
        for call in sorted(calls, key=lambda node: (node.end_lineno or 0, node.end_col_offset or 0)):
            with suppress(UnreadableError):
                if history is None and getattr(call.func, "id", None) == interface.name:
                    history = History(arguments(call, constructor, variables), [])
                elif isinstance(call.func, ast.Attribute) and (
                    step := _step(call, call.func.attr, interface, variables)
                ):
                    history = history or History((), [])
                    history.steps.append(step)
        with suppress(UnreadableError):
            match statement:
                case ast.Assign([ast.Name(name)], value):
                    variables[name] = evaluate(value, variables)
                case ast.Assign([ast.Attribute(ast.Name(), name)], value) if history and not name.startswith("_"):
                    setter = Member(f"{name}=", f"it.{name} = {{}}", (Parameter(name),), False)
                    history.steps.append((setter, (evaluate(value, variables),)))
    return history


def _step(call: ast.Call, name: str, interface: Interface, variables: dict[str, Any]) -> tuple[Member, Args] | None:
    for member in interface.members:
        if member.name == name and len(member.parameters) == len(call.args) + len(call.keywords):
            with suppress(UnreadableError):
                return member, arguments(call, Interface("function", name, member.parameters), variables)
    return None
