"""Fits the shipped confidence model to labelled samples, and shows how it does on what it was not fitted to.

    python benchmarks/fit_confidence.py FILE... --references BENCHMARK... --work DIR [--python VENV] [--write]

Each FILE is `<benchmark>__<model>.jsonl.gz`, in the format of `samewise batch`, with `passed` on each sample. Running
the programs takes nearly all the time, so what was observed is kept in DIR; empty it when the search changes. Smaller
sets of samples are drawn from the full ones, so that the model holds for any number. What a user's answer is worth is
learned from a simulated user, who answers samewise's own questions by running the reference solution. Where there is
none, a passing sample stands in for it; that leaves out the problems with no such sample, so those are only measured.
"""

import argparse
import gzip
import json
import pickle
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from replays import answer
from scipy.optimize import minimize
from scipy.special import expit, log_expit
from sklearn.metrics import roc_auc_score

from samewise.batch.problems import problem_from_dict
from samewise.core.calibration import Calibration
from samewise.core.observation import Observation
from samewise.core.settings import DEFAULT_MIN_CONFIDENCE, Settings
from samewise.engine.checking import study
from samewise.evaluation.benchmarks import read_benchmark
from samewise.programs import extract
from samewise.scoring import calibration_file
from samewise.scoring.evidence import PIECES, gather_evidence
from samewise.scoring.verdict import best, rate
from samewise.solving.asking import next_query

SIZES = (10, 5, 3, 2)
ASKED = ("humaneval", "mbpp", "evoeval")
MOST_QUESTIONS = 5
ANSWERED_WEIGHT = 0.25
"""A dialogue gives one trial after each question, and these are much alike."""
RIDGE = 5.0
SHIPPED = Path(calibration_file.__file__).with_name("default_calibration.json")


@dataclass(frozen=True)
class Trial:
    benchmark: str
    task: str
    passed: dict[int, bool]
    observation: Observation | None
    questions: int | None = None
    """How many the simulated user was asked, where there is one."""

    @property
    def weight(self) -> float:
        return ANSWERED_WEIGHT if self.questions else 1.0

    def among(self, size: int) -> "Trial":
        kept = Random(f"{self.task} {size}").sample(sorted(self.passed), min(size, len(self.passed)))
        observation = self.observation
        if observation:
            programs = [
                replace(each, samples=tuple(s for s in each.samples if s in kept)) for each in observation.programs
            ]
            programs = [each for each in programs if each.samples]
            observation = replace(observation, programs=tuple(programs), samples=len(kept)) if programs else None
        return replace(self, passed={sample: self.passed[sample] for sample in kept}, observation=observation)

    def without_sizes(self) -> "Trial":
        """As `--effort quick` would see it, which tries no large input. So the lack of one gets its weight."""
        assert self.observation
        programs = tuple(
            replace(
                each,
                status="ok" if each.status == "too_slow" and each.speed == "slow" else each.status,
                speed="unknown",
                hopelessly_slow=False,
            )
            for each in self.observation.programs
        )
        return replace(self, observation=replace(self.observation, programs=programs))


Scored = tuple[Trial, Calibration]


def labels(record: dict[str, Any]) -> dict[int, bool]:
    return {number: sample["passed"] for number, sample in enumerate(record["samples"])}


def unasked(settings: Settings, benchmark: str, record: dict[str, Any]) -> list[Trial]:
    _, analysis = study(problem_from_dict(record), settings)
    return [Trial(benchmark, record["task_id"], labels(record), analysis and analysis.observation)]


def asked(settings: Settings, benchmark: str, record: dict[str, Any]) -> list[Trial]:
    """Before any question, and after each. Nothing is accepted, so that the questions do not depend on the weights."""
    problem, inputs, trials = problem_from_dict(record), [], []
    settings = replace(settings, min_confidence=1.0)
    result, analysis = study(problem, settings)
    for questions in range(MOST_QUESTIONS + 1):
        if questions and (query := next_query(result, skip=inputs)):
            inputs.append(query.input)
            if example := answer(query, record["reference"], settings):
                problem = replace(problem, examples=(*problem.examples, example))
                result, analysis = study(problem, settings)
        trials.append(Trial(benchmark, record["task_id"], labels(record), analysis and analysis.observation, questions))
    return trials


def passing_program(record: dict[str, Any]) -> str | None:
    _, programs = extract(problem_from_dict(record))
    return next((each.source for each, passed in zip(programs, labels(record).values(), strict=True) if passed), None)


def observed(kept: Path, observe: Callable[[dict[str, Any]], list[Trial]], records: list[Any]) -> list[Trial]:
    if not kept.exists():
        with ProcessPoolExecutor() as pool:
            kept.write_bytes(pickle.dumps([trial for trials in pool.map(observe, records) for trial in trials]))
    return pickle.loads(kept.read_bytes())


def trials_in(file: Path, references: dict[str, str], work: Path, settings: Settings) -> list[Trial]:
    name = file.name.removesuffix(".jsonl.gz")
    benchmark = name.partition("__")[0]
    with gzip.open(file, "rt") as lines:
        records = [json.loads(line) for line in lines]
    if benchmark not in ASKED:
        dialogues = []
    elif records[0]["task_id"] in references:
        dialogues = [
            {**record, "reference": references[record["task_id"]], "samples": record["samples"][: (10, 4)[number % 2]]}
            for number, record in enumerate(records)
        ]
    else:
        dialogues = [{**record, "reference": right} for record in records if (right := passing_program(record))]
    return [
        *observed(work / f"{name}.pickle", partial(unasked, settings, benchmark), records),
        *observed(work / f"{name}.asked.pickle", partial(asked, settings, benchmark), dialogues),
    ]


class Rows:
    """One row for each distinct program. Every set of samples weighs the same, and a large benchmark counts less."""

    def __init__(self, trials: list[Trial]) -> None:
        sizes = {name: sum(t.weight for t in trials if t.benchmark == name) for name in {t.benchmark for t in trials}}
        scales = {name: (sum(sizes.values()) / len(sizes) / size) ** 0.5 for name, size in sizes.items()}
        rows = [
            (
                [evidence.get(name, 0.0) for name in PIECES] + [1.0],
                np.mean([trial.passed[sample] for sample in program.samples]),
                len(program.samples) / len(trial.passed) * trial.weight * scales[trial.benchmark],
                trial.task,
            )
            for trial in trials
            if trial.observation
            for program, evidence in zip(trial.observation.programs, gather_evidence(trial.observation), strict=True)
        ]
        self.evidence, self.passed, self.weight, self.task = map(np.array, zip(*rows, strict=True))

    def fit(self, used: np.ndarray) -> Calibration:
        evidence, passed, weight = self.evidence[used], self.passed[used], self.weight[used]
        ridge = np.array([RIDGE] * len(PIECES) + [0.0]) / len(SIZES)

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            odds = evidence @ weights
            value = -weight @ (passed * log_expit(odds) + (1 - passed) * log_expit(-odds)) + ridge @ weights**2 / 2
            return value, evidence.T @ (weight * (expit(odds) - passed)) + ridge * weights

        bounds = [(0, None) if piece.direction > 0 else (None, 0) for piece in PIECES.values()] + [(None, None)]
        *weights, intercept = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x.round(3).tolist()
        return Calibration(intercept=intercept, weights=dict(zip(PIECES, weights, strict=True)))


def is_accepted(trial: Trial, calibration: Calibration) -> bool:
    if not trial.observation:
        return False
    ratings = rate(trial.observation, calibration)
    chosen = best(trial.observation, ratings)
    return chosen is not None and ratings[chosen].confidence >= DEFAULT_MIN_CONFIDENCE and not ratings[chosen].objection


def after_asking(trials: list[Trial], most: int, calibration: Callable[[Trial], Calibration]) -> list[Scored]:
    """Where each dialogue would have ended: at its first accept, or else after `most` questions."""
    ends = []
    for start in (place for place, trial in enumerate(trials) if trial.questions == 0):
        steps = [(trial, calibration(trial)) for trial in trials[start : start + most + 1]]
        ends.append(next((step for step in steps if is_accepted(*step)), steps[-1]))
    return ends


def measure(scored: list[Scored]) -> dict[str, float]:
    """The columns of the table in docs/measurements/quality.md."""
    samples, picks, accepted = [], [], []
    for trial, calibration in scored:
        found = dict.fromkeys(trial.passed, (0.0, 0.0, False))
        picks.append(False)
        if observation := trial.observation:
            ratings = rate(observation, calibration)
            for program, rating in zip(observation.programs, ratings, strict=True):
                found |= dict.fromkeys(
                    program.samples, (rating.confidence, rating.agreement, not program.examples_failed)
                )
            if (chosen := best(observation, ratings)) is not None:
                picks[-1] = trial.passed[observation.programs[chosen].samples[0]]
                if is_accepted(trial, calibration):
                    accepted.append(picks[-1])
        samples += [(*found[sample], passed) for sample, passed in trial.passed.items()]
    confidence, agreement, hard, passed = np.array(samples, dtype=float).T
    solvable = np.mean([any(trial.passed.values()) for trial, _ in scored])
    return {
        "auroc": roc_auc_score(passed, confidence),
        "hard": roc_auc_score(passed[hard > 0], confidence[hard > 0]),
        "agreement": roc_auc_score(passed, agreement),
        "ece": np.abs(np.bincount(np.minimum(confidence * 10, 9).astype(int), confidence - passed)).sum() / len(passed),
        "headroom": (np.mean(picks) - passed.mean()) / (solvable - passed.mean()),
        "accepts": len(accepted),
        "wrong": 1 - np.mean(accepted) if accepted else 0.0,
        "recall": sum(accepted) / (solvable * len(scored)),
    }


def show(title: str, scored: list[Scored]) -> None:
    print(f"\n{title}")
    for benchmark in dict.fromkeys(trial.benchmark for trial, _ in scored):
        figures = measure([pair for pair in scored if pair[0].benchmark == benchmark])
        print(f"  {benchmark:14}", *(f"{name} {round(value, 3):<6g}" for name, value in figures.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--references", nargs="+", type=Path, required=True, help="benchmarks with reference solutions")
    parser.add_argument("--python", help="an environment with the libraries that the samples import")
    parser.add_argument("--write", action="store_true", help="replace the shipped coefficients")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    references = {task.problem.task_id: task.reference for file in args.references for task in read_benchmark(file)}
    everything = [
        t for file in args.files for t in trials_in(file, references, args.work, Settings(python=args.python))
    ]
    plain = [trial for trial in everything if trial.questions is None]
    answered = [trial for trial in everything if trial.questions and trial.task in references]
    quick = [trial.without_sizes() for trial in plain if trial.observation and trial.observation.bounded]
    rows = Rows([*(trial.among(size) for trial in plain for size in SIZES), *answered, *quick])
    tasks = {name: [t.task for t in plain if t.benchmark == name] for name in {trial.benchmark for trial in plain}}
    without = {name: rows.fit(~np.isin(rows.task, its)) for name, its in tasks.items()}
    for size in SIZES:
        show(f"at most {size} samples, each set left out", [(t.among(size), without[t.benchmark]) for t in plain])
    for most in (0, 1, 3, MOST_QUESTIONS):
        show(
            f"up to {most} questions, each set left out", after_asking(everything, most, lambda t: without[t.benchmark])
        )
    fitted = rows.fit(np.full(len(rows.task), True))
    show("all samples, fitted to every set", [(trial, fitted) for trial in plain])
    show("up to 3 questions, fitted to every set", after_asking(everything, 3, lambda _: fitted))
    print(f"\n{fitted}")
    if args.write:
        calibration_file.save(fitted, SHIPPED)


if __name__ == "__main__":
    main()
