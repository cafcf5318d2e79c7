"""Compares selectors on held-out functions of a project with conventions. It resumes from what WORK holds.

python -m benchmarks.conventions WORK --model hf:HuggingFaceTB/SmolLM2-135M

The design was fixed before the first run:

- Six families of twenty tasks. Twelve of each form the pool, and eight are held out: 48 problems.
- A clean pool, and a noisy one in which a third of each family is wrong or mismatched.
- Concepts are learned from each pool under each objective, with the defaults, by the model that is sampled.
- Four demonstrations, five samples, temperature 0.7, at most 64 new tokens. The measure is pass@1.
- The model is the smallest that passes any sample of --pilot, which uses two problems of the pool.
- The winner has the highest pass@1 over both pools, and becomes the default where it can serve. `embeddings` needs
  torch, so it displaces `bm25` for an unlearned pool only with a paired interval clear of zero.
- A selector of ours is removed unless it is the best in one of the pools, of all or of those that need no learning.
- The target is met if the default's pass@1 is at least twice that of `random`.
"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

import msgspec

from benchmarks.conventions.depot import Depot
from benchmarks.conventions.tables import print_tables
from samewise.core.settings import Settings
from samewise.demonstrations.folder import SCORES, Learned, read_learned
from samewise.demonstrations.pool import read_pool
from samewise.demonstrations.rankings import Ranking, by_chance, by_concept
from samewise.demonstrations.recipe import Objective, Recipe
from samewise.demonstrations.routing import Router
from samewise.demonstrations.selectors import PoolSelector, Source
from samewise.evaluation.selector_trials import Design, Trial, run_trials, unseen
from samewise.models.loading import load_model
from samewise.models.protocol import Decoding

DESIGN = Design(samples=5, decoding=Decoding(max_tokens=64), test_seconds=1)
POOLS = ("clean", "noisy")


def within_the_task(learned: Learned, ranking: Ranking) -> PoolSelector:
    """A control: the ranking, kept to the task to which the statement is routed."""
    members = learned.settings.members
    router = Router([solved.prompt for solved in learned.pool], members)

    def rank(statement: str) -> list[int]:
        task = router.route(statement)
        return [position for position in ranking(statement) if members[position] == task]

    return PoolSelector(learned.pool, rank)


def concepts(project: Path, objective: Objective, model: str) -> Learned:
    folder = project.with_name(f"{project.name}-{objective}")
    if not (folder / SCORES).exists():
        from samewise.demonstrations.concepts.learning import learn

        learn(read_pool(project), model, folder, recipe=Recipe(objective=objective))
        print(f"learned {folder.name}, {time.process_time():.0f} CPU seconds so far", flush=True)
    return read_learned(folder)


def selectors_for(project: Path, model: str) -> Iterator[tuple[str, PoolSelector]]:
    for objective in get_args(Objective):
        learned = concepts(project, objective, model)
        source = Source(learned.pool, learned)
        if objective == "both":
            yield from ((name, source.selector(name)) for name in source.selectors if name != "latent")
            yield "random in the task", within_the_task(learned, by_chance(len(learned.pool), 0))
        yield f"latent, {objective}", source.selector("latent")
        yield f"latent in the task, {objective}", within_the_task(learned, by_concept(learned))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("--model", required=True)
    parser.add_argument("--limit", type=int, help="only the first problems")
    parser.add_argument("--pilot", action="store_true", help="only see whether the model follows a convention at all")
    args = parser.parse_args()
    depot = Depot()
    for pool in POOLS:
        depot.write(args.work / pool, noisy=pool == "noisy")
    model, settings = load_model(args.model, chat=False), Settings(project=str(args.work / "clean"))
    if args.pilot:
        selectors = {"bm25": Source.read(args.work / "clean").selector("bm25")}
        for trial in run_trials(depot.tasks(depot.pool)[:2], selectors, model, DESIGN, settings):
            print(trial.task_id, trial.attempts["bm25"].passed)
        return
    tasks = depot.tasks(depot.held_out)[: args.limit]
    assert all(unseen(tasks, read_pool(args.work / pool)) == tasks for pool in POOLS)
    selectors = {
        f"{pool}: {name}": selector for pool in POOLS for name, selector in selectors_for(args.work / pool, args.model)
    }
    trials: list[Trial] = []
    for trial in run_trials(tasks, selectors, model, DESIGN, settings):
        trials.append(trial)
        (args.work / "trials.json").write_bytes(msgspec.json.encode(trials))
        print(f"{len(trials)} of {len(tasks)}, {time.process_time():.0f} CPU seconds so far", flush=True)
    print_tables(trials, selectors, POOLS)


if __name__ == "__main__":
    main()
