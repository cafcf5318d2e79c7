"""A pytest file that pins what the chosen program does, and that the other clusters fail."""

from dataclasses import dataclass

from samewise.core.errors import InputError
from samewise.core.result import Result
from samewise.emitted_tests.choosing import Pin, choose_pins
from samewise.emitted_tests.module import Setup, write_module
from samewise.engine.results import Analysis


@dataclass(frozen=True)
class Tests:
    text: str
    count: int
    disputed: int
    passing_clusters: tuple[int, ...]
    """Other clusters that no test is sure to fail, as when a program answers at random."""


def write_tests(result: Result, analysis: Analysis, program_file: str, project: str | None = None) -> Tests:
    """For the chosen program, kept in `program_file`. Both paths are relative to the folder of the tests."""
    investigation = analysis.investigation
    chosen = next(each for each in investigation.table.candidates if result.chosen in each.samples)
    if chosen.erratic:
        raise InputError("no tests were written, because the chosen program gives different answers to one input")
    pins, passing = choose_pins(analysis, chosen)
    if not pins:
        raise InputError("no tests were written, because the chosen program gave no answer that a test could state")
    text = write_module(Setup(investigation, chosen, program_file, project), pins)
    clusters = sorted({result.samples[each.samples[0]].cluster for each in passing})
    return Tests(text, len(pins), sum(map(Pin.is_disputed, pins)), tuple(clusters))
