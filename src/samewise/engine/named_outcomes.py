"""Outcomes that the statement names, such as `-1` or `ValueError`, and that a program never gives."""

import ast
from collections.abc import Callable, Iterator

from samewise.core.display import show_scenario
from samewise.core.limits import parse_expression, parse_python
from samewise.core.observation import Fault
from samewise.core.trace import Trace
from samewise.engine.candidate import Candidate
from samewise.engine.investigation import Investigation
from samewise.worker.flattening import encode

_CONVERTERS = frozenset(["int", "float", "index"])
_SEARCHES = frozenset(["find", "rfind", "get", "search", "match", "fullmatch"])


def never_given(investigation: Investigation, each: Candidate) -> Iterator[Fault]:
    """Our inputs may never call for it. So another program must give it, or this one have no sign of it in its code."""
    table, spec = investigation.table, investigation.spec
    if spec.interface.kind == "class" or not any(trace.kind == "value" for trace in each.traces):
        return
    for outcome in spec.demands.outcomes:
        gives = _test_for(outcome, script=spec.interface.kind == "script")
        giving = [case for case, trace in zip(table.cases, each.traces, strict=True) if gives(trace)]
        # To hand back a -1 that it was passed is not to give it.
        if any(outcome not in repr(case.args) for case in giving) or (
            giving and (outcome != "-1" or _is_mentioned(outcome, each))
        ):
            continue
        rivals = [other for other in investigation.viable() if other is not each]
        places = [
            place
            for place, trace in enumerate(each.traces)
            if trace.kind in ("value", "raises", "crash") and any(gives(other.traces[place]) for other in rivals)
        ]
        is_mentioned = _is_mentioned(outcome, each)
        if is_mentioned:  # Then it may only disagree about an input that is hardly legal.
            places = [place for place in places if table.cases[place].chance == 1]
        if places or not (is_mentioned or _may_come_from_a_call(outcome, each)):
            cases = [table.cases[place] for place in places] or table.cases
            simplest = min(cases, key=lambda case: (-case.chance if places else 0, case.complexity))
            wording = f"never {outcome}" if outcome.startswith("raises ") else f"never gives {outcome}"
            yield Fault(
                "never_gives", show_scenario(spec.interface, simplest.scenario), f"{wording}, which the statement names"
            )


def _test_for(outcome: str, *, script: bool) -> Callable[[Trace], bool]:
    if outcome.startswith("raises "):
        name = outcome.removeprefix("raises ")
        # Its own subclass of the exception has another name.
        return lambda trace: (trace.kind == "crash" and trace.text == name) or trace.kind == "raises"
    value = ast.literal_eval(parse_expression(outcome))
    if script:
        word = str(value).lower()
        return lambda trace: trace.kind == "value" and word in trace.text.lower()
    spellings = {
        encode(value),
        *([encode(float(value)), encode(int(value))] if isinstance(value, int | float) and value == int(value) else []),
    }
    if value == []:
        spellings.add(encode(iter(())))
    # It may be said of one part of the answer.
    return lambda trace: trace.kind == "value" and (trace.text in spellings or _holds(trace.text, spellings))


def _holds(text: str, spellings: set[str]) -> bool:
    return text.startswith(("[", "{")) and any(f"{each}{end}" in text for each in spellings for end in ",]")


def _is_mentioned(outcome: str, each: Candidate) -> bool:
    if outcome.startswith("raises "):
        return outcome.removeprefix("raises ") in each.facts.names
    value = ast.literal_eval(parse_expression(outcome))
    for node in ast.walk(parse_python(each.program.source)):
        match node:
            case ast.Constant(constant) if constant == value or (
                isinstance(value, str) and value.lower() == str(constant).lower()
            ):
                return True
            case ast.UnaryOp(ast.USub(), ast.Constant(int(number) | float(number))) if -number == value:
                return True
    return False


def _may_come_from_a_call(outcome: str, each: Candidate) -> bool:
    """Or from a comparison or a sum: a program need not spell out `False`, `0` or `[]`, nor a library's exception."""
    if outcome.startswith("raises "):
        return (
            outcome != "raises ValueError" or not _CONVERTERS.isdisjoint(each.facts.names) or each.facts.uses_libraries
        )
    is_sentinel = outcome in ("-1", "None") or (outcome[0] in "'\"" and len(outcome) > 2)
    return not is_sentinel or not _SEARCHES.isdisjoint(each.facts.names) or each.facts.uses_libraries
