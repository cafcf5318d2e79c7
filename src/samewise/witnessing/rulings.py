"""Asks the witness which answer the statement calls for, on inputs that are in dispute."""

import ast
from collections.abc import Sequence
from typing import NamedTuple

from samewise.core.display import show_scenario
from samewise.core.limits import parse_python
from samewise.core.program import Example
from samewise.core.scenario import Scenario
from samewise.core.trace import Trace
from samewise.engine.investigation import Investigation
from samewise.engine.marking import mark
from samewise.engine.polling import poll
from samewise.engine.table import Table
from samewise.statements.test_files.proposed import read_proposals
from samewise.witnessing.prompts import for_rulings
from samewise.witnessing.witness import Witness

_MOST_CASES, _LONGEST_CASE = 5, 400


class Ruling(NamedTuple):
    claim: Example
    sides: tuple[int, ...]
    """Each program's, as `poll` gives them."""

    def bears_out(self, table: Table, trace: Trace) -> bool:
        return mark(table.oracle, self.claim, trace) == "passed"


def ask_for_rulings(witness: Witness, investigation: Investigation, disputed: Sequence[Scenario]) -> dict[str, Ruling]:
    """One for each case that it answers, by its `case_code`."""
    spec = investigation.spec
    codes = (case_code(investigation, scenario) for scenario in disputed)
    cases = list(dict.fromkeys(filter(None, codes)))[:_MOST_CASES]
    if not cases or (spec.rules.several_answers and not investigation.table.oracle.has_comparison):
        return {}
    reply = witness.ask("rulings", for_rulings(investigation.problem, cases), may_reason=True)
    # What it wrote on the way to its last block may be a first thought.
    last_block = reply.split("```")[-2 + reply.count("```") % 2] if "```" in reply else reply
    claims: dict[str, Example] = {}
    for proposal in read_proposals([f"```{last_block}"], spec.interface, spec.own_names, is_stateful=False):
        if (claim := proposal.claim) and not _is_left_open(claim):
            args = () if claim.code else spec.realised(claim.args)
            code = case_code(investigation, Scenario(args, claim.code))
            if code in cases:
                claims[code] = claim
    rows = poll(investigation.table, list(claims.values()))
    return {code: Ruling(claim, tuple(row[at] for row in rows)) for at, (code, claim) in enumerate(claims.items())}


def case_code(investigation: Investigation, scenario: Scenario) -> str:
    """Statements, of which the last is an expression. Empty if it cannot be put to a witness."""
    interface = investigation.spec.interface
    code = f"run({scenario.args[0]!r})" if interface.kind == "script" else show_scenario(interface, scenario)
    if scenario.world or len(code) > _LONGEST_CASE:
        return ""
    try:
        module = parse_python(code)
    except SyntaxError:
        return ""
    return ast.unparse(module) if module.body and isinstance(module.body[-1], ast.Expr) else ""


def _is_left_open(claim: Example) -> bool:
    return getattr(claim.expected, "text", "") == "..."
