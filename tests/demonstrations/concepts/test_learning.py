from dataclasses import replace

import pytest
import safetensors.torch
import torch

from samewise.core.errors import InputError, ModelError
from samewise.demonstrations.concepts import learning
from samewise.demonstrations.concepts.learning import learn, name_tasks
from samewise.demonstrations.pool import read_pool
from samewise.demonstrations.recipe import Recipe
from samewise.demonstrations.selectors import load_selector
from tests.demonstrations.pools import TWO_TASKS, write_tiny_model

WHOLE_POOL = read_pool(TWO_TASKS)
POOL = WHOLE_POOL[:10]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return write_tiny_model(tmp_path_factory.mktemp("model"))


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_only_the_new_embeddings_are_saved_and_the_seed_decides_them(model, tmp_path):
    def embeddings(name, seed):
        learn(POOL, model, tmp_path / name, steps=2, recipe=Recipe(seed=seed))
        saved = safetensors.torch.load_file(tmp_path / name / "concepts.safetensors")
        assert {name: tensor.shape for name, tensor in saved.items()} == {"embeddings": (2, 10, 32)}
        return saved["embeddings"]

    first = embeddings("a", 1)
    assert torch.equal(first, embeddings("b", 1))
    assert not torch.equal(first, embeddings("c", 2))


@pytest.mark.parametrize("stage", ["training", "scoring"])
def test_an_interrupted_run_resumes_to_the_same_result(model, tmp_path, monkeypatch, stage):
    def interrupt(now, done, _):
        if now == stage and done > 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(learning, "_SECONDS_BETWEEN_CHECKPOINTS", 0)
    whole, resumed = [], []
    learn(POOL, model, tmp_path / "whole", steps=4, progress=lambda *told: whole.append(told))
    with pytest.raises(KeyboardInterrupt):
        learn(POOL, model, tmp_path / "broken", steps=4, progress=interrupt)
    learn(POOL, model, tmp_path / "broken", steps=4, progress=lambda *told: resumed.append(told))
    assert contents(tmp_path / "broken") == contents(tmp_path / "whole")
    assert 0 < len(resumed) < len(whole) - 1


def test_more_steps_go_on_from_a_finished_run(model, tmp_path):
    learn(POOL, model, tmp_path / "a", steps=2)
    assert learn(POOL, model, tmp_path / "a", steps=4) == learn(POOL, model, tmp_path / "b", steps=4)


def test_a_folder_is_never_continued_with_something_else(model, tmp_path):
    folder, same = tmp_path / "learned", {"pool": POOL, "model": model, "steps": 2}
    learn(folder=folder, **same)
    before = contents(folder)
    for change, message in [
        ({"model": write_tiny_model(tmp_path / "same shape", seed=1)}, "has other weights"),
        ({"pool": POOL[1:]}, "another pool"),
        ({"recipe": Recipe(seed=5)}, "seed 0, not 5"),
        ({"steps": 1}, "has had 2 steps"),
        ({"steps": 0}, "steps is 0"),
        ({"model": "openai:gpt"}, "needs a model's weights"),
    ]:
        with pytest.raises(InputError, match=message):
            learn(folder=folder, **same | change)
    assert contents(folder) == before


@pytest.mark.parametrize("name", ["settings.json", "scores.json"])
def test_a_users_file_is_not_overwritten(model, tmp_path, name):
    (tmp_path / name).write_text('{"mine": 1}')
    with pytest.raises(InputError, match=name):
        learn(POOL, model, tmp_path, steps=1)
    assert contents(tmp_path) == {name: b'{"mine": 1}'}


def test_two_runs_cannot_share_a_folder(model, tmp_path):
    with pytest.raises(InputError, match="another `demos learn`"):
        learn(POOL, model, tmp_path, steps=1, progress=lambda *_: learn(POOL, model, tmp_path, steps=1))


def test_a_folder_that_holds_no_model_and_a_diverging_run_are_errors(model, tmp_path):
    with pytest.raises(ModelError, match="could not be run"):
        learn(POOL, str(tmp_path), tmp_path / "a")
    with pytest.raises(ModelError, match="diverged"):
        learn(POOL, model, tmp_path / "b", steps=3, recipe=Recipe(learning_rate=1e30))


def test_records_that_name_no_task_are_clustered_by_meaning():
    unnamed = [replace(solved, task=None) for solved in WHOLE_POOL]
    names = name_tasks(unnamed, Recipe())
    assert len(set(names)) == len(set(zip(names, (solved.task for solved in WHOLE_POOL), strict=True))) == 2
    assert len(set(name_tasks(unnamed, Recipe(clusters=3)))) == 3
    assert name_tasks([POOL[0], unnamed[1]], Recipe()) == ["text", "cluster 1 (doubl, number)"]


def test_a_real_models_concepts_pick_their_own_tasks_examples(tmp_path):
    torch.set_num_threads(1)
    learned = learn(WHOLE_POOL, "hf:HuggingFaceTB/SmolLM2-135M-Instruct", tmp_path, steps=15, device="cpu")
    assert max(learned.scores.losses[-3:]) < learned.scores.losses[0]
    selector = load_selector(tmp_path, "latent")
    statements = {"text": "Repeat each word of a text.", "arithmetic": "Multiply a number by nine."}
    own = [solved.task == task for task, statement in statements.items() for solved in selector.choose(statement)]
    # Chance would get seven of these eight right about once in thirty times.
    assert sum(own) >= 7
