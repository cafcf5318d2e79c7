"""The demonstrations for a problem, and the imports that a project's functions lend to its programs."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace

from samewise.core.problem import Problem
from samewise.demonstrations.protocol import Demonstration, ProblemSelector, Selector


def demonstrations_for(problem: Problem, selector: Selector | None) -> tuple[Demonstration, ...]:
    if selector is None:
        return ()
    if isinstance(selector, ProblemSelector):
        return selector.demonstrate(problem)
    return tuple(Demonstration(*pair) for pair in selector.select(problem.prompt or problem.starter_code))


def imports_of(demonstrations: Sequence[Demonstration]) -> list[str]:
    """One line for each name. Where two demonstrations mean different things by it, the first has its way."""
    lines: dict[str, str] = {}
    for demonstration in demonstrations:
        for line in (demonstration.imports or "").splitlines():
            lines.setdefault(line.rpartition(" ")[2], line)
    return list(lines.values())


def with_imports_lent(problem: Problem, demonstrations: Sequence[Demonstration]) -> Problem:
    """The problem to judge. A program gets those imports of its starter code that it uses and does not have.

    A model that has seen a helper in use calls it without importing it, as it could inside the helper's own module.
    """
    imports = imports_of(demonstrations)
    if not imports:
        return problem
    lines = textwrap.dedent(problem.starter_code).split("\n")
    start = max((number for number, line in enumerate(lines, 1) if line.startswith("from __future__ ")), default=0)
    return replace(problem, starter_code="\n".join([*lines[:start], *imports, *lines[start:]]))
