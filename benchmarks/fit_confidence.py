"""Fits the shipped confidence model to labelled samples, and shows how it does on what it was not fitted to.

    python benchmarks/fit_confidence.py FILE... --work DIR [--write]

Each FILE is `<benchmark>__<model>.jsonl.gz`, in the format of `samewise batch`, with `passed` on each sample. Running
the programs takes nearly all the time, so what was observed is kept in DIR; empty it when the search changes. Smaller
sets of samples are drawn from the full ones, so that the model holds for any number.
"""

import argparse
import gzip
import json
import pickle
import zlib
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit
from sklearn.metrics import roc_auc_score

from samewise.batch.problems import problem_from_dict
from samewise.core.calibration import Calibration
from samewise.core.observation import Observation
from samewise.core.settings import DEFAULT_MIN_CONFIDENCE, Effort, Settings
from samewise.engine.checking import study
from samewise.scoring import calibration_file
from samewise.scoring.evidence import PIECES, gather_evidence
from samewise.scoring.verdict import best, rate

SIZES = (10, 5, 3, 2)
EFFORTS: tuple[Effort, ...] = ("normal", "quick")
FOLDS = 5
RIDGE = 5.0
SHIPPED = Path(calibration_file.__file__).with_name("default_calibration.json")


@dataclass(frozen=True)
class Trial:
    benchmark: str
    model: str
    task: str
    effort: Effort
    passed: dict[int, bool]
    observation: Observation | None

    @property
    def fold(self) -> int:
        """By task, across models and benchmarks, so that no problem is both fitted to and scored."""
        return zlib.crc32(self.task.encode()) % FOLDS

    def among(self, size: int) -> "Trial":
        kept = Random(f"{self.task} {self.model} {size}").sample(sorted(self.passed), min(size, len(self.passed)))
        observation = self.observation
        if observation:
            programs = [
                replace(each, samples=tuple(s for s in each.samples if s in kept)) for each in observation.programs
            ]
            programs = [each for each in programs if each.samples]
            observation = replace(observation, programs=tuple(programs), samples=len(kept)) if programs else None
        return replace(self, passed={sample: self.passed[sample] for sample in kept}, observation=observation)


def observe(record: dict[str, Any], effort: Effort) -> Observation | None:
    _, findings = study(problem_from_dict(record), Settings(effort=effort))
    return findings.observation if findings else None


def trials_in(file: Path, effort: Effort, work: Path, pool: ProcessPoolExecutor) -> Iterator[Trial]:
    name = file.name.removesuffix(".jsonl.gz")
    with gzip.open(file, "rt") as lines:
        records = [json.loads(line) for line in lines]
    kept = work / f"{name}.{effort}.pickle"
    if not kept.exists():
        kept.write_bytes(pickle.dumps(list(pool.map(observe, records, [effort] * len(records)))))
    benchmark, _, model = name.partition("__")
    for record, observation in zip(records, pickle.loads(kept.read_bytes()), strict=True):
        passed = {number: sample["passed"] for number, sample in enumerate(record["samples"])}
        yield Trial(benchmark, model, record["task_id"], effort, passed, observation)


class Rows:
    """One row for each distinct program. Every set of samples weighs the same, and a large benchmark counts less."""

    def __init__(self, trials: list[Trial]) -> None:
        sizes = {name: sum(t.benchmark == name for t in trials) for name in {t.benchmark for t in trials}}
        rows = [
            (
                [evidence.get(name, 0.0) for name in PIECES] + [1.0],
                np.mean([trial.passed[sample] for sample in program.samples]),
                len(program.samples) / len(trial.passed) * (len(trials) / len(sizes) / sizes[trial.benchmark]) ** 0.5,
                trial.fold,
                trial.model,
            )
            for trial in trials
            if trial.observation
            for program, evidence in zip(trial.observation.programs, gather_evidence(trial.observation), strict=True)
        ]
        self.evidence, self.passed, self.weight, self.fold, self.model = map(np.array, zip(*rows, strict=True))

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


def measure(scored: list[tuple[Trial, Calibration]]) -> dict[str, float]:
    """The columns of the table in docs/quality.md."""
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
                if ratings[chosen].confidence >= DEFAULT_MIN_CONFIDENCE and not ratings[chosen].objection:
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


def show(title: str, scored: list[tuple[Trial, Calibration]]) -> None:
    print(f"\n{title}")
    for benchmark in dict.fromkeys(trial.benchmark for trial, _ in scored):
        figures = measure([pair for pair in scored if pair[0].benchmark == benchmark])
        print(f"  {benchmark:14}", *(f"{name} {round(value, 3):<6g}" for name, value in figures.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--write", action="store_true", help="replace the shipped coefficients")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor() as pool:
        full = [
            trial for effort in EFFORTS for file in args.files for trial in trials_in(file, effort, args.work, pool)
        ]
    trials = [trial.among(size) for trial in full for size in (SIZES if trial.effort == "normal" else SIZES[:2])]
    rows = Rows(trials)
    by_fold = {fold: rows.fit(rows.fold != fold) for fold in range(FOLDS)}
    for effort, size in [*(("normal", size) for size in SIZES), ("quick", SIZES[0])]:
        chosen = [trial for trial in trials if (trial.effort, len(trial.passed)) == (effort, size)]
        show(f"{size} samples, {effort} effort, unseen problems", [(trial, by_fold[trial.fold]) for trial in chosen])
    normal = [trial for trial in full if trial.effort == "normal"]
    unseen = {
        key: rows.fit((rows.model != key[0]) & (rows.fold != key[1])) for key in {(t.model, t.fold) for t in normal}
    }
    show("all samples, unseen problems and models", [(trial, unseen[trial.model, trial.fold]) for trial in normal])
    fitted = rows.fit(rows.fold >= 0)
    print(f"\n{fitted}")
    if args.write:
        calibration_file.save(fitted, SHIPPED)


if __name__ == "__main__":
    main()
