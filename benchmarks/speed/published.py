"""Five HumanEval samples on one core: `samewise batch` beside CrossHair's `diffbehavior` on every pair.

The published method has the paper's limits, runs in our sandbox, and is charged only the CPU time of its searches. Ours
is charged the time on the clock of the whole command. It gets each problem several times, since nobody starts `batch`
for a handful.
"""

from random import Random

from benchmarks.speed.running import Batch, Problems, Rows, on_cores
from samewise.batch.problems import problem_from_dict
from samewise.engine.pairwise import pairwise_clusters
from samewise.programs import extract
from samewise.sandbox.sandbox import Sandbox

_PROBLEMS, _SAMPLES, _REPEATS = 12, 5, 10


def compare(problems: Problems) -> Rows:
    chosen = Random(1).sample(problems["humaneval"], _PROBLEMS)
    records = [{**record, "samples": record["samples"][:_SAMPLES]} for record in chosen]
    with on_cores(1):
        sandbox, published = Sandbox(), 0.0
        for problem in map(problem_from_dict, records):
            interface, programs = extract(problem)
            published += pairwise_clusters(programs, interface, problem.preamble, sandbox, every_pair=True).seconds
        published /= len(records)
        yield "the published method", f"{published:.1f} s a problem"
        for effort in ("normal", "quick"):
            with Batch(records * _REPEATS, "--effort", effort) as batch:
                ours = batch.seconds() / len(batch.results())
            yield effort, f"{ours * 1000:.0f} ms a problem, {published / ours:,.0f} times faster"
