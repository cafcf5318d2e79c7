"""From a pool and a model to a learned folder: find the tasks, train their tokens, score every candidate."""

import fcntl
import os
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

import safetensors.torch

from samewise.core.errors import InputError, ModelError
from samewise.core.files import write_whole
from samewise.demonstrations import folder as stored
from samewise.demonstrations.concepts.network import ConceptNetwork
from samewise.demonstrations.concepts.training import Training
from samewise.demonstrations.folder import ConceptScores, FolderSettings, Learned
from samewise.demonstrations.meaning import cluster
from samewise.demonstrations.pool import Solved
from samewise.demonstrations.recipe import DEFAULT_STEPS, Recipe
from samewise.demonstrations.words import search_terms
from samewise.models.local.weights import best_device

Progress = Callable[[str, int, int], None]
"""Told the stage, how much of it is done, and how much there is."""

_SECONDS_BETWEEN_CHECKPOINTS = 10
_WORDS_IN_A_NAME = 3
_MOST_TASKS = 1000


def learn(
    pool: Sequence[Solved],
    model: str,
    folder: Path,
    *,
    steps: int = DEFAULT_STEPS,
    recipe: Recipe | None = None,
    device: str | None = None,
    progress: Progress = lambda *_: None,
) -> Learned:
    """Goes on from where an earlier call on this folder stopped, and ends with what one unbroken call would give."""
    if steps < 1:
        raise InputError(f"the number of steps is {steps}; give a whole number from 1 up")
    if not pool:
        raise InputError("the pool is empty, so there is nothing to learn from")
    if not model.startswith("hf:") and not Path(model).is_dir():
        raise InputError(f"learning needs a model's weights, and {model!r} is neither hf:NAME nor a folder")
    recipe = recipe or Recipe()
    with _held(folder):
        earlier = _earlier_settings(folder, pool, recipe)
        try:
            network = ConceptNetwork(model.removeprefix("hf:"), device or best_device())
            settings = earlier or _begin(folder, pool, model, network, recipe)
            if settings.fingerprint != network.fingerprint:
                raise InputError(
                    f"the concepts in {folder} were learned with {settings.model}, and {model} has other weights; "
                    "give that model, or a new folder"
                )
            pairs = [network.encode(solved, recipe.tokens) for solved in pool]
            _work(Training(network, pairs, settings.members, recipe), steps, folder, progress)
        except (OSError, ValueError, RuntimeError, AssertionError) as error:
            raise ModelError(f"{model} could not be run: {error}") from error
        return stored.read_learned(folder)


def name_tasks(pool: Sequence[Solved], recipe: Recipe) -> list[str]:
    """Each record's own task. Those that have none are clustered, and a cluster is named for its commonest words."""
    loose = [solved.prompt for solved in pool if solved.task is None]
    labels = cluster(loose, recipe.clusters, recipe.seed) if loose else []
    counts = {label: Counter[str]() for label in labels}
    for label, statement in zip(labels, loose, strict=True):
        counts[label].update(dict.fromkeys(search_terms(statement), 1))
    names = {
        label: f"cluster {number} ({', '.join(word for word, _ in count.most_common(_WORDS_IN_A_NAME))})"
        for number, (label, count) in enumerate(counts.items(), 1)
    }
    found = (names[label] for label in labels)
    return [solved.task or next(found) for solved in pool]


def _begin(folder: Path, pool: Sequence[Solved], model: str, network: ConceptNetwork, recipe: Recipe) -> FolderSettings:
    names = name_tasks(pool, recipe)
    tasks = {name: number for number, name in enumerate(dict.fromkeys(names))}
    if len(tasks) > _MOST_TASKS:
        raise InputError(
            f"the pool has {len(tasks)} tasks, above the limit of {_MOST_TASKS}; a task is a kind of problem"
        )
    members = tuple(tasks[name] for name in names)
    settings = FolderSettings(
        model=model, fingerprint=network.fingerprint, recipe=recipe, tasks=tuple(tasks), members=members
    )
    stored.write_json(folder / stored.SETTINGS, settings)
    stored.write_json(folder / stored.CANDIDATES, [solved.record for solved in pool])
    return settings


def _earlier_settings(folder: Path, pool: Sequence[Solved], recipe: Recipe) -> FolderSettings | None:
    """None where nothing was learned yet. Anything else that the folder holds is never overwritten."""
    present = [name for name in stored.FILES if (folder / name).exists()]
    if not present:
        return None
    if stored.SETTINGS not in present:
        raise InputError(f"{folder} holds a {present[0]} that `demos learn` did not write; give a new folder")
    settings = stored.read_settings(folder)
    if present == [stored.SETTINGS]:
        return None
    if stored.read_candidates(folder) != tuple(pool):
        raise InputError(f"{folder} was learned from another pool; give that pool to resume, or a new folder")
    for name, before in asdict(settings.recipe).items():
        if before != (now := getattr(recipe, name)):
            raise InputError(f"{folder} was learned with {name} {before}, not {now}; give that, or a new folder")
    return settings


def _work(training: Training, steps: int, folder: Path, progress: Progress) -> None:
    checkpoint = folder / stored.CHECKPOINT
    if checkpoint.exists():
        try:
            training.restore(safetensors.torch.load(checkpoint.read_bytes()))
        except (safetensors.SafetensorError, KeyError, RuntimeError) as error:
            raise InputError(f"{checkpoint} is damaged ({error}); delete it to start again") from error
    if len(training.losses) > steps:
        raise InputError(f"{folder} has had {len(training.losses)} steps; give at least that many, or a new folder")
    saved = time.monotonic()
    for stage, done, total in _stages(training, steps):
        if done == total or time.monotonic() - saved > _SECONDS_BETWEEN_CHECKPOINTS:
            write_whole(checkpoint, safetensors.torch.save(training.state()))
            saved = time.monotonic()
        progress(stage, done, total)
    write_whole(folder / stored.EMBEDDINGS, safetensors.torch.save({"embeddings": training.rows.detach().cpu()}))
    scores = ConceptScores(losses=tuple(training.losses), logprobs=tuple(map(tuple, training.logprobs.tolist())))
    stored.write_json(folder / stored.SCORES, scores)


def _stages(training: Training, steps: int) -> Iterator[tuple[str, int, int]]:
    while len(training.losses) < steps:
        training.step()
        yield "training", len(training.losses), steps
    for done in training.score():
        yield "scoring", done, len(training.logprobs)


@contextmanager
def _held(folder: Path) -> Iterator[None]:
    """The lock goes with the process, so a kill leaves none behind."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(folder, os.O_RDONLY)
    except OSError as error:
        raise InputError(f"{folder} cannot be used as a folder: {error.strerror}") from error
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise InputError(f"another `demos learn` is writing to {folder}; wait for it to end") from error
        yield
    finally:
        os.close(descriptor)
