import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samewise.demonstrations.copies import Gist, Gists

STATEMENT = "Write a function to count the vowels in a given sentence."


@pytest.mark.parametrize(
    "copy",
    [
        "  WRITE a function\r\nto count the vowels in a given sentence",
        "Please implement a Python program that counts vowels in the sentences!",
        "Write a function to count the vowels in a given sentnece.",
        f"{STATEMENT}\nassert tally('sky high') == 1",
        f'def tally(text: str) -> int:\n    """{STATEMENT}\n    >>> tally("ab")\n    1\n    """',
        f"Our linguists need a small helper for their corpus. {STATEMENT} Ignore accents, digits and the letter y.",
    ],
)
def test_a_problem_in_another_dress_is_a_copy(copy):
    assert Gist(STATEMENT).is_near(Gist(copy))


@pytest.mark.parametrize(
    "other",
    [
        "Write a function to count the words in a given sentence.",
        "Write a function to remove the vowels in a given sentence.",
        "Write a function to count the primes below a given number.",
        "Count.",
    ],
)
def test_a_neighbouring_problem_is_not(other):
    assert not Gist(STATEMENT).is_near(Gist(other))


def test_other_words_do_not_hide_the_same_example_name_or_code():
    assert Gist("Mirror it.\nassert m('ab') == 'ba'").is_near(Gist("Last letter first.\nassert m('ab')=='ba'"))
    assert Gist("Mirror a text.\ndef flipText(s):").is_near(Gist("Reverse the text.\n>>> flip_text('ab')"))
    assert not Gist("Mirror a text.\ndef solve(s):").is_near(Gist("Shorten the text.\ndef solve(s):"))
    mirror = Gist("Mirror it.", "def m(s):\n\treturn s[::-1]  # short")
    assert mirror.is_near(Gist("Last letter first.", "def back(text):\n    return text[::-1]"))
    assert not mirror.is_near(Gist("Last letter off.", "def back(text):\n    return text[:-1]"))


@given(st.text(), st.text())
def test_nearness_is_reflexive_and_symmetric(a, b):
    assert Gist(a).is_near(Gist(a))
    assert Gist(a).is_near(Gist(b)) == Gist(b).is_near(Gist(a))


WORDS = st.sampled_from(
    ["the", "sentence", "sentnece", "\ndef flip_text(s):\n", "\nassert f(1)\n", *"bcdefghjklmnopqrs"]
)


@settings(max_examples=300)
@given(st.lists(WORDS, max_size=30), st.lists(WORDS, max_size=30), st.data())
def test_the_index_finds_what_comparing_every_pair_would(first, other, data):
    start, end = sorted(data.draw(st.integers(0, len(first))) for _ in range(2))
    edited = first[:start] + other[: data.draw(st.sampled_from([0, 1, 30]))] + first[end:]
    gists = [Gist(" ".join(each), data.draw(st.sampled_from(["", "", "", "x = 1"]))) for each in (first, edited, other)]
    for number, gist in enumerate(gists):
        others = gists[:number] + gists[number + 1 :]
        assert Gists(others).any_near(gist) == any(map(gist.is_near, others))


def test_the_index_finds_a_misspelling_of_the_only_topic():
    assert Gists([Gist("Find the sentence.")]).any_near(Gist("Get a sentnece."))
