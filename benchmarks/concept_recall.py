"""How often a task's learned tokens pick that task's own examples, under each objective.

python benchmarks/concept_recall.py examples/demos/pool.jsonl --model hf:HuggingFaceTB/SmolLM2-135M-Instruct
"""

import argparse
import tempfile
from pathlib import Path
from statistics import mean
from typing import get_args

from samewise.demonstrations.concepts.learning import learn
from samewise.demonstrations.folder import Learned
from samewise.demonstrations.pool import read_pool
from samewise.demonstrations.protocol import DEFAULT_SHOTS
from samewise.demonstrations.rankings import concept_order
from samewise.demonstrations.recipe import Objective, Recipe


def own_share(learned: Learned, normalised: bool) -> float:
    members = learned.settings.members
    return mean(
        members[position] == task
        for task in set(members)
        for position in concept_order(learned.scores.logprobs, task, normalised=normalised)[:DEFAULT_SHOTS]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pool", type=Path)
    parser.add_argument("--model", required=True)
    parser.add_argument("--steps", type=int, default=15)
    parser.add_argument("--seeds", type=int, default=3)
    args = parser.parse_args()
    pool = read_pool(args.pool)
    for objective in get_args(Objective):
        runs = []
        for seed in range(args.seeds):
            with tempfile.TemporaryDirectory() as folder:
                recipe = Recipe(objective=objective, seed=seed)
                runs.append(learn(pool, args.model, Path(folder), steps=args.steps, recipe=recipe))
        for name, normalised in (("latent", False), ("latent-normalised", True)):
            shares = [own_share(learned, normalised) for learned in runs]
            chance = 1 / len(runs[0].settings.tasks)
            print(f"{objective:5} {name:18} {mean(shares):.0%} (chance {chance:.0%}), by seed {shares}", flush=True)


if __name__ == "__main__":
    main()
