"""Times the local sampler beside transformers' `generate(num_return_sequences=n)`, on four-shot prompts.

    python benchmarks/local_sampling.py MBPP_FILE --model HuggingFaceTB/SmolLM2-135M-Instruct

On one CPU thread, with arithmetic in 32 bits. Both read the same tokens, draw at the same settings and stop a row by
the same rule. The sampler is also timed with its weights held in 32 bits, as `generate` holds them.
"""

import argparse
import itertools
import time
from collections import Counter
from pathlib import Path

import torch

from samewise.evaluation.benchmarks import read_benchmark
from samewise.models.ending import reply_end
from samewise.models.local.provider import DEFAULT_TOP_K, LocalModel
from samewise.models.local.weights import load_network, read_network
from samewise.models.protocol import Decoding, Prompt
from samewise.solving.prompts import build_prompt
from samewise.solving.replies import requests_for

SHOTS = 4
DECODING = Decoding(max_tokens=200)


def generated(model: LocalModel, prompt: Prompt, count: int) -> int:
    tokens = torch.tensor([model.encode(prompt)])
    start, padding = tokens.shape[1], model._tokenizer.eos_token_id

    def ended(rows: torch.Tensor, *_: object, **__: object) -> torch.Tensor:
        return torch.tensor([reply_end(prompt, model._decode(row[start:].tolist())) is not None for row in rows])

    rows = model._network.generate(
        tokens,
        attention_mask=torch.ones_like(tokens),
        num_return_sequences=count,
        do_sample=True,
        temperature=DECODING.temperature,
        top_k=DEFAULT_TOP_K,
        max_new_tokens=DECODING.max_tokens,
        stopping_criteria=[ended],
        pad_token_id=padding,
    )
    return int((rows[:, start:] != padding).sum())


def sampled(model: LocalModel, prompt: Prompt, count: int) -> int:
    return sum(reply.n_tokens or 0 for reply in model.sample(requests_for(prompt, range(count), DECODING, 0)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("benchmark", type=Path)
    parser.add_argument("--model", required=True)
    parser.add_argument("--problems", type=int, default=5)
    parser.add_argument("-n", type=int, default=5)
    args = parser.parse_args()

    torch.set_num_threads(1)
    torch.manual_seed(0)
    packed, plain = (LocalModel(args.model, device="cpu") for _ in range(2))
    packed._network = load_network(args.model, "cpu")
    plain._network = read_network(args.model).float()
    ways = {"generate": (generated, plain), "ours, 32-bit weights": (sampled, plain), "ours": (sampled, packed)}
    tasks = list(itertools.islice(read_benchmark(args.benchmark), SHOTS + args.problems))
    shots = [(task.problem.prompt, task.reference or "") for task in tasks[:SHOTS]]
    seconds, tokens = Counter(), Counter()
    for task in tasks[SHOTS:]:
        prompt = build_prompt(task.problem, plain, DECODING, shots)
        tokens["prompt"] += len(plain.encode(prompt))
        for name, (way, model) in ways.items():
            started = time.process_time()
            tokens[name] += way(model, prompt, args.n)
            seconds[name] += time.process_time() - started
    print(f"{args.problems} prompts of {tokens['prompt'] / args.problems:.0f} tokens, {args.n} samples each")
    for name in ways:
        speed = tokens[name] / seconds[name]
        ratio = speed / (tokens["generate"] / seconds["generate"])
        print(f"{name:22} {seconds[name]:6.1f} CPU s  {tokens[name]:5} tokens  {speed:5.1f} a second  {ratio:.1f}x")


if __name__ == "__main__":
    main()
