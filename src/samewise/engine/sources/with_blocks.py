"""A function under `@contextmanager` does nothing until it is entered, so its inputs are tried in `with` blocks."""

from collections.abc import Iterable, Iterator
from functools import partial

from samewise.core.program import Args
from samewise.engine.case import Case, Variation
from samewise.engine.investigation import Investigation
from samewise.engine.sources.bases import call_by_names, has_calls, standing_alone, telling_inputs
from samewise.engine.table import Table
from samewise.worker.flattening import UNENTERED

_INPUTS = 16
_BARE = f'{{"record":["{UNENTERED}",[]]}}'
_BLOCKS = (
    "with {call} as given:\n    pass\ngiven",
    "with {call}:\n    inside = copy.deepcopy([{state}])\ninside, [{state}]",
    "escaped = False\ntry:\n    with {call}:\n        raise LookupError\nexcept LookupError:\n    escaped = True\n"
    "escaped, [{state}]",
)
"""What the block is given; the state inside it and after it; and the state after it has failed."""
_OF_THE_PROCESS = ("os.environ.items() ^ variables", "os.getcwd() == folder")


def with_blocks(investigation: Investigation, table: Table) -> Iterator[Iterable[Case]]:
    if has_calls(investigation) and any(trace.text == _BARE for each in table.candidates for trace in each.traces):
        variations = [Variation(partial(_in_a_block, investigation, block), enters=True) for block in _BLOCKS]
        yield [table.case(args, variation) for args in telling_inputs(table, _INPUTS) for variation in variations]


def has_unentered_answers(table: Table) -> bool:
    """Such as a method's, or one inside a tuple. They look alike whatever they would do."""
    is_entered = any(case.variation and case.variation.enters and 0 in case.labels for case in table.cases)
    texts = (trace.text for each in table.candidates for trace in each.traces if _BARE in trace.text)
    return any(text != _BARE or not is_entered for text in texts)


def _in_a_block(investigation: Investigation, block: str, args: Args) -> str:
    """The arguments that can change are given names, by which they are looked at later."""
    named = {place: f"argument{place + 1}" for place, value in enumerate(args) if isinstance(value, list | dict | set)}
    bindings, call = call_by_names(investigation, args, named)
    uses_os = any("os" in each.facts.imports for each in investigation.table.candidates)
    state = ", ".join([*named.values(), *(_OF_THE_PROCESS if uses_os else ())])
    if uses_os:
        bindings.append("variables, folder = set(os.environ.items()), os.getcwd()")
    return standing_alone(investigation, *bindings, block.format(call=call, state=state))
