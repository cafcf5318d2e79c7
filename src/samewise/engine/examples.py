"""Runs the examples, which are the only inputs with a known answer."""

import time
from collections import Counter
from collections.abc import Sequence

from samewise.core.display import shorten, show_scenario
from samewise.core.errors import InputError
from samewise.core.program import Example
from samewise.core.scenario import AS_SHOWN, Origin, Scenario
from samewise.core.trace import IN_THE_SCENARIO, OVER_A_LIMIT, WANTS, WRONG_TYPE, Trace
from samewise.core.values import Source
from samewise.core.world import World
from samewise.engine.candidate import Candidate
from samewise.engine.case import Case
from samewise.engine.investigation import Investigation
from samewise.engine.marking import mark
from samewise.engine.table import Table
from samewise.engine.user_tests import cannot_run
from samewise.inputs.worlds.wants import wants_in
from samewise.sandbox.runner import Run, run_all

_SEEDS = 12
_FIRST_TRY = 0.1
"""The share of the ample time that a program with a large library gets before it is known to be worth waiting for."""


def run_examples(investigation: Investigation) -> None:
    """They come first, so the nth case is the nth example. A program that has failed one is not waited for."""
    table, examples = investigation.table, investigation.spec.examples
    cases = [example_case(table, example) for example in examples]
    results = _run(table, dict.fromkeys(table.candidates, cases), in_haste=True)
    waiting = []
    for each, traces in results.items():
        done = next((place for place, o in enumerate(traces) if o.kind in ("timeout", "skipped")), len(traces))
        each.marks = _marks(table, examples, traces[:done])
        if done < len(cases) and _is_worth_waiting_for(investigation, each):
            waiting.append(each)
            each.runner.close()  # It may have been stopped halfway through filling a table that it keeps.
    while waiting:
        for each, [trace] in _run(table, {each: [cases[len(each.marks)]] for each in waiting}).items():
            results[each][len(each.marks)] = trace
            each.marks.append(mark(table.oracle, examples[len(each.marks)], trace))
            if (
                trace.kind == "timeout"
                or len(each.marks) == len(cases)
                or not _is_worth_waiting_for(investigation, each)
            ):
                waiting.remove(each)
    _run_in_worlds(table, examples, cases, results)
    for each, traces in results.items():
        if investigation.is_viable(each):
            each.startup = min((trace.seconds for trace in traces if trace.answered), default=0.0)
        each.hangs = any(trace.kind in OVER_A_LIMIT for trace in traces[: len(each.marks)])
        each.marks += ["skipped"] * (len(cases) - len(each.marks))
    for place, (example, case, *traces) in enumerate(zip(examples, cases, *results.values(), strict=True)):
        if example.test:
            if cannot_run(traces) and not example.raises:
                for each in table.candidates:
                    each.marks[place] = "skipped"
        elif example.from_user:
            _require_runnable(investigation, case, traces)
        elif example.code and _is_in_doubt(table, place, example, traces):
            for each in table.candidates:
                each.marks[place] = "skipped"
    table.record(cases, list(results.values()))


def _is_worth_waiting_for(investigation: Investigation, each: Candidate) -> bool:
    """A failed doctest may yet turn out to be broken itself, or to need a world."""
    marked = zip(investigation.spec.examples, each.marks, strict=False)
    return investigation.is_viable(each) or all(example.code for example, its in marked if its == "failed")


def _run_in_worlds(
    table: Table, examples: Sequence[Example], cases: Sequence[Case], results: dict[Candidate, list[Trace]]
) -> None:
    """An example that needs a made-up world, or shows one draw of many, is only an input: its answer binds no one."""
    if not any(trace.aspect(WANTS) for traces in results.values() for trace in traces):
        return

    def run(some: Sequence[Case]) -> list[list[Trace]]:
        return list(_run(table, {each: list(some) for each in table.candidates}).values())

    table.worlds.furnish(cases, list(results.values()), run)
    for place, (example, case) in enumerate(zip(examples, cases, strict=True)):
        column = [traces[place] for traces in results.values()]
        drawn = table.worlds.mere_draws(table.candidates, column, with_own_seeds=False)
        for number, (each, trace) in enumerate(zip(table.candidates, column, strict=True)):
            if place >= len(each.marks):
                continue
            if trace.kind == "skipped" or (number in drawn and not _is_steady(table, each, case, trace)):
                each.marks[place] = "skipped"
            elif case.scenario.world:
                each.marks[place] = "passed" if mark(table.oracle, example, trace) == "passed" else "skipped"
            elif each.marks[place] == "failed" and ("clock",) in wants_in(trace):
                each.marks[place] = _mark_today(table, each, example, case, trace)


def _mark_today(table: Table, each: Candidate, example: Example, case: Case, trace: Trace) -> str:
    """An example was not written on the world's day. If the answer depends on the day, it may be right for another."""
    today = Case(case.plain, case.scenario._replace(world=World(now=float(int(time.time())))))
    [again] = _run(table, {each: [today]})[each]
    if mark(table.oracle, example, again) == "passed":
        return "passed"
    return "failed" if again[:2] == trace[:2] else "skipped"


def _is_steady(table: Table, each: Candidate, case: Case, trace: Trace) -> bool:
    """Whether the program gives this answer whatever it draws."""
    if trace.seconds > table.budget.call / 3:
        return False
    world = case.scenario.world or World()
    others = [case.in_world(world._replace(seed=seed)) for seed in range(1, _SEEDS)]
    return all(again.text == trace.text for again in _run(table, {each: others})[each])


def example_case(table: Table, example: Example) -> Case:
    origin: Origin = "user" if example.from_user else "statement"
    if not example.code:
        return table.case(example.args, origin=origin)
    expected = example.expected.text if isinstance(example.expected, Source) else ""
    return Case(None, Scenario((), example.code, origin, expected if example.expected_text is None else AS_SHOWN))


def _require_runnable(investigation: Investigation, case: Case, traces: Sequence[Trace]) -> None:
    is_unbuilt = all(trace.kind == "skipped" and trace.detail for trace in traces)
    if is_unbuilt or all(
        is_broken(trace) and trace.text not in (*WRONG_TYPE, "KeyError", "IndexError") for trace in traces
    ):
        shown = shorten(show_scenario(investigation.spec.interface, case.scenario))
        if is_unbuilt:
            raise InputError(f"the arguments of the example {shown} cannot be built ({traces[0].detail})")
        raise InputError(f"the example {shown!r} cannot be run: {traces[0].text} {traces[0].detail}")


def is_broken(trace: Trace) -> bool:
    """Whether the scenario's own code failed, or it needs a file that is not there."""
    return trace.kind == "crash" and (trace.detail.startswith(IN_THE_SCENARIO) or trace.text == "FileNotFoundError")


def _is_in_doubt(table: Table, place: int, example: Example, traces: Sequence[Trace]) -> bool:
    """Doctests are seldom run. One that no program passes condemns them only if its fault cannot be its own."""
    if any(each.marks[place] == "passed" for each in table.candidates):
        return False
    if any(is_broken(trace) or trace.kind in ("opaque", "blocked") for trace in traces):
        return True
    answers = Counter(trace.text for trace in traces if trace.answered)
    is_unsure = isinstance(example.expected, Source) or any(each.facts.may_vary for each in table.candidates)
    return bool(answers) and (is_unsure or max(answers.values()) > max(len(traces) / 2, 1))


def _run(table: Table, work: dict[Candidate, list[Case]], *, in_haste: bool = False) -> dict[Candidate, list[Trace]]:
    runs = []
    for number, (each, cases) in enumerate(work.items()):
        limits = each.patient_limits(table.budget)
        if in_haste:
            seconds = table.budget.patient_call * _FIRST_TRY if each.is_costly else table.budget.call
            limits = limits._replace(call=seconds, total=limits.call)
        runs.append(Run(each.runner, [case.packed for case in cases], limits, number))
    return dict(zip(work, run_all(runs), strict=True))


def _marks(table: Table, examples: Sequence[Example], traces: Sequence[Trace]) -> list[str]:
    return [mark(table.oracle, example, trace) for example, trace in zip(examples, traces, strict=False)]
