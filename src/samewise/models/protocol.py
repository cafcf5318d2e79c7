"""What samewise asks of a language model, whoever provides it."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, runtime_checkable

from samewise.core.errors import InputError

Finish = Literal["complete", "cut_off", "refused", "unknown"]
"""How a reply ended. It is `unknown` if the server gave no reason, or one that is new to us."""

DEFAULT_MODEL = "hf:Qwen/Qwen2.5-Coder-1.5B-Instruct"
DEFAULT_CONCURRENCY = 8
DEFAULT_TEMPERATURE = 0.7
DEFAULT_MAX_TOKENS = 1024
"""For a provider that needs a limit and spends none of it on reasoning."""

_LEAST_RANDOM_TEMPERATURE = 0.1
_LEAST_RANDOM_TOP_P = 0.5
_NO_ANSWER = r"(?s)\s*+(?:<think>(?>(?:(?!</think>).)*)(?:</think>\s*+)?)?"


@dataclass(frozen=True, slots=True, kw_only=True)
class Decoding:
    """How tokens are drawn. None leaves the choice to the provider."""

    temperature: float = DEFAULT_TEMPERATURE
    top_k: int | None = None
    top_p: float | None = None
    max_tokens: int | None = None

    def __post_init__(self) -> None:
        if not 0 <= self.temperature < math.inf:
            raise InputError(f"the temperature is {self.temperature}; give a number from 0 up")
        if self.top_p is not None and not 0 < self.top_p <= 1:
            raise InputError(f"top_p is {self.top_p}; give a number above 0 and at most 1")
        for name, count in (("top_k", self.top_k), ("max_tokens", self.max_tokens)):
            if count is not None and count < 1:
                raise InputError(f"{name} is {count}; give a whole number from 1 up")

    @property
    def greedy(self) -> bool:
        """So little is left to chance that replies agree whether or not the model is sure."""
        narrow = self.top_k == 1 or (self.top_p is not None and self.top_p < _LEAST_RANDOM_TOP_P)
        return narrow or self.temperature < _LEAST_RANDOM_TEMPERATURE


@dataclass(frozen=True, slots=True)
class Message:
    role: Literal["user", "assistant"]
    content: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Prompt:
    """A conversation for a chat model, or a text for a base model to continue."""

    messages: tuple[Message, ...] = ()
    text: str = ""
    lead: str = ""
    """The reply's first words, put in the model's mouth. Hosted chat models do without it, and so without the rest."""
    stop: tuple[str, ...] = ()
    """What follows the lead ends before the first of these."""
    entry_point: str | None = None
    """The reply may end as soon as it has defined this function and all that the function uses."""


@dataclass(frozen=True, slots=True)
class Request:
    """The call for one reply. Requests that differ in their seed alone get independent replies."""

    prompt: Prompt
    seed: int
    decoding: Decoding = Decoding()


@dataclass(frozen=True, slots=True, kw_only=True)
class Reply:
    text: str
    """With the lead, where that was used."""
    model: str
    finish: Finish = "complete"
    logprob: float | None = None
    """The sum of the generated tokens' log-probabilities."""
    n_tokens: int | None = None
    prompt_tokens: int = 0
    """Where several replies shared one reading of the prompt, the first of them carries it."""
    other_tokens: int = 0
    """Generated and paid for, but counted in no `n_tokens`, such as hidden reasoning."""
    cached: bool = False

    @property
    def spent_on_thinking(self) -> bool:
        """Whether the tokens ran out before the answer began."""
        return self.finish == "cut_off" and re.fullmatch(_NO_ANSWER, self.text) is not None


@runtime_checkable
class Model(Protocol):
    """A provider. It may be called from several threads at once."""

    @property
    def name(self) -> str:
        """What users call it."""

    @property
    def identity(self) -> str | None:
        """All that decides a reply besides the request, and never a key. None if replies must not be cached."""

    @property
    def chat(self) -> bool:
        """Whether it takes `Prompt.messages`, as opposed to `Prompt.text`."""

    @property
    def surely_random(self) -> bool:
        """Whether it is known to draw each reply by its own seed, which no server or function can promise."""

    def fits(self, prompt: Prompt, decoding: Decoding) -> bool:
        """Whether the context has room for the prompt and a reply. True where the context's size is unknown."""

    def sample(self, requests: Sequence[Request]) -> list[Reply]:
        """One reply a request, in order. Raises `ModelError`."""
