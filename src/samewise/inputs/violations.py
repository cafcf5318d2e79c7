"""Arguments that break one rule which the statement says must be enforced: "raises ValueError if `df` is empty"."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from samewise.core.program import Args, Parameter
from samewise.core.values import Record

_RAISES = re.compile(r"\b[A-Z]\w*(?:Error|Exception)\b|(?i:\braises? (?:the |an )?(?:exception|error))")
_CLAUSE_END = re.compile(r"(?<=[\w)'\"]\.)\s|\n\s*(?:\n|[-*] |[A-Z]\w*:)")
_LONGEST = 6000


def violations(statement: str, parameters: Sequence[Parameter], args: Args) -> Iterator[Args]:
    """`args` are legal, and as the programs get them. Each input that is given differs from them in one argument."""
    prose = statement[:_LONGEST].partition(">>>")[0]
    for clause in (each for each in _CLAUSE_END.split(prose) if _RAISES.search(each)):
        named = [at for at, each in enumerate(parameters) if re.search(rf"\b{re.escape(each.name)}\b", clause)]
        for sign, violate in _VIOLATIONS.items():
            if re.search(sign, clause, re.IGNORECASE):
                # A clause that names no parameter speaks of the first that can break its rule.
                broken = [(at, bad) for at in named or range(len(args)) if at < len(args) for bad in violate(args[at])]
                for place, bad in broken if named else [each for each in broken if each[0] == broken[0][0]]:
                    yield (*args[:place], bad, *args[place + 1 :])


def _columns(value: Any) -> dict[Any, Any] | None:
    is_frame = isinstance(value, Record) and value.name == "pandas.DataFrame"
    return value.fields["data"] if is_frame else None


def _of_another_type(value: Any) -> Iterator[Any]:
    yield 123 if isinstance(value, str) else "text"


def _emptied(value: Any) -> Iterator[Any]:
    if _columns(value) is not None:
        yield Record(value.name, {})
    elif isinstance(value, Record) and value.name == "numpy.array":
        yield Record(value.name, value.fields | {"object": []})
    elif isinstance(value, str | list | tuple | dict | set):
        yield type(value)()


def _without_its_keys(value: Any) -> Iterator[Any]:
    if columns := _columns(value):
        yield Record(value.name, {"data": {f"other {at}": cells for at, cells in enumerate(columns.values())}})
    elif isinstance(value, dict) and value:
        yield {"other": next(iter(value.values()))}
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        yield from ([each] for each in _without_its_keys(value[0]))


def _with_text(value: Any) -> Iterator[Any]:
    if columns := _columns(value):
        yield Record(value.name, {"data": {name: ["text"] * len(cells) for name, cells in columns.items()}})
    elif isinstance(value, list) and value and type(value[0]) in (int, float):
        yield ["text", *value[1:]]
    elif isinstance(value, list) and value and isinstance(value[0], list):
        yield from ([row, *value[1:]] for row in _with_text(value[0]))


def _shorter(value: Any) -> Iterator[Any]:
    if isinstance(value, list) and value:
        yield value[:-1]


def _negative(value: Any) -> Iterator[Any]:
    if type(value) in (int, float):
        yield type(value)(-1)


def _zero(value: Any) -> Iterator[Any]:
    if type(value) in (int, float):
        yield type(value)(0)


_VIOLATIONS: dict[str, Callable[[Any], Iterator[Any]]] = {
    r"\b(?:is|are) not (?:an?|of (?:the )?type|an instance of) (?!valid|file|dir|pos)": _of_another_type,
    r"(?<!non-)(?<!not )\bempty\b(?! (?:file|dir))": _emptied,
    r"(?:missing|lacks?|does not (?:have|contain)).{0,40}\b(?:column|key)|\b(?:column|key).{0,40}"
    r"(?:missing|not (?:exist|found|present|in)\b)": _without_its_keys,
    r"non-?numeric|not (?:all )?numeric|not a number": _with_text,
    r"(?:different|same|equal|mismatch\w*) (?:lengths?|sizes?)|lengths?.{0,40}(?:match|differ)": _shorter,
    r"negative|positive|less than (?:or equal to )?(?:0|1|zero)\b": _negative,
    r"not (?:a )?positive|non-positive|less than (?:1|or equal to (?:0|zero))\b": _zero,
}
