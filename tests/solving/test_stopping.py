import pytest

from samewise.core.result import Result, SampleResult, Scores
from samewise.solving.stopping import first_draw, is_settled, next_draw


def result_of(clusters, confidence):
    """A letter is a sample's cluster. Capitals are sound, and small letters fail an example."""
    samples = [
        SampleResult(
            cluster=ord(letter), confidence=0, agreement=0, status="ok" if letter.isupper() else "fails_example"
        )
        for letter in clusters
    ]
    return Result(
        verdict="accept" if confidence >= 0.9 else "abstain",
        reason="",
        chosen=0,
        confidence=confidence,
        samples=tuple(samples),
        scores=Scores(entropy=0, clusters=0, entropy_printed=0),
    )


@pytest.mark.parametrize(
    ("clusters", "confidence", "settled"),
    [
        ("AAB", 0.95, True),
        ("AAA", 0.88, False),
        ("AAA", 0.6, True),
        ("AAB", 0.6, False),
        ("AAAAB", 0.6, True),
        ("AAAxx", 0.6, True),
        ("Axx", 0.3, False),
        ("xxx", 0.0, True),
        ("xyz", 0.0, False),
        ("xxxxy", 0.0, True),
    ],
)
def test_when_more_samples_could_matter(clusters, confidence, settled):
    assert is_settled(result_of(clusters, confidence), 0.9) == settled


def test_every_model_is_heard_and_judging_stays_linear():
    assert first_draw(4) >= 2 * 4
    totals = [first_draw(1)]
    while totals[-1] < 1000:
        totals.append(totals[-1] + next_draw(totals[-1]))
    assert totals[:4] == [3, 5, 7, 10]
    assert sum(totals) < 4 * totals[-1]
