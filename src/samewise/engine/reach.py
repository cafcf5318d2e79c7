"""Whether the inputs reached what was changed. Finding no difference in code that never ran shows nothing."""

import ast
from dataclasses import replace
from typing import NamedTuple

from samewise.core.limits import parse_python
from samewise.engine.investigation import Investigation
from samewise.sandbox.runner import Run, Runner, run_all


class Reach(NamedTuple):
    """The first lines of statements in the second program's entry point that the first program does not have."""

    changed: tuple[str, ...]
    unreached: tuple[str, ...]


def reach_of_changes(investigation: Investigation) -> Reach:
    table, name = investigation.table, investigation.spec.interface.name
    first, second = table.candidates
    old = set(_statements(first.program.source, name).values())
    changed = {line: text for line, text in sorted(_statements(second.program.source, name).items()) if text not in old}
    if not changed:
        return Reach((), ())
    rows = zip(table.cases, first.traces, second.traces, strict=True)
    # One input for each path is enough.
    inputs = {(other.covered, other.kind): case.packed for case, one, other in rows if one.answered and other.answered}
    limits = second.patient_limits(table.budget)._replace(total=table.budget.program)
    with Runner(investigation.sandbox, replace(second.subject, coverage="lines")) as runner:
        [traces] = run_all([Run(runner, list(inputs.values()), limits)])
    unreached = (text for line, text in changed.items() if not any(each.covered >> line & 1 for each in traces))
    return Reach(tuple(changed.values()), tuple(unreached))


def _statements(source: str, name: str) -> dict[int, str]:
    """By line: the first line of each statement in the functions of the entry point, or anywhere in a script."""
    tree = parse_python(source)
    entries = [node for node in ast.walk(tree) if getattr(node, "name", None) == name] if name else [tree]
    lines = source.split("\n")
    return {
        node.lineno: lines[node.lineno - 1].strip()
        for entry in entries
        for node in ast.walk(entry)
        if isinstance(node, ast.stmt)
        and not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
        and not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
        and not (isinstance(entry, ast.ClassDef) and node in entry.body)
    }
