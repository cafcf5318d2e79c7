"""What no scenario exercised. No verdict goes beyond it."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from samewise.core.display import shorten, show_scenario
from samewise.core.program import Parameter
from samewise.core.values import Drained
from samewise.engine.candidate import Candidate
from samewise.engine.case import PLAUSIBLE
from samewise.engine.examples import is_broken
from samewise.engine.investigation import Investigation
from samewise.engine.reach import Reach, reach_of
from samewise.engine.sources.with_blocks import has_unentered_answers
from samewise.engine.user_tests import tests_not_run
from samewise.programs.statements import Line, lines_of

_MOST_LINES = 5


class Gap(NamedTuple):
    sentence: str
    is_decisive: bool = False
    """It forbids accepting a program, and calling two alike."""


def gaps_of(investigation: Investigation, each: Candidate) -> list[Gap]:
    """For the program that `check` chose."""
    answered = [place for place, trace in enumerate(each.traces) if trace.answered]
    reach, lines = None, []
    if each.coverage < 1 or each.facts.has_handlers or any(trace.kind == "crash" for trace in each.traces):
        reach = reach_of(investigation, each, answered)
        lines = [
            line
            for line in lines_of(each.program.source, investigation.spec.interface.name)
            if not reach.ran(line.number)
        ]
    return [
        *(Gap(unworked_sentence(parameter), True) for parameter in unworked_parameters(investigation, each, reach)),
        *_examples_set_aside(investigation, each),
        *_doubtful_crash(investigation, each),
        *map(Gap, unreached_sentences(lines, "No input reached this line")),
        *common_gaps(investigation, [each]),
    ]


def common_gaps(investigation: Investigation, candidates: Sequence[Candidate]) -> Iterator[Gap]:
    yield from map(Gap, tests_not_run(investigation))
    yield from _unworked_members(investigation, candidates)
    for name in investigation.spec.left_out:
        yield Gap(f"The parameter {name} was taken to be for the function's own use, and was never passed.")
    for kind in sorted({trace.detail for each in candidates for trace in each.traces if trace.kind == "opaque"})[:3]:
        yield Gap(f"Some answers could not be compared ({kind}).", True)
    if has_unentered_answers(investigation.table):
        yield Gap("Some answers are context managers that no scenario entered.", True)
    worlds = [case.scenario.world for case in investigation.table.cases if case.scenario.world]
    if any(world.draws > 1 for world in worlds):
        yield Gap("The answers are random, so only what holds of every draw was compared.")
    if any(world.replies or world.outcomes for world in worlds):
        yield Gap("No real service or command was reached: their replies were made up.")
    for promise in investigation.table.domain.unread:
        yield Gap(f"This was not understood, so inputs may break it: {shorten(promise)}")


def _unworked_members(investigation: Investigation, candidates: Sequence[Candidate]) -> Iterator[Gap]:
    members = investigation.spec.interface.members
    worked = {
        case.args[0][-1][0]
        for place, case in enumerate(investigation.table.cases if members else ())
        if case.args and case.args[0] and all(each.traces[place].answered for each in candidates)
    }
    names = {member.name for member in members if member.template in worked or not member.has_answer}
    for name in dict.fromkeys(member.name for member in members if member.name not in names):
        yield Gap(f"No call of {investigation.spec.interface.name}.{name} worked.", True)


def unworked_parameters(investigation: Investigation, each: Candidate, reach: Reach | None) -> list[Parameter]:
    """Those that were never given something of substance, and read, in a call that returned."""
    table, interface = investigation.table, investigation.spec.interface
    if interface.kind in ("script", "class"):
        return []
    unworked = []
    for position, parameter in enumerate(interface.parameters):

        def is_given(place: int, parameter: Parameter = parameter, position: int = position) -> bool:
            case = table.cases[place]
            if case.plain is None:
                return parameter.default is None or f"{parameter.name}=" in case.scenario.code
            return position < len(case.args) and _has_substance(case.args[position])

        given = [place for place in range(len(table.cases)) if is_given(place)]
        working = {place for place in given if each.traces[place].kind == "value"}
        if reach and not parameter.call:
            reading = reach.places_reading(parameter.name, position)
            working = working if any(each.traces[place].kind == "value" for place in reading) else set()
        # A domain or a precondition may allow nothing of substance.
        is_ever_passed = any(position < len(case.args) for case in table.cases)
        if not working and (given or not is_ever_passed):
            unworked.append(parameter)
    return unworked


def unworked_sentence(parameter: Parameter) -> str:
    return f"The parameter {parameter.stars}{parameter.name} never got a value that worked."


def unreached_sentences(lines: Sequence[Line], opening: str) -> list[str]:
    sentences = [f"{opening}: {shorten(line.text)}" for line in lines[:_MOST_LINES]]
    if len(lines) > _MOST_LINES:
        sentences.append(f"The same holds for {len(lines) - _MOST_LINES} more.")
    return sentences


def _has_substance(value: Any) -> bool:
    if isinstance(value, Drained):
        return bool(value.items)
    return not isinstance(value, str | list | tuple | dict | set | frozenset) or bool(value)


def _doubtful_crash(investigation: Investigation, each: Candidate) -> Iterator[Gap]:
    """It is no finding, but only the user can say whether the input may occur."""
    pairs = zip(investigation.table.cases, each.traces, strict=True)
    crashes = [
        (case, trace) for case, trace in pairs if trace.kind == "crash" and trace.text and PLAUSIBLE <= case.chance < 1
    ]
    if crashes and not investigation.spec.is_guessed and investigation.spec.interface.kind in ("function", "method"):
        case, trace = min(crashes, key=lambda pair: (-pair[0].chance, pair[0].complexity))
        shown = shorten("; ".join(show_scenario(investigation.spec.interface, case.scenario).splitlines()))
        yield Gap(f"It raises {trace.text} on {shown}, and nothing says whether that input is legal.")


def _examples_set_aside(investigation: Investigation, each: Candidate) -> Iterator[Gap]:
    for example, mark, trace in zip(investigation.spec.examples, each.marks, each.traces, strict=False):
        if example.code and not example.from_user and mark == "skipped":
            last = shorten(example.code.rpartition("\n")[2])
            if is_broken(trace):
                yield Gap(f"The doctest {last} cannot be run ({trace.text}), so it was left out.")
            else:
                # How a type or an object is shown changes between versions of a library.
                is_about_values = not (example.expected_text or "").startswith("<") and not each.facts.may_vary
                yield Gap(f"No program passes the doctest {last}, which may itself be wrong.", is_about_values)
