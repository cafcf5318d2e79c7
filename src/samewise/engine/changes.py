"""Whether the scenarios exercised what was changed. Finding no difference in code that never ran shows nothing."""

from collections.abc import Iterator
from dataclasses import replace

from samewise.core.result import DiffResult
from samewise.engine.investigation import Investigation
from samewise.engine.reach import reach_of
from samewise.engine.untested import Gap, common_gaps, unreached_sentences, unworked_parameters, unworked_sentence
from samewise.programs.signatures import parameter_names
from samewise.programs.statements import lines_of, only_in

_FEWEST_COMPARED = 8


def compared_places(investigation: Investigation) -> list[int]:
    rows = zip(*(each.traces for each in investigation.table.candidates), strict=True)
    return [place for place, (one, other) in enumerate(rows) if one.answered and other.answered]


def with_unexercised(found: DiffResult, investigation: Investigation) -> DiffResult:
    """For a result with no difference. It is `incomplete` if that could be for want of looking."""
    first, second = investigation.table.candidates
    places = compared_places(investigation)
    old, new = (lines_of(each.program.source, investigation.spec.interface.name) for each in (first, second))
    added, removed = only_in(new, old), only_in(old, new)
    reach = reach_of(investigation, second, places)
    unreached = [line for line in added if not reach.ran(line.number)]
    if removed:
        before = reach_of(investigation, first, places)
        removed = [line for line in removed if not before.ran(line.number)]
    read = {name for line in added for name in line.names}
    gaps = [
        *(Gap(each, True) for each in unreached_sentences(unreached, "No input reached this new line")),
        *(Gap(each, True) for each in unreached_sentences(removed, "No input reached this line, which is gone")),
        *(
            Gap(unworked_sentence(parameter), parameter.default is None or parameter.name in read)
            for parameter in unworked_parameters(investigation, second, reach)
        ),
        *_of_the_search(investigation, len(places)),
        *common_gaps(investigation, [first, second]),
    ]
    return replace(
        found,
        result="incomplete" if any(gap.is_decisive for gap in gaps) else found.result,
        changed=tuple(line.text for line in added),
        unreached=tuple(line.text for line in unreached),
        untested=tuple(gap.sentence for gap in gaps),
    )


def _of_the_search(investigation: Investigation, compared: int) -> Iterator[Gap]:
    table = investigation.table
    if compared < _FEWEST_COMPARED and len(table.cases) > 4 * compared:
        yield Gap(f"Only {compared} of {len(table.cases)} inputs were answered by both programs.", True)
    yield from map(Gap, renamed_parameters(investigation))
    clocks = [each.facts.names & {"monotonic", "monotonic_ns", "perf_counter"} for each in table.candidates]
    if any(clocks) and not all(clocks):
        yield Gap("The versions read different clocks, which all give the same time here.")


def renamed_parameters(investigation: Investigation) -> Iterator[str]:
    interface = investigation.spec.interface
    if interface.kind in ("function", "method"):
        old, new = (parameter_names(each.program.source, interface) for each in investigation.table.candidates)
        for name in (name for name in old if name not in new and name != "self" and new):
            yield f"The parameter {name} was renamed, and no call passed it by name."
