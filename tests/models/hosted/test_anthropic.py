import pytest

from samewise.core.errors import ModelError
from samewise.core.problem import Problem
from samewise.demonstrations.protocol import Demonstration
from samewise.models.loading import load_model
from samewise.models.protocol import Decoding
from tests.models.drawing import draw
from tests.models.servers import complaint, message, message_events, stream


def sample(server, count=1, **decoding):
    model = load_model("anthropic:m", base_url=server.url, cache=False)
    return draw(
        Problem(prompt="Add."), model, count, Decoding(**decoding), demonstrations=[Demonstration("Negate.", "-x")]
    )


def test_each_sample_is_one_call_with_only_what_the_api_has(serve):
    server = serve(lambda _: stream(*message_events("co", "de")))
    replies = sample(server, 3, max_tokens=60_000)
    assert {(r.text, r.logprob, r.n_tokens, r.prompt_tokens) for r in replies} == {("code", None, 10, 100)}
    assert [set(call.body) for call in server.calls] == [{"model", "messages", "max_tokens", "stream"}] * 3
    assert [each["role"] for each in server.calls[0].body["messages"]] == ["user", "assistant", "user"]
    assert server.calls[0].path == "/v1/messages"


@pytest.mark.parametrize(
    ("reason", "ending"),
    [
        ("max_tokens", ("x", "cut_off")),
        ("refusal", ("", "refused")),
        ("new", ("x", "unknown")),
        (None, ("x", "unknown")),
    ],
)
def test_how_a_reply_ended(serve, reason, ending):
    (reply,) = sample(serve(lambda _: message("x", reason)))
    assert (reply.text, reply.finish) == ending


@pytest.mark.parametrize("status", [200, 400, 529])
def test_an_error_is_an_error_under_any_status(serve, status):
    with pytest.raises(ModelError, match="Overloaded"):
        sample(serve(lambda _: (status, {"type": "error", "error": {"message": "Overloaded"}})))


BROKEN = message_events("half")[:-2]


@pytest.mark.parametrize(
    "first",
    [
        stream(*BROKEN),
        stream(*BROKEN, **{"Content-Length": 99_999}),
        stream(*BROKEN, {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}),
    ],
)
def test_a_stream_that_breaks_off_is_retried_and_never_a_reply(serve, first):
    answers = iter([first, stream(*message_events("whole"))])
    assert sample(serve(lambda _: next(answers)))[0].text == "whole"
    with pytest.raises(ModelError):
        sample(serve(lambda _: first))


def test_the_default_limit_leaves_room_to_think_and_comes_down_to_what_the_model_allows(serve):
    def capped(call):
        return complaint("max_tokens: too many") if call.body["max_tokens"] > 20_000 else message("x")

    server = serve(capped)
    draw(Problem(prompt="Add."), load_model("anthropic:m", base_url=server.url, cache=False, concurrency=1), 2)
    assert [call.body["max_tokens"] for call in server.calls] == [64_000, 32_000, 16_000, 16_000]
    with pytest.raises(ModelError, match="too many"):
        sample(server, max_tokens=30_000)


def test_a_run_stops_when_every_reply_is_spent_on_thinking_and_those_are_not_bought_again(serve):
    server = serve(lambda _: stream(*message_events(stop_reason="max_tokens")))
    with pytest.raises(ModelError, match=r"on thinking.*--max-tokens"):
        draw(Problem(prompt="Add."), load_model("anthropic:m", base_url=server.url, concurrency=1), 10)
    again = draw(Problem(prompt="Add."), load_model("anthropic:m", base_url=server.url), 3)
    assert [reply.spent_on_thinking for reply in again] == [True] * len(server.calls) == [True] * 3


def test_the_auth_token_is_sent_to_its_own_address_and_hidden_in_pieces_of_a_stream(serve, monkeypatch):
    server = serve(lambda _: stream(*message_events("made-up-", "token-0123")))
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "made-up-token-0123")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
    assert sample(server)[0].text == "[key]"
    assert server.calls[0].headers["authorization"] == "Bearer made-up-token-0123"


def test_other_json_is_no_reply(serve):
    with pytest.raises(ModelError, match="base URL"):
        sample(serve(lambda _: {"status": "ok"}))
