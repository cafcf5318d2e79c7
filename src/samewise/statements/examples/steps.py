"""Examples for a class that are written as LeetCode's three lists: of methods, of arguments and of answers."""

import re
from collections.abc import Iterator

from samewise.core.calls import Call
from samewise.core.display import show_call
from samewise.core.program import Example, Interface
from samewise.statements.examples.literals import value_at

_LISTS = re.compile(
    r'(?m)^[^\w\n[]*+(?:Input[^\w[]*+)?(\["\w++".*\])[ \t]*+\n\s*+(\[\[.*\])[ \t]*+\n'
    r"\W*+Output[^\w[]*+(\[.*\])[ \t]*+$"
)


def read_steps(prompt: str, interface: Interface) -> Iterator[Example]:
    for lists in _LISTS.findall(prompt):
        try:
            (created, *methods), (first, *arguments), (_, *answers) = (value_at(each, 0)[0] for each in lists)
            calls = [f"{method}{show_call(Call(given, {}))}" for method, given in zip(methods, arguments, strict=True)]
        except (ValueError, TypeError):
            continue
        if created == interface.name and all(str(method).isidentifier() for method in methods):
            made = f"it = {created}{show_call(Call(first, {}))}"
            yield Example((), answers, code=f"{made}\n[{', '.join(f'it.{call}' for call in calls)}]")
