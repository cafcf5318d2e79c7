from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from samewise.core.observation import FAILED, RAISED, UNKNOWN, Observation, Summary
from samewise.scoring.calibration_file import shipped
from samewise.scoring.evidence import PIECES, gather_evidence
from samewise.scoring.verdict import best, rate

rows = st.lists(st.tuples(*[st.sampled_from([0, 0, 0, 1, 2, FAILED, UNKNOWN, RAISED])] * 4), min_size=1, max_size=6)


def observed(*labels, chances=(1, 1, 1, 1)):
    programs = tuple(
        Summary(samples=(number,), labels=row, status="ok", answers=(2, 2), cluster=labels.index(row), returns="int")
        for number, row in enumerate(labels)
    )
    return Observation(programs=programs, samples=len(labels), chances=chances)


def test_the_shipped_model_weighs_every_piece_in_its_direction():
    weights = shipped().weights
    assert weights.keys() == PIECES.keys()
    assert all(weights[name] * piece.direction >= 0 for name, piece in PIECES.items())
    assert weights["too_slow"] < weights["others_too_slow"]


@given(rows)
def test_ratings_are_probabilities_and_do_not_depend_on_order(labels):
    forwards, backwards = (rate(observed(*each), shipped()) for each in (labels, labels[::-1]))
    for one, other in zip(forwards, backwards[::-1], strict=True):
        assert 0 <= one.confidence <= 1
        assert 0 <= one.agreement <= 1
        assert abs(one.confidence - other.confidence) < 1e-4
    assert all(evidence.keys() <= PIECES.keys() for evidence in gather_evidence(observed(*labels)))


def test_more_agreeing_samples_give_more_confidence():
    confidences = [rate(observed(*[(0, 0, 0, 0)] * count), shipped())[0].confidence for count in (1, 2, 5, 20)]
    assert confidences == sorted(set(confidences))


def test_a_difference_on_a_doubtful_input_costs_less():
    labels = [(0, 0, 0, 0)] * 3 + [(0, 0, 0, 1)]
    sure, doubtful = (rate(observed(*labels, chances=(1, 1, 1, last)), shipped())[3] for last in (1, 0.2))
    assert sure.confidence < doubtful.confidence
    assert sure.agreement < doubtful.agreement


def test_programs_that_fail_an_example_do_not_vouch_for_one_that_passes():
    observation = observed(*[(0, 0, 0, 0)] * 4)
    failing = [replace(each, status="fails_example", examples_failed=1) for each in observation.programs[1:]]
    spoilt = replace(observation, programs=(observation.programs[0], *failing))
    assert rate(spoilt, shipped())[0].confidence < rate(observation, shipped())[0].confidence
    assert best(spoilt, rate(spoilt, shipped())) == 0
