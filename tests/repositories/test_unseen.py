import pytest

from samewise.repositories.calling import shared_interface
from samewise.repositories.changes import Pair
from samewise.repositories.modules import Module
from samewise.repositories.unseen import unseen_change

METHOD = "\n def m(self): return self.used"


def unseen(template, old="1", new="2"):
    before, after = (Module("a.py", template.format(each).encode()) for each in (old, new))
    return unseen_change(Pair("f", before, after), shared_interface("f", before, after))


@pytest.mark.parametrize(
    ("template", "words"),
    [
        ("def f(*xs): return sum(xs[:{}])", "*xs"),
        ("def f(**options): return options.get('a', {})", "**options"),
        ("n = 0\ndef f():\n global n\n n += {}", "module's n"),
        ("LOG = []\ndef f(): LOG.append({})", "module's LOG"),
        ("class f(Base{}):" + METHOD, "bases"),
        ("class f:\n LIMIT = {}" + METHOD, "uses LIMIT"),
    ],
)
def test_a_change_that_no_call_shows_is_named(template, words):
    assert words in unseen(template)


@pytest.mark.parametrize(
    "template",
    [
        "def f(x, **ignored): return {}",
        "MEMO = dict()\ndef f(x):\n MEMO[x] = {}\n return MEMO[x]",
        "import random\nxs = []\ndef f(xs):\n random.seed(0)\n xs.append({})",
        "class f:\n used = {}" + METHOD,
        "class f:\n def __init__(self): self.used = self._spare = {}" + METHOD,
        "class f:\n other: Type{}" + METHOD,
    ],
)
def test_a_change_that_calls_show_is_left_to_them(template):
    assert unseen(template) is None
