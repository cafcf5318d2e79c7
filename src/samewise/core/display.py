"""Inputs and traces as text that a user can read and paste."""

import cmath
import keyword
import math
import textwrap
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from samewise.core.calls import Call, calls_for, repeated_callbacks
from samewise.core.comparison import Rules, counted_aspects, differing_aspects
from samewise.core.encoding import Unreadable, decode
from samewise.core.imports import with_imports
from samewise.core.nodes import BINARY_TREE, LINKED_LIST, TreeNode, link
from samewise.core.program import Args, Interface
from samewise.core.scenario import Scenario
from samewise.core.trace import DRAWS, WANTS, Trace
from samewise.core.values import Drained, Record, Source
from samewise.core.world import END_OF_STAND_INS, STAND_INS

MAX_SHOWN = 400
_LONGEST_ANSWER = 2000
_LONGEST_WRITTEN_OUT = 2_000_000
"""Writing out a longer value, only to show its two ends, would take seconds."""
_DEEPEST = 150
"""Python reads no more than 200 nested brackets."""

_WORDING = {
    "types": " ({})",
    "sharing": ", where {}",
    "arguments": ", and leaves its arguments as {}",
    "output": ", and prints {}",
    "logs": ", and logs {}",
    "warnings": ", and warns {}",
    "figures": ", and draws {}",
    "files": ", and leaves the files {}",
    "layout": ", laid out with the checksums {}",
    "requests": ", and sends {}",
    "commands": ", and runs {}",
    "waits": ", and sleeps for {} s",
}
_FAILURES = {
    "timeout": "does not finish in time",
    "memory": "runs out of memory",
    "flood": "gives too much output",
    "blocked": "is blocked by the sandbox",
    "opaque": "returns a value that cannot be compared",
    "skipped": "was not run",
}


def show_scenario(interface: Interface, scenario: Scenario) -> str:
    """Code, or the text of stdin. Never shortened, so that it can be pasted."""
    shown = scenario.code or show_input(interface, scenario.args)
    if scenario.world is None:
        return shown
    from samewise.core.world_code import set_up_code

    set_up = set_up_code(scenario.world)
    if set_up and interface.kind == "script":
        shown = f"import io, sys; sys.stdin = io.TextIOWrapper(io.BytesIO({shown.encode(errors='replace')!r}))"
    return "\n".join([*set_up, shown])


def folded(shown: str) -> str:
    """A scenario without the code of its world's stand-ins, which is long and always the same."""
    before, start, rest = shown.partition(f"\n{STAND_INS}\n")
    return (
        f"{before}\n# (the code of the stand-ins is in --json){rest.partition(END_OF_STAND_INS)[2]}" if start else shown
    )


def show_input(interface: Interface, args: Args) -> str:
    """The same for one call."""
    if interface.kind == "script":
        return str(args[0])
    if interface.kind == "class":
        steps, *given = args
        lines = [f"it = {interface.name}{show_call(*calls_for(interface.parameters[1:], given))}"]
        names = {each: f"callback{number}" for number, each in enumerate(repeated_callbacks(steps), 1)}
        lines += [f"{name} = {each.text}" for each, name in names.items()]
        for place, (template, is_guarded, *values) in enumerate(steps, 1):
            line = template.format(
                *((isinstance(each, Source) and names.get(each)) or show_value(each) for each in values)
            )
            if is_guarded and place < len(steps):
                line = f"with contextlib.suppress(Exception):\n{textwrap.indent(line, '    ')}"
            lines.append(line)
        return with_imports("\n".join(lines if steps else [*lines, "it"]), [interface.name])
    return show_entry(interface) + "".join(map(show_call, calls_for(interface.parameters, args)))


def show_entry(interface: Interface) -> str:
    return f"Solution().{interface.name}" if interface.kind == "method" else interface.name


def show_call(call: Call) -> str:
    """The arguments, in their brackets."""
    if all(name.isidentifier() and not keyword.iskeyword(name) for name in call.keywords):
        keywords = [f"{name}={show_value(value)}" for name, value in call.keywords.items()]
    else:
        keywords = [f"**{show_value(call.keywords)}"]
    return f"({', '.join([*map(show_value, call.positional), *keywords])})"


def show_trace(interface: Interface, trace: Trace, aspects: Iterable[str] | None = None) -> str:
    """The answer, with those aspects: by default, what a function does in place of returning a value."""
    if trace.kind == "crash":
        return shorten(f"raises {trace.text}" if trace.text else trace.detail)
    if not trace.answered and not (trace.kind == "opaque" and trace.text):
        return shorten(_FAILURES[trace.kind] + (f" ({trace.detail})" if trace.detail else ""))
    if trace.size > _LONGEST_WRITTEN_OUT:
        return f"gives an answer of some {trace.size:,} characters"
    if trace.kind == "raises":
        shown = f"raises {trace.text}"
    elif interface.kind == "script":
        shown = _printed(decode(trace.text)).rstrip() or "prints nothing"
    else:
        shown = show_value(decode(trace.text))
    if draws := trace.aspect(DRAWS):
        from samewise.core.draws import summary

        shown = f"{shorten(shown)} ({summary(draws)})"
    names = counted_aspects(trace, Rules()) if aspects is None else aspects
    return shorten(shown) + "".join(_show_aspect(name, decode(text)) for name in names if (text := trace.aspect(name)))


def show_traces(interface: Interface, traces: Sequence[Trace], rules: Rules) -> list[str]:
    """Each with the aspects in which they differ."""
    answered = [trace for trace in traces if trace.answered]
    differing = dict.fromkeys(name for other in answered[1:] for name in differing_aspects(answered[0], other, rules))
    if len({trace.text for trace in traces}) == len(traces):
        # The answers tell them apart, and their types would only be noise.
        differing = {name: None for name in differing if name not in ("types", "sharing")}
    if "files" in differing:
        differing.pop("layout", None)
    return [show_trace(interface, trace, counted_aspects(trace, Rules()) | differing) for trace in traces]


def _show_aspect(name: str, seen: Any) -> str:
    items = seen if isinstance(seen, list | tuple) else [seen]
    show = _printed if name in ("types", "sharing") else show_value
    return _WORDING.get(name, f", with the {name} {{}}").format(shorten(", ".join(map(show, items))))


def show_answer(interface: Interface, trace: Trace) -> str | None:
    """The trace as an example would state it. None for a failure, an effect or something too long to read."""
    if trace.aspect(WANTS):  # It depends on the clock, on chance, or on what was not there.
        return None
    if not trace.answered or counted_aspects(trace, Rules()) or len(trace.text) > _LONGEST_ANSWER:
        return None
    if trace.kind == "raises":
        return None if interface.kind == "script" else f"raises {trace.text}"
    value = decode(trace.text)
    return _printed(value) if interface.kind == "script" else show_value(value)


def _printed(value: Any) -> str:
    return value if isinstance(value, str) else show_value(value)


def show_probability(value: float) -> str:
    """Rounded down, so that 0.899 is not shown as the 0.90 that would be accepted."""
    return f"{math.floor(value * 100 + 1e-9) / 100:.2f}"


def shorten(text: str) -> str:
    return text if len(text) <= MAX_SHOWN else f"{text[: MAX_SHOWN - 60]} ... {text[-30:]} ({len(text):,} characters)"


def show_value(value: Any) -> str:
    """Python source for the value."""
    match value:
        case int() if value.bit_length() > 10_000:
            return hex(value)  # Python refuses to write or read so many decimal digits.
        case float() if not math.isfinite(value):
            return f"float('{value}')"
        case complex() if not cmath.isfinite(value):
            return f"complex({show_value(value.real)}, {show_value(value.imag)})"
        case list():
            return f"[{', '.join(map(show_value, value))}]"
        case tuple():
            return _show_tuple(value, show_value)
        case set() | frozenset():
            return f"{{{', '.join(sorted(map(_show_key, value)))}}}" if value else "set()"
        case dict():
            return f"{{{', '.join(f'{_show_key(key)}: {show_value(item)}' for key, item in value.items())}}}"
        case Record(name, {"values": list(values)}) if name in (LINKED_LIST, BINARY_TREE) and _can_nest(values):
            return _show_node(name, link(name, values, TreeNode))
        case Record("it"):
            return "it"
        case Record():
            return f"{value.name}({', '.join(f'{name}={show_value(item)}' for name, item in value.fields.items())})"
        case Drained():
            return f"iter([{', '.join(map(show_value, value.items))}{', ...' * value.endless}])"
        case Unreadable():
            return "<unreadable>"
    return repr(value)


def _show_key(value: Any) -> str:
    """Sets come back from the sandbox frozen, and are shown plain wherever Python allows that."""
    if isinstance(value, tuple):
        return _show_tuple(value, _show_key)
    return f"frozenset({show_value(value)})" if isinstance(value, frozenset) else show_value(value)


def _show_tuple(items: tuple[Any, ...], show: Callable[[Any], str]) -> str:
    return f"({', '.join(map(show, items))}{',' * (len(items) == 1)})"


def _can_nest(values: list[Any]) -> bool:
    return len(values) < _DEEPEST and all(isinstance(value, int | float | str | None) for value in values)


def _show_node(name: str, node: Any) -> str:
    if node is None:
        return "None"
    children = [getattr(node, "next", None)] if name == LINKED_LIST else [node.left, node.right]
    while children and children[-1] is None:
        children.pop()
    return f"{name}({', '.join([show_value(node.val), *(_show_node(name, child) for child in children)])})"
