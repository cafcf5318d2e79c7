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
