"""A study of labelled problems: judge them blind, score them by every technique, and measure each on the labels."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Literal

from samewise.batch.results import Saved
from samewise.core.errors import InputError
from samewise.core.problem import Problem
from samewise.core.settings import Settings
from samewise.engine.pairwise import pairwise_clusters
from samewise.evaluation.labelled import Labelled
from samewise.evaluation.saved import Row, Study
from samewise.evaluation.summary import summarise
from samewise.evaluation.techniques import SCORERS, Material
from samewise.evaluation.wording import Entailment
from samewise.evaluation.workspace import Workspace, saved_results
from samewise.programs import extract
from samewise.sandbox.sandbox import shared_sandbox
from samewise.scoring.entropy import log_weights


@dataclass(frozen=True, slots=True, kw_only=True)
class StudyPlan:
    settings: Settings = field(default_factory=Settings)
    clustering: Literal["samewise", "pairwise"] = "samewise"
    """Whose clusters the paper's techniques use. Verdicts are samewise's either way."""
    nli_model: str | None = None
    results: Path | None = None
    """What `batch` wrote for these same problems, to be used in place of judging them."""

    def describe(self) -> dict[str, str]:
        settings = self.settings
        judged = {"effort": settings.effort, "threshold": f"{settings.threshold:g}"}
        judged |= {"calibration": "the user's"} if settings.calibration else {}
        return {
            **({"results": self.results.name} if self.results else judged),
            "seed": str(settings.seed),
            "clustering": self.clustering,
            **({"NLI model": self.nli_model} if self.nli_model else {}),
        }


def run_study(labelled: Sequence[Labelled], plan: StudyPlan, workspace: Workspace) -> Study:
    if not labelled:
        raise InputError("there are no problems to study: the files are empty, or the options select none of them")
    problems = [each.problem for each in labelled]
    entailed = _clusters_by_entailment(problems, plan, workspace)
    judged = saved_results(problems, plan.results) if plan.results else workspace.judge(problems, plan.settings)
    clusters = (
        _pairwise(problems, plan, workspace) if plan.clustering == "pairwise" else list(map(_clusters_in, judged))
    )
    of_both_rounds = _clusters_of_both_rounds(labelled, plan, workspace)
    rows = []
    reasons: dict[str, str] = {}
    for number, (each, saved) in enumerate(zip(labelled, judged, strict=True)):
        material = Material(
            samples=each.problem.samples,
            result=saved.result,
            clusters=clusters[number],
            second_round=each.second_round,
            clusters_of_both_rounds=of_both_rounds.get(number, ()),
            clusters_by_entailment=entailed.get(number, ()),
        )
        found = {name: scorer.score(material) for name, scorer in SCORERS.items()}
        reasons |= {name: reason for name, reason in found.items() if isinstance(reason, str)}
        scores = {name: score for name, score in (each.scores | found).items() if not isinstance(score, str)}
        rows.append(
            Row(
                source=each.source,
                difficulty=each.difficulty,
                grades=each.grades,
                scores=scores,
                result=saved.result,
                error=saved.error,
            )
        )
    return summarise(labelled, rows, reasons, plan.describe(), plan.settings.seed)


def _clusters_in(saved: Saved) -> Sequence[int]:
    return [sample.cluster for sample in saved.result.samples]


def _clusters_of_both_rounds(
    labelled: Sequence[Labelled], plan: StudyPlan, workspace: Workspace
) -> dict[int, Sequence[int]]:
    joined = {
        number: replace(each.problem, samples=each.problem.samples + each.second_round)
        for number, each in enumerate(labelled)
        if each.second_round
    }
    problems, stage = list(joined.values()), "clustering both rounds"
    if plan.clustering == "pairwise":
        return dict(zip(joined, _pairwise(problems, plan, workspace, stage), strict=True))
    return dict(zip(joined, map(_clusters_in, workspace.judge(problems, plan.settings, stage)), strict=True))


def _pairwise(
    problems: Sequence[Problem], plan: StudyPlan, workspace: Workspace, stage: str = "comparing pairs"
) -> list[Sequence[int]]:
    sandbox = shared_sandbox(plan.settings)

    def clusters(problem: Problem) -> list[int]:
        try:
            interface, programs = extract(problem)
        except InputError:
            return []  # The problem's row has the error, from judging.
        return list(pairwise_clusters(programs, interface, problem.preamble, sandbox).clusters)

    def work(problem: Problem) -> Sequence[int]:
        return workspace.kept(("pairwise", problem, plan.settings.python), list[int], partial(clusters, problem))

    return workspace.each(stage, work, problems, len(problems))


def _clusters_by_entailment(
    problems: Sequence[Problem], plan: StudyPlan, workspace: Workspace
) -> dict[int, Sequence[int]]:
    """One problem at a time, since the model uses every core itself. Without weights, the clusters would go unused."""
    if plan.nli_model is None:
        return {}
    model = Entailment(plan.nli_model)
    clusters: dict[int, Sequence[int]] = {}
    for number, problem in enumerate(problems):
        if log_weights(problem.samples, "normalised"):
            texts = [sample.code for sample in problem.samples]
            clusters[number] = workspace.kept((model.model, texts), list[int], partial(model.clusters, texts))
            workspace.progress("testing entailment", number + 1, len(problems))
    return clusters
