"""Bounds that stand in prose, and the like words that are no bounds."""

import random

import pytest

import samewise
from samewise.core.program import Example, Interface, Parameter
from samewise.inputs.declared import declared_domain
from samewise.inputs.description import describe
from samewise.inputs.membership import contains
from samewise.statements.constraints import refine

N, XS, S, WORDS = "n: int", "xs: list[int]", "s: str", "details: list[str]"


def read(signature, prompt, *examples):
    parameters = tuple(Parameter(*map(str.strip, part.split(":"))) for part in signature.split(";"))
    interface, shown = Interface("function", "f", parameters), [Example(args) for args in examples]
    return refine(declared_domain(interface, shown), prompt, interface, shown)


@pytest.mark.parametrize(
    "prompt",
    [
        "Halve n.\n2 <= n <= 1000\nf(5) == 2",
        "Halve n\nn >= 2 and n <= 1000",
        "Return the n-th prime, where 2 <= n <= 10**3.",
        "Return True if n is prime, where `2 <= n <= 1_000`.",
        "Return the n-th prime for 2 ≤ n ≤ 1,000.",
        "Given an integer n (1 < n <= 1e3), return its square.",
        r"Square $n$, with $2 \le n \le 10^{3}$.",
        "Square it. n is between 2 and 1000 inclusive.",
        "Square it. n is an integer from two to a thousand.",
        "Square it. The number is at least 2 and at most 1000.",
        "Square it. You may assume that n is in the range [2, 1001).",
        "Given an integer between 2 and 1000, square it.",
        "Square it. n is greater than 1. n never exceeds 1000.",
        "Square it.\n\nArgs:\n    n (int): the side of the square, from 2 to 1000.",
        "Write f(n) for an integer n between 2 and 1000.",
        "Square n, which is in 2..1000.",
        "It must handle n up to 1000. f(n) is only called with n >= 2.",
        "Square it.\n\n:param n: 2 <= n <= 1000",
        "Square it.\n\nExample:\nf(3) == 9\n\nn ranges from 2 to 1000.",
        "Square it.\n\nInput: n, an integer with 2 <= n <= 1000\nOutput: its square",
        "Square it.\nConstraints: 2 <= n <= 1000\nf(3) == 9\n>>> f(4)\n16",
    ],
)
def test_a_range_counts_wherever_it_stands(prompt):
    domain = read(N, prompt)
    assert describe(domain) == ("n: integer from 2 to 1000 (stated)",)
    assert domain.bounded


@pytest.mark.parametrize(
    ("signature", "prompt", "inside", "outside"),
    [
        (XS, "Sum it. xs has at most three items.", [([9] * 3,)], [([1] * 4,)]),
        (XS, "Sum it.\nConstraints:\nxs has at most 300 elements.", [([99] * 300,)], [([1] * 301,)]),
        (XS, "Return the median of a list of up to 3 integers.", [([9] * 3,)], [([1] * 4,)]),
        (XS, "The length of the list is between 1 and 2.", [([7],)], [([],), ([1] * 3,)]),
        (XS, "The elements of xs are between -5 and 5.", [([-5] * 9,)], [([6],)]),
        (XS, "Sum xs, where 1 <= len(xs) <= 2 and 0 <= xs[i] <= 9.", [([9],)], [([],), ([10],)]),
        (XS, "The list is never empty and has at most 20 items.", [([9] * 20,)], [([],), ([1] * 21,)]),
        (XS, "xs can have up to 2 items, each between 1 and 9.", [([9, 9],)], [([0],), ([1] * 3,)]),
        (XS, "There are at most 2 numbers in xs.", [([9, 9],)], [([1] * 3,)]),
        (XS, "It should work on lists of up to 2 elements.", [([9, 9],)], [([1] * 3,)]),
        (N, "n is a positive integer no greater than 9.", [(1,), (9,)], [(0,), (10,)]),
        (N, "n is non-negative and at most 9.", [(0,), (9,)], [(-1,), (10,)]),
        (WORDS, "You are given a list of strings details, each of length 3.", [(["abc"],)], [(["ab"] * 3,)]),
        (WORDS, "Each passenger is described by a string of length 3.", [(["abc"],)], [(["ab"] * 3,)]),
        (WORDS, "Each entry of details is a 3-character string.", [(["abc"],)], [(["ab"] * 3,)]),
        (f"{XS}; k: int", "Rotate it. k is at most the length of xs.", [([1], 1)], [([1], 2)]),
        ("a: int; b: int", "Add them. a and b are between 1 and 9.", [(1, 9)], [(0, 1), (1, 10)]),
        ("a: int; b: int", "Add them.\n1 <= a, b <= 9", [(1, 9)], [(0, 1), (1, 10)]),
        (S, "Given a string of length 3, reverse it.", [("abc",)], [("ab",)]),
        (S, "Reverse it. s is no longer than 2 characters.", [("ab",)], [("abc",)]),
        (WORDS, "`details` is a list of 3-character strings.", [(["abc"] * 5,)], [(["ab"],)]),
        (WORDS, "Count them. Each string is exactly 3 characters long.", [(["abc"],)], [(["ab"],)]),
        (WORDS, "You get details, a list of strings of length 3.", [(["abc"],)], [(["ab"] * 3,)]),
    ],
)
def test_lengths_and_items_are_bounded_in_words(signature, prompt, inside, outside):
    domain = read(signature, prompt)
    assert [args for args in inside + outside if contains(domain, args)] == inside
    assert not domain.unread


@pytest.mark.parametrize(
    ("signature", "prompt"),
    [
        (N, "Return -1 if n < 0."),
        (N, "For n < 2, return n."),
        (N, "F(n) = F(n-1) + F(n-2) for n > 1."),
        (N, "Return 'teen' for 13 <= n <= 19."),
        (N, "Name it:\n0 <= n < 10: small\nn >= 10 -> large"),
        (N, "Tell whether n is positive."),
        (N, "Return 'low' for n up to 9."),
        (N, "Clamp n between 0 and 9."),
        (N, "Return an integer between 1 and 6."),
        (N, "Count the primes less than 100."),
        (N, "n must be between 1 and 10, otherwise raise ValueError."),
        (N, "Convert n, where 1 <= n <= 3999. Raise ValueError if it is out of range."),
        (N, "It is a leap year if:\n- n > 1582\n- n is at most 9999"),
        (N, "Returns:\n    An integer.\n    The number is between 0 and 9."),
        (N, 'def g(n):\n    """n is at most 5."""\n    return n\n\ndef f(n):\n    """Double it."""'),
        (XS, "Count the items where xs[i] > 0."),
        (XS, "Numbers greater than 10 are doubled."),
        (XS, "Return a list of at most 3 items."),
        (XS, "Split xs into chunks of at most 3 items."),
        (XS, "Find the longest subarray of an array with length at most 3."),
        (S, "Check the password. s must have at least 8 characters."),
        (S, "A strong string has at least 8 characters."),
        (S, "Truncate s to at most 10 characters."),
        (WORDS, "Keep the strings of length 3."),
    ],
)
def test_a_case_a_rule_or_an_answer_is_no_bound(signature, prompt):
    assert read(signature, prompt) == read(signature, "")


@pytest.mark.parametrize("promise", ["xs has at most 3 peaks", "1 <= q <= 100", "The list has at least 2 odd items"])
def test_a_bound_that_is_not_understood_is_listed(promise):
    assert read(XS, f"Sum it.\n{promise}.").unread == (promise,)


def test_a_bound_that_an_example_breaks_is_dropped_and_listed():
    domain = read(N, "n is at most 5. n is at least 1.", (7,))
    assert describe(domain) == ("n: integer at least 1 (stated)", "not understood: n is at most 5")


def test_no_jumble_of_these_words_shuts_out_an_example():
    rng = random.Random(0)
    words = (
        "n xs the list is has of at most|between|and|1|7|<=|where|,|(|)|.|items|length|each|a|given|to|:|\n".replace(
            " ", "|"
        )
    )
    for _ in range(400):
        prompt = " ".join(rng.choices(words.split("|"), k=12))
        assert contains(read(f"{N}; {XS}", prompt, (3, [2, 4])), (3, [2, 4])), prompt


@pytest.mark.parametrize("example", ["", '\ncount(["5550001111F6104", "5550002222M6011"]) == 1'])
def test_records_of_a_stated_width_are_not_split_on_a_shorter_one(example):
    prompt = (
        "`details` is a list of 15-character strings (ten of phone number, one of gender, two of age, two of seat), "
        "and the answer is how many ages exceed 60."
    )
    bodies = [f"sum(int(s[{part}]) > 60 for s in details)" for part in ("11:13", "-4:-2", "11:-2")]
    result = samewise.check([f"def count(details): return {body}" for body in bodies], prompt=prompt + example)
    assert result.scores.clusters == 1
    assert any(line.startswith("not understood: details is") for line in result.explanation.domain)


@pytest.mark.parametrize("items", ["", " Its items are between 0 and 10^6."])
def test_a_search_for_a_repeat_is_timed_on_a_list_without_one(items):
    programs = ["def dup(xs): return any(xs.count(x) > 1 for x in xs)", "def dup(xs): return len(set(xs)) < len(xs)"]
    prompt = f"Is any repeated? xs has up to a million items.{items}\ndup([1, 1]) == True"
    assert [each.status for each in samewise.check(programs, prompt=prompt).samples] == ["too_slow", "ok"]
