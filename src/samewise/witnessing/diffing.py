"""`diff` with a witness, which is shown the new code and writes scenarios for what no input has reached."""

from dataclasses import replace

from samewise.core.problem import Problem
from samewise.core.settings import Settings
from samewise.engine.modules import compare_pair
from samewise.witnessing.prompts import for_scenarios
from samewise.witnessing.result import WitnessedDiff, fields_of
from samewise.witnessing.witness import Witness


def compare_with_witness(problem: Problem, settings: Settings, witness: Witness) -> WitnessedDiff:
    """A difference or a proof needs no witness."""
    result = compare_pair(problem, settings)
    if result.result in ("incomplete", "no_difference_found"):
        tests = witness.ask("scenarios", for_scenarios(problem.samples[1].code, result.unreached), form="tests")
        result = compare_pair(replace(problem, proposed_tests=(*problem.proposed_tests, tests)), settings)
        witness.notes.append("It was shown the second program, and wrote scenarios.")
    return WitnessedDiff(**fields_of(result), witness=witness.testimony())
