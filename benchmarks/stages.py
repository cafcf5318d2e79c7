"""What each stage of the search adds to the ranking, and what it costs.

    python benchmarks/stages.py FILE... [--every N]

The files are those of `fit_confidence.py`. Each problem is scored after each stage, with the shipped coefficients.
"""

import argparse
import gzip
import json
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import fmean
from typing import Any

import psutil
from fit_confidence import Trial, labels, measure

from samewise.batch.problems import problem_from_dict
from samewise.core.observation import Observation
from samewise.core.settings import Settings
from samewise.engine.candidate import distinct_programs
from samewise.engine.clusters import find_clusters
from samewise.engine.examples import run_examples
from samewise.engine.exploring import explore
from samewise.engine.investigation import Investigation, investigate
from samewise.engine.observing import observe
from samewise.engine.size import probe_size
from samewise.engine.symbolic import challenge_leader
from samewise.engine.witnesses import find_witnesses
from samewise.programs import extract
from samewise.sandbox.sandbox import shared_sandbox
from samewise.scoring.calibration_file import shipped

STAGES: dict[str, Callable[[Investigation], object]] = {
    "examples": run_examples,
    "small inputs and second looks": explore,
    "size probe": probe_size,
    "solver": challenge_leader,
    "differences": lambda it: find_witnesses(it.table, [cluster[0] for cluster in find_clusters(it.table)]),
}


def cpu_seconds() -> float:
    """Of this process, its servers, and their children, living or reaped."""
    return time.process_time() + sum(sum(each.cpu_times()[:4]) for each in psutil.Process().children(recursive=True))


def staged(record: dict[str, Any]) -> list[tuple[Observation | None, float, int]]:
    problem, settings = problem_from_dict(record), Settings()
    started = cpu_seconds()
    interface, programs = extract(problem)
    if interface is None or not (distinct := distinct_programs(programs)):
        return [(None, 0.0, 0)] * len(STAGES)
    after: list[tuple[Observation | None, float, int]] = []
    with investigate(shared_sandbox(settings), problem, settings, interface, distinct) as investigation:
        for stage in STAGES.values():
            stage(investigation)
            seconds = cpu_seconds() - started
            clusters = find_clusters(investigation.table)
            after.append((observe(investigation, clusters), seconds, len(clusters)))
            started = cpu_seconds()
    return after


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take every Nth problem")
    args = parser.parse_args()
    benchmarks = defaultdict(list)
    for file in args.files:
        with gzip.open(file, "rt") as lines:
            benchmarks[file.name.partition("__")[0]] += map(json.loads, lines)
    with ProcessPoolExecutor() as pool:
        for benchmark, records in benchmarks.items():
            records = records[:: args.every]
            results = list(pool.map(staged, records))
            print(f"{benchmark}, {len(records)} problems")
            for number, stage in enumerate(STAGES):
                trials = [
                    Trial(benchmark, "", labels(r), each[number][0]) for r, each in zip(records, results, strict=True)
                ]
                auroc = measure([(trial, shipped()) for trial in trials])["auroc"]
                split = sum(each[number][2] > each[number - 1][2] for each in results) if number else 0
                cost = 1000 * fmean(each[number][1] for each in results)
                print(f"  {stage:24} auroc {auroc:.3f}  {cost:4.0f} ms  splits more in {split} problems", flush=True)


if __name__ == "__main__":
    main()
