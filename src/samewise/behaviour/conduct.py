"""Sums up each program's row: its status, and the facts that scoring weighs."""

import re
from collections import Counter

from samewise.behaviour.clusters import Row
from samewise.behaviour.contestant import Contestant
from samewise.behaviour.table import Table
from samewise.core.display import shorten, show_input, show_outcome, show_value
from samewise.core.encoding import decode
from samewise.core.observation import FAILED, UNKNOWN, Conduct
from samewise.core.outcome import Outcome
from samewise.core.result import Status
from samewise.inputs.task import Task

_DOCSTRING = re.compile(r'""".*?(?:"""|\Z)', re.DOTALL)
_ANSWERS_READ = 20
_OFTEN = 0.25
"""A few crashes, on inputs that may not be legal, lower a program's confidence but do not change its status."""


def conduct_of(table: Table, task: Task, each: Contestant, row: Row, cluster: int, doubted: set[int]) -> Conduct:
    """`doubted` are the places of the statement's examples that no program passes."""
    failed = [place for place, result in enumerate(each.marks) if result == "failed"]
    status, detail = _status(table, task, each, row)
    answers = Counter(outcome[1:3] for outcome in each.outcomes if outcome.kind == "value").most_common()
    return Conduct(
        samples=tuple(each.samples),
        labels=row,
        status=status,
        detail=detail,
        examples_passed=each.marks.count("passed"),
        examples_failed=len(failed),
        example_in_doubt=bool(failed) and "passed" in each.marks and all(p in doubted and row[p] >= 0 for p in failed),
        examples_unsettled=each.marks.count("unsettled"),
        covered=each.coverage,
        lines=_lines(each.program.source),
        speed=each.speed,
        hopelessly_slow=each.hopelessly_slow,
        answers=tuple(count for _, count in answers),
        returns=_commonest_type(answers),
        cluster=cluster,
    )


def _status(table: Table, task: Task, each: Contestant, row: Row) -> tuple[Status, str | None]:
    def on(place: int) -> str:
        outcome = each.outcomes[place]
        shown = show_outcome(task.interface, outcome)
        if outcome.kind in ("crash", "raises") and outcome.text and outcome.detail:
            shown += f" ({outcome.detail})"
        if outcome.text == "ModuleNotFoundError":
            return f"{shown}; install it, or give --python or --project to say where it is"
        verb = "gives " * (outcome.kind == "value" and shown != "prints nothing")
        return f"{verb}{shown} on {_call(task, table, place)}"

    if blocked := [place for place, outcome in enumerate(each.outcomes) if outcome.kind == "blocked"]:
        return "blocked", on(blocked[0])
    if each.erratic:
        return "nondeterministic", "gives different answers to the same input"
    if "failed" in each.marks:
        place = each.marks.index("failed")
        example, outcome = task.examples[place], each.outcomes[place]
        if not outcome.answered:
            return _failure_status(outcome), on(place)
        expected = f"raise {example.raises}" if example.raises else f"give {_expected(task, example.expected)}"
        return "fails_example", f"{on(place)}, but should {expected}"
    if each.speed == "slow":
        return "too_slow", each.speed_detail
    ran = [place for place, outcome in enumerate(each.outcomes) if outcome.kind != "skipped"]
    failed = [place for place in ran if row[place] == FAILED]
    if not any(each.outcomes[place].answered for place in ran):
        failed = [place for place in ran if each.outcomes[place].kind != "opaque"]
    elif hung := [p for p in failed if each.outcomes[p].kind == "timeout" and table.cases[p].chance == 1]:
        failed = hung
    elif _mass(table, failed) <= _OFTEN * _mass(table, [place for place in ran if row[place] != UNKNOWN]):
        failed = []
    if not failed:
        return "ok", None
    place = min(failed, key=lambda place: (-table.cases[place].chance, table.cases[place].complexity))
    return _failure_status(each.outcomes[place]), on(place)


def _commonest_type(answers: list[tuple[tuple[str, str], int]]) -> str:
    kinds: Counter[str] = Counter()
    if any(effects.startswith("[") for (_, effects), _ in answers):
        return "list"  # It works in place.
    for (text, _), count in answers[:_ANSWERS_READ]:
        kinds[type(decode(text)).__name__] += count
    return max(kinds, key=kinds.__getitem__, default="")


def _lines(source: str) -> int:
    return sum(1 for line in _DOCSTRING.sub("", source).splitlines() if line.strip()[:1] not in "#")


def _failure_status(outcome: Outcome) -> Status:
    return "too_slow" if outcome.kind == "timeout" else "crashes"


def _mass(table: Table, places: list[int]) -> float:
    return sum(table.cases[place].chance for place in places)


def _call(task: Task, table: Table, place: int) -> str:
    shown = show_input(task.interface, table.cases[place].args)
    return shorten(f"the input {shown!r}" if task.interface.kind == "script" else shown)


def _expected(task: Task, value: object) -> str:
    return shorten(str(value).rstrip() if task.interface.kind == "script" else show_value(value))
