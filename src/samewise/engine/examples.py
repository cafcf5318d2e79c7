"""Runs the examples, which are the only inputs with a known answer."""

from collections.abc import Sequence

from samewise.core.display import shorten, show_input
from samewise.core.errors import InputError
from samewise.core.program import Example
from samewise.core.trace import OVER_A_LIMIT, Trace
from samewise.engine.candidate import Candidate
from samewise.engine.investigation import Investigation
from samewise.engine.table import Case, Table
from samewise.sandbox.runner import Run, run_all

_FIRST_TRY = 0.1
"""The share of the ample time that a program gets before it is known to be worth waiting for."""


def run_examples(investigation: Investigation) -> None:
    """They come first, so the nth case is the nth example. A program that has failed one is not waited for."""
    table, examples = investigation.table, investigation.spec.examples
    cases = [table.case(example.args, sure=True) for example in examples]
    results = _run(table, dict.fromkeys(table.candidates, cases), table.budget.patient_call * _FIRST_TRY)
    unfinished = {}
    for each, traces in results.items():
        done = next((place for place, o in enumerate(traces) if o.kind in ("timeout", "skipped")), len(traces))
        each.marks = _marks(table, examples, traces[:done])
        if done < len(cases) and investigation.is_viable(each):
            unfinished[each] = cases[done:]
            each.runner.close()  # It may have been stopped halfway through filling a table that it keeps.
    for each, traces in _run(table, unfinished).items():
        done = len(each.marks)
        results[each][done:] = traces
        each.marks += _marks(table, examples[done:], traces)
    for each, traces in results.items():
        if investigation.is_viable(each):
            each.startup = min((trace.seconds for trace in traces if trace.answered), default=0.0)
        each.hangs = any(trace.kind in OVER_A_LIMIT for trace in traces[: len(each.marks)])
        each.marks += ["skipped"] * (len(cases) - len(each.marks))
    for example, case, *traces in zip(examples, cases, *results.values(), strict=True):
        if example.from_user and all(trace.kind == "skipped" and trace.detail for trace in traces):
            call = shorten(show_input(investigation.spec.interface, case.args))
            raise InputError(f"the arguments of the example {call} cannot be built ({traces[0].detail})")
    table.record(cases, list(results.values()))


def _run(table: Table, work: dict[Candidate, list[Case]], seconds: float | None = None) -> dict[Candidate, list[Trace]]:
    runs = []
    for number, (each, cases) in enumerate(work.items()):
        limits = each.patient_limits(table.budget)
        if seconds:
            limits = limits._replace(call=seconds, total=limits.call)
        runs.append(Run(each.runner, [case.packed for case in cases], limits, number))
    return dict(zip(work, run_all(runs), strict=True))


def _marks(table: Table, examples: Sequence[Example], traces: Sequence[Trace]) -> list[str]:
    return [
        "skipped" if trace.kind == "skipped" else table.oracle.check_example(example, trace)
        for example, trace in zip(examples, traces, strict=False)
    ]
