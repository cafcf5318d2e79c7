from types import SimpleNamespace

import pytest

from samewise.core.problem import Problem
from samewise.models.protocol import Decoding
from samewise.solving.prompts import build_prompt

SOLVED = [("The best.", "def best(): pass"), ("The next.", "def next(): pass"), ("The last.", "def last(): pass")]
STUB = 'def f(x):\n    """Double x."""'


def whole(prompt):
    return "".join(message.content for message in prompt.messages) + prompt.text + prompt.lead


def build(problem, chat, room=lambda text: True, **options):
    model = SimpleNamespace(chat=chat, fits=lambda prompt, _: room(whole(prompt)))
    return build_prompt(problem, model, Decoding(), **options)


@pytest.mark.parametrize("chat", [True, False])
def test_the_worst_demonstrations_are_dropped_whole_and_the_best_stands_last(chat):
    text = whole(build(Problem(prompt="Mine."), chat, lambda text: text.count("def ") <= 2, demonstrations=SOLVED))
    assert "last" not in text
    assert text.index("The next.") < text.index("def next") < text.index("The best.") < text.index("Mine.")
    assert "def " not in whole(build(Problem(prompt="Mine."), chat, lambda text: False, demonstrations=SOLVED))


@pytest.mark.parametrize(
    "problem",
    [
        Problem(prompt=STUB + "\n"),
        Problem(prompt='\n    """Double x."""\n', starter_code="def f(x):\n"),
        Problem(starter_code=STUB),
    ],
)
def test_a_statement_that_is_code_is_continued(problem):
    assert whole(build(problem, chat=False)) == STUB
    assert f"```python\n{STUB}\n```" in whole(build(problem, chat=True))


@pytest.mark.parametrize("chat", [True, False])
def test_the_model_sees_what_the_user_knows_and_the_earlier_answer(chat):
    problem = Problem(prompt="Mine.", entry_point="double", examples=("double(1) == 2",), requires="x > 0")
    text = whole(build(problem, chat, earlier="EARLIER"))
    assert all(part in text for part in ("double(1) == 2", "x > 0"))
    assert text.index("Mine.") < text.index("EARLIER")
