"""Fits what the votes of proposed tests add to the log-odds, and shows how that does on problems it was not fitted to.

    python benchmarks/fit_votes.py --samples FILE... --tests FILE... --work DIR

Samples are as for `fit_confidence.py`. Tests are `<benchmark>__<model>.jsonl.gz`, with a `task_id`, and `asserts`
or `completions` of a prompt that ends in `assert `. What was observed is kept in DIR; empty it when the search changes.
"""

import argparse
import gzip
import json
import pickle
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logit
from sklearn.metrics import roc_auc_score

from samewise.batch.problems import problem_from_dict
from samewise.core.observation import Observation
from samewise.core.settings import DEFAULT_MIN_CONFIDENCE, Settings
from samewise.engine.checking import study
from samewise.scoring import votes
from samewise.scoring.calibration_file import shipped
from samewise.scoring.verdict import best, rate

FOLDS = 5
RIDGE = 0.5


@dataclass(frozen=True)
class Trial:
    benchmark: str
    tester: str
    task: str
    passed: list[bool]
    without: Observation | None
    observation: Observation | None

    @property
    def fold(self) -> int:
        return zlib.crc32(self.task.encode()) % FOLDS


def records_in(file: Path) -> list[dict[str, Any]]:
    with gzip.open(file, "rt") as lines:
        return [json.loads(line) for line in lines]


def texts_of(record: dict[str, Any]) -> tuple[str, ...]:
    return (*record.get("asserts", ()), *(f"assert {each}" for each in record.get("completions", ())))


def observed(samples: Path, tests: Path | None, work: Path) -> list[Observation | None]:
    kept = work / f"{samples.name}.{tests.name if tests else 'none'}.pickle"
    if not kept.exists():
        texts = {record["task_id"]: texts_of(record) for record in records_in(tests)} if tests else {}
        problems = map(problem_from_dict, records_in(samples))
        analyses = (study(replace(p, proposed_tests=texts.get(p.task_id, ())), Settings())[1] for p in problems)
        kept.write_bytes(pickle.dumps([each.observation if each else None for each in analyses]))
    return list(pickle.loads(kept.read_bytes()))


def trials_in(samples: Path, tests: Path, work: Path) -> Iterator[Trial]:
    benchmark, tester = samples.name.partition("__")[0], tests.name.removesuffix(".jsonl.gz").partition("__")[2]
    rows = zip(records_in(samples), observed(samples, None, work), observed(samples, tests, work), strict=True)
    for record, without, observation in rows:
        passed = [sample["passed"] for sample in record["samples"]]
        yield Trial(benchmark, tester, record["task_id"], passed, without, observation)


def fit(trials: list[Trial]) -> dict[str, float]:
    """With the shipped model's log-odds as they are. Every set of samples weighs the same."""
    rows = []
    for trial in trials:
        if (seen := trial.observation) and seen.votes:
            ratings = rate(replace(seen, votes=()), shipped())
            for program, rating, evidence in zip(seen.programs, ratings, votes.vote_evidence(seen), strict=True):
                label = np.mean([trial.passed[sample] for sample in program.samples])
                pieces = [evidence.get(name, 0.0) for name in votes.WEIGHTS]
                rows.append((pieces, rating.confidence, label, len(program.samples) / len(trial.passed)))
    pieces, chance, passed, weight = map(np.array, zip(*rows, strict=True))
    offset = logit(chance.clip(1e-4, 1 - 1e-4))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = offset + pieces @ weights
        value = -weight @ (passed * log_expit(odds) + (1 - passed) * log_expit(-odds)) + RIDGE * weights @ weights / 2
        return value, pieces.T @ (weight * (expit(odds) - passed)) + RIDGE * weights

    fitted = minimize(loss, np.zeros(len(votes.WEIGHTS)), jac=True).x
    return dict(zip(votes.WEIGHTS, fitted.round(2).tolist(), strict=True))


def codet(trial: Trial) -> float:
    """The chance that CodeT's pick passes: the root of a set's samples, times the tests that they pass."""
    seen = trial.observation
    if not seen:
        return 0.0
    sets = [tuple(side > 0 for side in program.votes) for program in seen.programs]
    sizes = Counter(key for key, program in zip(sets, seen.programs, strict=True) for _ in program.samples)
    scores = {k: n**0.5 * sum(v.times for v, p in zip(seen.votes, k, strict=True) if p) for k, n in sizes.items()}
    top = [program for key, program in zip(sets, seen.programs, strict=True) if scores[key] == max(scores.values())]
    return float(np.mean([trial.passed[sample] for program in top for sample in program.samples]))


def judged(trial: Trial, seen: Observation | None) -> tuple[list[float], bool, bool]:
    """Each sample's confidence, whether the pick passes, and whether it is accepted."""
    confidences = [0.0] * len(trial.passed)
    if not seen:
        return confidences, False, False
    ratings = rate(seen, shipped())
    for program, rating in zip(seen.programs, ratings, strict=True):
        for sample in program.samples:
            confidences[sample] = rating.confidence
    if (chosen := best(seen, ratings)) is None:
        return confidences, False, False
    is_accepted = ratings[chosen].confidence >= DEFAULT_MIN_CONFIDENCE and not ratings[chosen].objection
    return confidences, trial.passed[seen.programs[chosen].samples[0]], is_accepted


def show(name: str, trials: list[Trial], results: list[tuple[list[float], bool, bool]]) -> int:
    chance = np.concatenate([each[0] for each in results])
    passed = np.concatenate([trial.passed for trial in trials])
    error = np.abs(np.bincount(np.minimum(chance * 10, 9).astype(int), chance - passed)).sum() / len(passed)
    picks, accepted = sum(each[1] for each in results), [each[1] for each in results if each[2]]
    print(
        f"  {name:12} right picks {picks:3}  auroc {roc_auc_score(passed, chance):.3f}  ece {error:.3f}  "
        f"accepts {len(accepted):3}  wrong {accepted.count(False)}"
    )
    return picks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--samples", nargs="+", type=Path, required=True)
    parser.add_argument("--tests", nargs="+", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True)
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    trials = [trial for file in args.samples for tests in args.tests for trial in trials_in(file, tests, args.work)]
    by_fold = [fit([trial for trial in trials if trial.fold != fold]) for fold in range(FOLDS)]
    for key in dict.fromkeys((trial.benchmark, trial.tester) for trial in trials):
        some = [trial for trial in trials if (trial.benchmark, trial.tester) == key]
        solvable, unseen = sum(any(trial.passed) for trial in some), []
        print(f"{key[0]}, tests by {key[1]}: {len(some)} problems, {solvable} with a right sample")
        for trial in some:
            votes.WEIGHTS.update(by_fold[trial.fold])
            unseen.append(judged(trial, trial.observation))
        before = show("without", some, [judged(trial, trial.without) for trial in some])
        show("calls only", some, [judged(t, t.observation and replace(t.observation, votes=())) for t in some])
        after = show("with votes", some, unseen)
        print(f"  CodeT        right picks {sum(map(codet, some)):.1f}")
        print(f"  headroom gained: {after - before} of {solvable - before}")
    print(f"\nWEIGHTS = {fit(trials)}")


if __name__ == "__main__":
    main()
