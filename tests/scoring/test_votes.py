from hypothesis import given
from hypothesis import strategies as st

from samewise.core.observation import Observation, Summary, Vote
from samewise.scoring.votes import shifted, vote_shifts


def shifts(*rows):
    programs = (Summary(samples=(at,), labels=(), status="ok", votes=tuple(row)) for at, row in enumerate(rows))
    votes = tuple(Vote(at, 1) for at in range(len(rows[0])))
    return vote_shifts(Observation(programs=tuple(programs), samples=len(rows), chances=(), votes=votes))


def test_an_assertion_that_no_sample_passes_costs_nothing():
    assert shifts([-1, -1], [-1, -1]) == [0, 0]


def test_an_assertion_weighs_more_when_more_samples_bear_it_out():
    common, _, _, rare = shifts([1, -1], [1, -1], [1, -1], [-1, 1])
    assert common > rare


def test_a_program_that_could_not_be_run_on_them_neither_gains_nor_loses():
    assert shifts([1, 1], [0, 0])[1] == 0


@given(st.lists(st.lists(st.sampled_from([1, -1]), min_size=5, max_size=5), min_size=1, max_size=5))
def test_passing_more_of_them_is_never_worse(rows):
    *others, perfect = shifts(*rows, [1] * 5)
    assert all(each <= perfect for each in others)
    assert all(0 < shifted(0.5, each) < 1 for each in others)
