"""Draws from one distribution are alike, and draws from another range or shape are not."""

import json
from random import Random

import pytest

from samewise.core.draws import are_alike
from samewise.worker.flattening import encode

MAKERS = {
    "die": lambda rng: [rng.randint(1, 6) for _ in range(12)],
    "wider die": lambda rng: [rng.randint(1, 7) for _ in range(12)],
    "more throws": lambda rng: [rng.randint(1, 6) for _ in range(13)],
    "sorted throws": lambda rng: sorted(rng.randint(1, 6) for _ in range(12)),
    "coin": lambda rng: rng.random() < 0.5,
    "rows": lambda rng: [{"x": rng.gauss(), "name": rng.choice("abc")} for _ in range(rng.randint(1, 5))],
    "letters": lambda rng: "".join(rng.choices("abcdef", k=8)),
    "letters and digits": lambda rng: "".join(rng.choices("abc123", k=8)),
}


def draws(name, seed):
    rng = Random(seed)
    return json.dumps([("value", encode(MAKERS[name](rng)), []) for _ in range(32)])


@pytest.mark.parametrize("name", MAKERS)
def test_only_one_distribution_is_alike(name):
    assert all(are_alike(draws(name, seed), draws(name, -seed - 100), frozenset()) for seed in range(25))
    assert [other for other in MAKERS if are_alike(draws(name, 0), draws(other, 1), frozenset())] == [name]


@pytest.mark.parametrize("text", ["", "[]", "[[1]]", "{}", '[["value", 1, 2]]', "[" * 10**5])
def test_forged_draws_are_like_nothing(text):
    assert not are_alike(text, text, frozenset())
