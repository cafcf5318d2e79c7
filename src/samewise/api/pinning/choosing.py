"""The few inputs worth a test: the examples, one for each rival, and some that take the program's other branches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from samewise.api.results import Findings
from samewise.behaviour.contestant import Contestant
from samewise.behaviour.table import Case, Table
from samewise.core.observation import UNKNOWN
from samewise.core.outcome import Outcome
from samewise.sandbox.runner import Run, run_all
from samewise.worker.protocol import Limits

_MOST_EXAMPLES = 8
_FEWEST_OTHERS, _MOST_OTHERS = 4, 8
_READABLE = 300


@dataclass(frozen=True, eq=False)
class Pin:
    case: Case
    outcome: Outcome
    """The chosen program's."""
    rivals: dict[Contestant, Outcome]
    """The programs of other clusters that do something else here."""
    example: str | None = None
    """If the input is an example's, whether the chosen program `passed` it."""

    def is_disputed(self) -> bool:
        return self.example != "passed" and bool(self.rivals or self.example)


def choose_pins(findings: Findings, chosen: Contestant) -> tuple[list[Pin], list[Contestant]]:
    """Also gives the programs of other clusters that none of them tells from the chosen one."""
    table, task = findings.investigation.table, findings.investigation.task
    own = table.contestants.index(chosen)
    others = [table.contestants[number] for cluster in findings.clusters if own not in cluster for number in cluster]
    is_class = task.interface.kind == "class"
    marks = dict(enumerate(chosen.marks))
    known = [
        _pin(table, case, chosen, {each: each.outcomes[place] for each in (chosen, *others)}, marks.get(place))
        for place, case in enumerate(table.cases)
    ]
    known = [pin for pin in known if _can_be_stated(pin.outcome, is_class)]
    pins = [pin for pin in known if pin.example and _is_readable(pin)][:_MOST_EXAMPLES]
    shrunk = [pin for pin in _replayed(findings, chosen, others) if _can_be_stated(pin.outcome, is_class)]
    known.sort(key=lambda pin: (-pin.case.chance, pin.case.complexity))
    passing = {each for each in others if not any(each in pin.rivals for pin in pins)}
    for pin in (*shrunk, *known):
        if passing & pin.rivals.keys():
            passing -= pin.rivals.keys()
            pins.append(pin)
    pins += _least_disputed(known, pins)
    return pins, [each for each in others if each in passing or each.erratic]


def _replayed(findings: Findings, chosen: Contestant, others: Sequence[Contestant]) -> Iterator[Pin]:
    """The shrunk inputs have been run on only one program of each cluster."""
    table, contestants = findings.investigation.table, [chosen, *others]
    cases = [witness.case for witness in findings.witnesses]
    runs = []
    for each in contestants:
        limits = each.limits(table.budget)
        runs.append(Run(each.runner, [case.packed for case in cases], Limits(call=2 * limits.call, load=limits.load)))
    try:
        columns = list(zip(*run_all(runs), strict=True))
    finally:
        for each in contestants:
            each.runner.close()
    for case, column in zip(cases, columns, strict=True):
        yield _pin(table, case, chosen, dict(zip(contestants, column, strict=True)))


def _pin(
    table: Table, case: Case, chosen: Contestant, outcomes: dict[Contestant, Outcome], example: str | None = None
) -> Pin:
    labels = dict(zip(outcomes, table.labels(case.args, list(outcomes), list(outcomes.values())), strict=True))
    own = outcomes[chosen]
    rivals = {
        each: outcome
        for each, outcome in outcomes.items()
        if UNKNOWN not in (labels[each], labels[chosen]) and labels[each] != labels[chosen]
    }
    return Pin(case, own, rivals, None if example == "skipped" else example)


def _can_be_stated(outcome: Outcome, is_class: bool) -> bool:
    """Of a sequence of calls that crashed, it is not known which one did."""
    is_exception = outcome.kind == "crash" and bool(outcome.text) and not outcome.exhausted and not is_class
    return outcome.answered or is_exception


def _is_readable(pin: Pin) -> bool:
    return max(len(pin.case.packed), len(pin.outcome.text) + len(pin.outcome.effects)) < _READABLE


def _least_disputed(known: Sequence[Pin], taken: Sequence[Pin]) -> list[Pin]:
    """Surely legal and simplest first: each that takes a new branch, then some with new answers."""
    plain = [pin for pin in known if pin.outcome.answered and all(pin.case.packed != t.case.packed for t in taken)]
    fewest = min((len(pin.rivals) for pin in plain), default=0)
    plain = [pin for pin in plain if len(pin.rivals) == fewest]
    plain = [pin for pin in plain if _is_readable(pin)] or plain[:1]
    plain = [pin for pin in plain if pin.case.chance == plain[0].case.chance or pin.outcome.kind == "raises"]
    covered = 0
    for pin in taken:
        covered |= pin.outcome.covered
    found: list[Pin] = []
    for pin in plain:
        if pin.outcome.covered & ~covered and len(found) < _MOST_OTHERS:
            covered |= pin.outcome.covered
            found.append(pin)
    answers = {pin.outcome[:3] for pin in (*taken, *found)}
    fresh = list({pin.outcome[:3]: pin for pin in reversed(plain) if pin.outcome[:3] not in answers}.values())
    fresh.sort(key=lambda pin: pin.case.complexity)
    wanted = max(_FEWEST_OTHERS - len(found), 0)
    # Spread from the simplest to the largest, since the simplest inputs alone say little.
    return found + fresh[:: max(len(fresh) // max(wanted, 1), 1)][:wanted]
