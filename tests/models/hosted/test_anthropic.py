import pytest

from samewise.core.errors import ModelError
from samewise.core.problem import Problem
from samewise.models.loading import load_model
from samewise.models.protocol import Decoding
from tests.models.drawing import draw
from tests.models.servers import message


def sample(server, count=1, **decoding):
    model = load_model("anthropic:m", base_url=server.url, cache=False)
    return draw(Problem(prompt="Add."), model, count, Decoding(**decoding), demonstrations=[("Negate.", "-x")])


def test_each_sample_is_one_call_with_only_what_the_api_has(serve):
    server = serve(lambda _: message("code"))
    replies = sample(server, 3, max_tokens=60_000)
    assert {(r.text, r.logprob, r.n_tokens, r.prompt_tokens) for r in replies} == {("code", None, 10, 100)}
    assert [set(call.body) for call in server.calls] == [{"model", "messages", "max_tokens"}] * 3
    assert [each["role"] for each in server.calls[0].body["messages"]] == ["user", "assistant", "user"]
    assert server.calls[0].path == "/v1/messages"


@pytest.mark.parametrize(("reason", "ending"), [("max_tokens", ("x", "cut_off")), ("refusal", ("", "refused"))])
def test_how_a_reply_ended(serve, reason, ending):
    (reply,) = sample(serve(lambda _: message("x", reason)))
    assert (reply.text, reply.finish) == ending


@pytest.mark.parametrize("status", [200, 400, 529])
def test_an_error_is_an_error_under_any_status(serve, status):
    with pytest.raises(ModelError, match="Overloaded"):
        sample(serve(lambda _: (status, {"type": "error", "error": {"message": "Overloaded"}})))
