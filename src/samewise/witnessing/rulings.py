"""Asks the witness which answer the statement calls for, on inputs that are in dispute."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from samewise.core.display import show_scenario
from samewise.core.limits import parse_python
from samewise.core.program import Example
from samewise.core.trace import Trace
from samewise.engine.case import Case
from samewise.engine.investigation import Investigation
from samewise.engine.marking import mark
from samewise.engine.polling import poll
from samewise.engine.table import Table
from samewise.statements.examples.literals import UnreadableError, evaluate
from samewise.statements.test_files.salvage import salvage
from samewise.witnessing.prompts import for_rulings
from samewise.witnessing.witness import Witness

_MOST_CASES, _LONGEST_CASE = 5, 400


class Ruling(NamedTuple):
    claim: Example
    sides: tuple[int, ...]
    """Each program's, as `poll` gives them."""

    def bears_out(self, table: Table, trace: Trace) -> bool:
        return mark(table.oracle, self.claim, trace) == "passed"


def ask_for_rulings(witness: Witness, investigation: Investigation, disputed: Sequence[Case]) -> dict[str, Ruling]:
    """One for each case that it answers with a literal, by its `case_code`."""
    spec = investigation.spec
    cases = {code: case for case in disputed if (code := case_code(investigation, case))}
    codes = list(cases)[:_MOST_CASES]
    if not codes or (spec.rules.several_answers and not investigation.table.oracle.has_comparison):
        return {}
    reply = witness.ask("rulings", for_rulings(investigation.problem, codes), form="reasoning")
    claims = {}
    for code, answer in _answers(reply, codes):
        case = cases[code]
        if case.plain is None or case.scenario.code or spec.interface.kind == "class":
            claims[code] = Example((), answer, code=code)
        else:
            claims[code] = Example(case.plain, str(answer) if spec.interface.kind == "script" else answer)
    rows = poll(investigation.table, list(claims.values()))
    return {code: Ruling(claim, tuple(row[at] for row in rows)) for at, (code, claim) in enumerate(claims.items())}


def case_code(investigation: Investigation, case: Case) -> str:
    """Statements, of which the last is an expression. Empty if it cannot be put to a witness."""
    interface, scenario = investigation.spec.interface, case.scenario
    code = f"run({scenario.args[0]!r})" if interface.kind == "script" else show_scenario(interface, scenario)
    if scenario.world or len(code) > _LONGEST_CASE:
        return ""
    try:
        module = parse_python(code)
    except SyntaxError:
        return ""
    return ast.unparse(module) if module.body and isinstance(module.body[-1], ast.Expr) else ""


def _answers(reply: str, codes: Sequence[str]) -> Iterator[tuple[str, Any]]:
    """In the reply's order, so that its last word overrules a first thought. A case that it altered has no answer."""
    for statement in salvage(reply):
        *set_up, last = statement.body if isinstance(statement, ast.FunctionDef) else [statement]
        match last:
            case ast.Assert(ast.Compare(left, [ast.Eq() | ast.Is()], [answer])):
                with suppress(UnreadableError, RecursionError):
                    if (code := ast.unparse(ast.Module([*set_up, ast.Expr(left)], []))) in codes:
                        yield code, evaluate(answer)
