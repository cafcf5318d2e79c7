import threading

import pytest

from samewise.core.errors import ModelError
from samewise.core.problem import Problem
from samewise.models.loading import load_model
from samewise.models.protocol import Decoding
from tests.models.drawing import draw
from tests.models.servers import complaint, completion, seeded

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


def test_a_passing_fault_is_retried(serve):
    answers = iter([complaint("slow down", 429), completion("x")])
    assert sample(serve(lambda _: next(answers)))[0].text == "x"


def test_a_base_model_continues_the_starter_and_is_cut_where_the_code_ends(serve):
    server = serve(lambda _: completion("\n    return a + b\nprint(add(1", finish_reason="length"))
    (reply,) = sample(server, chat=False)
    assert (reply.text, reply.finish) == ("def add(a, b):\n    return a + b\n", "complete")
    assert server.calls[0].path == "/completions"
    assert server.calls[0].body["max_tokens"] > 16
