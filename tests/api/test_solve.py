import math

import pytest

from samewise.api.solve import solve
from samewise.core.errors import InputError
from samewise.models.loading import load_model
from tests.api.scripted import model_of
from tests.models.servers import completion, serve  # noqa: F401

PROMPT = "Write size(n: int), which gives the absolute value of n.\n>>> size(3)\n3\n>>> size(0)\n0"
RIGHT = "def size(n: int):\n    return abs(n)"
ALSO_RIGHT = "def size(n: int):\n    return -n if n < 0 else n"
WRONG = "def size(n: int):\n    return n"


def run(model, **options):
    return solve(PROMPT, model, **{"effort": "quick", "min_confidence": 0.6, **options})


def test_a_clear_verdict_stops_early_unless_told_not_to():
    result = run(model_of(RIGHT, ALSO_RIGHT))
    assert (result.verdict, result.drawn, len(result.replies), len(result.samples)) == ("accept", 3, 3, 3)
    assert run(model_of(RIGHT, ALSO_RIGHT), early_stopping=False, n=6).drawn == 6


def test_doubt_buys_more_samples_up_to_n():
    failing = [f"def size(n: int):\n    return n + {step}" for step in range(1, 9)]
    assert run(model_of(*failing[:3], *[RIGHT, ALSO_RIGHT] * 4)).code.strip() in (RIGHT, ALSO_RIGHT)
    result = run(model_of(*failing), n=6)
    assert (result.verdict, result.drawn) == ("abstain", 6)


def test_replies_that_miss_the_function_are_not_blamed_on_the_user_s_example():
    model = model_of("print(3)", "size(3)", "print(4)", *[RIGHT, ALSO_RIGHT] * 4)
    result = run(model, examples=["size(-1) == 1"])
    assert (result.samples[0].status, result.code.strip() in (RIGHT, ALSO_RIGHT)) == ("invalid", True)
    assert "Name the function `size`" in model.prompts[0]


def test_a_sure_model_may_repeat_itself():
    result = run(model_of(RIGHT))
    assert (result.verdict, len(result.samples)) == ("accept", 3)


@pytest.mark.parametrize("early_stopping", [True, False])
def test_a_function_with_one_reply_is_never_accepted(early_stopping):
    result = run(lambda _: RIGHT, min_confidence=0, early_stopping=early_stopping)
    assert (result.verdict, len(result.samples), result.drawn) == ("abstain", 1, 3 if early_stopping else 10)
    assert "same reply every time" in result.reason


@pytest.mark.parametrize("decoding", [{"temperature": 0}, {"temperature": 0.01}, {"top_k": 1}, {"top_p": 0.01}])
def test_greedy_decoding_buys_one_sample_and_is_never_accepted(decoding):
    result = run(model_of(RIGHT, ALSO_RIGHT), min_confidence=0, **decoding)
    assert (result.verdict, result.drawn) == ("abstain", 1)
    assert "temperature" in result.reason


def test_a_greedy_model_is_not_asked_about_since_no_answer_lets_it_vouch_for_itself():
    result = run(
        model_of(RIGHT, ALSO_RIGHT), temperature=0, min_confidence=0, ask=lambda query: query.options[0].output
    )
    assert (result.verdict, len(result.answers), len(result.samples)) == ("abstain", 0, 1)


def test_greedy_models_can_vouch_for_each_other_but_not_under_two_names(serve):  # noqa: F811
    assert run([model_of(RIGHT), model_of(ALSO_RIGHT)], temperature=0, min_confidence=0).verdict == "accept"
    server = serve(lambda _: completion(RIGHT))
    result = run(["openai:a", "openai:b"], base_url=server.url, min_confidence=0)
    assert (result.verdict, len(result.samples)) == ("abstain", 1)


def test_a_second_model_exposes_a_mistake_that_the_first_always_makes():
    assert run(model_of(WRONG)).verdict == "accept"
    result = run([model_of(WRONG), model_of(RIGHT)], n=4, min_confidence=0.9)
    assert result.verdict == "abstain"
    assert [cluster.samples for cluster in result.clusters] == [(0, 2), (1, 3)]


def test_a_proposed_input_splits_what_drawn_ones_do_not():
    sly = "def size(n: int):\n    return 0 if n * n == 7919**2 * 104729**2 else abs(n)"
    inputs = "def inputs():\n    yield 7919 * 104729\n    yield 'outside the domain'"
    model = model_of(RIGHT, ALSO_RIGHT, sly, inputs=inputs)
    result = run(model, n=5, min_confidence=1)
    assert [difference.input for difference in result.differences] == ["size(829348951)"]
    assert sum("Do not solve" in prompt for prompt in model.prompts) == 1
    assert not run(model_of(RIGHT, ALSO_RIGHT, sly, inputs=inputs), n=3, propose_inputs=False).differences


def test_replies_that_are_cut_off_refused_or_empty_do_not_vote(serve):  # noqa: F811
    answers = [
        completion(f"```python\n{RIGHT}", finish_reason="length"),
        completion(f"Perhaps:\n```python\n{ALSO_RIGHT}\n```\nWait, no", finish_reason="length"),
        completion(RIGHT, finish_reason="content_filter"),
        completion(""),
    ]
    model = load_model("openai:m", base_url=serve(lambda _: answers.pop(0)).url, concurrency=1)
    result = run(model, n=4, early_stopping=False)
    assert result.verdict == "abstain"
    assert [sample.status for sample in result.samples] == ["invalid"] * 4
    for number, word in [(0, "--max-tokens"), (2, "refused"), (3, "empty")]:
        assert word in result.samples[number].detail


def test_a_reply_that_ends_for_an_unknown_reason_does_not_vote(serve):  # noqa: F811
    server = serve(lambda call: completion(f"{RIGHT}  # {call.body['seed']}", finish_reason="abort"))
    assert "did not say" in run(load_model("openai:m", base_url=server.url), n=3).reason


def test_a_model_that_spends_its_tokens_on_thinking_is_asked_no_more(serve):  # noqa: F811
    server = serve(lambda call: completion(f"<think>{RIGHT}  # {call.body['seed']}", finish_reason="length"))
    for _ in range(2):
        result = run(load_model("openai:m", base_url=server.url))
        assert (result.verdict, len(server.calls)) == ("abstain", 3)
        assert "while thinking" in result.reason


def test_mutual_information_tells_a_copying_model_from_a_firm_one():
    def second_round(answer):
        first = model_of(RIGHT, WRONG)
        return lambda prompt: answer(prompt) if "One answer" in prompt else first(prompt)

    copying = run(second_round(lambda prompt: RIGHT if RIGHT in prompt else WRONG), n=4, mutual_information=True)
    firm = run(second_round(lambda _: ALSO_RIGHT), n=4, mutual_information=True)
    assert (copying.mutual_information, firm.mutual_information) == pytest.approx((math.log(2), 0))
    assert len(firm.samples) == 4


def test_an_answer_that_is_not_text_is_not_taken_for_no_answer():
    with pytest.raises(InputError, match="as text"):
        run(model_of(RIGHT, WRONG), n=2, ask=lambda _: 0)


def test_a_server_s_words_cannot_steer_the_terminal(serve, caplog):  # noqa: F811
    def respond(call):
        return (418, "\x1b[2Jgone") if "Do not solve" in call.prompt else completion(f"{RIGHT} # {call.body['seed']}")

    assert run("openai:m", base_url=serve(respond).url).verdict == "accept"
    assert r"\x1b[2Jgone" in caplog.text


def test_demonstrations_reach_the_prompt(tmp_path):
    (tmp_path / "pool.jsonl").write_text(
        '{"prompt": "Give the negated value of n.", "code": "def negate(n): return -n"}'
    )
    model = model_of(RIGHT)
    run(model, demos=tmp_path / "pool.jsonl", n=2)
    assert "def negate" in model.prompts[0]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"n": 0}, "number of samples"),
        ({"n": 2.5}, "whole number"),
        ({"requires": "n >"}, "not a Python expression"),
        ({"compare": "a =="}, "not a Python expression"),
        ({"project": "absent"}, "not a folder"),
        ({"demos": [("a task", "its code")]}, "pool"),
        ({"prompt": " \n"}, "empty"),
        ({"prompt": "x" * 10**6}, "limit"),
        ({"entry_point": "size", "starter_code": "def size(n):", "examples": ["size(1) is big"]}, "example"),
    ],
)
def test_bad_input_is_refused_before_anything_is_bought(options, words):
    model = model_of(RIGHT)
    with pytest.raises(InputError, match=words):
        solve(**{"prompt": PROMPT, "model": load_model(model), **options})
    assert not model.prompts
