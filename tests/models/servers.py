"""A model server on loopback that answers as a test tells it to, in OpenAI's or Anthropic's form."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from samewise.models.hosted import server as hosted_server

VARIABLES = ("API_KEY", "AUTH_TOKEN", "ADMIN_KEY", "BASE_URL", "ORG_ID", "PROJECT_ID", "CUSTOM_HEADERS")


@dataclass
class Call:
    path: str
    headers: dict
    body: dict

    @property
    def prompt(self):
        return self.body.get("prompt") or (self.body.get("input") or self.body["messages"])[-1]["content"]


class MockServer(ThreadingHTTPServer):
    """`respond(call)` gives a body, or (status, body), or (status, body, headers)."""

    request_queue_size = 64

    def __init__(self, respond):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.respond, self.calls = respond, []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        call = Call(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        self.server.calls.append(call)
        answer = self.server.respond(call)
        status, body, *extra = answer if isinstance(answer, tuple) else (200, answer)
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        headers = {"Content-Type": "application/json", "Content-Length": len(data), "retry-after-ms": 1}
        for name, value in (headers | dict(*extra)).items():
            self.send_header(name, str(value))
        with suppress(ConnectionError):  # The client was interrupted.
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass


def completion(text, **choice):
    choices = [{"message": {"content": text}, "text": text, "finish_reason": "stop", **choice}]
    return {"choices": choices, "usage": {"prompt_tokens": 100, "completion_tokens": 10}}


def message(text, stop_reason="end_turn"):
    content = [{"type": "thinking", "thinking": "Hmm.", "signature": ""}, {"type": "text", "text": text}]
    return {"content": content, "stop_reason": stop_reason, "usage": {"input_tokens": 100, "output_tokens": 10}}


def response(text, status="completed", **fields):
    thought = {"type": "reasoning", "content": [{"type": "reasoning_text", "text": "Hmm."}]}
    aside = {"type": "message", "phase": "commentary", "content": [{"type": "output_text", "text": "A draft."}]}
    answer = {"type": "message", "content": [{"type": "output_text", "text": text, "logprobs": [{"logprob": -1}]}]}
    usage = {"input_tokens": 100, "output_tokens": 10}
    return {"status": status, "error": None, "output": [thought, aside, answer], "usage": usage, **fields}


def stream(*events, **headers):
    text = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
    return 200, f": waiting\n\n{text}", {"Content-Type": "text/event-stream; charset=utf-8", **headers}


def message_events(*pieces, stop_reason="end_turn"):
    start = {"content": [], "stop_reason": None, "usage": {"input_tokens": 100, "output_tokens": 1}}
    return [
        {"type": "message_start", "message": start},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "thinking", "thinking": ""}},
        {"type": "content_block_delta", "index": 0, "delta": {"type": "thinking_delta", "thinking": "Hmm."}},
        {"type": "ping"},
        {"type": "content_block_start", "index": 1, "content_block": {"type": "text", "text": ""}},
        *({"type": "content_block_delta", "index": 1, "delta": {"type": "text_delta", "text": p}} for p in pieces),
        {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": {"output_tokens": 10}},
        {"type": "message_stop"},
    ]


def complaint(text, status=400, **fields):
    return status, {"error": {"message": text, **fields}}


def seeded(call):
    return completion(f"reply {call.body['seed']}")


@pytest.fixture
def serve(monkeypatch, tmp_path):
    """Starts mock servers, with the user's own keys, addresses and cache out of reach."""
    for provider in ("OPENAI", "ANTHROPIC"):
        for variable in VARIABLES:
            monkeypatch.delenv(f"{provider}_{variable}", raising=False)
    monkeypatch.setenv("SAMEWISE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(hosted_server, "RETRIES", 1)
    servers = []

    def start(respond):
        servers.append(MockServer(respond))
        return servers[-1]

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
