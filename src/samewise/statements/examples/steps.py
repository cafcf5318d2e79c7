"""Examples for a stateful class: our own pasteable form, and LeetCode's three lists."""

import ast
import re
from collections.abc import Iterator

from samewise.core.program import Example, Interface
from samewise.statements.examples.literals import UnreadableError, evaluate, expression, value_at

_LISTS = re.compile(
    r'(?m)^[^\w\n[]*+(?:Input[^\w[]*+)?(\["\w++".*\])[ \t]*+\n\s*+(\[\[.*\])[ \t]*+\n'
    r"\W*+Output[^\w[]*+(\[.*\])[ \t]*+$"
)


def read_steps(prompt: str, interface: Interface) -> Iterator[Example]:
    for lists in _LISTS.findall(prompt):
        try:
            (created, *methods), (first, *arguments), (_, *answers) = (value_at(each, 0)[0] for each in lists)
            steps = [(method, *given) for method, given in zip(methods, arguments, strict=True)]
        except (ValueError, TypeError):
            continue
        if created == interface.name and len(first) == len(interface.parameters) - 1:
            yield Example((*first, steps), answers)


def parse_steps(text: str) -> Example:
    """`[(it := Box(2)).put(1), it.take()] == [None, 1]`"""
    match expression(text):
        case ast.Compare(
            ast.List([ast.Call(ast.Attribute(ast.NamedExpr(value=ast.Call() as created))), *_] as calls),
            [ast.Eq()],
            [answers],
        ):
            whole = ast.Tuple([*_arguments(created), ast.List(list(map(_step, calls)))])
            return Example(evaluate(whole, typed=True), evaluate(answers, typed=True))
    raise UnreadableError("it is not a list of calls with a list of their answers")


def _step(call: ast.expr) -> ast.expr:
    if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute)):
        raise UnreadableError("it lists something that is not a call of a method")
    return ast.Tuple([ast.Constant(call.func.attr), *_arguments(call)])


def _arguments(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(keyword.value for keyword in call.keywords)]
