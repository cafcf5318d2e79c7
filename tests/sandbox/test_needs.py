"""Which programs get a world."""

import pytest

from samewise.sandbox.needs import needs_of
from samewise.worker.loading import LEETCODE_PREAMBLE


@pytest.mark.parametrize(
    ("source", "needs_world"),
    [
        ("print(sum(map(int, input().split())))", False),
        ("import random, io\nprint(io.StringIO('a').read())", False),
        ("print(randint(1, 6))", True),
        ("import random as r\nprint(r.choice('ab'))", True),
        ("from random import shuffle as mix\nmix([])", True),
        ("print(date.today())", True),
        ("print(io.FileIO('a').read())", True),
        ("print(open('a').read())", True),
        ("import os", True),
    ],
)
def test_a_module_that_is_only_imported_needs_none(source, needs_world):
    assert needs_of(LEETCODE_PREAMBLE, source)[1] == needs_world
