"""What a server's answer holds, whole or streamed, and whether it reports a fault in spite of its status."""

from typing import Any

import msgspec

_BAD_GATEWAY = 502
_STATUSES = {
    "timeout_error": 408,
    "rate_limit_error": 429,
    "rate_limit_exceeded": 429,
    "api_error": 502,
    "server_error": 502,
    "overloaded_error": 529,
}
"""The names that Anthropic and OpenAI give to faults that pass. Gateways give the number."""
_LAST_EVENTS = ("message_stop", "response.completed", "response.incomplete", "response.failed")


class _Part(msgspec.Struct):
    type: str | None = None
    error: Any = None
    finish_reason: str | None = None
    response: "_Part | None" = None
    choices: "list[_Part] | None" = None


def events_of(response: Any) -> list[str]:
    """The JSON of each event of a stream. A server that does not stream sends one."""
    if not _is_stream(response):
        return [response.text]
    blocks = response.text.replace("\r\n", "\n").split("\n\n")
    events = ("\n".join(each[5:] for each in event.split("\n") if each.startswith("data:")).strip() for event in blocks)
    # What follows the last blank line is empty, or else an event that broke off.
    return [event for event in list(events)[:-1] if event not in ("", "[DONE]")]


def reported_fault(response: Any) -> tuple[int, str] | None:
    """The status that the answer should have had, and why. 400 if it names none, since a retry may not help then."""
    events = events_of(response)
    try:
        parts = [msgspec.json.decode(event, type=_Part) for event in events]
    except (msgspec.DecodeError, RecursionError):
        return None
    for event, part in zip(events, parts, strict=True):
        for each in (part, part.response or part, *(part.choices or ())):
            if each.error or each.type == "error":
                error = each.error or msgspec.json.decode(event)
                return _status_of(error), str(error)
            if each.finish_reason == "error":
                return _BAD_GATEWAY, "the reply broke off"
    if _is_stream(response) and not any(part.type in _LAST_EVENTS for part in parts):
        return _BAD_GATEWAY, "the reply broke off"
    return None


def _is_stream(response: Any) -> bool:
    return bool(response.headers.get("content-type", "").startswith("text/event-stream"))


def _status_of(error: Any) -> int:
    names = [str(error.get(field)) for field in ("code", "status", "type")] if isinstance(error, dict) else []
    for name in names:
        if len(name) == 3 and name.isdecimal() and name[0] in "45":
            return int(name)
        if name in _STATUSES:
            return _STATUSES[name]
    return 400
