"""A pytest file that pins what the chosen program does, and that the other clusters fail."""

import ast
from dataclasses import dataclass

from samewise.core.errors import InputError
from samewise.core.limits import parse_python
from samewise.core.result import Result
from samewise.emitted_tests.choosing import Pin, choose_pins
from samewise.emitted_tests.loading import Setup
from samewise.emitted_tests.module import write_module
from samewise.engine.candidate import Candidate
from samewise.engine.investigation import Investigation
from samewise.engine.results import Analysis


@dataclass(frozen=True)
class Tests:
    text: str
    count: int
    disputed: int
    passing_clusters: tuple[int, ...]
    """Other clusters that no test is sure to fail, as when a program answers at random."""


def write_tests(
    result: Result, analysis: Analysis, program_file: str, project: str | None = None, *, is_on_path: bool = True
) -> Tests:
    """For the chosen program, kept in `program_file`. Both paths are relative to the folder of the tests.

    `is_on_path`: pytest puts that folder on the path, as it does by default outside a package.
    """
    investigation = analysis.investigation
    chosen = next(each for each in investigation.table.candidates if result.chosen in each.samples)
    if chosen.erratic:
        raise InputError("no tests were written, because the chosen program gives different answers to one input")
    pins, passing = choose_pins(analysis, chosen)
    if not pins:
        raise InputError("no tests were written, because the chosen program gave no answer that a test could state")
    is_spoilt = any(each.sample == result.chosen and each.kind == "spoilt_by_earlier_call" for each in result.findings)
    keeps_state = is_spoilt or investigation.spec.demands.keeps_state or _shares_variables(chosen, investigation)
    text = write_module(Setup(investigation, chosen, program_file, project, is_on_path, keeps_state), pins)
    clusters = sorted({result.samples[each.samples[0]].cluster for each in passing})
    return Tests(text, len(pins), sum(map(Pin.is_disputed, pins)), tuple(clusters))


def _shares_variables(chosen: Candidate, investigation: Investigation) -> bool:
    """What one instance of a class leaves for the next shows in no finding, so any variable outside one counts."""
    if chosen.facts.rebinds_globals or investigation.spec.interface.kind != "class":
        return chosen.facts.rebinds_globals
    body = parse_python(chosen.program.source).body
    members = [member for each in body if isinstance(each, ast.ClassDef) for member in each.body]
    return chosen.facts.keeps_state and any(isinstance(each, ast.Assign) for each in (*body, *members))
