"""The few inputs of a table that are worth varying, and the code for a call on one."""

from typing import Any

from samewise.core.display import show_input, show_value
from samewise.core.encoding import decode
from samewise.core.imports import with_imports
from samewise.core.program import Args
from samewise.core.values import Source
from samewise.engine.investigation import Investigation
from samewise.engine.table import Table

_LONGEST = 600


def telling_inputs(table: Table, most: int) -> list[Args]:
    """Surely legal ones that get a value and no crash: first one for each path, then for each callback or answer."""
    viable = [each for each in table.candidates if "failed" not in each.marks and each.has_several_answers]
    places = [
        place
        for place, case in enumerate(table.cases)
        if case.plain is not None and not case.scenario.code and 0 in case.labels and len(case.packed) < _LONGEST
        if not any(each.traces[place].kind == "crash" for each in viable)
    ]
    places.sort(key=lambda place: -table.cases[place].chance)
    by_path: dict[object, int] = {}
    by_answer: dict[object, int] = {}
    for place in places:
        by_path.setdefault(tuple(each.traces[place].covered for each in table.candidates), place)
        callbacks = tuple(each for each in table.cases[place].args if isinstance(each, Source))
        by_answer.setdefault(callbacks or table.candidates[0].traces[place].behaviour, place)
    chosen = dict.fromkeys([*list(by_path.values())[: most // 2], *by_answer.values(), *places])
    return [table.cases[place].plain or () for place in list(chosen)[:most]]


def answer_to(table: Table, plain: Args) -> Any:
    place = next(place for place, case in enumerate(table.cases) if case.plain is plain or case.plain == plain)
    traces = (each.traces[place] for each in table.candidates)
    return next((decode(trace.text) for trace in traces if trace.kind == "value"), None)


def changes_to(value: Any, path: str = "first") -> list[str]:
    """Statements with which a caller would change the value, and one of its parts."""
    if isinstance(value, dict):
        own, parts = [f"{path}['new'] = None"], list(value.items())
    elif isinstance(value, list | tuple):
        own, parts = [f"{path}.append(None)"] if isinstance(value, list) else [], list(enumerate(value))
    else:
        return [f"{path}.add(None)"] if isinstance(value, frozenset) else []
    inner = (changes_to(part, f"{path}[{show_value(key)}]") for key, part in parts[:10] if type(key) in (int, str))
    return own + next(filter(None, inner), [])


def call_on(investigation: Investigation, args: Args) -> str:
    return show_input(investigation.spec.interface, args)


def call_by_names(investigation: Investigation, args: Args, named: dict[int, str]) -> tuple[list[str], str]:
    """Lines that bind the arguments at these places to names, by which they can be looked at later, and the call."""
    call = call_on(investigation, tuple(Source(named[at]) if at in named else each for at, each in enumerate(args)))
    return [f"{name} = {show_value(args[place])}" for place, name in named.items()], call


def standing_alone(investigation: Investigation, *lines: str) -> str:
    """The lines, after the imports that their values need."""
    return with_imports("\n".join(lines), investigation.spec.own_names)


def has_calls(investigation: Investigation) -> bool:
    return investigation.spec.interface.kind in ("function", "method")
