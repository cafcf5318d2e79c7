"""Replays labelled samples to measure what `solve` does with them. No model is called.

    python benchmarks/replays.py stopping FILE...
    python benchmarks/replays.py pooling FILE...
    python benchmarks/replays.py asking FILE... --references BENCHMARK...

Each FILE holds one model's labelled samples and is named BENCHMARK__MODEL.jsonl, perhaps gzipped. Brackets hold 95%
intervals from resampling problems. A row named "change" is paired: it is that way less the first.
"""

import argparse
import dataclasses
import itertools
import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import joblib
import numpy as np

from samewise.api.check import judge
from samewise.core.display import show_answer
from samewise.core.errors import InputError
from samewise.core.result import Result
from samewise.core.settings import Settings
from samewise.evaluation import measures
from samewise.evaluation.benchmarks import read_benchmark
from samewise.evaluation.bootstrap import Bootstrap, Statistic
from samewise.evaluation.labelled import Labelled, Selection, read_labelled
from samewise.models.function import FunctionModel
from samewise.report.tables import estimate_text
from samewise.sandbox.runner import Runner
from samewise.sandbox.sandbox import shared_sandbox
from samewise.solving.asking import Query, next_query
from samewise.solving.loop import SamplingPlan, Solver
from samewise.solving.prompts import describe
from samewise.solving.stopping import first_draw
from samewise.statements.examples import parse_example
from samewise.worker.protocol import Limits, Subject

QUESTIONS = 3
COMPARED = first_draw(1)
"""`auroc` and `ece` are over each problem's first samples, which every way judges, so that like meets like."""


class Row(NamedTuple):
    """How one way of spending did on one problem."""

    spent: float
    """Samples or, for `asking`, questions."""
    picked: bool
    accepted: bool
    confidence: float
    confidences: tuple[float, ...]
    passed: tuple[bool, ...]


Ways = dict[str, list[Row]]


def row_of(result: Result, case: Labelled, spent: float, compared: int = COMPARED) -> Row:
    picked = result.chosen is not None and case.grades[result.chosen].passed
    confidences = tuple(sample.confidence for sample in result.samples[:compared])
    passed = tuple(grade.passed for grade in case.grades[:compared])
    return Row(spent, picked, result.verdict == "accept", result.confidence, confidences, passed)


def stopping(cases: Sequence[Labelled], settings: Settings) -> Ways:
    """The real solver, with a model that gives the recorded samples in order."""
    ways: Ways = defaultdict(list)
    for case in cases:
        problem, recorded, other = case.problem, iter(case.problem.samples), itertools.count()

        def model(prompt: str, task: str = describe(problem), recorded=recorded, other=other) -> str:  # noqa: ANN001
            return next(recorded).code if task in prompt else str(next(other))

        plan = SamplingPlan(n=len(problem.samples), propose_inputs=False)
        early = Solver([FunctionModel(model)], plan, settings).solve(dataclasses.replace(problem, samples=()))
        ways["all samples"].append(row_of(early if early.drawn == plan.n else judge(problem, settings), case, plan.n))
        ways["early stopping"].append(row_of(early, case, early.drawn))
    return ways


def pooling(cases: Sequence[Labelled], settings: Settings) -> Ways:
    """As many samples in every vote: of each model alone, of each with the next, and of all, taking turns."""
    ways: Ways = defaultdict(list)
    for first, case in enumerate(cases):
        count = len(case.grades)
        for name, width in {"one model": 1, "two models": 2, "all models": len(cases)}.items():
            turns = [(cases[(first + turn % width) % len(cases)], turn // width) for turn in range(count)]
            problem = dataclasses.replace(case.problem, samples=tuple(each.problem.samples[i] for each, i in turns))
            pooled = dataclasses.replace(case, problem=problem, grades=tuple(each.grades[i] for each, i in turns))
            ways[name].append(row_of(judge(problem, settings), pooled, count, compared=1))
    return ways


def asking(cases: Sequence[Labelled], settings: Settings, reference: str) -> Ways:
    """The user is asked only on an abstention, and passes over an input on which the reference gives no answer."""
    ways: Ways = defaultdict(list)
    for case in cases:
        problem, result, asked = case.problem, judge(case.problem, settings), []
        ways["no question"].append(row_of(result, case, 0))
        for allowed in range(1, QUESTIONS + 1):
            if result.verdict == "abstain" and (query := next_query(result, skip=asked)):
                asked.append(query.input)
                if example := answer(query, reference, settings):
                    problem = dataclasses.replace(problem, examples=(*problem.examples, example))
                    result = judge(problem, settings)
            ways[f"up to {allowed}"].append(row_of(result, case, len(asked)))
    return ways


def answer(query: Query, reference: str, settings: Settings) -> str | None:
    args = parse_example(query.example("None"), query.interface).args
    with Runner(shared_sandbox(settings), Subject(source=reference, interface=query.interface)) as runner:
        (outcome,) = runner.run([args], Limits(call=1.0))
    output = show_answer(query.interface, outcome)
    try:
        return query.example(output) if output else None
    except InputError:
        return None


def statistics(rows: list[Row]) -> dict[str, Statistic]:
    spent, picked, accepted, confidence, confidences, passed = map(np.array, zip(*rows, strict=True))

    def per_sample(statistic: Statistic) -> Statistic:
        return lambda weights: statistic(np.repeat(weights, passed.shape[1]))

    return {
        "spent": measures.share(spent),
        "picked": measures.share(picked),
        "auroc": per_sample(measures.auroc(confidences.ravel(), passed.ravel())),
        "ece": per_sample(measures.calibration_error(confidences.ravel(), passed.ravel())),
        "ece of the pick": measures.calibration_error(confidence, picked),
        "accepted": measures.share(accepted),
        "wrong": measures.share(accepted & ~picked, accepted),
    }


def print_rows(benchmark: str, problems: list[Ways]) -> None:
    ways = {name: statistics([row for each in problems for row in each[name]]) for name in problems[0]}
    (first_name, first), *others = ways.items()
    bootstrap = Bootstrap([number for number, each in enumerate(problems) for _ in each[first_name]])
    for name, way in others:
        ways[f"change: {name}"] = {key: partial(lambda a, b, w: a(w) - b(w), way[key], first[key]) for key in way}
    for name, way in ways.items():
        cells = (estimate_text(bootstrap.estimate(statistic)) for statistic in way.values())
        print(f"| {benchmark} ({len(problems)}) | {name} | {' | '.join(cells)} |", flush=True)


def jobs_by_benchmark(args: argparse.Namespace) -> dict[str, list[Callable[[], Ways]]]:
    grouped: dict[str, dict[object, list[Labelled]]] = defaultdict(lambda: defaultdict(list))
    for file in sorted(args.files):
        for case in read_labelled(file, Selection()):
            grouped[file.name.split("__")[0]][case.problem.task_id].append(case)
    references = {task.problem.task_id: task.reference for file in args.references for task in read_benchmark(file)}
    settings = Settings(effort=args.effort)
    jobs = defaultdict(list)
    for benchmark, problems in grouped.items():
        for task_id, cases in random.Random(0).sample(list(problems.items()), len(problems)):
            if args.study == "stopping":
                jobs[benchmark].append(partial(stopping, cases, settings))
            elif args.study == "pooling" and len(cases) > 1:
                jobs[benchmark].append(partial(pooling, cases, settings))
            elif args.study == "asking" and references.get(task_id):
                jobs[benchmark].append(partial(asking, cases, settings, references[task_id]))
    return jobs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("study", choices=["stopping", "pooling", "asking"])
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--references", nargs="+", type=Path, default=[], help="benchmarks with reference solutions")
    parser.add_argument("--limit", type=int, help="so many random problems of each benchmark, with all their models")
    parser.add_argument("--effort", default="normal")
    parser.add_argument("-j", "--jobs", type=int, default=-1)
    args = parser.parse_args()

    columns = ["benchmark (problems)", "way", *statistics([Row(0, False, False, 0, (0,), (False,))])]
    print(f"| {' | '.join(columns)} |\n|{'---|' * len(columns)}")
    everything = []
    for benchmark, jobs in jobs_by_benchmark(args).items():
        problems = joblib.Parallel(args.jobs)(joblib.delayed(job)() for job in jobs[: args.limit])
        print_rows(benchmark, problems)
        everything += problems
    if not everything:
        parser.error("no problem suits this study: pooling needs two models, and asking needs --references")
    print_rows("all", everything)


if __name__ == "__main__":
    main()
