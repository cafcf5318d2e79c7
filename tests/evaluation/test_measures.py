import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.stats import pearsonr
from sklearn.metrics import roc_auc_score

from samewise.evaluation import measures
from samewise.evaluation.bootstrap import Bootstrap
from samewise.evaluation.saved import Estimate


@settings(max_examples=40)
@given(st.lists(st.tuples(st.integers(0, 4), st.booleans(), st.integers(0, 3)), min_size=4))
def test_weights_do_what_repeating_the_rows_would(rows):
    scores, passed, weights = map(np.array, zip(*rows, strict=True))
    x, y = np.repeat(scores, weights), np.repeat(passed, weights)
    assume(len(set(x)) > 1 and len(set(y)) > 1)
    assert measures.auroc(scores, passed)(weights) == pytest.approx(roc_auc_score(y, x))
    assert measures.pearson(scores * 1e-200, passed * 1.0)(weights) == pytest.approx(pearsonr(x, y * 1.0)[0], abs=1e-9)
    r, p = pearsonr(x, y * 1.0)
    assert len(x) == 2 or measures.pearson_p(r, len(x)) == pytest.approx(p, abs=1e-7)


def test_calibration_error_and_reliability_by_hand():
    confidences, passed = np.array([0.1, 0.1, 0.9, 1.0]), np.array([False, True, True, True])
    assert measures.calibration_error(confidences, passed)(np.ones(4)) == pytest.approx((0.8 + 0.1) / 4)
    bins = [(each.confidence, each.passed, each.samples) for each in measures.reliability(confidences, passed)]
    assert bins == [(0.1, 0.5, 2), (0.95, 1.0, 2)]


def test_risk_against_coverage_keeps_ties_together():
    points = measures.risk_coverage(np.array([0.5, 0.9, 0.5, 0.1]), np.array([True, True, False, False]))
    assert [(point.coverage, point.risk) for point in points] == [(0.25, 0), (0.75, 1 / 3), (1, 0.5)]


def test_an_interval_has_the_width_of_theory_and_copies_do_not_narrow_it():
    values = np.random.default_rng(0).normal(size=200)
    alone = Bootstrap(range(200)).estimate(measures.share(values))
    assert alone.high - alone.low == pytest.approx(2 * 1.96 * values.std() / 200**0.5, rel=0.1)
    copied = Bootstrap(np.repeat(range(200), 5)).estimate(measures.share(np.repeat(values, 5)))
    assert (copied.low, copied.high) == pytest.approx((alone.low, alone.high))


def test_what_is_undefined_or_never_varies_claims_no_precision():
    bootstrap = Bootstrap(range(3))
    assert bootstrap.estimate(measures.auroc(np.arange(3.0), np.ones(3, bool))) is None
    assert bootstrap.estimate(measures.pearson(np.full(3, 0.1), np.arange(3.0))) is None
    assert bootstrap.estimate(measures.share(np.zeros(3))) == Estimate(0.0)


def test_a_figure_that_hangs_on_one_problem_has_no_interval():
    scores, passed = np.arange(100.0), np.arange(100) == 70
    assert Bootstrap(range(100)).estimate(measures.auroc(scores, passed)) == Estimate(pytest.approx(70 / 99))


def abstention(scores, correct):
    rows = range(len(scores))
    return measures.abstention(np.array(scores, float), np.array(correct), Bootstrap(rows), rows, 0)


def test_abstention_balances_the_classes_and_tells_the_two_errors_apart():
    # A fifth of the right answers look like the wrong ones, which outnumber them.
    found = abstention([1] * 40 + [0] * 10 + [0] * 450, [True] * 50 + [False] * 450)
    shares = found.accuracy.value, found.false_accepts.value, found.false_abstentions.value
    assert shares == pytest.approx((0.9, 0, 0.1))
    assert found.accuracy.low < 0.9 < found.accuracy.high


def test_abstention_gets_no_credit_for_a_threshold_fitted_to_noise():
    random = np.random.default_rng(0)
    accuracies = [abstention(random.random(30), [True, False] * 15).accuracy.value for _ in range(12)]
    assert np.mean(accuracies) == pytest.approx(0.5, abs=0.05)
    assert abstention([1, 2, 3, 4, 5], [True] + [False] * 4) is None
