"""OpenAI and the servers that speak its protocol, each of which takes a different part of it."""

import logging
import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from typing import Any

import openai

from samewise.core.errors import ModelError
from samewise.models.concurrency import side_by_side
from samewise.models.ending import reply_end
from samewise.models.hosted.completions import Choice, Completion, Logprobs, Usage, real_logprobs
from samewise.models.hosted.responses import Response
from samewise.models.hosted.server import RejectedError, Server
from samewise.models.protocol import DEFAULT_MAX_TOKENS, Decoding, Prompt, Reply, Request

OFFICIAL_URL = "https://api.openai.com/v1"
_DISPENSABLE = ("logprobs", "temperature", "top_p", "top_k", "stop", "seed", "stream", "store")
_ABOUT_RESPONSES = r"(?i)/responses|responses API|/chat/completions endpoint"

_log = logging.getLogger(__name__)


class OpenAIModel:
    """Learns from the server's complaints which parameters to do without, as no list of models stays true."""

    surely_random = False

    def __init__(self, model: str, *, chat: bool = True, **connection: Any) -> None:
        self.server = Server(openai, openai.OpenAI, OFFICIAL_URL, ["OPENAI_API_KEY"], **connection)
        self.name = f"openai:{model}"
        self.identity = f"{self.name} {self.server.url}"
        self.chat = chat
        self._model = model
        self._unsupported: frozenset[str] = frozenset()
        self._needs_responses = False
        self._learning = threading.Lock()

    def fits(self, prompt: Prompt, decoding: Decoding) -> bool:
        return True

    def sample(self, requests: Sequence[Request]) -> list[Reply]:
        # One call a sample, never `n`: newer models reject it, Ollama and OpenRouter ignore it, and llama.cpp
        # rejects it above its slots and can abort on it when the prompt is too long.
        return side_by_side(self._send, requests, self.server.concurrency)

    def _send(self, request: Request) -> Reply:
        completion = self._completion(request)
        if not completion.choices:
            raise self.server.failure("sent no reply, and no reason")
        reply, usage = self._reply(completion.choices[0], request.prompt), completion.usage or Usage()
        n_tokens = reply.n_tokens or usage.completion_tokens
        hidden = max((usage.completion_tokens or 0) - (n_tokens or 0), 0)
        reply = replace(reply, n_tokens=n_tokens, other_tokens=hidden, prompt_tokens=usage.prompt_tokens or 0)
        return self.server.received(reply)

    def _completion(self, request: Request) -> Completion:
        """From the Responses API if the chat endpoint does not serve the model: only the latter takes a seed."""
        if self._needs_responses:
            return self._negotiate(request, self._respond)
        try:
            return self._negotiate(request, self._complete)
        except RejectedError as error:
            if not (self.chat and (error.status == 404 or re.search(_ABOUT_RESPONSES, error.complaint))):
                raise
            first = error
        try:
            completion = self._negotiate(request, self._respond)
        except RejectedError as error:
            raise first if error.status == 404 else ModelError(f"{first}. On the Responses API, {error}") from None
        self._needs_responses = True
        return completion

    def _negotiate(self, request: Request, endpoint: Callable[[Prompt, dict[str, Any]], Completion]) -> Completion:
        unsupported = set(self._unsupported)
        while True:
            options = self._options(request, unsupported, responses=endpoint == self._respond)
            try:
                completion = endpoint(request.prompt, options)
                break
            except RejectedError as error:
                unsupported.add(_blamed(error, options, chat=self.chat))
        # Only now is it known that these were the trouble. A complaint may also just quote the request.
        self._give_up(unsupported)
        return completion

    def _complete(self, prompt: Prompt, options: dict[str, Any]) -> Completion:
        given: dict[str, Any] = {"prompt": prompt.text + prompt.lead}
        endpoint = self.server.client.completions
        if self.chat:
            given, endpoint = {"messages": list(map(asdict, prompt.messages))}, self.server.client.chat.completions
        create = endpoint.with_raw_response.create
        return self.server.post(create, Completion, model=self._model, **given, extra_body=options)[-1]

    def _respond(self, prompt: Prompt, options: dict[str, Any]) -> Completion:
        body = {name: value for name, value in options.items() if name != "logprobs"}
        if "logprobs" in options:
            body["include"] = ["message.output_text.logprobs"]
        create = self.server.client.responses.with_raw_response.create
        messages = list(map(asdict, prompt.messages))
        return self.server.post(create, Response, model=self._model, input=messages, extra_body=body)[
            -1
        ].as_completion()

    def _options(self, request: Request, unsupported: set[str], *, responses: bool) -> dict[str, Any]:
        options = {**asdict(request.decoding), "seed": request.seed}
        if responses:
            # Its models may think for longer than an idle connection lasts, and by default the service keeps replies.
            options |= {"max_output_tokens": options["max_tokens"], "max_tokens": None, "seed": None}
            options |= {"logprobs": True, "stream": True, "store": False}
        elif self.chat:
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
        text, finish = choice.written, choice.finish
        if finish == "refused":
            return Reply(text="", model=self.name, finish=finish)
        if text and not self.chat:
            end = reply_end(prompt, text)
            text, finish = prompt.lead + text[:end], finish if end is None else "complete"
        logprobs = real_logprobs(choice.logprobs or Logprobs())
        return Reply(
            text=text,
            model=self.name,
            finish=finish,
            logprob=sum(logprobs) if logprobs else None,
            n_tokens=len(logprobs) or None,
        )


def _blamed(error: RejectedError, sent: dict[str, Any], *, chat: bool) -> str:
    """The parameter to do without. Raises the error if that cannot help."""
    words = set(re.findall(r"\w+", error.complaint.lower()))
    if "include" in words:
        words.add("logprobs")
    is_renamed = chat and words & {"max_completion_tokens", "unsupported", "supported"}
    if is_renamed and "max_tokens" in words & sent.keys():
        return "max_tokens"
    for name in _DISPENSABLE:
        if name in words and name in sent:
            return name
    raise error
