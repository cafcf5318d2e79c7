from types import SimpleNamespace

import pytest

from samewise.core.problem import Problem
from samewise.demonstrations.protocol import Demonstration
from samewise.models.ending import reply_end
from samewise.models.protocol import Decoding, Prompt
from samewise.solving.prompts import build_prompt

SOLVED = [Demonstration(f"The {name}.", f"def {name}(): pass") for name in ("best", "next", "last")]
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


OF_A_PROJECT = [
    Demonstration('def a():\n    """A."""', 'def a():\n    """A."""\n    return h()', "import re\nfrom best import h"),
    Demonstration('def b():\n    """B."""', 'def b():\n    """B."""\n    return h()', "import re\nfrom other import h"),
]


def test_a_base_model_sees_a_projects_functions_as_one_module_and_writes_one_more():
    prompt = build(Problem(prompt=STUB), chat=False, demonstrations=OF_A_PROJECT)
    assert whole(prompt) == "\n\n\n".join([OF_A_PROJECT[0].imports, OF_A_PROJECT[1].code, OF_A_PROJECT[0].code, STUB])
    assert reply_end(prompt, "\n    return h(x)\n\ndef more():") == len("\n    return h(x)\n")
    assert build(Problem(prompt="In words."), chat=False, demonstrations=OF_A_PROJECT).lead == "def"


def test_a_chat_model_sees_each_of_them_completed_with_its_imports():
    asked, answer, *_ = build(Problem(prompt=STUB), chat=True, demonstrations=OF_A_PROJECT[:1]).messages
    assert asked.content.startswith(f"Complete this code:\n```python\n{OF_A_PROJECT[0].statement}\n```")
    assert answer.content == f"```python\n{OF_A_PROJECT[0].imports}\n\n\n{OF_A_PROJECT[0].code}\n```"


def test_a_pools_pairs_keep_the_prompt_under_which_their_replies_are_cached():
    prompt = build(Problem(prompt="Mine."), chat=False, demonstrations=[Demonstration("Theirs.", "import re\nf = 1")])
    assert prompt == Prompt(text='"""\nTheirs.\n"""\nimport re\nf = 1\n\n\n"""\nMine.\n"""\n', stop=('\n"""', "\n```"))
