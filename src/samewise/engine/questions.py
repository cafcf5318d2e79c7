"""When programs agree and that is not enough: the inputs whose right answers would tell the most."""

import functools
import operator
from collections import Counter

from samewise.core.comparison import Rules, counted_aspects
from samewise.core.display import MAX_SHOWN, show_input, show_trace, show_value
from samewise.core.encoding import decode
from samewise.core.result import Question
from samewise.core.trace import WANTS
from samewise.engine.candidate import Candidate
from samewise.engine.specification import Specification
from samewise.engine.table import Table

_QUESTIONS = 2
_READABLE = 120
_TELLING_SIZE = 6
_NO_ANSWERS = ("null", '{"record":["it",[]]}')
"""What a step gives that only changes the object."""


def find_questions(table: Table, spec: Specification, chosen: Candidate) -> tuple[Question, ...]:
    """Surely legal, short enough to check by eye, and with branches and answers that no example has pinned."""
    places = [
        place
        for place in range(len(spec.examples), len(table.cases))
        if (trace := chosen.traces[place]).kind == "value"
        and not counted_aspects(trace, Rules())
        and not table.cases[place].scenario.code
        and not (table.cases[place].scenario.world or trace.aspect(WANTS))
        and len(trace.text) < _READABLE
        and not (spec.interface.members and trace.text in _NO_ANSWERS)
        and len(table.cases[place].packed) < MAX_SHOWN
    ]
    questions: list[Question] = []
    shown = chosen.traces[: len(spec.examples)]
    covered = functools.reduce(operator.or_, (trace.covered for trace in shown), 0)
    known = Counter(trace.text for trace in shown)

    def worth(place: int) -> tuple[object, ...]:
        case, trace = table.cases[place], chosen.traces[place]
        size, weight, spelling = case.complexity
        # An answer that echoes the input, or is empty, would be the same under most readings of the task.
        value = decode(trace.text)
        is_bland = value in case.args or (not value and value is not False)
        distance = abs(size - _TELLING_SIZE) + abs(min(weight, 1e6) - 3 * _TELLING_SIZE) / _TELLING_SIZE
        unpinned = (trace.covered & ~covered).bit_count()
        return distance > 12, known[trace.text], is_bland and not (shown and unpinned), -unpinned, distance, spelling

    while places and len(questions) < _QUESTIONS:
        surest = max(table.cases[place].chance for place in places)
        place = min((place for place in places if table.cases[place].chance == surest), key=worth)
        trace = chosen.traces[place]
        covered |= trace.covered
        places = [other for other in places if chosen.traces[other].text != trace.text]
        call, value = show_input(spec.interface, table.cases[place].args), show_value(decode(trace.text))
        example = f"{call!r} => {value}" if spec.interface.kind == "script" else f"{call} == {value}"
        questions.append(Question(input=call, output=show_trace(spec.interface, trace), example=example))
    return tuple(questions)
