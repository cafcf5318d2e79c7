"""From a prompt to independent requests, and from a reply to a sample."""

import hashlib
from collections.abc import Iterable

from samewise.core.problem import Sample
from samewise.models.protocol import Decoding, Prompt, Reply, Request

UNFINISHED = {
    "cut_off": "the reply was cut off at the token limit",
    "refused": "the model refused to answer",
    "unknown": "the server did not say that the reply was complete",
}


def requests_for(prompt: Prompt, numbers: Iterable[int], decoding: Decoding, seed: int) -> list[Request]:
    """Each numbered sample has a seed of its own, so drawing five and then five more equals drawing ten."""
    digests = (hashlib.sha256(ascii((seed, number, prompt)).encode()).digest() for number in numbers)
    return [Request(prompt, int.from_bytes(digest[:4]) >> 1, decoding) for digest in digests]


def as_sample(reply: Reply) -> Sample:
    return Sample(reply.text, reply.logprob, reply.n_tokens, reply.model)


def as_vote(reply: Reply) -> Sample:
    """A sample that holds no code unless the reply is known to be complete."""
    return Sample("", model=reply.model) if fault_of(reply) else as_sample(reply)


def fault_of(reply: Reply) -> str | None:
    """Why a reply cannot be used. Code in one that did not end may well run, but it may be a draft or a part."""
    if reply.spent_on_thinking:
        return "the model reached the token limit while thinking, before any answer (raise --max-tokens)"
    if reply.finish != "complete":
        return UNFINISHED[reply.finish] + (" (--max-tokens)" if reply.finish == "cut_off" else "")
    return None if reply.text.strip() else "the reply was empty"
