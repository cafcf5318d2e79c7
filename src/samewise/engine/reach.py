"""Which statements of a program ran, and which of its parameters were read, in scenarios that it answered."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, replace

from samewise.core.limits import parse_python
from samewise.engine.candidate import Candidate
from samewise.engine.investigation import Investigation
from samewise.sandbox.runner import Run, Runner, run_all
from samewise.worker.coverage import FIRST_PARAMETER, MAX_LINES, parameters_of


@dataclass(frozen=True)
class Reach:
    source: str
    entry: str
    covered: dict[int, int]
    """The probes that each scenario passed, by its place in the table."""

    def ran(self, line: int) -> bool:
        return line <= MAX_LINES and any(mask >> line & 1 for mask in self.covered.values())

    def places_reading(self, parameter: str, position: int) -> list[int]:
        """All places, if the code never reads it. The program may have its own name for it."""
        for function in ast.walk(parse_python(self.source)):
            if isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef) and function.name == self.entry:
                own = parameters_of(function)
                at = own.index(parameter) if parameter in own else position
                read = {node.id for node in ast.walk(function) if isinstance(node, ast.Name)}
                if at < len(own) and own[at] in read:
                    return [place for place, mask in self.covered.items() if mask >> FIRST_PARAMETER + at & 1]
        return list(self.covered)


def reach_of(investigation: Investigation, each: Candidate, places: Iterable[int]) -> Reach:
    """Runs it again with probes on its lines. One scenario of each path goes first, in case time runs out."""
    table, places = investigation.table, list(places)
    by_path = {(each.traces[place].covered, len(table.cases[place].args)): place for place in places}
    chosen = list(dict.fromkeys([*by_path.values(), *places]))
    limits = each.patient_limits(table.budget)._replace(total=max(table.budget.program / 3, 4 * each.startup))
    with Runner(investigation.sandbox, replace(each.subject, coverage="lines", all_aspects=False)) as runner:
        [traces] = run_all([Run(runner, [table.cases[place].packed for place in chosen], limits)])
    covered = {place: trace.covered for place, trace in zip(chosen, traces, strict=True)}
    return Reach(each.program.source, investigation.spec.interface.name, covered)
