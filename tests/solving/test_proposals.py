import pytest

from samewise.core.problem import Problem
from samewise.core.program import Interface, Parameter
from samewise.core.settings import Settings
from samewise.models.loading import load_model
from samewise.models.protocol import Decoding
from samewise.solving.panel import Panel
from samewise.solving.proposals import MOST_INPUTS, propose_inputs

ONE = Interface("function", "f", (Parameter("xs"),))
TWO = Interface("function", "f", (Parameter("a"), Parameter("b")))


def proposed(reply, interface=ONE):
    panel = Panel([load_model(reply if callable(reply) else lambda _: reply)], Decoding(), 0)
    return propose_inputs(panel, Problem(prompt="A task."), interface, Settings())


def test_inputs_of_the_right_form_are_kept_once():
    reply = "Sure!\n```python\ndef inputs():\n    yield from [(1, 2), (1, 2), (1,), 3, ('x' * 99999, 1)]\n```"
    assert proposed(reply, TWO) == ((1, 2),)
    assert proposed("def inputs():\n    return ['1 2', 3]", Interface("script")) == (("1 2\n",),)


def test_what_came_before_a_crash_is_kept_as_it_was():
    assert proposed("def inputs():\n    xs = [1]\n    yield xs\n    xs.pop()\n    yield (xs,)\n    1 / 0") == (
        ([1],),
        ([],),
    )


def test_an_endless_generator_is_cut_short_and_a_random_one_is_seeded():
    reply = "import random\ndef inputs():\n    while True:\n        yield random.random()"
    assert len(proposed(reply)) == MOST_INPUTS
    assert proposed(reply) == proposed(reply)


@pytest.mark.parametrize("reply", ["", "I cannot.", "def inputs(:", "def inputs():\n    return 3", int])
def test_a_useless_reply_gives_nothing(reply):
    assert proposed(reply) == ()


def test_the_generator_is_confined(tmp_path):
    target = tmp_path / "written"
    assert proposed(f"def inputs():\n    open({str(target)!r}, 'w').close()\n    yield 1") == ()
    assert not target.exists()
