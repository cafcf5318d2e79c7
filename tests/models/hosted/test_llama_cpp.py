"""Against a real server, which has two slots."""

import pytest

import samewise.api.solve
from samewise.core.errors import ModelError
from samewise.core.problem import Problem
from samewise.models.loading import load_model
from samewise.models.protocol import Decoding
from tests.models.drawing import draw

ADD = Problem(prompt="Add two numbers.", entry_point="add", starter_code="def add(a, b):")


@pytest.mark.parametrize("chat", [True, False])
def test_more_samples_than_slots_come_with_log_probabilities(llama_url, chat):
    model = load_model("openai:m", base_url=llama_url, chat=chat, cache=False)
    replies = draw(ADD, model, 3, Decoding(max_tokens=3))
    assert [(reply.n_tokens, reply.finish) for reply in replies] == [(3, "cut_off")] * 3
    assert all(reply.logprob < 0 and reply.prompt_tokens > 10 for reply in replies)


def test_a_prompt_beyond_the_context_is_an_error_in_the_servers_words(llama_url):
    with pytest.raises(ModelError, match="context"):
        draw(Problem(prompt="word " * 3000), load_model("openai:m", base_url=llama_url, cache=False), 2)


def test_solve_finds_a_program_and_a_rerun_is_free(llama_url, tmp_path):
    def solve():
        return samewise.api.solve.solve(
            ADD.prompt,
            "openai:m",
            starter_code=ADD.starter_code,
            examples=["add(1, 2) == 3"],
            n=3,
            max_tokens=40,
            propose_inputs=False,
            base_url=llama_url,
            cache=tmp_path,
            effort="quick",
        )

    first, again = solve(), solve()
    assert "a + b" in first.code
    assert again.samples == first.samples
    assert (again.tokens.prompt, again.tokens.reply) == (0, 0)
    assert again.tokens.cached == first.tokens.prompt + first.tokens.reply > 0
