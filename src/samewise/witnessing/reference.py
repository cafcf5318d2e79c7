"""Runs the witness's plain solution on the table's small inputs. It is no sample, so it is never chosen."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from samewise.core.errors import InputError
from samewise.core.facts import facts_of
from samewise.core.problem import Sample
from samewise.core.trace import WANTS, Trace
from samewise.engine.candidate import Candidate
from samewise.engine.investigation import Investigation
from samewise.engine.marking import mark
from samewise.programs import extract
from samewise.sandbox.runner import Run, Runner, run_all

FAILS_AN_EXAMPLE = "fails an example"

_MOST_INPUTS, _LONGEST_INPUT = 150, 400
_LIKELY_LEGAL = 0.45


class Reference(NamedTuple):
    traces: dict[int, Trace]
    """Its answers, by their places in the table, the simplest inputs first."""

    def disputes(self, investigation: Investigation, each: Candidate) -> list[int]:
        """The places where the program gives another answer, or crashes."""
        table = investigation.table
        return [
            place
            for place, trace in self.traces.items()
            if each.traces[place].answered or each.traces[place].kind == "crash"
            if not table.oracle.alike(table.cases[place].args, trace, each.traces[place])
        ]


def run_reference(investigation: Investigation, reply: str) -> Reference | str:
    """Or why it has no vote."""
    table, spec = investigation.table, investigation.spec
    source = _source(investigation, reply)
    if source is None:
        return "holds no program that can be called as the others are"
    if facts_of(source).may_vary:
        return "uses chance or the clock"
    examples = [
        place for place in range(len(spec.examples)) if any(e.marks[place] == "passed" for e in table.candidates)
    ]
    small = [
        place
        for place, case in enumerate(table.cases)
        if place >= len(spec.examples) and case.chance >= _LIKELY_LEGAL and len(case.packed) <= _LONGEST_INPUT
        if not case.scenario.world and not case.variation
    ]
    small.sort(key=lambda place: table.cases[place].complexity[:2])
    # Those on which the programs are split are few, and matter most.
    split = [place for place in small if len(set(table.cases[place].labels)) > 1][: _MOST_INPUTS // 2]
    kept = set(list(dict.fromkeys([*split, *small]))[:_MOST_INPUTS])
    small = [place for place in small if place in kept]
    model = table.candidates[0]
    limits = model.patient_limits(table.budget)
    limits = limits._replace(call=limits.call / 4, total=2 * limits.call, halt=False)
    with Runner(investigation.sandbox, replace(model.subject, source=source, coverage=None)) as runner:

        def run(places: list[int]) -> dict[int, Trace]:
            [traces] = run_all([Run(runner, [table.cases[place].packed for place in places], limits, 0)])
            return dict(zip(places, traces, strict=True))

        for place, trace in run(examples).items():
            # It is meant to be slow, and some examples are large.
            if trace.kind != "timeout" and mark(table.oracle, spec.examples[place], trace) == "failed":
                return FAILS_AN_EXAMPLE
        answers = {place: t for place, t in run(small).items() if t.kind == "value" and not t.aspect(WANTS)}
    if len({trace.behaviour for trace in answers.values()}) < 2:
        return "does not give two different answers"
    return Reference(answers)


def _source(investigation: Investigation, reply: str) -> str | None:
    interface = investigation.spec.interface
    problem = replace(investigation.problem, samples=(Sample(reply),), entry_point=interface.name or None)
    with suppress(InputError):
        found, (program,) = extract(problem)
        if found and found.kind == interface.kind and not program.flaw:
            return program.source
    return None
