"""When programs agree and that is not enough: the inputs whose right answers would tell the most."""

from samewise.behaviour.contestant import Contestant
from samewise.behaviour.table import Table
from samewise.core.display import MAX_SHOWN, show_input, show_outcome, show_value
from samewise.core.encoding import decode
from samewise.core.result import Question
from samewise.inputs.task import Task

_QUESTIONS = 2
_READABLE = 120
_TELLING_SIZE = 6


def find_questions(table: Table, task: Task, chosen: Contestant) -> tuple[Question, ...]:
    """Surely legal, short enough to check by eye, through many of the program's branches, and with unlike answers."""
    places = [
        place
        for place in range(len(task.examples), len(table.cases))
        if (outcome := chosen.outcomes[place]).kind == "value"
        and not outcome.effects
        and len(outcome.text) < _READABLE
        and len(table.cases[place].packed) < MAX_SHOWN
    ]
    questions: list[Question] = []
    covered = 0

    def worth(place: int) -> tuple[object, ...]:
        case, outcome = table.cases[place], chosen.outcomes[place]
        size, weight, spelling = case.complexity
        # An answer that echoes the input, or is empty, would be the same under most readings of the task.
        value = decode(outcome.text)
        is_bland = value in case.args or (not value and value is not False)
        distance = abs(size - _TELLING_SIZE) + abs(min(weight, 1e6) - 3 * _TELLING_SIZE) / _TELLING_SIZE
        return is_bland, distance > 12, -(outcome.covered & ~covered).bit_count(), distance, spelling

    while places and len(questions) < _QUESTIONS:
        surest = max(table.cases[place].chance for place in places)
        place = min((place for place in places if table.cases[place].chance == surest), key=worth)
        outcome = chosen.outcomes[place]
        covered |= outcome.covered
        places = [other for other in places if chosen.outcomes[other].text != outcome.text]
        call, value = show_input(task.interface, table.cases[place].args), show_value(decode(outcome.text))
        example = f"{call!r} => {value}" if task.interface.kind == "script" else f"{call} == {value}"
        questions.append(Question(input=call, output=show_outcome(task.interface, outcome), example=example))
    return tuple(questions)
