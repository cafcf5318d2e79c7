"""What `demos learn` leaves in a folder. Selecting reads only its JSON, so it needs neither torch nor the model."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from samewise.core.errors import InputError
from samewise.core.files import write_whole
from samewise.core.records import Record
from samewise.demonstrations.pool import Solved, solved_from
from samewise.demonstrations.recipe import Recipe

FOLDER_FORMAT = 1
SETTINGS, CANDIDATES, SCORES = "settings.json", "candidates.json", "scores.json"
EMBEDDINGS, CHECKPOINT = "concepts.safetensors", "checkpoint.safetensors"
FILES = (SETTINGS, CANDIDATES, SCORES, EMBEDDINGS, CHECKPOINT)

_T = TypeVar("_T")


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


def is_learned(folder: Path) -> bool:
    """Whether `demos learn` has written to it. A project may well have a file by one of these names."""
    return (folder / CANDIDATES).exists() and sum((folder / name).exists() for name in FILES) > 1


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
