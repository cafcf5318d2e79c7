"""Whether a trace is the answer that an example gives."""

import builtins
import re
from dataclasses import replace
from typing import Any, Literal

from samewise.core.comparison import DEFAULT_ABSOLUTE, Rules, same_answer
from samewise.core.encoding import decode
from samewise.core.program import Example
from samewise.core.trace import EXAMPLE, Trace
from samewise.core.values import Drained, Source
from samewise.engine.oracle import Oracle, answer_of

Mark = Literal["passed", "failed", "unsettled", "skipped"]

_ROUNDED_EXAMPLE = 1e-5
"""Statements round the floats that they show."""
_YES_OR_NO = re.compile(r"(?i)yes|no|true|false|none|-1|(?:im)?possible")
_TOKEN = r"\.\.\.|0x[\da-f]+|-?\d+(?:\.(?!\.\.)\d*)?(?:e[-+]?\d+)?|\w+|\S"
_WRAPPED_NUMBER = r"np\.\w+\(([^()]*)\)"


def mark(oracle: Oracle, example: Example, trace: Trace) -> Mark:
    if trace.kind == "skipped":
        return "skipped"
    if example.raises:
        raised = trace.kind in ("raises", "crash") and _is_a(trace, example.raises)
        return "passed" if raised else "failed"
    if trace.kind != "value":
        return "failed"
    answer, expected = decode(trace.text) if example.expected is None else answer_of(trace), example.expected
    match decode(trace.aspect(EXAMPLE)):
        case str(shown) if _reads_alike(shown, example.expected_text or "") or answer == example.expected_text:
            return "passed"
        case [True, _]:
            return "passed"
        case [_, evaluated]:
            expected = evaluated
    if isinstance(expected, Source):
        return "failed"
    if isinstance(answer, Drained) and not answer.endless and isinstance(expected, list | tuple):
        answer = type(expected)(answer.items)  # People write what a generator yields as a list.
    if oracle.has_comparison and not example.code:
        matches = answer == expected or oracle.user_accepts(oracle.realised(example.args), answer, expected)
        return "passed" if matches else "failed"
    if same_answer(answer, expected, _for_example(oracle.rules, expected)):
        return "passed"
    several = oracle.rules.several_answers and not example.from_user
    return "unsettled" if several and _verdicts(answer) == _verdicts(expected) else "failed"


def _is_a(trace: Trace, exception: str) -> bool:
    """As `except` would have it: a subclass counts."""
    wanted, raised = getattr(builtins, exception, None), getattr(builtins, trace.text, None)
    if isinstance(wanted, type) and isinstance(raised, type):
        return issubclass(raised, wanted)
    ancestors = decode(trace.aspect(EXAMPLE))
    return exception in (trace.text, "Exception") or (isinstance(ancestors, list) and exception in ancestors)


def _for_example(rules: Rules, expected: Any) -> Rules:
    """People write `2` for `2.0`, and round. But a small number is not rounded away to nothing."""
    rules = replace(rules, aspects=rules.aspects & {"order"})
    if rules.absolute > DEFAULT_ABSOLUTE:
        return rules.with_tolerance(max(rules.absolute, _ROUNDED_EXAMPLE))
    absolute = min([_ROUNDED_EXAMPLE, *(size / 100 for size in _sizes(expected) if size)])
    return replace(rules, relative=_ROUNDED_EXAMPLE, absolute=absolute)


def _sizes(value: Any) -> list[float]:
    if isinstance(value, dict | list | tuple):
        items = value.values() if isinstance(value, dict) else value
        return [size for item in items if type(item) not in (int, str) for size in _sizes(item)]
    if isinstance(value, str):
        return [float(each) for each in re.findall(r"\b0\.\d{1,30}\b|\b\d(?:\.\d{1,20})?e-\d{1,3}\b", value[:10_000])]
    return [abs(value)] if isinstance(value, float) else []


def _reads_alike(shown: str, wanted: str) -> bool:
    """As doctest compares with its options for spaces and ellipses. Numbers may be rounded, and addresses are any."""
    ours, theirs = (
        re.findall(_TOKEN, re.sub(_WRAPPED_NUMBER, r"\1", each).replace('"', "'")) for each in (shown, wanted)
    )
    reachable = {0}
    for token in theirs:
        if token == "...":
            reachable = set(range(min(reachable, default=len(ours) + 1), len(ours) + 1))
        else:
            reachable = {at + 1 for at in reachable if at < len(ours) and _same_token(ours[at], token)}
    return len(ours) in reachable


def _same_token(shown: str, wanted: str) -> bool:
    if shown == wanted or shown[:2] == wanted[:2] == "0x":
        return True
    if not (shown.lstrip("-")[:1].isdecimal() and wanted.lstrip("-")[:1].isdecimal()) or "x" in shown + wanted:
        return False
    places = len(wanted.partition(".")[2])
    is_rounded = places > 2 and "e" not in wanted and abs(float(shown) - float(wanted)) < 10.0**-places
    return is_rounded or abs(float(shown) - float(wanted)) <= 1e-9 * abs(float(wanted))


def _verdicts(answer: Any) -> list[str]:
    """Whatever else may vary, answers must agree on whether there is a solution."""
    words = answer.split() if isinstance(answer, str) else [answer] if isinstance(answer, int | None) else []
    found = [str(word).lower() for word in words if not isinstance(word, int) or -2 < word < 2]
    return [word for word in found if _YES_OR_NO.fullmatch(word)] + ["nothing"] * (not answer)
