"""OpenAI and the servers that speak its protocol, each of which takes a different part of it."""

import logging
import re
import threading
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import openai

from samewise.models.concurrency import side_by_side
from samewise.models.ending import reply_end
from samewise.models.hosted.completions import Choice, Completion, Logprobs, Usage, real_logprobs
from samewise.models.hosted.server import RejectedError, Server
from samewise.models.protocol import DEFAULT_MAX_TOKENS, Decoding, Prompt, Reply, Request

OFFICIAL_URL = "https://api.openai.com/v1"
_DISPENSABLE = ("logprobs", "temperature", "top_p", "top_k", "stop", "seed")

_log = logging.getLogger(__name__)


class OpenAIModel:
    """Learns from the server's complaints which parameters to do without, as no list of models stays true."""

    surely_random = False

    def __init__(self, model: str, *, chat: bool = True, **connection: Any) -> None:
        self.server = Server(openai, openai.OpenAI, OFFICIAL_URL, **connection)
        self.name = f"openai:{model}"
        self.identity = f"{self.name} {self.server.url}"
        self.chat = chat
        self._model = model
        self._unsupported: frozenset[str] = frozenset()
        self._learning = threading.Lock()

    def fits(self, prompt: Prompt, decoding: Decoding) -> bool:
        return True

    def sample(self, requests: Sequence[Request]) -> list[Reply]:
        # One call a sample, never `n`: newer models reject it, Ollama and OpenRouter ignore it, and llama.cpp
        # rejects it above its slots and can abort on it when the prompt is too long.
        return side_by_side(self._send, requests, self.server.concurrency)

    def _send(self, request: Request) -> Reply:
        client = self.server.client
        create = (client.chat.completions if self.chat else client.completions).with_raw_response.create
        unsupported = set(self._unsupported)
        while True:
            options = self._options(request, unsupported)
            try:
                completion = self.server.post(create, Completion, **self._input(request.prompt), extra_body=options)
                break
            except RejectedError as error:
                unsupported.add(_blamed(error, options, chat=self.chat))
        # Only now is it known that these were the trouble. A complaint may also just quote the request.
        self._give_up(unsupported)
        if not completion.choices:
            raise self.server.failure("sent no reply, and no reason")
        reply, usage = self._reply(completion.choices[0], request.prompt), completion.usage or Usage()
        n_tokens = reply.n_tokens or usage.completion_tokens
        hidden = max((usage.completion_tokens or 0) - (n_tokens or 0), 0)
        return replace(reply, n_tokens=n_tokens, other_tokens=hidden, prompt_tokens=usage.prompt_tokens or 0)

    def _input(self, prompt: Prompt) -> dict[str, Any]:
        if self.chat:
            return {"model": self._model, "messages": [asdict(message) for message in prompt.messages]}
        return {"model": self._model, "prompt": prompt.text + prompt.lead}

    def _options(self, request: Request, unsupported: set[str]) -> dict[str, Any]:
        options = {**asdict(request.decoding), "seed": request.seed}
        if self.chat:
            options["logprobs"] = True
        else:
            # Left to itself, this endpoint stops after 16 tokens.
            options["max_tokens"] = request.decoding.max_tokens or DEFAULT_MAX_TOKENS
            options |= {"logprobs": 1, "stop": list(request.prompt.stop) or None}
        if "max_tokens" in unsupported:
            options["max_completion_tokens"] = options["max_tokens"]
        return {name: value for name, value in options.items() if value is not None and name not in unsupported}

    def _give_up(self, parameters: set[str]) -> None:
        with self._learning:
            for name in sorted((parameters - self._unsupported) & {"temperature", "top_p", "top_k"}):
                _log.warning("%s does not take this %s, so its own is used", self.name, name)
            self._unsupported |= parameters

    def _reply(self, choice: Choice, prompt: Prompt) -> Reply:
        if choice.error or choice.finish_reason == "error":
            raise self.server.failure(f"reported an error: {choice.error or 'the reply broke off'}")
        text = choice.written
        if choice.is_refusal:
            return Reply(text="", model=self.name, finish="refused")
        cut_off = choice.finish_reason == "length"
        if text and not self.chat:
            end = reply_end(prompt, text)
            text, cut_off = prompt.lead + text[:end], cut_off and end is None
        logprobs = real_logprobs(choice.logprobs or Logprobs())
        return Reply(
            text=text,
            model=self.name,
            finish="cut_off" if cut_off else "complete",
            logprob=sum(logprobs) if logprobs else None,
            n_tokens=len(logprobs) or None,
        )


def _blamed(error: RejectedError, sent: dict[str, Any], *, chat: bool) -> str:
    """The parameter to do without. Raises the error if that cannot help."""
    words = set(re.findall(r"\w+", error.complaint.lower()))
    is_renamed = chat and words & {"max_completion_tokens", "unsupported", "supported"}
    if is_renamed and "max_tokens" in words & sent.keys():
        return "max_tokens"
    for name in _DISPENSABLE:
        if name in words and name in sent:
            return name
    raise error
