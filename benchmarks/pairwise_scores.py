"""Scores a random choice of labelled problems by the paper's clustering, for `samewise eval` to set beside its own.

    python benchmarks/pairwise_scores.py FILE... --problems 60 -o OUT

Only functions and methods are chosen, since they are what CrossHair compares. Each line of OUT is a problem, cut to
five samples, with the baseline's scores, clusters and CPU time. A second run carries on where the first stopped.
"""

import argparse
import dataclasses
import json
import random
from collections import Counter
from pathlib import Path

from scipy.stats import entropy

from samewise.batch.problems import decode_line, problem_from_dict, read_lines
from samewise.core.settings import Settings
from samewise.engine.pairwise import pairwise_clusters
from samewise.programs import extract
from samewise.sandbox.sandbox import shared_sandbox

SAMPLES = 5


def scored(record: dict, *, every_pair: bool) -> dict:
    record = {**record, "samples": record["samples"][:SAMPLES]}
    problem = problem_from_dict(record)
    interface, programs = extract(problem)
    found = pairwise_clusters(programs, interface, problem.preamble, shared_sandbox(Settings()), every_pair=every_pair)
    sizes = list(Counter(found.clusters).values())
    scores = {"pairwise entropy, negated": -entropy(sizes), "pairwise cluster count, negated": -len(sizes)}
    return {**record, "scores": scores, "pairwise": dataclasses.asdict(found)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--problems", type=int, default=60)
    parser.add_argument("--every-pair", action="store_true", help="also search pairs that cannot change the clusters")
    args = parser.parse_args()

    records = [decode_line(line) for file in sorted(args.files) for line in read_lines(file)]
    records = [record for record in records if record.get("entry_point")]
    random.Random(0).shuffle(records)
    with args.output.open("a", buffering=1) as output:
        for record in records[len(args.output.read_text().splitlines()) : args.problems]:
            print(json.dumps(scored(record, every_pair=args.every_pair)), file=output)


if __name__ == "__main__":
    main()
