"""The pipeline of `diff`: from two programs to a difference, a proof, or neither."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from samewise.core.display import show_trace
from samewise.core.domain import Collection, Mapping, Text
from samewise.core.errors import InputError
from samewise.core.problem import Problem
from samewise.core.program import Interface, Program
from samewise.core.result import DiffResult
from samewise.core.settings import Settings
from samewise.core.trace import ASPECTS
from samewise.engine.changes import compared_places, renamed_parameters, with_unexercised
from samewise.engine.examples import run_examples
from samewise.engine.exploring import explore
from samewise.engine.investigation import Investigation, investigate
from samewise.engine.results import differences
from samewise.engine.size import probe_size
from samewise.engine.symbolic import compare_symbolically, solver_seconds
from samewise.engine.witnesses import find_witnesses
from samewise.inputs.shapes import parts
from samewise.sandbox.sandbox import shared_sandbox

ORDINALS = ("first", "second")
Progress = Callable[[str], None]
"""Told of each stage as it begins, with its budget."""


def silent(_: str) -> None:
    pass


def compare_programs(
    problem: Problem, settings: Settings, interface: Interface, programs: Sequence[Program], progress: Progress = silent
) -> DiffResult:
    """`diff` of one entry point, for two programs that need no extracting."""
    pair = [(program, [number]) for number, program in enumerate(programs)]
    with investigate(shared_sandbox(settings), problem, settings, interface, pair, exact=True) as investigation:
        table = investigation.table
        name = interface.name or "the script"
        progress(f"{name}: trying inputs, for at most {table.budget.program:g} s of CPU time in each program")
        run_examples(investigation)
        explore(investigation)
        _require_steady(investigation)
        witnesses, proved = find_witnesses(table, [0, 1]), False
        if not witnesses:
            _require_comparable(investigation)
            probe_size(investigation)
            patience = _patience(investigation)
            seconds = solver_seconds(table.budget, patience)
            progress(f"{name}: alike on {len(table.cases):,} inputs; asking the solver, for at most {seconds:g} s")
            proved = compare_symbolically(investigation, table.candidates, patience)
            witnesses = find_witnesses(table, [0, 1])
    proved = proved and not investigation.spec.left_out
    found = DiffResult(
        result="differs" if witnesses else "proved" if proved else "no_difference_found",
        differences=differences(investigation.spec, witnesses),
        inputs_tried=len(table.cases),
        inputs_compared=len(compared_places(investigation)),
        domain=investigation.assumptions(),
    )
    if found.result == "proved":
        bounds = (*found.domain, *_covered_by_a_proof(investigation))
        return replace(found, bounds=bounds, untested=tuple(renamed_parameters(investigation)))
    return found if witnesses else with_unexercised(found, investigation)


def _covered_by_a_proof(investigation: Investigation) -> Iterator[str]:
    interface, rules = investigation.spec.interface, investigation.spec.rules
    names = ", ".join(each.stars + each.name for each in interface.parameters)
    yield f"calls of {interface.name}({names}), by position, with arguments of just those types that share no object"
    aspects = [name for name in ASPECTS if name in rules.aspects]
    yield f"compared in answer, type of exception, {', '.join(aspects)}" if aspects else "compared in answer only"


def _patience(investigation: Investigation) -> int:
    """Paths through text or lists of any length never run out, and on text the solver is slow as well."""
    table = investigation.table
    shapes = [part for variable in table.domain.variables for part in parts(variable.shape)]
    is_endless = any(isinstance(shape, Text | Collection | Mapping) and shape.length.high is None for shape in shapes)
    if not is_endless or investigation.problem.requires:
        return 6
    return 3 if any(each.coverage < 1 for each in table.candidates) else 1


def _require_steady(investigation: Investigation) -> None:
    for ordinal, each in zip(ORDINALS, investigation.table.candidates, strict=True):
        if each.erratic:
            raise InputError(f"the {ordinal} program gives different answers to one input, so it cannot be compared")


def _require_comparable(investigation: Investigation) -> None:
    if not investigation.table.cases:
        raise InputError("no input was found that is allowed; give one as an example, or loosen the precondition")
    if not compared_places(investigation):
        trace = next(o for each in investigation.table.candidates for o in each.traces if not o.answered)
        what = show_trace(investigation.spec.interface, trace)
        if trace.kind == "opaque":
            raise InputError(f"the programs' answers have parts that cannot be compared, as in {what}")
        cause = f"{what} ({trace.detail})" if trace.kind == "crash" and trace.text and trace.detail else what
        raise InputError(f"no input was found that both programs answer: one {cause}; give an example of a call")
