import threading

import pytest
from openai.types.responses.response_create_params import ResponseCreateParamsStreaming

from samewise.core.errors import ModelError
from samewise.core.problem import Problem
from samewise.models.loading import load_model
from samewise.models.protocol import Decoding
from tests.models.drawing import draw
from tests.models.servers import complaint, completion, response, seeded, stream

PROBLEM = Problem(prompt="Add two numbers.", entry_point="add", starter_code="def add(a, b):\n")


def sample(server, count=1, decoding=None, **options):
    model = load_model("openai:m", base_url=server.url, cache=False, **options)
    return draw(PROBLEM, model, count, decoding or Decoding())


def test_each_sample_has_its_own_call_and_seed_and_n_is_never_sent(serve):
    server = serve(seeded)
    assert len({reply.text for reply in sample(server, 4)}) == len(server.calls) == 4
    assert not any("n" in call.body for call in server.calls)


def test_hidden_reasoning_is_paid_for_but_does_not_lengthen_the_reply(serve):
    (reply,) = sample(serve(lambda _: completion("x", logprobs={"content": [{"logprob": -1}]})))
    assert (reply.prompt_tokens, reply.n_tokens, reply.other_tokens) == (100, 1, 9)


def test_a_model_that_rejects_nearly_everything_is_asked_without_it_from_then_on(serve):
    def strict(call):
        if "max_tokens" in call.body:
            return complaint("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        if "logprobs" in call.body:
            return complaint("You are not allowed to request logprobs from this model", 403)
        for name in call.body.keys() & {"n", "stop", "temperature", "top_p", "top_k"}:
            return complaint("This is not supported with this model.", param=name)
        return seeded(call)

    server = serve(strict)
    model = load_model("openai:m", base_url=server.url, cache=False)
    decoding = Decoding(max_tokens=50, top_p=0.9, top_k=5)
    assert len({reply.text for reply in draw(PROBLEM, model, 3, decoding)}) == 3
    server.calls.clear()
    draw(PROBLEM, model, 2, decoding)
    assert [set(call.body) for call in server.calls] == [{"model", "messages", "seed", "max_completion_tokens"}] * 2


@pytest.mark.parametrize("chat", [True, False])
def test_a_complaint_that_only_names_parameters_costs_later_requests_none_of_them(serve, chat):
    server = serve(lambda call: complaint(f"'max_tokens' or 'max_completion_tokens' is too large for {call.body}"))
    model = load_model("openai:m", base_url=server.url, cache=False, chat=chat)
    with pytest.raises(ModelError, match="too large"):
        draw(PROBLEM, model, 1, Decoding(max_tokens=50))
    server.respond = seeded
    draw(PROBLEM, model, 1, Decoding(max_tokens=50))
    assert server.calls[-1].body == server.calls[0].body


def test_calls_run_side_by_side_up_to_the_limit(serve):
    meeting, room = threading.Barrier(2, timeout=30), threading.Semaphore(2)

    def in_pairs(call):
        if not room.acquire(blocking=False):
            return complaint("more than two at once")
        meeting.wait()
        room.release()
        return seeded(call)

    assert len(sample(serve(in_pairs), 6, concurrency=2)) == 6


@pytest.mark.parametrize(
    ("values", "expected"),
    [([-0.5, -1.0], -1.5), ([-0.5, -9999.0], None), ([-0.5, None], None), ([0, 0], None), ([], None)],
)
@pytest.mark.parametrize("chat", [True, False])
def test_only_real_log_probabilities_are_kept(serve, values, expected, chat):
    logprobs = {"content": [{"logprob": value} for value in values]} if chat else {"token_logprobs": values}
    assert sample(serve(lambda _: completion("x", logprobs=logprobs)), chat=chat)[0].logprob == expected


@pytest.mark.parametrize(
    ("choice", "text", "finish"),
    [
        ({"finish_reason": "length"}, "x", "cut_off"),
        ({"finish_reason": "eos"}, "x", "complete"),
        ({"finish_reason": "abort"}, "x", "unknown"),
        ({"finish_reason": None}, "x", "unknown"),
        ({"finish_reason": "content_filter"}, "", "refused"),
        ({"message": {"content": None, "refusal": "No."}}, "", "refused"),
        ({"message": {"content": None}, "logprobs": {"content": None}}, "", "complete"),
        ({"message": {"content": [{"type": "text", "text": "a"}, {"type": "thinking"}]}}, "a", "complete"),
    ],
)
def test_how_a_reply_ended(serve, choice, text, finish):
    (reply,) = sample(serve(lambda _: completion("x", **choice)))
    assert (reply.text, reply.finish) == (text, finish)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ({"error": {"message": "out of credit"}}, "out of credit"),
        (completion("def", error={"message": "upstream died"}), "upstream died"),
        (completion("def", finish_reason="error"), "broke off"),
        ({"choices": []}, "no reply"),
        ({"choices": None}, "not a reply"),
        ("<html>Welcome</html>", "base URL"),
        (complaint("not a chat model", 404), "--completions"),
        (complaint("max_tokens is too large"), "too large"),
        (complaint("slow down", 429), "slow down"),
    ],
)
def test_failures_name_their_cause(serve, answer, words):
    with pytest.raises(ModelError, match=words):
        sample(serve(lambda _: answer), 2, Decoding(max_tokens=9))


@pytest.mark.parametrize(
    "fault",
    [
        complaint("slow down", 429),
        complaint("slow down", 200, code=429),
        complaint("upstream died", 200, code="502"),
        completion("def", finish_reason="error", error={"code": 502, "message": "upstream died"}),
    ],
)
def test_a_passing_fault_is_retried_under_any_status(serve, fault):
    answers = iter([fault, completion("x")])
    assert sample(serve(lambda _: next(answers)))[0].text == "x"


def test_a_base_model_continues_the_starter_and_is_cut_where_the_code_ends(serve):
    server = serve(lambda _: completion("\n    return a + b\nprint(add(1", finish_reason="length"))
    (reply,) = sample(server, chat=False)
    assert (reply.text, reply.finish) == ("def add(a, b):\n    return a + b\n", "complete")
    assert server.calls[0].path == "/completions"
    assert server.calls[0].body["max_tokens"] > 16


def test_a_lasting_fault_under_status_200_is_not_retried(serve):
    server = serve(lambda _: complaint("out of credit", 200, code=402))
    with pytest.raises(ModelError, match="out of credit"):
        sample(server)
    assert len(server.calls) == 1


def responses_only(respond):
    refusal = complaint("This model is only supported in v1/responses and not in v1/chat/completions.", 404)
    return lambda call: respond(call) if call.path == "/responses" else refusal


def test_a_model_that_only_the_responses_api_serves_is_asked_there_from_then_on(serve):
    def strict(call):
        if "temperature" in call.body:
            return complaint("Unsupported parameter: 'temperature' is not supported with this model.")
        return stream(
            {"type": "response.created", "response": {"status": "in_progress", "output": []}},
            {"type": "response.output_text.delta", "delta": "x"},
            {"type": "response.completed", "response": response("x")},
        )

    server = serve(responses_only(strict))
    replies = sample(server, 2, Decoding(max_tokens=50), concurrency=1)
    assert {(r.text, r.finish, r.logprob, r.prompt_tokens, r.other_tokens) for r in replies} == {
        ("x", "complete", -1, 100, 9)
    }
    assert [call.path for call in server.calls] == ["/chat/completions"] + ["/responses"] * 3
    assert server.calls[-1].body.keys() <= ResponseCreateParamsStreaming.__annotations__.keys()
    assert (server.calls[-1].body["max_output_tokens"], server.calls[-1].body["store"]) == (50, False)


@pytest.mark.parametrize(
    ("reason", "finish"), [("max_output_tokens", "cut_off"), ("content_filter", "refused"), ("steered", "unknown")]
)
def test_an_incomplete_response_from_a_server_that_will_not_stream(serve, reason, finish):
    def respond(call):
        if "stream" in call.body or "include" in call.body:
            return complaint("Not allowed.", param="stream" if "stream" in call.body else "include")
        return response("x", "incomplete", incomplete_details={"reason": reason})

    assert sample(serve(responses_only(respond)))[0].finish == finish


def test_a_failed_response_is_retried(serve):
    failed = response("", "failed", error={"code": "server_error", "message": "Sorry."})
    answers = iter([stream({"type": "response.failed", "response": failed}), response("x")])
    assert sample(serve(responses_only(lambda _: next(answers))))[0].text == "x"
