"""Names a test by the behaviour that it pins: `test_median_raises_value_error_for_empty_numbers`."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from samewise.core.display import show_input
from samewise.core.encoding import decode
from samewise.core.limits import parse_python
from samewise.core.program import Interface
from samewise.core.trace import Trace
from samewise.core.values import Drained, Record
from samewise.emitted_tests.choosing import Pin

_LONGEST, _LONGEST_WORD, _MOST_ITEMS = 80, 24, 4
_DOINGS = {
    "files": "changes_files",
    "requests": "sends_a_request",
    "commands": "runs_a_command",
    "arguments": "changes_its_argument",
    "output": "prints",
    "logs": "logs",
    "warnings": "warns",
}


def titles(interface: Interface, pins: Iterable[Pin]) -> Iterator[str]:
    """A different one for each."""
    taken: set[str] = set()
    for pin in pins:
        title = stem = _words(f"test_{_title(interface, pin)}")[:_LONGEST].rstrip("_")
        number = 1
        while title in taken:
            number += 1
            title = f"{stem}_case_{number}"
        taken.add(title)
        yield title


def _title(interface: Interface, pin: Pin) -> str:
    scenario = pin.case.scenario
    if interface.kind == "script":
        outcome = f"prints_{_text(str(decode(pin.trace.text)))}" if pin.trace.kind == "value" else "fails"
        return f"script_{outcome}_for_{_text(str(scenario.args[0]))}"
    if scenario.code or interface.kind == "class":
        *earlier, last = _called(scenario.code or show_input(interface, scenario.args)) or [interface.name]
        if last == "it":
            return f"{interface.name}_can_be_created"
        earlier = [name for name in earlier if name != interface.name or interface.kind != "class"]
        after = "on_a_later_call" if last in earlier else f"after_{'_and_'.join(dict.fromkeys(earlier[-2:]))}"
        return f"{last}_{_outcome(pin.trace)}_{after if earlier else ''}"
    given = [_given(each.name, value) for each, value in zip(interface.parameters[:2], scenario.args, strict=False)]
    return f"{interface.name}_{_outcome(pin.trace)}_{'for_' if given else ''}{'_and_'.join(given)}"


def _called(code: str) -> list[str]:
    """What each statement calls or reads, outermost."""
    values = (getattr(each, "value", None) for each in parse_python(code).body)
    calls = (value.func if isinstance(value, ast.Call) else value for value in values)
    return [name for call in calls if (name := getattr(call, "attr", None) or getattr(call, "id", ""))]


def _outcome(trace: Trace) -> str:
    if trace.kind != "value":
        return f"raises_{trace.text}"
    doing = next((words for name, words in _DOINGS.items() if trace.aspect(name)), None)
    return doing if doing and trace.text == "null" else f"returns_{_value(decode(trace.text))}"


def _value(value: Any) -> str:
    match value:
        case bool() | None:
            return str(value)
        case int() | float():
            return _number(value)
        case str():
            return _text(value)
        case Record(name):
            return name.rpartition(".")[2]
        case Drained(items):
            return _items(len(items))
        case list() | tuple() if _is_short(value):
            return "_".join(map(_value, value))
        case list() | tuple() | dict() | frozenset() | set() | bytes():
            return _items(len(value)) if value else f"empty_{type(value).__name__.removeprefix('frozen')}"
    return type(value).__name__


def _given(name: str, value: Any) -> str:
    if isinstance(value, list | tuple) and _is_short(value):
        return f"{name}_{_value(value)}"
    if isinstance(value, list | tuple | dict | set | frozenset):
        return f"{name}_of_{_items(len(value))}" if value else f"empty_{name}"
    if isinstance(value, str) and not value:
        return f"empty_{name}"
    return f"{name}_{_value(value)}" if isinstance(value, int | float | str | None) else name


def _is_short(items: Sequence[Any]) -> bool:
    is_flat = 0 < len(items) <= _MOST_ITEMS and all(isinstance(item, int | float | str | Record) for item in items)
    return is_flat and len("_".join(map(_value, items))) <= _LONGEST_WORD


def _items(count: int) -> str:
    return "one_item" if count == 1 else f"{count}_items"


def _number(value: float) -> str:
    text = (
        f"{abs(value):.4g}" if isinstance(value, float) else str(abs(value)) if abs(value) < 10**9 else "a_large_number"
    )
    return f"{'minus_' if value < 0 else ''}{text.replace('.', '_point_')}"


def _text(text: str) -> str:
    return _words(text[:_LONGEST_WORD].replace("-", " minus " if re.fullmatch(r"[-\d\s]*", text) else " ")) or (
        "text" if text.strip() else "blank"
    )


def _words(text: str) -> str:
    return "_".join(re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", text).lower()))
