"""Scenarios that show whether an object keeps a caller's container as its own, or hands out one of its own."""

from collections.abc import Iterable, Iterator
from functools import partial

from samewise.core.program import Args
from samewise.engine.case import Case, Variation
from samewise.engine.investigation import Investigation
from samewise.engine.sources.bases import answer_to, call_by_names, call_on, changes_to, standing_alone, telling_inputs
from samewise.engine.table import Table

_INPUTS = 32


def aliasing(investigation: Investigation, table: Table) -> Iterator[Iterable[Case]]:
    """Only for `diff`. Right programs differ in this, and statements hardly ever speak of it."""
    spec = investigation.spec
    if not investigation.exact or spec.interface.kind != "class" or "sharing" not in spec.rules.aspects:
        return
    histories = [plain for plain in telling_inputs(table, _INPUTS) if plain[0]]
    looking_back = Variation(partial(_then_the_arguments, investigation))
    yield [table.case(plain, looking_back) for plain in histories if _containers(spec.realised(plain))]
    yield [
        table.case(plain, Variation(partial(_after_changing_the_answer, investigation, change)))
        for plain in histories
        for change in changes_to(answer_to(table, plain))
    ]


def _containers(args: Args) -> dict[int, str]:
    """A name for each of the constructor's arguments that can change."""
    return {at: f"argument{at}" for at, value in enumerate(args) if at and isinstance(value, list | dict | set)}


def _then_the_arguments(investigation: Investigation, args: Args) -> str:
    named = _containers(args)
    bindings, history = call_by_names(investigation, args, named)
    return standing_alone(investigation, *bindings, history, ", ".join(named.values()) or "None")


def _after_changing_the_answer(investigation: Investigation, change: str, args: Args) -> str:
    *earlier, last = call_on(investigation, args).split("\n")
    return "\n".join([*earlier, f"first = {last}", change, last])
