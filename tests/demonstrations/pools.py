"""Small pools, learned folders and models for the tests of demonstrations."""

import json
import subprocess
from pathlib import Path

from samewise.demonstrations import folder as stored
from samewise.demonstrations.pool import read_pool

TWO_TASKS = Path(__file__).parents[2] / "examples" / "demos" / "pool.jsonl"

SHAPE = {"vocab_size": 258, "bos_token_id": 256, "eos_token_id": 257}
_LLAMA = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4}
ARCHITECTURES = {
    "tied": ("llama", {**_LLAMA, "tie_word_embeddings": True}),
    "untied": ("llama", {**_LLAMA, "tie_word_embeddings": False}),
    "santacoder": ("gpt_bigcode", {"n_embd": 32, "n_layer": 2, "n_head": 4, "multi_query": True, "n_positions": 512}),
    # Scales its embeddings, caps its logits, and attends through a sliding window.
    "gemma": ("gemma2", {**_LLAMA, "num_key_value_heads": 2, "head_dim": 8, "sliding_window": 16}),
}


def write_lines(path, records):
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return path


def write_learned(folder, logprobs_of, pool_file=TWO_TASKS):
    """A folder as `demos learn` leaves it, with the scores that `logprobs_of(position, task)` gives."""
    pool = read_pool(pool_file)
    tasks = tuple(dict.fromkeys(solved.task for solved in pool))
    members = tuple(tasks.index(solved.task) for solved in pool)
    settings = stored.FolderSettings(model="m", fingerprint="f", recipe=stored.Recipe(), tasks=tasks, members=members)
    scores = stored.ConceptScores(losses=(1.0,), logprobs=tuple(logprobs_of(*each) for each in enumerate(members)))
    stored.write_json(folder / stored.SETTINGS, settings)
    stored.write_json(folder / stored.CANDIDATES, [solved.record for solved in pool])
    stored.write_json(folder / stored.SCORES, scores)
    return folder


def favouring_own(position, task):
    """Of two tasks, a candidate scores best under its own, and later candidates score better."""
    return tuple(position - (50.0 if task == other else 100.0) for other in (0, 1))


def write_tiny_model(folder, architecture="santacoder", seed=0):
    """Random weights, and a token for each byte."""
    import tokenizers
    import torch
    import transformers

    torch.set_num_threads(1)
    torch.manual_seed(seed)
    kind, shape = ARCHITECTURES[architecture]
    config = transformers.AutoConfig.for_model(kind, **SHAPE, **shape, initializer_range=0.1)
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    symbols = [*sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet()), "<s>", "</s>"]
    core = tokenizers.Tokenizer(tokenizers.models.BPE({symbol: i for i, symbol in enumerate(symbols)}, []))
    core.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    core.decoder = tokenizers.decoders.ByteLevel()
    transformers.PreTrainedTokenizerFast(tokenizer_object=core, bos_token="<s>", eos_token="</s>").save_pretrained(
        folder
    )
    return str(folder)


def write_project(folder, files, untracked=()):
    """A repository in which git tracks all of `files` but the `untracked`."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    for command in (["init", "--quiet"], ["add", "--", *(name for name in files if name not in untracked)]):
        subprocess.run(["git", *command], cwd=folder, check=True)
    return folder


def write_shop(folder):
    """The guide's project, in a repository of its own."""
    shop = TWO_TASKS.parents[1] / "shop"
    names = [*shop.rglob("*.py"), shop / "task.txt"]
    return write_project(folder, {str(path.relative_to(shop)): path.read_text() for path in names})
