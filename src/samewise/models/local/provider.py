"""Sampling from a model on the Hugging Face hub or in a folder."""

import atexit
import math
import random
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

import torch
import transformers

from samewise.core.errors import ModelError
from samewise.models.ending import reply_end
from samewise.models.local.batch import Batch, Tokens, can_pad
from samewise.models.local.chat import conversation, past_thinking
from samewise.models.local.weights import best_device, load_network
from samewise.models.protocol import DEFAULT_MAX_TOKENS, Decoding, Prompt, Reply, Request

DEFAULT_TOP_K = 50
_LEAST_REPLY_TOKENS = 256
_MOST_ROWS = 32
_MOST_BATCH_TOKENS = 16_384

_RUNNING = threading.Lock()
"""One network runs at a time, since each uses the whole device."""
_EXITING = threading.Event()


@atexit.register
def _wait_for_the_step_in_hand() -> None:
    """A thread that is inside torch when the interpreter ends, as after Ctrl-C, aborts the process."""
    _EXITING.set()
    _RUNNING.acquire()


@dataclass
class _Row:
    request: Request
    prompt: Tokens
    limit: int
    chance: random.Random
    """A row's own, so that its reply does not depend on which rows it is sampled with."""
    tokens: list[int] = field(default_factory=list)
    logprob: float = 0.0
    text: str = ""
    complete: bool = False

    @property
    def finished(self) -> bool:
        return self.complete or len(self.tokens) == self.limit


class LocalModel:
    """The weights are loaded at the first request, so that a run served from the cache never loads them."""

    surely_random = True

    def __init__(self, source: str, *, device: str | None = None, chat: bool | None = None) -> None:
        self.name = source if Path(source).is_dir() else f"hf:{source}"
        self._source = source
        self._waiting: deque[_Row] = deque()
        with self._explaining_failure():
            self._device = str(torch.device(device or best_device()))
            self._config = transformers.AutoConfig.from_pretrained(source, trust_remote_code=False)
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(source, trust_remote_code=False)
        self.chat = bool(self._tokenizer.chat_template) if chat is None else chat
        self._context = getattr(self._config.get_text_config(), "max_position_embeddings", None) or math.inf

    @cached_property
    def identity(self) -> str:
        folder = Path(self._source)
        if folder.is_dir():
            files = sorted((file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in folder.glob("*.*"))
            return f"{folder.resolve()} {files} {self._device}{self._past_thinking}"
        revision = Path(transformers.utils.cached_file(self._source, "config.json")).parent.name
        return f"{self.name} {revision} {self._device}{self._past_thinking}"

    def fits(self, prompt: Prompt, decoding: Decoding) -> bool:
        return bool(len(self.encode(prompt)) + (decoding.max_tokens or _LEAST_REPLY_TOKENS) <= self._context)

    def encode(self, prompt: Prompt) -> Tokens:
        text = prompt.text
        if prompt.messages:
            text = conversation(self._tokenizer, prompt.messages) + self._past_thinking
        return tuple(self._tokenizer.encode(text + prompt.lead, add_special_tokens=not prompt.messages, verbose=False))

    def sample(self, requests: Sequence[Request]) -> list[Reply]:
        prompts = {prompt: self.encode(prompt) for prompt in {request.prompt for request in requests}}
        rows = [self._row(request, prompts[request.prompt]) for request in requests]
        self._waiting.extend(rows)
        # Whichever thread gets the network serves all that are waiting, as a wider batch costs little more.
        with _RUNNING, self._explaining_failure(), torch.inference_mode():
            if not all(row.finished for row in rows):
                for batch in self._batches([self._waiting.popleft() for _ in range(len(self._waiting))]):
                    self._generate(batch)
        if not all(row.finished for row in rows):
            raise ModelError(f"{self.name} failed on a batch that this request was part of")
        return [
            Reply(
                text=row.request.prompt.lead + row.text,
                model=self.name,
                finish="complete" if row.complete else "cut_off",
                logprob=row.logprob,
                n_tokens=len(row.tokens),
                prompt_tokens=len(prompts.pop(row.request.prompt, ())),
            )
            for row in rows
        ]

    def _row(self, request: Request, prompt: Tokens) -> _Row:
        limit = min(request.decoding.max_tokens or DEFAULT_MAX_TOKENS, self._context - len(prompt))
        if limit < 1:
            raise ModelError(
                f"the prompt has {len(prompt)} tokens and {self.name} reads at most {self._context}; "
                "shorten it or choose another model"
            )
        return _Row(request, prompt, int(limit), random.Random(request.seed))

    def _batches(self, rows: list[_Row]) -> Iterator[list[_Row]]:
        """Prompts of like length go together, which wastes the least on padding."""
        padding = bool(rows) and can_pad(self._network)
        ordered = sorted(rows, key=lambda row: (len(row.prompt), row.prompt))
        for _, group in groupby(ordered, key=lambda row: padding or row.prompt):
            batch: list[_Row] = []
            for row in group:
                if len(batch) == _MOST_ROWS or len(batch) * len(row.prompt) > _MOST_BATCH_TOKENS:
                    yield batch
                    batch = []
                batch.append(row)
            yield batch

    def _generate(self, rows: list[_Row]) -> None:
        if _EXITING.is_set():
            return
        batch = Batch(self._network, [row.prompt for row in rows])
        while not _EXITING.is_set():
            for row, logprobs in zip(rows, batch.logits.log_softmax(-1), strict=True):
                token = _draw(logprobs, row.request.decoding, row.chance.random())
                self._append(row, token, logprobs[token].item())
            going = [i for i, row in enumerate(rows) if not row.finished]
            if not going:
                return
            if len(going) < len(rows):
                batch.keep(going)
                rows = [rows[i] for i in going]
            batch.extend([row.tokens[-1:] for row in rows])

    def _append(self, row: _Row, token: int, logprob: float) -> None:
        row.tokens.append(token)
        row.logprob += logprob
        if token in self._end_tokens:
            row.complete = True
            return
        # Some tokenizers drop the space that begins a text, which here may be indentation.
        before = list(row.prompt[-1:])
        text = self._decode(before + row.tokens)[len(self._decode(before)) :]
        end = reply_end(row.request.prompt, text, checked=len(row.text))
        row.text, row.complete = text[:end], end is not None

    def _decode(self, tokens: list[int]) -> str:
        return str(self._tokenizer.decode(tokens, skip_special_tokens=True, clean_up_tokenization_spaces=False))

    @cached_property
    def _past_thinking(self) -> str:
        return past_thinking(self._tokenizer) if self.chat and self._tokenizer.chat_template else ""

    @cached_property
    def _network(self) -> Any:
        return load_network(self._source, self._device)

    @cached_property
    def _end_tokens(self) -> set[int | None]:
        declared = self._network.generation_config.eos_token_id
        return {self._tokenizer.eos_token_id, *(declared if isinstance(declared, list) else [declared])}

    @contextmanager
    def _explaining_failure(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, RuntimeError, AssertionError, ImportError) as error:
            raise ModelError(f"{self.name} could not be run: {error}") from error


def _draw(logprobs: Any, decoding: Decoding, chance: float) -> int:
    """The token at `chance`, from 0 to 1, along the cumulative distribution that `decoding` leaves."""
    best = logprobs.topk(min(decoding.top_k or DEFAULT_TOP_K, len(logprobs)))
    if decoding.temperature == 0:
        return int(best.indices[0])
    cumulative = (best.values / decoding.temperature).softmax(0).cumsum(0)
    cumulative = cumulative[: int(torch.searchsorted(cumulative, decoding.top_p or 1.0)) + 1]
    return int(best.indices[torch.searchsorted(cumulative, chance * cumulative[-1])])
