"""Drives the fuzzers' targets with a few seeded changes to their seeds, which needs no atheris."""

import re
import runpy
from pathlib import Path
from random import Random

import pytest

from samewise.core.domain import Format
from samewise.inputs.formats import is_well_formed, simpler_texts

FUZZ = runpy.run_path(str(Path(__file__).parent.parent / "fuzz" / "targets.py"))
WORDS = FUZZ["words"]()

FOUND = [
    ("replies", "\x1e\x1edef f(x):\n    return x" + "['a']" * 1500),
    ("constraints", "n: int\x1eConstraints:\n2^4000 <= n <= 2^4090\nn is prime."),
    ("constraints", "s: str\x1eConstraints:\n" + "s consists of a to \U00020000.\n" * 80),
    ("annotations", "list[Annotated]"),
    ("annotations", "DataFrame[date]"),
    ("annotations", "DataFrame[dict(a)]"),
    ("annotations", "DataFrame[dict(a=int) * 2]"),
    ("annotations", "frozenset[TreeNode] | date"),
    ("annotations", "dict[list[int], int]"),
    ("tests", "class TestA:\n    def test_a(self):\n        self = Box(3)\n        assert f(self)"),
]


def test_a_document_is_not_shrunk_to_one_of_its_broken_lines():
    html = Format("html")
    assert all(is_well_formed(html, each) for each in simpler_texts(html, "<ul><li>\none</li></ul>"))


def changed(text, rng):
    tokens = re.findall(r"\w+|\W", text)
    for _ in range(rng.randint(1, 4)):
        place, other = rng.randrange(len(tokens) + 1), rng.randrange(len(tokens) + 1)
        copied = tokens[other : other + rng.randint(1, 8)]
        tokens[place : place + rng.randint(0, 2)] = rng.choice([[], [rng.choice(WORDS)], copied, copied * 20])
    return "".join(tokens)


@pytest.mark.parametrize("target", FUZZ["TARGETS"])
def test_changed_seeds(target):
    rng, seeds = Random(0), FUZZ["seeds"](target)
    for text in [*seeds, *(changed(rng.choice(seeds), rng) for _ in range(150))]:
        FUZZ["TARGETS"][target](text)


@pytest.mark.parametrize(("target", "text"), FOUND, ids=range(len(FOUND)))
def test_what_once_crashed_or_hung(target, text):
    FUZZ["TARGETS"][target](text)
