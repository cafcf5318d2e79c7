"""What `solve` answers: a result, with the replies behind it and what they cost."""

from collections.abc import Iterable
from dataclasses import dataclass

from samewise.core.result import Result
from samewise.models.protocol import Reply


@dataclass(frozen=True, slots=True, kw_only=True)
class Tokens:
    """As far as the provider reports them, for all requests: samples, inputs, probes and the second round."""

    prompt: int = 0
    reply: int = 0
    cached: int = 0
    """Of both kinds, those that the cache spared. They are not counted above."""

    def __str__(self) -> str:
        cached = f", {self.cached:,} cached" if self.cached else ""
        return f"{self.prompt:,} tokens read, {self.reply:,} written{cached}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Testimony:
    """What a model did as a witness, and what that cost."""

    model: str
    requests: int
    tokens: Tokens
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class SolveResult(Result):
    replies: tuple[Reply, ...]
    """One for each of `samples`."""
    drawn: int
    """The samples bought. More than `replies` where copies from a model that does not vary were left out."""
    tokens: Tokens
    proposed_inputs: int = 0
    """How many inputs the model's generator gave, before the domain filtered them."""
    answers: tuple[str, ...] = ()
    """The examples that came from asking the user."""
    mutual_information: float | None = None
    """In nats, with length-normalised weights, or uniform ones where there are no log-probabilities."""
    mutual_information_raw: float | None = None
    witness: Testimony | None = None
    """Its tokens are not among `tokens`."""


def count_tokens(replies: Iterable[Reply]) -> Tokens:
    prompt = generated = cached = 0
    for reply in replies:
        written = (reply.n_tokens or 0) + reply.other_tokens
        if reply.cached:
            cached += reply.prompt_tokens + written
        else:
            prompt += reply.prompt_tokens
            generated += written
    return Tokens(prompt=prompt, reply=generated, cached=cached)
