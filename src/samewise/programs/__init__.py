"""From models' replies to programs that can be run, and the one way to call them. Nothing here executes code."""

from samewise.core.errors import InputError
from samewise.core.limits import (
    MAX_ANNOTATION_CHARACTERS,
    MAX_CODE_CHARACTERS,
    MAX_PARAMETERS,
    MAX_PROPOSED_CHARACTERS,
    MAX_SAMPLES,
    MAX_STATEMENT_CHARACTERS,
    require_within,
)
from samewise.core.problem import Problem
from samewise.core.program import Interface, Program
from samewise.programs.assembly import assemble
from samewise.programs.blocks import read_reply
from samewise.programs.classes import class_entry, class_interface
from samewise.programs.context import read_context
from samewise.programs.entry import find_entry
from samewise.programs.outline import Outline
from samewise.programs.signatures import describe

__all__ = ["extract", "whole_programs"]


def extract(problem: Problem, *, exact: bool = False) -> tuple[Interface | None, tuple[Program, ...]]:
    """How to call the problem's programs (None if no sample holds code), and one `Program` for each sample.

    `exact`: all of a class that a caller could use counts, and not only what the statement speaks of.
    """
    _check_limits(problem)
    context = read_context(problem)
    texts = [sample.code for sample in problem.samples]
    distinct = {text: read_reply(text, context) for text in dict.fromkeys(texts)}
    replies = [distinct[text] for text in texts]
    entry = find_entry(problem, context, replies)
    outlines = [*context.outlines, *(block for reply in replies for block in reply.blocks)]
    stateful = entry and class_entry(entry, outlines)
    entry = stateful or entry
    programs = {text: assemble(reply, entry, context) for text, reply in distinct.items()}
    interface = describe(entry, context, replies) if entry else None
    if stateful:
        interface = class_interface(stateful.name, outlines, None if exact else problem.prompt + problem.starter_code)
    if interface:
        _check_interface(interface)
    return interface, tuple(programs[text] for text in texts)


def whole_programs(problem: Problem) -> tuple[Outline, Outline] | None:
    """The code of two samples, whatever is to be called. None unless each is one block that compiles."""
    _check_limits(problem)
    context = read_context(problem)
    first, second = (read_reply(sample.code, context).blocks for sample in problem.samples)
    return (first[0], second[0]) if len(first) == len(second) == 1 else None


def _check_limits(problem: Problem) -> None:
    if len(problem.samples) > MAX_SAMPLES:
        raise InputError(f"the problem has {len(problem.samples):,} samples; the limit is {MAX_SAMPLES:,}")
    texts = {
        "the prompt": problem.prompt,
        "the starter code": problem.starter_code,
        "the preamble": problem.preamble,
        "the precondition": problem.requires,
        "the comparison": problem.compare,
    }
    for text in problem.user_tests:
        require_within(text, 2 * MAX_CODE_CHARACTERS, "a file of tests, with its conftest.py,")
    require_within("".join(problem.proposed_tests), MAX_PROPOSED_CHARACTERS, "the text of the proposed tests")
    for what, given in texts.items():
        require_within(given or "", MAX_STATEMENT_CHARACTERS, what)


def _check_interface(interface: Interface) -> None:
    if (count := len(interface.parameters)) > MAX_PARAMETERS:
        raise InputError(f"{interface.name} has {count:,} parameters; the limit is {MAX_PARAMETERS}")
    for parameter in interface.parameters:
        require_within(parameter.annotation or "", MAX_ANNOTATION_CHARACTERS, f"the type of {parameter.name}")
