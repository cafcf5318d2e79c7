"""`check` with a witness, which is asked nothing unless the verdict is in doubt."""

from collections.abc import Callable
from dataclasses import replace

from samewise.core.errors import InputError
from samewise.core.problem import Problem, Sample
from samewise.core.result import Result
from samewise.core.settings import Settings
from samewise.engine.checking import study
from samewise.engine.results import Analysis, assemble
from samewise.programs import extract
from samewise.solving.loop import Judged
from samewise.solving.panel import Panel
from samewise.solving.replies import as_sample, fault_of
from samewise.witnessing.hearing import hear
from samewise.witnessing.prompts import for_tests
from samewise.witnessing.result import WitnessedResult, fields_of
from samewise.witnessing.witness import Witness

_RIVALS = 4
_ONLY_A_TIE = "The witness's word breaks a tie between the samples, which is not enough to accept one."


def study_with_witness(problem: Problem, settings: Settings, witness: Witness) -> Judged:
    """As `study`. Rivals for a single program follow it among the result's samples, and are never chosen."""
    if not (problem.prompt.strip() or problem.starter_code.strip()):
        raise InputError("a witness is shown the task and never the programs, so give the task as the prompt")
    is_alone = len(problem.samples) == 1

    def judge(problem: Problem) -> Judged:
        result, analysis = study(problem, settings)
        if analysis and is_alone and len(problem.samples) > 1:
            return _reassembled(replace(analysis, observation=replace(analysis.observation, only_sample=0)))
        return result, analysis

    judged = judge(problem)
    if is_alone and _is_in_doubt(judged[0]):
        problem = replace(problem, entry_point=judged[0].entry_point)
        if not witness.rivals:
            witness.rivals.extend(_rivals(problem, witness))
        judged = judge(replace(problem, samples=(*problem.samples, *witness.rivals)))
    result, analysis = examine(witness, judged, judge)
    return WitnessedResult(**fields_of(result), witness=witness.testimony()), analysis


def examine(witness: Witness, judged: Judged, judge: Callable[[Problem], Judged]) -> Judged:
    """Goes on from a verdict that `judge` reached without the witness."""
    result, analysis = judged
    if analysis is None or not _is_in_doubt(result):
        return judged
    problem = analysis.investigation.problem
    tests = witness.ask("tests", for_tests(problem, analysis.investigation.spec.interface), once=True, form="tests")
    if tests:
        result, analysis = judge(replace(problem, proposed_tests=(*problem.proposed_tests, tests)))
    if analysis is None or result.chosen is None:
        return result, analysis
    witness.notes.append(f"Assertions that voted: {len(analysis.observation.votes)}.")
    # An accept that rests on the witness's tests is still held against its reference.
    leader = next(number for number, each in enumerate(analysis.observation.programs) if result.chosen in each.samples)
    heard, analysis = _reassembled(replace(analysis, observation=hear(witness, analysis, leader)))
    if heard.verdict == "accept" and (result.verdict, result.chosen) != ("accept", heard.chosen):
        heard = replace(heard, verdict="abstain", reason=_ONLY_A_TIE)
    return heard, analysis


def _is_in_doubt(result: Result) -> bool:
    """Where no program is sound, nothing that a witness says could make one so."""
    return result.verdict != "accept" and any(sample.status == "ok" for sample in result.samples)


def _rivals(problem: Problem, witness: Witness) -> list[Sample]:
    witness.progress(f"asking {witness.model.name} for {_RIVALS} rivals")
    panel = Panel([witness.model], witness.decoding, witness.seed)
    panel.draw(replace(problem, samples=()), _RIVALS)
    witness.bought.extend(panel.bought)
    rivals = [as_sample(reply) for reply in panel.replies if not fault_of(reply)]
    witness.notes.append(f"It wrote the rivals, of which {len(rivals)} count.")
    return rivals


def _reassembled(analysis: Analysis) -> tuple[Result, Analysis]:
    problem, settings = analysis.investigation.problem, analysis.investigation.settings
    return assemble(problem, settings, *extract(problem), analysis), analysis
