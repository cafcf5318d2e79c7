"""Libraries that look at the machine, or keep state of their own, just work."""

from samewise.core.encoding import decode


def test_libraries_that_count_cores_work(run_program):
    source = """
import joblib
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestClassifier
def f():
    points = [[0], [1], [10], [11]]
    groups = KMeans(2, random_state=0).fit_predict(points)
    forest = RandomForestClassifier(5, n_jobs=-1, random_state=0, bootstrap=False).fit(points, groups)
    return forest.score(points, groups), joblib.Parallel(n_jobs=2)(joblib.delayed(abs)(n) for n in (-1, -2))
"""
    [trace] = run_program(source, seconds=20)
    assert decode(trace.text) == (1.0, [1, 2]), trace


def test_charts_count_when_saved_or_left_open_and_do_not_carry_over(run_program):
    source = """
import matplotlib.pyplot as plt
def f(y):
    assert plt.rcParams['lines.linewidth'] == 1.5
    plt.rcParams['lines.linewidth'] = 9
    plt.plot([y])
    plt.tight_layout()
    plt.savefig('chart.png')
"""
    one, other, again = run_program(source, (1,), (2,), (1,), seconds=20)
    assert one.behaviour == again.behaviour
    assert decode(one.aspect("files"))["chart.png"] == decode(one.aspect("figures"))[0]
    assert one.aspect("figures") != other.aspect("figures")
