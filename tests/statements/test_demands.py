from dataclasses import replace

import pytest

from samewise.statements.demands import Demands, read_demands


@pytest.mark.parametrize(
    ("prompt", "demand"),
    [
        ("Write ranked(d), which returns the dictionary sorted by value, largest first.", "key_order"),
        ("Sort a dictionary by its keys.", "key_order"),
        ("Count the words into a dict, in order of first appearance.", "key_order"),
        ("Merge them, preserving key order.", "key_order"),
        ("Return a plain dict of the counts.", "exact_types"),
        ("The result has the same type as the input.", "exact_types"),
        ("Return a new list with the item added.", "fresh_objects"),
        ("Make an n by n grid. The rows must be independent.", "fresh_objects"),
        ("Merge two configs. Don\u2019t modify the inputs.", "keeps_arguments"),
        ("Rotate it by k without mutating `xs`.", "keeps_arguments"),
        ("The input list must not be\n    modified.", "keeps_arguments"),
        ("Drop the blanks, and leave the original unchanged.", "keeps_arguments"),
        ("Do not modify the list in place.", "keeps_arguments"),
        ("Reverse the list **in place**.", "in_place"),
        ("Do not return anything, modify nums in-place instead.", "in_place"),
        ("Print each row on a line of its own.", "prints"),
        ("Skip a bad row and log a warning.", "prints"),
        ("Each call returns the next id.", "keeps_state"),
        ("Remember the total across calls.", "keeps_state"),
    ],
)
def test_a_demand_is_read(prompt: str, demand: str) -> None:
    assert replace(read_demands(prompt), outcomes=()) == Demands(**{demand: True})


@pytest.mark.parametrize(
    "prompt",
    [
        "Sort a list of dictionaries by age.",
        "Given a dictionary, return a list of its keys sorted by value.",
        "Delete some items without changing the order of the rest.",
        "Use a dash in place of each space.",
        "Do not print anything.",
        "His rating does not change.",
        "It must keep no state between calls.",
        'def f(x):\n    """\n    >>> print(f(1))\n    2\n    """\n    print(x)',
    ],
)
def test_like_words_demand_nothing(prompt: str) -> None:
    assert read_demands(prompt) == Demands()


@pytest.mark.parametrize(
    ("prompt", "outcomes"),
    [
        ("Raise ValueError if the list is empty.", ("raises ValueError",)),
        ("Raises:\n    KeyError: If the user is unknown.", ("raises KeyError",)),
        ("If it is not found return -1.", ("-1",)),
        ("Return its index, or -1 if there is none.", ("-1",)),
        ("Return the mean, or `None` for an empty list.", ("None",)),
        ("Mean of the paid totals; 0.0 when there are none.", ("0.0",)),
        ("Return true if it is valid, and false otherwise.", ("True", "False")),
        ("If n is 0, return an empty list.", ("[]",)),
        ('When the date is wrong, return "Invalid date".', ("'Invalid date'",)),
        ("Do not raise ValueError if it is empty.", ()),
        ("If x is odd, return 2 * x.", ()),
        ("If it fails, return None, page.", ()),
        ("Check if the result is 24.", ()),
        ("For example, if n is 3, return 6.", ()),
        ("def helper(x):\n    if x: return -1\n    return 0 if x else 1", ()),
    ],
)
def test_outcomes_are_those_given_under_a_condition(prompt: str, outcomes: tuple[str, ...]) -> None:
    assert read_demands(prompt).outcomes == outcomes
