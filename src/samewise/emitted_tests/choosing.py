"""The few inputs worth a test: the examples, one for each rival, and some that take the program's other branches."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from samewise.core.display import show_input
from samewise.core.limits import parse_python
from samewise.core.observation import UNKNOWN
from samewise.core.program import Interface
from samewise.core.scenario import Scenario
from samewise.core.trace import Trace
from samewise.emitted_tests.replaying import can_be_replayed
from samewise.engine.candidate import Candidate
from samewise.engine.case import Case
from samewise.engine.examples import is_broken
from samewise.engine.results import Analysis
from samewise.engine.table import Table
from samewise.sandbox.runner import Run, run_all
from samewise.worker.protocol import Limits, pack

_MOST_EXAMPLES = 8
_FEWEST_OTHERS, _MOST_OTHERS = 4, 8
_READABLE, _READABLE_IN_A_WORLD = 300, 1500


@dataclass(frozen=True, eq=False)
class Pin:
    case: Case
    trace: Trace
    """The chosen program's."""
    rivals: dict[Candidate, Trace]
    """The programs of other clusters that do something else here."""
    example: str | None = None
    """If the input is an example's, whether the chosen program `passed` it."""

    def is_disputed(self) -> bool:
        return self.example != "passed" and bool(self.rivals or self.example)


def choose_pins(analysis: Analysis, chosen: Candidate) -> tuple[list[Pin], list[Candidate]]:
    """Also gives the programs of other clusters that none of them tells from the chosen one."""
    table = analysis.investigation.table
    own = table.candidates.index(chosen)
    others = [table.candidates[number] for cluster in analysis.clusters if own not in cluster for number in cluster]
    marks = dict(enumerate(chosen.marks))
    known = [
        _pin(table, case, chosen, {each: each.traces[place] for each in (chosen, *others)}, marks.get(place))
        for place, case in enumerate(table.cases)
    ]
    known = _statable(known, table, chosen)
    pins = [pin for pin in known if pin.example and _is_readable(pin)][:_MOST_EXAMPLES]
    shrunk = _statable(list(_replayed(analysis, chosen, others)), table, chosen)
    known.sort(key=lambda pin: (-pin.case.chance, pin.case.complexity))
    passing = {each for each in others if not any(each in pin.rivals for pin in pins)}
    for pin in (*shrunk, *known):
        if passing & pin.rivals.keys():
            passing -= pin.rivals.keys()
            pins.append(pin)
    pins += _least_disputed(known, pins, is_class=chosen.subject.interface.kind == "class")
    return pins, [each for each in others if each in passing or each.erratic]


def _replayed(analysis: Analysis, chosen: Candidate, others: Sequence[Candidate]) -> Iterator[Pin]:
    """The shrunk inputs have been run on only one program of each cluster."""
    table, candidates = analysis.investigation.table, [chosen, *others]
    cases = [witness.case for witness in analysis.witnesses]
    runs = []
    for each in candidates:
        limits = each.limits(table.budget)
        runs.append(Run(each.runner, [case.packed for case in cases], Limits(call=2 * limits.call, load=limits.load)))
    try:
        columns = list(zip(*run_all(runs), strict=True))
    finally:
        for each in candidates:
            each.runner.close()
    for case, column in zip(cases, columns, strict=True):
        yield _pin(table, case, chosen, dict(zip(candidates, column, strict=True)))


def _pin(
    table: Table, case: Case, chosen: Candidate, traces: dict[Candidate, Trace], example: str | None = None
) -> Pin:
    labels = dict(zip(traces, table.labels(case.args, list(traces), list(traces.values())), strict=True))
    own = traces[chosen]
    rivals = {
        each: trace
        for each, trace in traces.items()
        if UNKNOWN not in (labels[each], labels[chosen]) and labels[each] != labels[chosen]
    }
    return Pin(case, own, rivals, None if example == "skipped" else example)


def _statable(pins: Sequence[Pin], table: Table, chosen: Candidate) -> list[Pin]:
    """A test expects an exception of its last statement, so code that raises is run again without that one."""
    pins = [pin for pin in pins if _can_be_stated(pin, chosen.subject.interface)]
    leads = {pin: lead for pin in pins if pin.trace.kind != "value" and (lead := _lead_up(pin.case, table))}
    if not leads:
        return pins
    try:
        [traces] = run_all([Run(chosen.runner, list(map(pack, leads.values())), chosen.patient_limits(table.budget))])
    finally:
        chosen.runner.close()
    too_early = {pin for pin, trace in zip(leads, traces, strict=True) if trace.kind != "value"}
    return [pin for pin in pins if pin not in too_early]


def _can_be_stated(pin: Pin, interface: Interface) -> bool:
    trace, scenario = pin.trace, pin.case.scenario
    if interface.kind == "class" and not scenario.code:
        scenario = scenario._replace(code=show_input(interface, scenario.args))
    is_exception = trace.kind == "crash" and bool(trace.text) and not (trace.exhausted or is_broken(trace))
    return (trace.answered or is_exception) and can_be_replayed(scenario, trace, is_script=interface.kind == "script")


def _lead_up(case: Case, table: Table) -> Scenario | None:
    interface = table.candidates[0].subject.interface
    code = case.scenario.code or (show_input(interface, case.args) if interface.kind == "class" else "")
    earlier = parse_python(code).body[:-1]
    return (
        Scenario(code="\n".join([*map(ast.unparse, earlier), "None"]), world=case.scenario.world) if earlier else None
    )


def _is_readable(pin: Pin) -> bool:
    return max(len(pin.case.packed), pin.trace.size) < (_READABLE_IN_A_WORLD if pin.case.scenario.world else _READABLE)


def _least_disputed(known: Sequence[Pin], taken: Sequence[Pin], *, is_class: bool) -> list[Pin]:
    """Surely legal and simplest first: each that takes a new branch, then some with new answers."""
    plain = [
        pin
        for pin in known
        if pin.trace.answered and not pin.example and all(pin.case.packed != t.case.packed for t in taken)
    ]
    # That a method of a class returns None says nothing, whereas a function's None is an answer.
    plain = [pin for pin in plain if not (is_class and pin.trace.text == "null")] or plain
    fewest = min((len(pin.rivals) for pin in plain), default=0)
    plain = [pin for pin in plain if len(pin.rivals) == fewest]
    plain = [pin for pin in plain if _is_readable(pin)] or plain[:1]
    plain = [pin for pin in plain if pin.case.chance == plain[0].case.chance or pin.trace.kind == "raises"]
    covered = 0
    for pin in taken:
        covered |= pin.trace.covered
    found: list[Pin] = []
    for pin in plain:
        if pin.trace.covered & ~covered and len(found) < _MOST_OTHERS:
            covered |= pin.trace.covered
            found.append(pin)
    answers = {pin.trace.behaviour for pin in (*taken, *found)}
    fresh = list({pin.trace.behaviour: pin for pin in reversed(plain) if pin.trace.behaviour not in answers}.values())
    fresh.sort(key=lambda pin: pin.case.complexity)
    wanted = max(_FEWEST_OTHERS - len(found), 0)
    # Spread from the simplest to the largest, since the simplest inputs alone say little.
    return found + fresh[:: max(len(fresh) // max(wanted, 1), 1)][:wanted]
