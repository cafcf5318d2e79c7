"""`diff` of two files: every public function and class, or the one that the user's options speak of."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from samewise.core.errors import InputError
from samewise.core.problem import Problem
from samewise.core.program import Interface, Program
from samewise.core.result import Difference, DiffResult
from samewise.core.settings import Settings
from samewise.engine.diffing import ORDINALS, Progress, compare_programs, silent
from samewise.engine.top_level import with_top_level
from samewise.programs import extract, whole_programs
from samewise.programs.outline import Definition, Outline
from samewise.programs.statements import is_unchanged
from samewise.sandbox.sandbox import shared_sandbox

_GRAVEST_FIRST = ("differs", "incomplete", "no_difference_found", "proved")


def compare_pair(problem: Problem, settings: Settings, progress: Progress = silent) -> DiffResult:
    """`diff`, for a problem of two samples that is already put together."""
    shared_sandbox(settings).warm()

    def compare(problem: Problem) -> DiffResult:
        return compare_programs(problem, settings, *_extracted(problem), progress)

    outlines = None if problem.entry_point or problem.prompt or problem.starter_code else whole_programs(problem)
    public = _public_names(outlines[0]) if outlines else []
    if outlines is None or not public:
        return compare(problem)
    if len(public) == 1:
        interface, programs = _extracted(problem)
        found = compare_programs(problem, settings, interface, programs, progress)
        return with_top_level(found, *outlines, public) if interface.name else found
    main = None
    if problem.examples or problem.requires or problem.compare:
        main = _extracted(problem)[0].name
    elif outlines[0].reads_stdin:
        with suppress(InputError):
            main = _extracted(problem)[0].name
    if main == "":
        return compare(problem)
    return with_top_level(_compare_each(problem, compare, outlines, public, main), *outlines, public)


def _compare_each(
    problem: Problem,
    compare: Callable[[Problem], DiffResult],
    outlines: tuple[Outline, Outline],
    public: list[str],
    main: str | None,
) -> DiffResult:
    """`main` is the one to which the user's options apply."""
    changed = [name for name in public if name == main or not is_unchanged(*outlines, name)] or public[-1:]
    bare = Problem(samples=problem.samples, preamble=problem.preamble, user_tests=problem.user_tests)
    bare = replace(bare, proposed_tests=problem.proposed_tests)
    results: dict[str, DiffResult | InputError] = {}
    for name in changed:
        try:
            its = replace(problem if name == main else bare, entry_point=name)
            results[name] = compare(its) if outlines[1].binds(name) else _gone(name)
        except InputError as error:
            if name == main or len(changed) == 1:
                raise
            results[name] = error
    return _together(results)


def _extracted(problem: Problem) -> tuple[Interface, tuple[Program, ...]]:
    interface, programs = extract(problem, exact=True)
    for ordinal, program in zip(ORDINALS, programs, strict=True):
        if program.flaw:
            raise InputError(f"the {ordinal} program cannot be run: {program.flaw}")
    assert interface is not None
    return interface, programs


def _public_names(outline: Outline) -> list[str]:
    """Without what only runs or tests the rest. `class Solution` stands for one method."""
    names = dict.fromkeys(node.name for node in outline.tree.body if isinstance(node, Definition))
    if "Solution" in names:
        return []
    return [name for name in names if name != "main" and not name.lower().startswith(("_", "test_"))]


def _gone(name: str) -> DiffResult:
    difference = Difference(input=name, outcomes={"0": "is defined", "1": "raises NameError"})
    return DiffResult(result="differs", differences=(difference,), inputs_tried=0, inputs_compared=0)


def _together(results: dict[str, DiffResult | InputError]) -> DiffResult:
    each = {
        name: DiffResult(result="incomplete", inputs_tried=0, inputs_compared=0, untested=(f"Not compared: {found}.",))
        if isinstance(found, InputError)
        else found
        for name, found in results.items()
    }
    worst = min((found.result for found in each.values()), key=_GRAVEST_FIRST.index)

    def named(field: str) -> tuple[str, ...]:
        return tuple(f"{name}: {line}" for name, found in each.items() for line in getattr(found, field))

    return DiffResult(
        result=worst,
        differences=tuple({its.input: its for found in each.values() for its in found.differences}.values()),
        inputs_tried=sum(found.inputs_tried for found in each.values()),
        inputs_compared=sum(found.inputs_compared for found in each.values()),
        domain=named("domain"),
        bounds=named("bounds") if worst == "proved" else (),
        changed=tuple(dict.fromkeys(line for found in each.values() for line in found.changed)),
        unreached=tuple(dict.fromkeys(line for found in each.values() for line in found.unreached)),
        untested=named("untested"),
    )
