import pytest

from samewise.api.check import check
from samewise.api.solve import solve
from samewise.core.errors import InputError
from samewise.solving.asking import next_query
from tests.api.scripted import model_of

PROMPT = "Write half(n: int), which halves n."
DOWN = "def half(n: int):\n    return n // 2"
UP = "def half(n: int):\n    return (n + 1) // 2"
ODD_AT_ZERO = "def half(n: int):\n    return 99 if n == 0 else n // 2"
EXACT = "def half(n: int):\n    return n / 2"


def as_if(program):
    names = {}
    exec(program, names)
    return lambda query: repr(eval(query.input, names))


def test_an_answer_picks_among_the_programs():
    query = next_query(check([DOWN, UP, DOWN], prompt=PROMPT, effort="quick"))
    assert [option.samples for option in query.options] == [(0, 2), (1,)]
    example = query.example(query.options[1].output)
    assert check([DOWN, UP, DOWN], prompt=PROMPT, examples=[example], effort="quick").chosen == 1
    with pytest.raises(InputError, match="cannot read"):
        query.example("about three")


def test_the_question_is_the_one_that_splits_the_weight_most_evenly():
    query = next_query(check([DOWN, DOWN, ODD_AT_ZERO, UP, UP, UP], prompt=PROMPT, effort="quick"))
    assert sorted(option.samples for option in query.options) == [(0, 1, 2), (3, 4, 5)]


def test_a_failure_is_not_offered_as_a_scripts_output():
    scripts = ["print(input())", "print(1 // (input() == '1'))", "if input() == '1': print(1)"]
    query = next_query(check(scripts, prompt="Read from standard input.", examples=["1 => 1"], effort="quick"))
    assert {option.samples for option in query.options} == {(0,), (2,)}
    assert all(query.example(option.output) for option in query.options)


def test_programs_that_agree_are_put_up_for_confirmation():
    result = check([DOWN, DOWN], prompt=PROMPT, effort="quick", min_confidence=1)
    first = next_query(result)
    assert [option.output for option in first.options] == [as_if(DOWN)(first)]
    assert next_query(result, skip=[first.input]).input != first.input


def test_solve_draws_again_with_the_answer_when_no_sample_fits():
    first, informed = model_of(DOWN, UP), model_of(EXACT)

    def model(prompt):
        return (informed if "must satisfy" in prompt else first)(prompt)

    result = solve(PROMPT, model, n=3, ask=as_if(EXACT), effort="quick")
    assert result.code.strip() == EXACT
    assert result.answers[0] in informed.prompts[0]
    assert [sample.status for sample in result.samples[:3]] == ["fails_example"] * 3


@pytest.mark.parametrize("answer", [None, ""])
def test_without_an_answer_the_verdict_stands(answer):
    asked = []
    result = solve(
        PROMPT,
        model_of(DOWN, UP, ODD_AT_ZERO),
        n=3,
        ask=lambda query: asked.append(query.input) or answer,
        effort="quick",
    )
    assert (result.verdict, result.answers) == ("abstain", ())
    assert len(asked) == len(set(asked)) >= 1
    assert (len(asked) == 1) == (answer is None)
