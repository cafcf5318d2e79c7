"""A reply of OpenAI's Responses API, as a server sends it or a batch's output file holds it."""

import msgspec

from samewise.models.hosted.completions import ChatMessage, Choice, Completion, Logprobs, Token, Usage

_FINISH_REASONS: dict[str | None, str] = {"max_output_tokens": "length", "content_filter": "content_filter"}


class _Part(msgspec.Struct):
    text: str = ""
    refusal: str = ""
    logprobs: list[Token] | None = None


class _Item(msgspec.Struct):
    type: str
    phase: str | None = None
    content: list[_Part] | None = None


class _Details(msgspec.Struct):
    reason: str | None = None


class _Usage(msgspec.Struct):
    input_tokens: int | None = None
    output_tokens: int | None = None


class Response(msgspec.Struct):
    output: list[_Item] | None = None
    status: str | None = None
    incomplete_details: _Details | None = None
    usage: _Usage | None = None
    response: "Response | None" = None
    """The last event of a stream holds the whole reply here."""

    def as_completion(self) -> Completion:
        if self.response:
            return self.response.as_completion()
        if self.output is None:
            return Completion([])
        answers = (item for item in self.output if item.type == "message" and item.phase != "commentary")
        parts = [part for item in answers for part in item.content or ()]
        reason = _FINISH_REASONS.get((self.incomplete_details or _Details()).reason)
        choice = Choice(
            message=ChatMessage("".join(part.text for part in parts), "".join(part.refusal for part in parts)),
            finish_reason="stop" if self.status == "completed" else reason,
            logprobs=Logprobs([token for part in parts for token in part.logprobs or ()]),
        )
        usage = self.usage or _Usage()
        return Completion([choice], Usage(usage.input_tokens, usage.output_tokens))
