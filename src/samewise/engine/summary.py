"""Sums up each program's row: its status, and the facts that scoring weighs."""

from collections import Counter

from samewise.core.comparison import Rules, counted_aspects
from samewise.core.display import folded, shorten, show_scenario, show_trace, show_value
from samewise.core.encoding import decode
from samewise.core.observation import FAILED, UNKNOWN, Summary
from samewise.core.program import Example
from samewise.core.result import Status
from samewise.core.trace import IN_THE_SCENARIO, Trace, ways_taken
from samewise.engine.blame import is_to_blame
from samewise.engine.candidate import Candidate
from samewise.engine.clusters import Row
from samewise.engine.findings import find_faults
from samewise.engine.investigation import Investigation
from samewise.engine.specification import Specification
from samewise.engine.table import Table

_ANSWERS_READ = 20
_OFTEN = 0.25
"""A few crashes, on inputs that may not be legal, lower a program's confidence but do not change its status."""


def summarise(investigation: Investigation, each: Candidate, row: Row, doubted: set[int]) -> Summary:
    """`doubted` are the places of the statement's examples that no program passes."""
    failed = [place for place, result in enumerate(each.marks) if result == "failed"]
    passed = [place for place, result in enumerate(each.marks) if result == "passed"]
    status, detail = _status(investigation, each, row)
    answers = Counter(_answer(trace) for trace in each.traces if trace.kind == "value").most_common()
    return Summary(
        samples=tuple(each.samples),
        labels=row,
        status=status,
        detail=detail,
        examples_passed=len(passed),
        examples_confirmed=sum(investigation.spec.examples[place].from_user for place in passed),
        examples_failed=len(failed),
        example_in_doubt=bool(failed) and "passed" in each.marks and all(p in doubted and row[p] >= 0 for p in failed),
        examples_unsettled=each.marks.count("unsettled"),
        covered=each.coverage,
        unpinned=_unpinned(each),
        speed=each.speed,
        hopelessly_slow=each.hopelessly_slow,
        answers=tuple(count for _, count in answers),
        returns=_commonest_type(answers),
        faults=find_faults(investigation, each),
    )


def _status(investigation: Investigation, each: Candidate, row: Row) -> tuple[Status, str | None]:
    table, spec = investigation.table, investigation.spec

    def on(place: int) -> str:
        trace = each.traces[place]
        shown = show_trace(spec.interface, trace)
        if trace.kind in ("crash", "raises") and trace.text and trace.detail:
            shown += f" ({trace.detail})"
        if trace.text == "ModuleNotFoundError":
            return f"{shown}; install it, or give --python or --project to say where it is"
        verb = "gives " * (trace.kind == "value" and shown != "prints nothing")
        return f"{verb}{shown} on {_call(spec, table, place)}"

    if blocked := [place for place, trace in enumerate(each.traces) if trace.kind == "blocked"]:
        return "blocked", on(blocked[0])
    if each.erratic:
        return "nondeterministic", "gives different answers to the same input"
    if "failed" in each.marks:
        place = each.marks.index("failed")
        example, trace = spec.examples[place], each.traces[place]
        if example.test and (trace.answered or trace.detail.startswith(IN_THE_SCENARIO)):
            is_whole_test = example.expected is True and not trace.answered
            return "fails_example", f"fails {example.test}: it {on(place)}" + _should(spec, example) * (
                not is_whole_test
            )
        if not trace.answered and not trace.detail.startswith(IN_THE_SCENARIO):
            return _failure_status(trace), on(place)
        return "fails_example", on(place) + _should(spec, example)
    if each.speed == "slow":
        return "too_slow", each.speed_detail
    ran = [place for place, trace in enumerate(each.traces) if trace.kind != "skipped"]
    failed = [place for place in ran if row[place] == FAILED]
    never_answers = not any(each.traces[place].answered for place in ran)
    if never_answers:
        failed = [place for place in ran if each.traces[place].kind != "opaque"]
    elif hung := [p for p in failed if each.traces[p].kind == "timeout" and table.cases[p].chance == 1]:
        failed = hung
    elif _mass(table, failed) <= _OFTEN * _mass(table, [place for place in ran if row[place] != UNKNOWN]):
        failed = []
    failed.sort(key=lambda place: (-table.cases[place].chance, table.cases[place].complexity))
    for place in failed:
        if each.traces[place].kind != "crash" or is_to_blame(investigation, each, place):
            return _failure_status(each.traces[place]), on(place)
    if never_answers and failed:
        return "untested", f"was given no input that suits it, and {on(failed[0])}"
    return "ok", None


def _answer(trace: Trace) -> tuple[str, str]:
    """With what it did in place of returning a value."""
    job = counted_aspects(trace, Rules()) if trace.aspects else {}
    return trace.text, "".join(job.values())


def _commonest_type(answers: list[tuple[tuple[str, str], int]]) -> str:
    kinds: Counter[str] = Counter()
    if any(effects.startswith("[") for (_, effects), _ in answers):
        return "list"  # It works in place.
    for (text, _), count in answers[:_ANSWERS_READ]:
        kinds[type(decode(text)).__name__] += count
    return max(kinds, key=kinds.__getitem__, default="")


def _unpinned(each: Candidate) -> int:
    """The top bit of a trace's `covered` counts the ways, and the others say which it took."""
    ways = max((trace.covered.bit_length() for trace in each.traces), default=0) - 1
    taken = ways_taken(trace for trace, mark in zip(each.traces, each.marks, strict=False) if mark == "passed")
    return max(ways - max(taken.bit_count() - 1, 0), 0)


def _failure_status(trace: Trace) -> Status:
    return "too_slow" if trace.kind == "timeout" else "crashes"


def _mass(table: Table, places: list[int]) -> float:
    return sum(table.cases[place].chance for place in places)


def _call(spec: Specification, table: Table, place: int) -> str:
    shown = folded(show_scenario(spec.interface, table.cases[place].scenario))
    return shorten(f"the input {shown!r}" if spec.interface.kind == "script" else shown)


def _should(spec: Specification, example: Example) -> str:
    return (
        f", but should raise {example.raises}"
        if example.raises
        else f", but should give {_expected(spec, example.expected)}"
    )


def _expected(spec: Specification, value: object) -> str:
    return shorten(str(value).rstrip() if spec.interface.kind == "script" else show_value(value))
