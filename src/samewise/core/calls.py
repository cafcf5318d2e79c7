"""How an input's values are passed: by place or by name, spread out, or to a function that a call returned."""

from collections.abc import Container, Sequence
from typing import Any, NamedTuple

from samewise.core.program import Parameter
from samewise.core.values import Source


class Call(NamedTuple):
    positional: list[Any]
    keywords: dict[str, Any]


def calls_for(parameters: Sequence[Parameter], args: Sequence[Any], by_name: Container[str] = ()) -> list[Call]:
    """The call of the entry point, and then one for each function that is returned and called in turn."""
    calls = [Call([], {}) for _ in range(1 + (parameters[-1].call if parameters else 0))]
    for parameter, value in zip(parameters, args, strict=False):
        positional, keywords = calls[parameter.call]
        if parameter.stars == "*":
            positional += value
        elif parameter.stars == "**":
            keywords |= value
        elif parameter.keyword_only or parameter.name in by_name:
            keywords[parameter.name] = value
        else:
            positional.append(value)
    calls[-1].positional.extend(args[len(parameters) :])
    return calls


def are_all_positional(parameters: Sequence[Parameter]) -> bool:
    return not any(each.keyword_only or each.stars or each.call for each in parameters)


def repeated_callbacks(steps: Sequence[Sequence[Any]]) -> list[Source]:
    """Those that several steps on an object pass. Each is one function, so what is registered can be removed again."""
    given = [each for _, _, *values in steps for each in values if isinstance(each, Source)]
    return [each for each in dict.fromkeys(given) if each.text.startswith("lambda") and given.count(each) > 1]
