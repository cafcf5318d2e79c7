import json
import math
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samewise.core.errors import InputError
from samewise.demonstrations.protocol import SELECTORS
from samewise.demonstrations.rankings import by_bm25, by_chance, concept_order
from samewise.demonstrations.selectors import Source, load_selector
from tests.demonstrations.pools import TWO_TASKS, favouring_own, write_learned

ABOUT_TEXT = "Write a function that repeats each word of a text."
ABOUT_NUMBERS = "Write a function that multiplies a number by nine."


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return Source.read(write_learned(tmp_path_factory.mktemp("learned"), favouring_own))


@pytest.mark.parametrize("name", [name for name in SELECTORS if name != "none"])
def test_every_selector_is_steady_and_never_shows_a_problem_its_own_answer(source, name):
    selector = source.selector(name, shots=100)
    for solved in source.pool[-3:]:
        shown = selector.choose(f"  {solved.prompt.upper()}\nassert f(1)")
        assert solved not in shown
        assert len({each.code for each in shown}) == len(shown) == len(source.pool) - 1
    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(selector.select, [ABOUT_TEXT] * 8)) == {selector.select(ABOUT_TEXT)}


def test_a_known_solution_tells_a_copy_in_other_words(source):
    selector = source.selector("bm25", shots=100)
    codes = [solved.code for solved in selector.choose("Twice as much.", "def f(x):\n    return 2 * x")]
    assert len(codes) == len(source.pool) - 1
    assert "def double(n):\n    return 2 * n" not in codes


def test_none_shows_nothing_and_four_is_the_default(source):
    assert source.selector("none").select(ABOUT_TEXT) == ()
    assert len(load_selector(TWO_TASKS).select(ABOUT_TEXT)) == 4


def test_the_default_uses_concepts_where_they_were_learned_and_else_bm25(source):
    latent, bm25 = (source.selector(name).select(ABOUT_TEXT) for name in ("latent-normalised", "bm25"))
    assert source.selector().select(ABOUT_TEXT) == latent != bm25 == load_selector(TWO_TASKS).select(ABOUT_TEXT)


def test_latent_routes_by_the_statement_and_keeps_the_best_scores(source):
    selector = source.selector("latent", shots=2)
    assert selector.choose(ABOUT_TEXT) == (source.pool[-2], source.pool[-4])
    assert selector.choose(ABOUT_NUMBERS) == (source.pool[-1], source.pool[-3])


def test_bm25_matches_words_and_embeddings_match_meaning(source):
    assert "def no_commas" in source.selector("bm25").choose("Counting the commas.")[0].code
    assert "def half" in source.selector("embeddings").choose("Divide an integer into two equal halves.")[0].code
    assert "def trim" in source.selector("embeddings").choose("Drop leading and trailing whitespace.")[0].code


@given(st.text() | st.sampled_from(['" OR *', "NEAR(a b)", "terms: x AND", "a\0b"]))
def test_bm25_takes_any_statement_as_plain_words(statement):
    assert sorted(by_bm25(["sort near items", "x", ""])(statement)) == [0, 1, 2]


def test_chance_is_even_and_depends_on_the_seed_and_the_statement():
    firsts = Counter(next(iter(by_chance(4, 0)(str(number)))) for number in range(2000))
    assert all(430 < firsts[position] < 570 for position in range(4))
    assert list(by_chance(20, 0)("s")) != list(by_chance(20, 1)("s"))


def test_normalising_sets_a_task_against_the_others():
    logprobs = [(math.log(0.4), math.log(0.6)), (math.log(0.1), math.log(0.01))]
    assert concept_order(logprobs, 0, normalised=False) == [0, 1]
    assert concept_order(logprobs, 0, normalised=True) == [1, 0]
    assert concept_order([(-1, -900), (-1, -2000)], 0, normalised=True) == [1, 0]
    assert concept_order([(-5,), (-1,)], 0, normalised=True) == [1, 0]


@pytest.mark.parametrize(
    ("name", "shots", "message"),
    [("latent", 4, "needs learned concepts"), ("best", 4, "no selector 'best'"), ("bm25", -1, "is -1")],
)
def test_a_bad_choice_is_refused(name, shots, message):
    with pytest.raises(InputError, match=message):
        load_selector(TWO_TASKS, name, shots=shots)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("settings.json", None, "has no settings.json"),
        ("settings.json", json.dumps({"format": 2}), "has format 2"),
        ("scores.json", None, "has not finished"),
        ("scores.json", '{"losses": [', "cannot be read"),
        ("scores.json", json.dumps({"losses": [], "logprobs": [[0, 0]]}), "do not belong together"),
    ],
)
def test_a_damaged_folder_is_refused(tmp_path, file, content, message):
    (write_learned(tmp_path, favouring_own) / file).unlink()
    if content:
        (tmp_path / file).write_text(content)
    with pytest.raises(InputError, match=message):
        load_selector(tmp_path)
