"""How concepts are to be learned, apart from what has been."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

from samewise.core.errors import InputError

DEFAULT_STEPS = 100
Objective = Literal["both", "code"]
"""`code` is the published loss. `both` also makes a task's tokens likelier after its own pairs than after others."""

_MOST_TOKENS_A_TASK = 100


@dataclass(frozen=True, slots=True, kw_only=True)
class Recipe:
    """All that decides the embeddings besides the pool, the model and the number of steps."""

    tokens: int = 10
    """For each task."""
    batch_size: int = 4
    learning_rate: float = 1e-2
    objective: Objective = "both"
    clusters: int | None = None
    """How many tasks to make of the records that name none. None lets the data decide."""
    seed: int = 0

    def __post_init__(self) -> None:
        if not 1 <= self.tokens <= _MOST_TOKENS_A_TASK:
            raise InputError(f"a task has {self.tokens} tokens; give a number from 1 to {_MOST_TOKENS_A_TASK}")
        for name, count in (("batch size", self.batch_size), ("number of tasks", self.clusters)):
            if count is not None and count < 1:
                raise InputError(f"the {name} is {count}; give a whole number from 1 up")
        if not 0 < self.learning_rate < math.inf:
            raise InputError(f"the learning rate is {self.learning_rate}; give a number above 0")
        if self.objective not in get_args(Objective):
            raise InputError(f"the objective is {self.objective!r}; choose one of {', '.join(get_args(Objective))}")
