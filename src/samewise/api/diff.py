"""Do two programs behave alike?"""

from collections.abc import Sequence
from typing import Literal, Unpack

from samewise.api.arguments import Options, as_problem, as_settings
from samewise.api.results import differences
from samewise.behaviour.differences import find_witnesses
from samewise.behaviour.examples import run_examples
from samewise.behaviour.exploring import explore
from samewise.behaviour.investigation import Investigation, investigate
from samewise.behaviour.reach import Reach, reach_of_changes
from samewise.behaviour.size import probe_size
from samewise.behaviour.solver import compare_symbolically
from samewise.core.display import show_outcome
from samewise.core.domain import Collection, Mapping, Text
from samewise.core.errors import InputError
from samewise.core.problem import Problem
from samewise.core.program import Interface, Program
from samewise.core.result import DiffResult
from samewise.core.settings import Settings
from samewise.inputs.shapes import parts
from samewise.sampling.extraction import extract
from samewise.sandbox.sandbox import shared_sandbox

_ORDINALS = ("first", "second")


def diff(
    a: str,
    b: str,
    *,
    prompt: str | None = None,
    entry_point: str | None = None,
    starter_code: str | None = None,
    preamble: str | None = None,
    examples: Sequence[str] = (),
    requires: str | None = None,
    compare: str | None = None,
    **options: Unpack[Options],
) -> DiffResult:
    """Searches for an input on which two programs differ. Examples serve only as inputs to start from.

    Raises InputError if they cannot be compared at all, since finding no difference would then mean nothing.
    """
    problem = as_problem([a, b], prompt, entry_point, starter_code, preamble, examples, requires, compare)
    return compare_pair(problem, as_settings(options))


def compare_pair(problem: Problem, settings: Settings) -> DiffResult:
    """`diff`, for a problem of two samples that is already put together."""
    shared_sandbox(settings).warm()
    interface, programs = extract(problem)
    for ordinal, program in zip(_ORDINALS, programs, strict=True):
        if program.flaw:
            raise InputError(f"the {ordinal} program cannot be run: {program.flaw}")
    assert interface is not None
    return compare_programs(problem, settings, interface, programs)


def compare_programs(
    problem: Problem, settings: Settings, interface: Interface, programs: Sequence[Program]
) -> DiffResult:
    """`diff`, for two programs that need no extracting."""
    pair = [(program, [number]) for number, program in enumerate(programs)]
    with investigate(shared_sandbox(settings), problem, settings, interface, pair, exact=True) as investigation:
        table = investigation.table
        run_examples(investigation)
        explore(investigation)
        _require_steady(investigation)
        witnesses, proved = find_witnesses(table, [0, 1]), False
        if not witnesses:
            _require_comparable(investigation)
            probe_size(investigation)
            proved = compare_symbolically(investigation, table.contestants, _patience(investigation))
            witnesses = find_witnesses(table, [0, 1])
        reach = Reach((), ()) if witnesses or proved else reach_of_changes(investigation)
    result: Literal["differs", "proved", "no_difference_found"]
    result = "differs" if witnesses else "proved" if proved else "no_difference_found"
    return DiffResult(
        result=result,
        differences=differences(interface, witnesses),
        inputs_tried=len(table.cases),
        inputs_compared=_compared(investigation),
        domain=investigation.assumptions(),
        bounds=investigation.assumptions() if result == "proved" else (),
        changed=reach.changed,
        unreached=reach.unreached,
    )


def _patience(investigation: Investigation) -> int:
    """Paths through text or lists of any length never run out, and on text the solver is slow as well."""
    table = investigation.table
    shapes = [part for variable in table.domain.variables for part in parts(variable.shape)]
    is_endless = any(isinstance(shape, Text | Collection | Mapping) and shape.length.high is None for shape in shapes)
    if not is_endless or investigation.problem.requires:
        return 6
    return 3 if any(each.coverage < 1 for each in table.contestants) else 1


def _compared(investigation: Investigation) -> int:
    first, second = investigation.table.contestants
    return sum(one.answered and other.answered for one, other in zip(first.outcomes, second.outcomes, strict=True))


def _require_steady(investigation: Investigation) -> None:
    for ordinal, each in zip(_ORDINALS, investigation.table.contestants, strict=True):
        if each.erratic:
            raise InputError(f"the {ordinal} program gives different answers to one input, so it cannot be compared")


def _require_comparable(investigation: Investigation) -> None:
    if not investigation.table.cases:
        raise InputError("no input was found that is allowed; give one as an example, or loosen the precondition")
    if not _compared(investigation):
        outcome = next(o for each in investigation.table.contestants for o in each.outcomes if not o.answered)
        what = show_outcome(investigation.task.interface, outcome)
        cause = f"{what} ({outcome.detail})" if outcome.kind == "crash" and outcome.text and outcome.detail else what
        raise InputError(f"no input was found that both programs answer: one {cause}; give an example of a call")
