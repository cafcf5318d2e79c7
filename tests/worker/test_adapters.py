import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

import samewise
from samewise.core.comparison import Rules, same_answer
from samewise.core.encoding import decode
from samewise.worker.adapters import Task
from samewise.worker.flattening import Flattener

SALES = pd.Series([3, 1, 2], index=["x", "y", "z"])
X = [[0], [1], [2]]


def same(first, second, statement="Do it."):
    return same_answer(*(decode(Flattener(Task(statement)).encode(each)) for each in (first, second)), Rules())


def chart(draw, **captions):
    axes = plt.Figure().subplots()
    draw(axes)
    axes.set(**captions)
    return axes


# Two ways to make one thing, and then another thing.
TRIOS = {
    "line": (lambda a: a.plot([3, 1]), lambda a: a.plot([0, 1], [3, 1], "r--"), lambda a: a.plot([1, 3])),
    "bars": (
        lambda a: a.bar(SALES.index, SALES),
        lambda a: SALES.sort_values().plot.bar(ax=a),
        lambda a: a.bar(SALES.index[::-1], SALES),
    ),
    "histogram": (lambda a: a.hist(SALES), lambda a: a.hist(SALES, bins=30), lambda a: a.bar([1, 2, 3], [1, 1, 1])),
    "points": (
        lambda a: a.scatter([1, 2], [3, 4]),
        lambda a: a.scatter([2, 1], [4, 3], c="red"),
        lambda a: a.scatter([3, 4], [1, 2]),
    ),
    "pie": (lambda a: a.pie([1, 3]), lambda a: a.pie([6, 2], startangle=90), lambda a: a.pie([1, 2])),
    "grid": (lambda a: a.imshow([[1, 2]]), lambda a: a.pcolormesh([[1, 2]]), lambda a: a.imshow([[2, 1]])),
    "box": (lambda a: a.boxplot(SALES), lambda a: SALES.plot.box(ax=a), lambda a: a.boxplot([1, 2, 9])),
    "curve": tuple(
        lambda a, count=count, wave=wave: a.plot(xs := np.linspace(0, 6.28, count), wave(xs))
        for count, wave in ((100, np.sin), (400, np.sin), (100, np.cos))
    ),
}


@pytest.mark.parametrize("kind", TRIOS)
def test_charts_compare_by_what_they_show(kind):
    one, alike, other = map(chart, TRIOS[kind])
    assert same(one, alike)
    assert same(one.figure, alike.figure)
    assert not same(one, other)
    assert not same(one, alike, statement="") or kind == "grid"


def test_a_caption_counts_where_the_statement_gives_it():
    one, other = (chart(lambda a: a.plot([1]), title=title) for title in ("Sales in 2024", "My chart"))
    assert same(one, other, "Plot the sales.")
    assert not same(one, other, "Plot them, with the title 'Sales in {year}'.")


def test_estimators_compare_by_what_they_have_learnt():
    for make in (LinearRegression, DecisionTreeRegressor, lambda: make_pipeline(StandardScaler(), LinearRegression())):
        assert same(make().fit(X, [1, 2, 4]), make().fit(pd.DataFrame(X, columns=["a"]), [1, 2, 4]))
        assert not same(make().fit(X, [1, 2, 4]), make().fit(X, [1, 2, 5]))


def test_sparse_matrices_compare_by_their_entries():
    with_a_zero = sparse.coo_array(([2, 0], ([0, 1], [1, 0])), shape=(2, 2))
    assert same(with_a_zero, sparse.csr_matrix([[0, 2], [0, 0]]))
    assert not same(with_a_zero, sparse.csr_matrix([[0, 0], [2, 0]]))


def test_a_chart_that_is_drawn_and_not_returned_counts():
    draws = "import matplotlib.pyplot as plt\ndef show(xs: list[int]):\n    plt.{}\n"
    programs = map(draws.format, ("plot(xs)", "plot(xs, 'r')", "plot(sorted(xs))"))
    result = samewise.check(list(programs), prompt="Draw the numbers as a line.", effort="quick")
    assert [sample.cluster for sample in result.samples] == [0, 0, 1]


def test_an_opaque_part_hides_nothing_and_never_agrees():
    pair = "import threading\ndef f(n: int):\n    return {}, threading.Lock()\n"
    [difference] = samewise.diff(pair.format("n"), pair.format("abs(n)"), effort="quick").differences
    assert list(difference.outcomes.values())[1].startswith("(1, opaque())")
    result = samewise.check([pair.format("n"), pair.format("n + 0")], effort="quick")
    assert result.samples[0].cluster != result.samples[1].cluster


def test_a_user_can_add_an_adapter(tmp_path):
    (tmp_path / "gauges.py").write_text("class Gauge:\n    def __init__(self, n, ticket): vars(self).update(locals())")
    programs = [f"from gauges import Gauge\ndef f(n: int): return Gauge({each})" for each in ("n, 1", "n, 2", "-n, 1")]
    (tmp_path / "samewise_gauges.py").write_text("def describe(value, task): return {'n': value.n}")
    result = samewise.check(programs, project=str(tmp_path), effort="quick")
    assert [sample.cluster for sample in result.samples] == [0, 0, 1]
