"""Examples for a stateful class: our own pasteable form, and LeetCode's three lists."""

import ast
import json
import re
from typing import Any

from samewise.core.errors import InputError
from samewise.core.limits import parse_python
from samewise.core.program import Example, Interface

_LISTS = re.compile(
    r'(?m)^[^\w\n[]*+(?:Input[^\w[]*+)?(\["\w++".*\])[ \t]*+\n\s*+(\[\[.*\])[ \t]*+\n'
    r"\W*+Output[^\w[]*+(\[.*\])[ \t]*+$"
)


def read_step_examples(prompt: str, interface: Interface) -> tuple[Example, ...]:
    examples = []
    for lists in _LISTS.findall(prompt):
        try:
            (created, *methods), (first, *arguments), (_, *answers) = map(json.loads, lists)
            steps = [(method, *given) for method, given in zip(methods, arguments, strict=True)]
        except (ValueError, TypeError, RecursionError):
            continue
        if created == interface.name and len(first) == len(interface.parameters) - 1:
            examples.append(Example((*first, steps), answers))
    return tuple(examples)


def parse_step_example(text: str, interface: Interface) -> Example:
    try:
        match parse_python(text.strip()).body:
            case [ast.Expr(ast.Compare(ast.List(calls), [ast.Eq()], [answers]))] if calls:
                return _example(calls, ast.literal_eval(answers))
    except (SyntaxError, ValueError, TypeError, AttributeError):
        pass
    form = f"[(it := {interface.name}(...)).first(1), it.second()] == [None, 1]"
    raise InputError(f"cannot read the example {text!r}; write it as {form}")


def _example(calls: list[Any], answers: Any) -> Example:
    def values(call: Any) -> list[Any]:
        return [ast.literal_eval(each) for each in [*call.args, *(keyword.value for keyword in call.keywords)]]

    steps = [(call.func.attr, *values(call)) for call in calls]
    return Example((*values(calls[0].func.value.value), steps), answers, from_user=True)
