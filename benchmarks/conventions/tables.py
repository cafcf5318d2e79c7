"""The study's figures, as Markdown."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from samewise.demonstrations.selectors import PoolSelector
from samewise.evaluation.bootstrap import Bootstrap
from samewise.evaluation.measures import share
from samewise.evaluation.selector_trials import Trial


def print_tables(trials: Sequence[Trial], selectors: Mapping[str, PoolSelector], pools: Sequence[str]) -> None:
    names = list(dict.fromkeys(arm.partition(": ")[2] for arm in selectors))
    rates = {arm: np.array([np.mean(trial.attempts[arm].passed) for trial in trials]) for arm in selectors}
    both = {name: np.mean([rates[f"{pool}: {name}"] for pool in pools], axis=0) for name in names}
    bootstrap = Bootstrap(range(len(trials)))

    def figure(part: np.ndarray, whole: np.ndarray | float = 0.01, spec: str = ".1f") -> str:
        estimate = bootstrap.estimate(share(part, whole))
        if estimate is None:
            return ""
        interval = "" if estimate.low is None else f" [{estimate.low:{spec}}, {estimate.high:{spec}}]"
        return f"{estimate.value:{spec}}{interval}"

    _table(
        ["pass@1, %", *pools, "both pools", "times `random`"],
        (
            [name, *(figure(rates[f"{pool}: {name}"]) for pool in pools), figure(own), figure(own, both["random"])]
            for name, own in both.items()
        ),
    )
    bases = ("random", "random in the task", "bm25")
    _table(
        ["gain in points, over", *bases],
        ([name, *(figure(own - both[base], spec="+.1f") for base in bases)] for name, own in both.items()),
    )
    of_trial = np.array([str(trial.task_id).partition("/")[0] for trial in trials])
    families = list(dict.fromkeys(of_trial))
    _table(
        ["pass@1, %", *families],
        ([name, *(f"{100 * own[of_trial == each].mean():.0f}" for each in families)] for name, own in both.items()),
    )


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print()
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |")
