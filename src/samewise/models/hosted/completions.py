"""A completion in OpenAI's protocol, as a server sends it or a batch's output file holds it."""

import msgspec

from samewise.models.protocol import Finish

_PLACEHOLDER_LOGPROB = -9999.0
_FINISHES: dict[str | None, Finish] = {
    "stop": "complete",
    "length": "cut_off",
    "content_filter": "refused",
    # Other servers' words.
    "eos": "complete",
    "eos_token": "complete",
    "end_turn": "complete",
    "stop_sequence": "complete",
    "max_tokens": "cut_off",
    "model_length": "cut_off",
}


class Token(msgspec.Struct):
    logprob: float | None = None


class Logprobs(msgspec.Struct):
    content: list[Token] | None = None
    token_logprobs: list[float | None] | None = None


class _Part(msgspec.Struct):
    text: str = ""


class ChatMessage(msgspec.Struct):
    content: str | list[_Part] | None = None
    refusal: str | None = None


class Choice(msgspec.Struct):
    message: ChatMessage | None = None
    text: str | None = None
    finish_reason: str | None = None
    logprobs: Logprobs | None = None

    @property
    def written(self) -> str:
        content = (self.message.content if self.message else self.text) or ""
        return content if isinstance(content, str) else "".join(part.text for part in content)

    @property
    def finish(self) -> Finish:
        if self.message and self.message.refusal:
            return "refused"
        return _FINISHES.get((self.finish_reason or "").lower(), "unknown")


class Usage(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class Completion(msgspec.Struct):
    choices: list[Choice]
    usage: Usage | None = None


def real_logprobs(logprobs: Logprobs) -> list[float]:
    """Empty unless every token has a true one: a sum with a gap or a stand-in would skew the samples' weights."""
    given = logprobs.token_logprobs or [token.logprob for token in logprobs.content or ()]
    real = [value for value in given if value is not None and _PLACEHOLDER_LOGPROB < value <= 0]
    return real if len(real) == len(given) and any(real) else []
