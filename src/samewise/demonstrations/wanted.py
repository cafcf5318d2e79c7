"""The names that a problem may be asking for, so that a project's old version of the function is never shown."""

import re

from samewise.core.problem import Problem
from samewise.programs.context import read_context
from samewise.programs.outline import is_stub

_WORD = re.compile(r"\w+")


def names_being_written(problem: Problem) -> frozenset[str]:
    """The one that the user or a signature gives. Where words alone name it, any of them could be the one."""
    if problem.entry_point:
        return frozenset([problem.entry_point.rpartition(".")[2]])
    opening = read_context(problem).opening
    if opening and is_stub(opening.function):
        return frozenset([opening.function.name])
    texts = (problem.prompt, problem.starter_code, *problem.examples, *problem.user_tests)
    return frozenset(word for text in texts for word in _WORD.findall(text))
