"""Puts analysis and ratings together as a `Result`, which speaks of samples where they speak of distinct programs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from samewise.core.display import show_answer, show_scenario, show_traces
from samewise.core.observation import Observation
from samewise.core.problem import Problem
from samewise.core.program import Interface, Program
from samewise.core.result import Cluster, Difference, Explanation, Finding, Result, SampleResult
from samewise.core.scenario import Scenario
from samewise.core.settings import Settings
from samewise.core.trace import Trace
from samewise.engine.investigation import Investigation
from samewise.engine.questions import find_questions
from samewise.engine.specification import Specification
from samewise.engine.untested import gaps_of
from samewise.engine.witnesses import Witness
from samewise.scoring.calibration_file import shipped
from samewise.scoring.confidence import effects
from samewise.scoring.entropy import scores
from samewise.scoring.verdict import best, decide, rate
from samewise.scoring.votes import vote_shifts


@dataclass(frozen=True)
class Analysis:
    investigation: Investigation
    observation: Observation
    clusters: list[list[int]]
    witnesses: list[Witness]


def assemble(
    problem: Problem,
    settings: Settings,
    interface: Interface | None,
    programs: Sequence[Program],
    analysis: Analysis | None,
) -> Result:
    """`analysis` is None if no sample holds a program that can run."""
    groups = [
        sorted(sample for number in cluster for sample in analysis.observation.programs[number].samples)
        for cluster in (analysis.clusters if analysis else ())
        if analysis
    ]
    groups += [[sample] for sample, program in enumerate(programs) if program.flaw]
    cluster_of = {sample: number for number, group in enumerate(groups) for sample in group}
    numbers = [cluster_of[sample] for sample in range(len(programs))]
    unrated = Result(
        task_id=problem.task_id,
        verdict="abstain",
        reason=f"No sample holds a program that can run (sample 0: {programs[0].flaw}).",
        chosen=None,
        confidence=0.0,
        samples=tuple(
            SampleResult(cluster=number, confidence=0.0, agreement=0.0, status="invalid", detail=program.flaw)
            for number, program in zip(numbers, programs, strict=True)
        ),
        scores=scores(numbers, problem.samples),
        prompt=problem.prompt,
        kind=interface.kind if interface else None,
        entry_point=interface.name or None if interface else None,
    )
    result = _rated(unrated, settings, interface, programs, analysis) if analysis and interface else unrated
    leaders = [max(group, key=lambda n: (n == result.chosen, result.samples[n].confidence)) for group in groups]
    clusters = (
        Cluster(samples=tuple(g), code=programs[leader].source) for g, leader in zip(groups, leaders, strict=True)
    )
    return replace(result, clusters=tuple(clusters))


def _rated(
    result: Result, settings: Settings, interface: Interface, programs: Sequence[Program], analysis: Analysis
) -> Result:
    observation, calibration = analysis.observation, settings.calibration or shipped()
    table, spec = analysis.investigation.table, analysis.investigation.spec
    ratings = rate(observation, calibration)
    winner = best(observation, ratings)
    gaps = gaps_of(analysis.investigation, table.candidates[winner or 0])
    if decisive := [gap.sentence for gap in gaps if gap.is_decisive]:
        observation = replace(observation, untested=decisive[0])
        ratings = rate(observation, calibration)
    samples = list(result.samples)
    for summary, rating in zip(observation.programs, ratings, strict=True):
        for sample in summary.samples:
            samples[sample] = SampleResult(
                cluster=samples[sample].cluster,
                confidence=rating.confidence,
                agreement=rating.agreement,
                status=summary.status,
                detail=summary.detail,
                evidence=rating.evidence,
            )
    chosen = None if winner is None else observation.programs[winner].samples[0]
    allies = 0 if chosen is None else sum(each.cluster == samples[chosen].cluster for each in samples)
    accepted, reason = decide(observation, ratings, winner, allies, settings.threshold)
    # Where the samples are split, the differences are the questions.
    is_agreed = 3 * allies > 2 * sum(each.status == "ok" for each in samples)
    is_in_doubt = not accepted and is_agreed and winner is not None and ratings[winner].may_be_confirmed
    shift = round(vote_shifts(observation)[winner or 0], 2)
    voted = {"the votes of the proposed tests": shift} if shift else {}
    return replace(
        result,
        questions=find_questions(table, spec, table.candidates[winner or 0]) if is_in_doubt else (),
        findings=tuple(
            Finding(sample=sample, **fault._asdict())
            for sample, faults in sorted((s, each.faults) for each in observation.programs for s in each.samples)
            for fault in faults
        ),
        untested=tuple(gap.sentence for gap in gaps),
        verdict="accept" if accepted else "abstain",
        reason=reason,
        chosen=chosen,
        confidence=0.0 if chosen is None else samples[chosen].confidence,
        code=None if chosen is None else programs[chosen].source,
        samples=tuple(samples),
        differences=differences(spec, analysis.witnesses),
        explanation=Explanation(
            domain=(*analysis.investigation.assumptions(), *table.prior.describe()),
            examples=observation.examples,
            inputs_tried=len(observation.chances),
            effects={} if chosen is None else effects(samples[chosen].evidence, calibration) | voted,
        ),
    )


def differences(spec: Specification, witnesses: Sequence[Witness]) -> tuple[Difference, ...]:
    """A witness holds a trace for each cluster, in the clusters' order."""
    return tuple(_difference(spec, witness.case.scenario, list(witness.traces.values())) for witness in witnesses)


def _difference(spec: Specification, scenario: Scenario, traces: Sequence[Trace]) -> Difference:
    answers = {str(number): show_answer(spec.interface, trace) for number, trace in enumerate(traces)}
    return Difference(
        input=show_scenario(spec.interface, scenario),
        outcomes={str(number): shown for number, shown in enumerate(show_traces(spec.interface, traces, spec.rules))},
        answers={number: answer for number, answer in answers.items() if answer is not None and not scenario.world},
    )
