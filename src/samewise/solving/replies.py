"""From a prompt to independent requests, and from a reply to a sample."""

import hashlib
from collections.abc import Iterable

from samewise.core.problem import Sample
from samewise.models.protocol import Decoding, Prompt, Reply, Request


def requests_for(prompt: Prompt, numbers: Iterable[int], decoding: Decoding, seed: int) -> list[Request]:
    """Each numbered sample has a seed of its own, so drawing five and then five more equals drawing ten."""
    digests = (hashlib.sha256(ascii((seed, number, prompt)).encode()).digest() for number in numbers)
    return [Request(prompt, int.from_bytes(digest[:4]) >> 1, decoding) for digest in digests]


def as_sample(reply: Reply) -> Sample:
    return Sample(reply.text, reply.logprob, reply.n_tokens, reply.model)
