"""One server, and the one key that it may be sent."""

import os
import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from types import ModuleType
from typing import Any, TypeVar
from urllib.parse import urlsplit

import msgspec

from samewise.core.errors import InputError, ModelError
from samewise.models.concurrency import checked_concurrency
from samewise.models.hosted.bodies import events_of, reported_fault
from samewise.models.protocol import DEFAULT_CONCURRENCY, Reply

RETRIES = 4
_LONGEST_MESSAGE = 500
_MOST_SPENT_REPLIES = 3
_REPORTED = "reported_fault"
_STAND_IN = re.compile(r".{0,5}|[A-Za-z_]{0,12}")
"""A key such as `ollama` or `password` is no secret, and hiding it would garble the code in replies."""
_PLAIN_HEADERS = ("host", "accept", "connection", "content-", "user-agent", "x-stainless-", "anthropic-version")

_Body = TypeVar("_Body")


class RejectedError(ModelError):
    """The server found fault with the request, so it may take another."""

    def __init__(self, message: str, complaint: str = "", status: int = 400) -> None:
        super().__init__(message)
        self.complaint, self.status = complaint, status


class Server:
    """`client` is the SDK's class, such as `OpenAI`. The SDK's own variables apply only to the SDK's own address."""

    def __init__(
        self,
        sdk: ModuleType,
        client: Callable[..., Any],
        official_url: str,
        key_variables: Sequence[str],
        *,
        base_url: str | None = None,
        api_key: str | None = None,
        concurrency: int = DEFAULT_CONCURRENCY,
    ) -> None:
        self._sdk, self._client_class = sdk, client
        prefix = sdk.__name__.upper()
        usual_url = (os.environ.get(f"{prefix}_BASE_URL") or official_url).rstrip("/")
        self.url = (base_url or usual_url).rstrip("/")
        self._host = _host_of(self.url)
        self._foreign = self.url != usual_url
        keys = (os.environ.get(name, "").strip() for name in key_variables if not self._foreign)
        self._key = (api_key or next(filter(None, keys), "")).strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError("the API key holds a line break or a character outside ASCII; copy it again")
        if not self._key and self.url == official_url:
            raise InputError(f"{self._host} needs a key: set {key_variables[0]}, or give --base-url")
        self.concurrency = checked_concurrency(concurrency)
        self._slots = threading.Semaphore(concurrency)
        self._has_answered, self._spent_replies = False, 0

    @cached_property
    def client(self) -> Any:
        # A redirect could carry the key to another host. Without some key the SDK would look for one itself.
        hooks = {"request": [self._screen], "response": [_correct_status]}
        http = self._sdk.DefaultHttpxClient(follow_redirects=False, event_hooks=hooks)
        return self._client_class(base_url=self.url, api_key=self._key or "none", max_retries=RETRIES, http_client=http)

    def post(self, create: Callable[..., Any], shape: type[_Body], **arguments: Any) -> list[_Body]:
        """The events of the answer, or its one body.

        `create` is one of the client's `with_raw_response` methods, since the SDKs do not check what comes back.
        """
        try:
            with self._slots:
                self._require_hope()
                response = create(**arguments).http_response
            return [msgspec.json.decode(event, type=shape) for event in events_of(response)]
        # The SDK's errors hold the request, key and all, so none is chained.
        except self._sdk.APIStatusError as error:
            raise self._status_failure(error) from None
        except self._sdk.APIError as error:
            raise self.failure(f"could not be reached: {error.__cause__ or error}") from None
        except (msgspec.DecodeError, RecursionError) as error:
            raise self.failure(f"sent something that is not a reply ({error}); is the base URL right?") from None

    def received(self, reply: Reply) -> Reply:
        """The reply without the key, which a stream may have sent in pieces."""
        if reply.spent_on_thinking:
            self._spent_replies += 1
        else:
            self._has_answered = True
        return replace(reply, text=self._without_secrets(reply.text))

    def failure(self, what: str) -> ModelError:
        return ModelError(f"{self._host} {self._without_secrets(what)[:_LONGEST_MESSAGE]}")

    def _require_hope(self) -> None:
        """One hard problem may use up the limit. If every reply does, a long run would pay in full for nothing."""
        if self._spent_replies >= _MOST_SPENT_REPLIES and not self._has_answered:
            raise self.failure("has spent every reply's tokens on thinking, and given no answer; raise --max-tokens")

    def _status_failure(self, error: Any) -> ModelError:
        status, reported = error.status_code, error.response.extensions.get(_REPORTED)
        complaint = self._without_secrets(reported or str(error.body or ""))
        how = "reported an error" if reported else f"answered with status {status}"
        message = str(self.failure(f"{how}: {complaint}"))
        if status in (401, 403) and not self._key:
            message += ". No key was sent: name the variable that holds this server's key with --api-key-env"
        if status == 404:
            message += ". Check the model's name and the base URL; a base model needs --completions"
        return RejectedError(message, complaint, status) if status in (400, 403, 404, 422, 500) else ModelError(message)

    def _screen(self, request: Any) -> None:
        """The SDKs add headers from the environment (an organisation, a gateway's token) to every request."""
        if self._foreign:
            for name, value in list(request.headers.items()):
                if not name.startswith(_PLAIN_HEADERS) and not (self._key and self._key in value):
                    del request.headers[name]

    def _without_secrets(self, text: str) -> str:
        return text if _STAND_IN.fullmatch(self._key) else text.replace(self._key, "[key]")


def _correct_status(response: Any) -> None:
    """Gives an error under status 200 its true status, so that the SDK retries it if it is one that passes.

    A stream is read here, inside the SDK's attempt, so a connection that breaks on the way is retried too.
    """
    if response.is_success:
        response.read()
        if fault := reported_fault(response):
            response.status_code, response.extensions[_REPORTED] = fault


def _host_of(url: str) -> str:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()
    except ValueError:
        usable = False
    # The URL is not shown, since it may hold a password.
    if not usable:
        raise InputError("the base URL is not an address such as http://localhost:11434/v1")
    if parts.username or parts.password or parts.query:
        raise InputError("the base URL holds a password or a query; give the key through --api-key-env instead")
    return f"{parts.scheme}://{parts.netloc}"
