"""When programs agree and that is not enough: the inputs whose right answers would tell the most.

Samples that agree and are wrong have misread the task alike, or overlook one kind of input. So each question is the one
that is most unlike all the examples: in its way through the code, in the traits of its input, and in its answer.
"""

from collections.abc import Hashable, Iterator
from typing import Any

from samewise.core.comparison import Rules, counted_aspects
from samewise.core.display import MAX_SHOWN, show_input, show_trace, show_value
from samewise.core.encoding import decode
from samewise.core.result import Question
from samewise.core.trace import WANTS, Trace
from samewise.engine.candidate import Candidate
from samewise.engine.case import PLAUSIBLE, Case
from samewise.engine.specification import Specification
from samewise.engine.table import Table
from samewise.inputs.prior.traits import kinds_of

_QUESTIONS = 2
_READABLE = 120
_TELLING_SIZE = 6
_FAR_TOO_LARGE = 12
_MOST_ITEMS = 20
_NO_ANSWERS = ("null", '{"record":["it",[]]}')
"""What a step gives that only changes the object."""
_WORTH = {"way": 2.0, "trait": 1.0, "answer": 1.0, "item": 0.05}

Feature = tuple[str, Hashable]


def find_questions(table: Table, spec: Specification, chosen: Candidate) -> tuple[Question, ...]:
    """Probably legal, and short enough to check by eye."""
    shown = len(spec.examples)
    pairs = list(zip(table.cases, chosen.traces, strict=True))
    known = {feature for pair in pairs[:shown] for feature in _features(*pair)}
    open_ones = {
        case: (trace, set(_features(case, trace))) for case, trace in pairs[shown:] if _can_ask(spec, case, trace)
    }

    def worth(case: Case) -> tuple[object, ...]:
        trace, features = open_ones[case]
        size, weight, spelling = case.complexity
        distance = abs(size - _TELLING_SIZE) + abs(min(weight, 1e6) - 3 * _TELLING_SIZE) / _TELLING_SIZE
        novelty = case.chance * sum(_WORTH[kind] for kind, _ in features - known)
        is_poor_start = not known and (case.chance < 1 or trace.kind != "value" or _is_bland(case, decode(trace.text)))
        return distance > _FAR_TOO_LARGE, is_poor_start, -round(novelty / (1 + distance / 20), 6), distance, spelling

    questions: list[Question] = []
    while open_ones and len(questions) < _QUESTIONS:
        case = min(open_ones, key=worth)
        trace, features = open_ones.pop(case)
        known |= features
        questions.append(_question(spec, case, trace))
    return tuple(questions)


def _can_ask(spec: Specification, case: Case, trace: Trace) -> bool:
    return (
        trace.answered
        and case.chance >= PLAUSIBLE
        and not counted_aspects(trace, Rules())
        and not (case.scenario.code or case.scenario.world or trace.aspect(WANTS))
        and len(trace.text) < _READABLE
        and not (spec.interface.members and trace.text in _NO_ANSWERS)
        and not (spec.interface.kind == "script" and trace.kind == "raises")
        and len(case.packed) < MAX_SHOWN
    )


def _features(case: Case, trace: Trace) -> Iterator[Feature]:
    yield from (("way", bit) for bit in range(trace.covered.bit_length() - 1) if trace.covered >> bit & 1)
    yield "answer", trace.text
    if trace.kind == "value" and len(trace.text) < _READABLE:
        answer = decode(trace.text)
        yield "answer", (type(answer).__name__, _is_bland(case, answer))
    for place, value in enumerate(case.args if len(case.packed) < MAX_SHOWN else ()):
        yield from (("trait", (place, kind)) for kind in kinds_of(value))
        if isinstance(value, str | list | tuple):
            items = [repr(item) for item in value[:_MOST_ITEMS]]
            yield "trait", (place, min(len(items), 2), len(set(items)) < len(items))
            yield from (("trait", (place, type(item).__name__)) for item in value[:_MOST_ITEMS])
            yield from (("item", (place, item)) for item in items)


def _is_bland(case: Case, value: Any) -> bool:
    """An answer that is empty or echoes the input would be the same under most readings of the task."""
    return value in case.args or (not value and value is not False)


def _question(spec: Specification, case: Case, trace: Trace) -> Question:
    call, output = show_input(spec.interface, case.args), show_trace(spec.interface, trace)
    if trace.kind == "raises":
        return Question(input=call, output=output, example=f"{call} raises {trace.text}")
    value = show_value(decode(trace.text))
    example = f"{call!r} => {value}" if spec.interface.kind == "script" else f"{call} == {value}"
    return Question(input=call, output=output, example=example)
