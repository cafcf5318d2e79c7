"""Anthropic's Messages API. It has no seed, temperature or log-probabilities."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, Literal

import anthropic
import msgspec

from samewise.models.concurrency import side_by_side
from samewise.models.hosted.server import Server
from samewise.models.protocol import Decoding, Prompt, Reply, Request

OFFICIAL_URL = "https://api.anthropic.com"
_DEFAULT_MAX_TOKENS = 8192
"""The API demands a limit, and thinking counts towards it."""
_TIMEOUT_SECONDS = 600
_FINISHES: dict[str | None, Literal["complete", "cut_off", "refused"]] = {
    "max_tokens": "cut_off",
    "model_context_window_exceeded": "cut_off",
    "pause_turn": "cut_off",
    "refusal": "refused",
}


class _Block(msgspec.Struct):
    type: str
    text: str = ""


class _Usage(msgspec.Struct):
    input_tokens: int = 0
    output_tokens: int | None = None


class _Message(msgspec.Struct):
    content: list[_Block]
    stop_reason: str | None = None
    usage: _Usage = msgspec.field(default_factory=_Usage)


class AnthropicModel:
    chat = True
    surely_random = False

    def __init__(self, model: str, **connection: Any) -> None:
        self.server = Server(anthropic, anthropic.Anthropic, OFFICIAL_URL, **connection)
        self.name = f"anthropic:{model}"
        self.identity = f"{self.name} {self.server.url}"
        self._model = model

    def fits(self, prompt: Prompt, decoding: Decoding) -> bool:
        return True

    def sample(self, requests: Sequence[Request]) -> list[Reply]:
        return side_by_side(self._send, requests, self.server.concurrency)

    def _send(self, request: Request) -> Reply:
        message = self.server.post(
            self.server.client.messages.with_raw_response.create,
            _Message,
            model=self._model,
            messages=[asdict(message) for message in request.prompt.messages],
            max_tokens=request.decoding.max_tokens or _DEFAULT_MAX_TOKENS,
            # Without a timeout of ours, the SDK refuses a large max_tokens.
            timeout=_TIMEOUT_SECONDS,
        )
        finish = _FINISHES.get(message.stop_reason, "complete")
        text = "".join(block.text for block in message.content if block.type == "text")
        return Reply(
            text="" if finish == "refused" else text,
            model=self.name,
            finish=finish,
            n_tokens=message.usage.output_tokens,
            prompt_tokens=message.usage.input_tokens,
        )
