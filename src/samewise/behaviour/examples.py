"""Runs the examples, which are the only inputs with a known answer."""

from collections.abc import Sequence

from samewise.behaviour.contestant import Contestant
from samewise.behaviour.investigation import Investigation
from samewise.behaviour.table import Case, Table
from samewise.core.display import shorten, show_input
from samewise.core.errors import InputError
from samewise.core.outcome import OVER_A_LIMIT, Outcome
from samewise.core.program import Example
from samewise.sandbox.runner import Run, run_all

_FIRST_TRY = 0.1
"""The share of the ample time that a program gets before it is known to be worth waiting for."""


def run_examples(investigation: Investigation) -> None:
    """They come first, so the nth case is the nth example. A program that has failed one is not waited for."""
    table, examples = investigation.table, investigation.task.examples
    cases = [table.case(example.args, sure=True) for example in examples]
    results = _run(table, dict.fromkeys(table.contestants, cases), table.budget.patient_call * _FIRST_TRY)
    unfinished = {}
    for each, outcomes in results.items():
        done = next((place for place, o in enumerate(outcomes) if o.kind in ("timeout", "skipped")), len(outcomes))
        each.marks = _marks(table, examples, outcomes[:done])
        if done < len(cases) and investigation.is_candidate(each):
            unfinished[each] = cases[done:]
            each.runner.close()  # It may have been stopped halfway through filling a table that it keeps.
    for each, outcomes in _run(table, unfinished).items():
        done = len(each.marks)
        results[each][done:] = outcomes
        each.marks += _marks(table, examples[done:], outcomes)
    for each, outcomes in results.items():
        if investigation.is_candidate(each):
            each.pace = min((outcome.seconds for outcome in outcomes if outcome.answered), default=0.0)
        each.hangs = any(outcome.kind in OVER_A_LIMIT for outcome in outcomes[: len(each.marks)])
        each.marks += ["skipped"] * (len(cases) - len(each.marks))
    for example, case, *outcomes in zip(examples, cases, *results.values(), strict=True):
        if example.from_user and all(outcome.kind == "skipped" and outcome.detail for outcome in outcomes):
            call = shorten(show_input(investigation.task.interface, case.args))
            raise InputError(f"the arguments of the example {call} cannot be built ({outcomes[0].detail})")
    table.record(cases, list(results.values()))


def _run(
    table: Table, work: dict[Contestant, list[Case]], seconds: float | None = None
) -> dict[Contestant, list[Outcome]]:
    runs = []
    for number, (each, cases) in enumerate(work.items()):
        limits = each.patient_limits(table.budget)
        if seconds:
            limits = limits._replace(call=seconds, total=limits.call)
        runs.append(Run(each.runner, [case.packed for case in cases], limits, number))
    return dict(zip(work, run_all(runs), strict=True))


def _marks(table: Table, examples: Sequence[Example], outcomes: Sequence[Outcome]) -> list[str]:
    return [
        "skipped" if outcome.kind == "skipped" else table.referee.check_example(example, outcome)
        for example, outcome in zip(examples, outcomes, strict=False)
    ]
