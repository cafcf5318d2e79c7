from random import Random
from types import SimpleNamespace

import pytest

from samewise.core.observation import FAILED, UNKNOWN
from samewise.engine.clusters import conflicts, find_clusters


def clusters_of(rows, samples=None, erratic=()):
    candidates = [
        SimpleNamespace(samples=samples[number] if samples else [number], erratic=number in erratic)
        for number in range(len(rows))
    ]
    cases = [SimpleNamespace(labels=column) for column in zip(*rows, strict=True)]
    return find_clusters(SimpleNamespace(candidates=candidates, cases=cases))


def test_the_cluster_with_most_samples_comes_first():
    assert clusters_of([(0, 0), (0, 1), (0, 0)], samples=[[0], [1, 2, 3], [4]]) == [[1], [0, 2]]


def test_programs_that_only_fail_or_answer_at_random_stand_alone():
    assert clusters_of([(FAILED, FAILED), (FAILED, FAILED)]) == [[0], [1]]
    assert clusters_of([(0, 0), (0, 0)], erratic=[1]) == [[0], [1]]


def test_a_row_with_gaps_joins_only_on_evidence():
    assert clusters_of([(0, UNKNOWN), (0, 0)]) == [[1, 0]]
    assert clusters_of([(0, UNKNOWN), (UNKNOWN, 0)]) == [[0], [1]]


@pytest.mark.parametrize("seed", range(30))
def test_each_program_is_in_one_cluster_and_conflicts_with_none_there(seed):
    rng = Random(seed)
    rows = [tuple(rng.choices((0, 0, 0, 1, FAILED, UNKNOWN), k=4)) for _ in range(12)]
    clusters = clusters_of(rows)
    assert sorted(number for cluster in clusters for number in cluster) == list(range(12))
    assert not any(conflicts(rows[one], rows[other]) for cluster in clusters for one in cluster for other in cluster)
