import pytest

from samewise.core.comparison import Rules
from samewise.statements.leniency import comparison_rules, describe_rules


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("You may return the answer in any order.", Rules(any_order=True)),
        ("The order of the results does not matter.", Rules(any_order=True)),
        ("Return the least cost, if you can apply the operations in any order.", Rules()),
        ("If there are multiple answers, print any of them.", Rules(several_answers=True)),
        ("Return true if any of them is even.", Rules()),
        ("The absolute error may be at most 10^{-6}.", Rules(relative=2e-6, absolute=2e-6)),
        ("Answers within 0.001 of ours are accepted.", Rules(relative=2e-3, absolute=2e-3)),
        ("Each x is at least 1e-3.", Rules()),
    ],
)
def test_what_a_statement_allows(prompt, expected):
    assert comparison_rules(prompt, script=False) == expected


@pytest.mark.parametrize(
    "prompt",
    [
        "Return all pairs that sum to k, in any order.",
        "Return the divisors of the given number in any order.",
        "Given a list in sorted order, return its repeated items in any order.",
        "Note that the returned array may be in any order.",
        "Return the common items. Order does not matter.",
        "Return the common items (order doesn't matter).",
        "Find the anagrams. They may be in any order.",
        "You can print the lines in\nany order.",
        "The order in which you return them is not important.",
    ],
)
def test_any_order_said_of_the_answer_counts(prompt):
    assert comparison_rules(prompt, script=False).any_order


@pytest.mark.parametrize(
    "prompt",
    [
        "Given a list of integers in any order, return it sorted ascending.",
        "The list may be in any order. Return its running totals.",
        "Return the events by time; they may arrive in any order.",
        "Return the merged intervals, which are given in no particular order.",
        "The order of the input does not matter.",
        "You get some names. Order does not matter. Return them sorted by length.",
        "Return the words that contain the letters in any order.",
        "Return True if both hold the same items, in any order.",
        "Return the pairs (a, b). The order of a and b does not matter.",
    ],
)
def test_any_order_said_of_anything_else_does_not(prompt):
    assert not comparison_rules(prompt, script=False).any_order


def test_only_what_was_loosened_is_described():
    assert describe_rules(comparison_rules("Add them.", script=False)) == ()
    order, tolerance = describe_rules(comparison_rules("Return the roots in any order, within 1e-3.", script=False))
    assert "any order" in order
    assert "0.002" in tolerance
