"""Hears the witness's reference and rulings. No weight was fitted for either, so they never raise a confidence."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from samewise.core.display import folded, shorten, show_trace
from samewise.core.observation import Observation
from samewise.engine.case import Case
from samewise.engine.investigation import Investigation
from samewise.engine.results import Analysis
from samewise.witnessing.prompts import for_reference
from samewise.witnessing.reference import FAILS_AN_EXAMPLE, Reference, run_reference
from samewise.witnessing.rulings import ask_for_rulings, case_code
from samewise.witnessing.witness import Witness

_AGAINST_THE_LEADER = 3


def hear(witness: Witness, analysis: Analysis, leader: int) -> Observation:
    """The observation, with what the witness holds for and against each program.

    A program is contradicted only where the reference and a ruling, which never saw each other, give one other answer.
    """
    investigation, table = analysis.investigation, analysis.investigation.table
    reply = witness.ask(
        "a plain reference", for_reference(investigation.problem, investigation.spec.interface), once=True
    )
    with _reopened(investigation):
        found = run_reference(investigation, reply)
        if found == FAILS_AN_EXAMPLE:
            witness.notes.append(f"Its reference {found}, so it has misread the task, and was asked no more.")
            return analysis.observation
        reference = Reference({}) if isinstance(found, str) else found
        disputes = [reference.disputes(investigation, each) for each in table.candidates]
        against = sorted(disputes[leader], key=lambda place: -table.cases[place].chance)[:_AGAINST_THE_LEADER]
        rulings = ask_for_rulings(witness, investigation, [*(table.cases[p] for p in against), *_splits(analysis)])
        codes = {place: case_code(investigation, table.cases[place]) for place in against}
        confirmed = [
            place
            for place, code in codes.items()
            if code in rulings and rulings[code].bears_out(table, reference.traces[place])
        ]
    programs = []
    for number, (summary, disputed) in enumerate(zip(analysis.observation.programs, disputes, strict=True)):
        sides = [ruling.sides[number] for ruling in rulings.values() if 1 in ruling.sides]
        is_backed = bool(reference.traces) and not disputed and bool(summary.answers)
        refuted = [p for p in confirmed if p in disputed and rulings[codes[p]].sides[number] < 0]
        contradiction = _contradiction(investigation, reference, refuted[0], codes[refuted[0]]) if refuted else None
        programs.append(replace(summary, testimony=sum(sides) + 2 * is_backed, contradiction=contradiction))
    witness.notes.append(
        f"Its reference {found}, and has no vote."
        if isinstance(found, str)
        else f"Its reference answered {len(reference.traces)} small inputs."
    )
    if rulings:
        witness.notes.append(f"It ruled on {', '.join(shorten(folded(code)) for code in rulings)}.")
    return replace(analysis.observation, programs=tuple(programs))


def _splits(analysis: Analysis) -> Iterator[Case]:
    """The inputs that tell sound programs apart."""
    sound = {each.cluster for each in analysis.observation.programs if each.status == "ok"}
    for each in analysis.witnesses:
        if len({trace.behaviour for cluster, trace in enumerate(each.traces.values()) if cluster in sound}) > 1:
            yield each.case


def _contradiction(investigation: Investigation, reference: Reference, place: int, code: str) -> str:
    answer = show_trace(investigation.spec.interface, reference.traces[place])
    return (
        f"The witness, by its reference and by its own reckoning, expects {shorten(answer)} "
        f"of {shorten(folded(code))}, and the best sample does not give that."
    )


@contextmanager
def _reopened(investigation: Investigation) -> Iterator[None]:
    """A run after the investigation has ended starts children anew."""
    try:
        yield
    finally:
        investigation.table.oracle.close()
        for each in investigation.table.candidates:
            each.runner.close()
