"""What `demos learn` leaves in a folder. Selecting reads only its JSON, so it needs neither torch nor the model."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar, get_args

import msgspec

from samewise.core.errors import InputError
from samewise.core.files import write_whole
from samewise.core.records import Record
from samewise.demonstrations.pool import Solved, solved_from

FOLDER_FORMAT = 1
SETTINGS, CANDIDATES, SCORES = "settings.json", "candidates.json", "scores.json"
EMBEDDINGS, CHECKPOINT = "concepts.safetensors", "checkpoint.safetensors"
FILES = (SETTINGS, CANDIDATES, SCORES, EMBEDDINGS, CHECKPOINT)

DEFAULT_STEPS = 100
Objective = Literal["both", "code"]
"""`code` is the published loss. `both` also makes a task's tokens likelier after its own pairs than after others."""

_MOST_TOKENS_A_TASK = 100
_T = TypeVar("_T")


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


@dataclass(frozen=True, slots=True, kw_only=True)
class FolderSettings:
    format: int = FOLDER_FORMAT
    model: str
    fingerprint: str
    """Of the model's weights, which a name does not pin down."""
    recipe: Recipe
    tasks: tuple[str, ...]
    members: tuple[int, ...]
    """Each candidate's task, as an index into `tasks`."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ConceptScores:
    losses: tuple[float, ...]
    """At each step of training, the loss per token of code."""
    logprobs: tuple[tuple[float, ...], ...]
    """For each candidate and each task, the log-probability of the task's tokens after the candidate."""


@dataclass(frozen=True, slots=True)
class Learned:
    settings: FolderSettings
    pool: tuple[Solved, ...]
    scores: ConceptScores


def read_learned(folder: Path) -> Learned:
    settings = read_settings(folder)
    if not (folder / SCORES).exists():
        raise InputError(f"learning in {folder} has not finished; run the same `samewise demos learn` again to resume")
    pool, scores = read_candidates(folder), _read(folder / SCORES, ConceptScores)
    tasks = len(settings.tasks)
    if not (
        len(pool) == len(settings.members) == len(scores.logprobs)
        and {len(row) for row in scores.logprobs} == {tasks}
        and set(settings.members) == set(range(tasks))
    ):
        raise InputError(f"the files in {folder} do not belong together; learn again into a new folder")
    return Learned(settings, pool, scores)


def read_settings(folder: Path) -> FolderSettings:
    file = folder / SETTINGS
    if not file.exists():
        raise InputError(f"{folder} has no {SETTINGS}; give a pool's file, or a folder made by `samewise demos learn`")
    if (found := _read(file, Record).get("format")) != FOLDER_FORMAT:
        raise InputError(
            f"{file} has format {found!r} and this samewise reads {FOLDER_FORMAT}; learn into a new folder"
        )
    return _read(file, FolderSettings)


def read_candidates(folder: Path) -> tuple[Solved, ...]:
    file = folder / CANDIDATES
    return tuple(solved_from(record, str(file)) for record in _read(file, list[Record]))


def write_json(file: Path, value: object) -> None:
    write_whole(file, msgspec.json.encode(value) + b"\n")


def _read(file: Path, kind: type[_T]) -> _T:
    try:
        return msgspec.json.decode(file.read_bytes(), type=kind)
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise InputError(f"{file} cannot be read ({error}); learn again into a new folder") from error
