"""A frozen causal model with a few more tokens in its vocabulary.

The new rows are never written into the model. Hooks hand them to its input and output layers during one call,
which is the same for tied and untied embeddings and cannot move another weight.
"""

import copy
import hashlib
import inspect
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import torch
import transformers

from samewise.demonstrations.pool import Solved
from samewise.models.local.batch import can_pad
from samewise.models.local.weights import fit_to_device, read_network

Tokens = list[int]
"""A concept token is negative: `~i` stands for the new row `i`."""

_MOST_PAIR_TOKENS = 768
_FINGERPRINT_VALUES = 256


@dataclass(frozen=True, slots=True)
class Pair:
    statement: Tokens
    code: Tokens

    def __len__(self) -> int:
        return len(self.statement) + len(self.code)


class ConceptNetwork:
    """Its methods take `rows`: the new embeddings, shaped (tasks, tokens a task, width)."""

    def __init__(self, source: str, device: str) -> None:
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(source, trust_remote_code=False)
        network = read_network(source)
        self.fingerprint = _fingerprint(network)
        self.frozen = fit_to_device(network, device, differentiable=True)
        self._start = [token for token in self.tokenizer.encode("")[:1] if token == self.tokenizer.bos_token_id]
        # The parameter's name varies with the release of transformers.
        names = {"cache", "past_key_values"} & inspect.signature(self.frozen.forward).parameters.keys()
        self._cache_name = min(names) if names and can_pad(self.frozen) else ""

    def random_rows(self, tasks: int, tokens: int, seed: int) -> Any:
        """Drawn around the vocabulary's own rows, so that they start at the scale that the model expects."""
        spread, centre = torch.std_mean(self.frozen.get_input_embeddings().weight.float(), dim=0)
        noise = torch.randn(tasks, tokens, len(centre), generator=torch.Generator().manual_seed(seed % 2**63))
        return centre + spread * noise.to(centre.device)

    def encode(self, solved: Solved, concept_tokens: int) -> Pair:
        """A pair that is too long loses the end of its statement, down to half the room, and then of its code."""
        context = getattr(self.frozen.config.get_text_config(), "max_position_embeddings", None) or 2**30
        room = min(_MOST_PAIR_TOKENS, context - concept_tokens - len(self._start))
        if room < 2:
            raise ValueError(f"its context of {context} tokens has no room for a pair beside the concept tokens")
        statement, code = (
            self.tokenizer.encode(text, add_special_tokens=False, verbose=False) for text in _texts(solved)
        )
        statement = statement[: max(room // 2, room - len(code))]
        return Pair(statement, code[: room - len(statement)])

    def code_logprobs(self, rows: Any, pairs: Sequence[Pair], tasks: Sequence[int]) -> Any:
        """Of each token of code, after the task's tokens and the statement."""
        contexts = [
            self._start + _concept(rows, task) + pair.statement for pair, task in zip(pairs, tasks, strict=True)
        ]
        return self._logprobs(rows, contexts, [pair.code for pair in pairs])

    def concept_logprobs(self, rows: Any, pairs: Sequence[Pair], choices: Sequence[Sequence[int]]) -> Any:
        """Of a task's tokens, in order, after each pair. A choice names a task for each pair, and gives one column."""
        contexts = [self._start + pair.statement + pair.code for pair in pairs]
        read = None
        if self._cache_name:
            read, contexts = self._read([context[:-1] for context in contexts]), [context[-1:] for context in contexts]
        columns = [self._logprobs(rows, contexts, [_concept(rows, task) for task in tasks], read) for tasks in choices]
        return torch.stack([column.view(len(pairs), -1).sum(1) for column in columns], dim=1)

    def _read(self, prefixes: Sequence[Tokens]) -> tuple[Any, Any]:
        """The cache and the mask after text that holds no concept token, and so serves every task."""
        mask = self._padded([[1] * len(prefix) for prefix in prefixes], side="left")
        cache = {self._cache_name: transformers.DynamicCache(config=self.frozen.config)}
        with torch.no_grad():
            self.frozen.base_model(
                input_ids=self._padded(prefixes, side="left"),
                attention_mask=mask,
                position_ids=_positions(mask),
                use_cache=True,
                **cache,
            )
        return cache, mask

    def _logprobs(
        self, rows: Any, contexts: Sequence[Tokens], targets: Sequence[Tokens], read: tuple[Any, Any] | None = None
    ) -> Any:
        """Of all the targets' tokens, in one flat tensor. Padding is on the right, where no real token sees it."""
        both = list(zip(contexts, targets, strict=True))
        tokens = self._padded([context + target[:-1] for context, target in both])
        wanted = self._padded([[0] * (len(context) - 1) + [1] * len(target) for context, target in both]).bool()
        state = {"attention_mask": torch.ones_like(tokens), "use_cache": False}
        if read is not None:
            mask = torch.cat([read[1], torch.ones_like(tokens)], dim=1)
            state = {
                "attention_mask": mask,
                "use_cache": True,
                **copy.deepcopy(read[0]),
                "position_ids": _positions(mask)[:, -tokens.shape[1] :],
            }
        new = rows.flatten(0, 1)
        with self._extended(new, tokens, wanted):
            logits = self.frozen(input_ids=tokens.clamp(min=0), **state).logits[0].float()
        answers = torch.tensor([token for target in targets for token in target], device=tokens.device)
        answers = torch.where(answers < 0, logits.shape[-1] - len(new) + ~answers, answers)
        return -torch.nn.functional.cross_entropy(logits, answers, reduction="none")

    @contextmanager
    def _extended(self, new: Any, tokens: Any, wanted: Any) -> Iterator[None]:
        """Also spares the output layer, the widest of all, the positions that are not `wanted`."""

        def embed(layer: Any, _: Any, embedded: Any) -> Any:
            concepts = torch.nn.functional.embedding((~tokens).clamp(min=0), new) * getattr(layer, "embed_scale", 1)
            return torch.where(tokens[..., None] < 0, concepts.to(embedded.dtype), embedded)

        def predict(_: Any, hidden: tuple[Any], logits: Any) -> Any:
            return torch.cat([logits.float(), hidden[0].float() @ new.T], dim=-1)

        head = self.frozen.get_output_embeddings()
        with (
            self.frozen.get_input_embeddings().register_forward_hook(embed),
            head.register_forward_pre_hook(lambda _, hidden: hidden[0][wanted][None]),
            head.register_forward_hook(predict),
        ):
            yield

    def _padded(self, lists: Sequence[Sequence[int]], side: str = "right") -> Any:
        rows = [torch.tensor(values, dtype=torch.long) for values in lists]
        return torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_side=side).to(self.frozen.device)


def _fingerprint(network: Any) -> str:
    """Of values spread over every weight: a fine-tuned copy has the same shapes, and may have the same name."""
    digest = hashlib.sha256()
    for weight in network.parameters():
        values = weight.flatten()[:: weight.numel() // _FINGERPRINT_VALUES + 1]
        digest.update(values.float().numpy().tobytes())
    return digest.hexdigest()


def _texts(solved: Solved) -> tuple[str, str]:
    """A project's function is read once, as it stands in its file: the signature and docstring, then the body."""
    if solved.function:
        return solved.prompt, f"{solved.body}\n"
    return f"{solved.prompt.strip()}\n", f"{solved.code.strip()}\n"


def _concept(rows: Any, task: int) -> Tokens:
    count = rows.shape[1]
    return [~row for row in range(task * count, (task + 1) * count)]


def _positions(mask: Any) -> Any:
    return (mask.cumsum(1) - 1).clamp(min=0)
