"""What is wrong with a program whatever the others do, each with a small input that shows it."""

import re
from collections.abc import Iterable, Iterator

from samewise.core.comparison import Rules, alike, same_answer
from samewise.core.display import shorten, show_input, show_scenario, show_trace
from samewise.core.encoding import decode
from samewise.core.observation import FAILED, Fault
from samewise.core.trace import IN_THE_SCENARIO, Trace
from samewise.core.values import Drained
from samewise.engine.blame import is_to_blame
from samewise.engine.candidate import Candidate
from samewise.engine.case import Case
from samewise.engine.investigation import Investigation
from samewise.engine.named_outcomes import never_given
from samewise.programs.special_cases import special_cased

_MOST_CRASHES = 3
_LONGEST_INPUT = 2000
_NOT_FRESH = re.compile(r'"result is \w+"| is result\b')


def find_faults(investigation: Investigation, each: Candidate) -> tuple[Fault, ...]:
    """Those that are surest come first."""
    finders = (_spoilt_answers, _changed_arguments, _shared_objects, _special_cases, never_given, _crashes, _slowness)
    return tuple(fault for finder in finders for fault in finder(investigation, each))


def _crashes(investigation: Investigation, each: Candidate) -> Iterator[Fault]:
    """One for each type of exception, other than those that an example or the statement asks for."""
    table, spec = investigation.table, investigation.spec
    places: dict[str, list[int]] = {}
    for place, trace in enumerate(each.traces):
        if trace.kind == "crash" and table.cases[place].chance == 1 and not trace.detail.startswith(IN_THE_SCENARIO):
            is_asked_for = place < len(each.marks) and each.marks[place] != "failed"
            if not is_asked_for and f"raises {trace.text}" not in spec.demands.outcomes:
                places.setdefault(trace.text, []).append(place)
    for crashed in list(places.values())[:_MOST_CRASHES]:
        blamed = (place for place in _simplest_first(investigation, crashed) if is_to_blame(investigation, each, place))
        if (found := next(blamed, None)) is not None:
            trace = each.traces[found]
            detail = f"raises {trace.text}" + (f" ({trace.detail})" if trace.detail else "")
            yield Fault("crash", _shown(investigation, found), detail if trace.text else trace.detail)


def _spoilt_answers(investigation: Investigation, each: Candidate) -> Iterator[Fault]:
    table, spec = investigation.table, investigation.spec
    if not each.facts.keeps_state or each.facts.may_vary or _is_state_meant(investigation, each):
        return
    repeats = [place for place, case in enumerate(table.cases) if case.variation and case.variation.repeats_answer]
    for place in _simplest_first(investigation, repeats):
        plain = table.cases[place].plain
        alone = next(t for t, case in zip(each.traces, table.cases, strict=True) if case.plain is plain)
        later = each.traces[place]
        rules = Rules(any_order=spec.rules.any_order, ignored=spec.rules.aspects | {"arguments", "output"})
        if alone.kind == later.kind == "value" and not alike(alone, later, rules):
            now, then = (show_trace(spec.interface, trace, ()) for trace in (later, alone))
            yield Fault(
                "spoilt_by_earlier_call", _shown(investigation, place), f"gives {now}, but {then} with no other call"
            )
            return


def _is_state_meant(investigation: Investigation, each: Candidate) -> bool:
    """By the statement, or by an example that it passes only because of the calls before."""
    table, spec = investigation.table, investigation.spec
    if spec.interface.kind == "class":  # What one object keeps is its job. It may number its kind on purpose.
        return each.facts.rebinds_globals or "cls" in each.facts.names
    if spec.demands.keeps_state or not spec.interface.parameters or (each.facts.rebinds_globals and not spec.intent):
        return True
    last_lines = {
        example.code.rpartition("\n")[2]: trace.text
        for example, mark, trace in zip(spec.examples, each.marks, each.traces, strict=False)
        if example.code and mark == "passed"
    }
    alone = ((case, trace) for case, trace in zip(table.cases, each.traces, strict=True) if not case.scenario.code)
    return bool(last_lines) and any(
        last_lines.get(show_input(spec.interface, case.args), trace.text) != trace.text
        for case, trace in alone
        if trace.kind == "value"
    )


def _changed_arguments(investigation: Investigation, each: Candidate) -> Iterator[Fault]:
    spec = investigation.spec
    places = changed_arguments(investigation, each)
    if not spec.demands.keeps_arguments:
        # With no statement to allow it, only the classic slip: sorting an argument on the way to another answer.
        is_unexplained = not (spec.prompt or spec.demands.in_place or spec.interface.members)
        places = [p for p in places if is_unexplained and _only_reorders(investigation.table.cases[p], each.traces[p])]
    for place in _simplest_first(investigation, places)[:1]:
        left = show_trace(spec.interface, each.traces[place], ["arguments"])
        forbids = ", which the statement forbids" if spec.demands.keeps_arguments else ""
        yield Fault("changes_argument", _shown(investigation, place), f"gives {left}{forbids}")


def _only_reorders(case: Case, trace: Trace) -> bool:
    after = decode(trace.aspect("arguments"))
    if trace.kind != "value" or trace.text == "null" or trace.aspect("sharing") or not isinstance(after, list):
        return False
    changed = [(old, new) for old, new in zip(case.args, after, strict=False) if old != new]
    return bool(changed) and all(
        type(old) is list and same_answer(old, new, Rules(any_order=True)) for old, new in changed
    )


def changed_arguments(investigation: Investigation, each: Candidate) -> list[int]:
    """The places where it did. To read an iterator is not to change it."""
    cases = investigation.table.cases
    return [
        place
        for place, trace in enumerate(each.traces)
        if trace.aspects and trace.aspect("arguments") and Drained not in map(type, cases[place].args)
    ]


def _shared_objects(investigation: Investigation, each: Candidate) -> Iterator[Fault]:
    """Where the statement asks for new objects. A new list may still hold the items of the one that was given."""
    if not investigation.spec.demands.fresh_objects:
        return
    places = [place for place, trace in enumerate(each.traces) if _NOT_FRESH.search(trace.aspect("sharing"))]
    sure = [place for place in places if investigation.table.cases[place].chance == 1]
    for place in _simplest_first(investigation, sure)[:1]:
        shown = show_trace(investigation.spec.interface, each.traces[place], ["sharing"])
        yield Fault("shares_objects", _shown(investigation, place), f"gives {shown}, which the statement forbids")


def _special_cases(investigation: Investigation, each: Candidate) -> Iterator[Fault]:
    spec = investigation.spec
    passed = [example.args for example, mark in zip(spec.examples, each.marks, strict=True) if mark == "passed"]
    if found := special_cased(each.program.source, spec.interface, passed, spec.prompt):
        detail = "looks for the examples' inputs by value, so passing them shows nothing"
        yield Fault("special_cased", show_input(spec.interface, found[0]), detail)


def _slowness(investigation: Investigation, each: Candidate) -> Iterator[Fault]:
    table, interface = investigation.table, investigation.spec.interface
    if each.speed == "slow" and each.slow_input is not None:
        shown = show_input(interface, each.slow_input)
        yield Fault("too_slow", shown if len(shown) < _LONGEST_INPUT else shorten(shown), each.speed_detail or "")
    elif each.hangs:
        number = table.candidates.index(each)
        hung = [
            place
            for place, (trace, case) in enumerate(zip(each.traces, table.cases, strict=True))
            if trace.kind == "timeout" and case.chance == 1
            if case.labels[number] == FAILED or case.scenario.origin != "made"
        ]
        for place in _simplest_first(investigation, hung)[:1]:
            yield Fault("too_slow", _shown(investigation, place), "does not finish in time")


def _simplest_first(investigation: Investigation, places: Iterable[int]) -> list[int]:
    cases = investigation.table.cases
    return sorted(places, key=lambda place: (-cases[place].chance, cases[place].complexity))


def _shown(investigation: Investigation, place: int) -> str:
    return show_scenario(investigation.spec.interface, investigation.table.cases[place].scenario)
