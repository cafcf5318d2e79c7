"""Anthropic's Messages API. It has no seed, temperature or log-probabilities."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

import anthropic
import msgspec

from samewise.models.concurrency import side_by_side
from samewise.models.hosted.server import RejectedError, Server
from samewise.models.protocol import Decoding, Finish, Prompt, Reply, Request

OFFICIAL_URL = "https://api.anthropic.com"
_KEY_VARIABLES = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")
"""In the SDK's order. It sends either as a bearer token."""
_DEFAULT_MAX_TOKENS = 64_000
"""The API demands a limit, and thinking counts towards it. It is halved for a model that allows less."""
_LEAST_DEFAULT_MAX_TOKENS = 4_000
_ABOUT_THE_LIMIT = r"(?i)max_\w*tokens|output tokens|context (?:length|limit|window)"
_FINISHES: dict[str | None, Finish] = {
    "end_turn": "complete",
    "stop_sequence": "complete",
    "max_tokens": "cut_off",
    "model_context_window_exceeded": "cut_off",
    "refusal": "refused",
}


class _Usage(msgspec.Struct):
    input_tokens: int | None = None
    output_tokens: int | None = None


class _Part(msgspec.Struct):
    """A message, an event of a stream, or a block or a delta in those. Thinking has no `text`."""

    text: str = ""
    stop_reason: str | None = None
    usage: _Usage | None = None
    content: "list[_Part] | None" = None
    message: "_Part | None" = None
    content_block: "_Part | None" = None
    delta: "_Part | None" = None

    def flattened(self) -> Iterator["_Part"]:
        yield self
        for inner in filter(None, (self.message, self.content_block, self.delta, *(self.content or ()))):
            yield from inner.flattened()


class AnthropicModel:
    chat = True
    surely_random = False

    def __init__(self, model: str, **connection: Any) -> None:
        self.server = Server(anthropic, anthropic.Anthropic, OFFICIAL_URL, _KEY_VARIABLES, **connection)
        self.name = f"anthropic:{model}"
        self.identity = f"{self.name} {self.server.url}"
        self._model = model
        self._default_limit = _DEFAULT_MAX_TOKENS

    def fits(self, prompt: Prompt, decoding: Decoding) -> bool:
        return True

    def sample(self, requests: Sequence[Request]) -> list[Reply]:
        return side_by_side(self._send, requests, self.server.concurrency)

    def _send(self, request: Request) -> Reply:
        parts = [part for event in self._events(request) for part in event.flattened()]
        if all(part.content is None for part in parts):
            raise self.server.failure("sent something that is not a reply; is the base URL right?")
        finish = _FINISHES.get(next((part.stop_reason for part in parts if part.stop_reason), None), "unknown")
        counts = [part.usage for part in parts if part.usage]  # Each is the sum so far.
        reply = Reply(
            text="" if finish == "refused" else "".join(part.text for part in parts),
            model=self.name,
            finish=finish,
            n_tokens=max((each.output_tokens for each in counts if each.output_tokens), default=None),
            prompt_tokens=max((each.input_tokens for each in counts if each.input_tokens), default=0),
        )
        return self.server.received(reply)

    def _events(self, request: Request) -> list[_Part]:
        """Streamed, as the SDK demands of a reply that may take more than ten minutes."""
        create = self.server.client.messages.with_raw_response.create
        messages = [asdict(message) for message in request.prompt.messages]
        limit = request.decoding.max_tokens or self._default_limit
        while True:
            try:
                events = self.server.post(
                    create, _Part, model=self._model, messages=messages, max_tokens=limit, stream=True
                )
                break
            except RejectedError as error:
                is_ours = not request.decoding.max_tokens and limit > _LEAST_DEFAULT_MAX_TOKENS
                if not (is_ours and re.search(_ABOUT_THE_LIMIT, error.complaint)):
                    raise
                limit //= 2
                # A long prompt leaves less room for this reply alone.
                if "context" not in error.complaint:
                    self._default_limit = min(self._default_limit, limit)
        return events
