from hypothesis import given, settings
from hypothesis import strategies as st

from samewise.core.program import Interface, Program
from samewise.core.settings import Settings
from samewise.engine.pairwise import pairwise_clusters, transitive_closure
from samewise.sandbox.sandbox import shared_sandbox

FUNCTION = Interface("function", "f")


def cluster(sources, interface=FUNCTION, seconds=1.0, **options):
    programs = [source if isinstance(source, Program) else Program(source, source) for source in sources]
    return pairwise_clusters(programs, interface, "", shared_sandbox(Settings()), seconds=seconds, **options)


def returning(expression):
    return f"def f(n: int):\n    return {expression}\n"


def test_a_rare_difference_splits_and_an_invalid_program_stands_alone():
    broken = Program("def f(", flaw="a syntax error")
    found = cluster([returning("2 * n"), returning("0 if n == 7919 else 2 * n"), returning("n + n"), broken, broken])
    assert found.clusters == (0, 1, 0, 2, 3)
    assert (found.pairs, found.failed) == (3, 0)


def test_methods_are_compared_each_with_its_own_helpers():
    source = (
        "class Solution:\n    def f(self, n: int):\n        return self.g(n)\n    def g(self, n):\n        return {}\n"
    )
    found = cluster([source.format(body) for body in ("n + 1", "1 + n", "n")], Interface("method", "f"))
    assert found.clusters == (0, 0, 1)


def test_scripts_are_compared_by_what_they_print():
    found = cluster(["print(1)", "print(' 1 ')\nexit()", "print(len(input()))"], Interface("script"), seconds=0.4)
    assert found.clusters == (0, 0, 1)
    assert found.failed == 0


def test_a_search_that_hangs_is_stopped_and_counts_as_equivalent():
    found = cluster([returning("n"), "def f(n: int):\n    while True:\n        pass\n"], seconds=0.15)
    assert (found.clusters, found.failed) == ((0, 0), 1)


def test_only_every_pair_searches_copies_and_joined_pairs():
    sources = [returning("n"), returning("n"), returning("n + 0"), returning("0 + n")]
    assert cluster(sources).pairs == 2
    assert cluster(sources, every_pair=True).pairs == 6


@settings(derandomize=True, max_examples=50, database=None)
@given(st.sets(st.tuples(st.integers(0, 5), st.integers(0, 5))))
def test_skipping_joined_pairs_changes_no_cluster(edges):
    def joined(first, second):
        return (first, second) in edges

    clusters = transitive_closure(6, joined)
    assert clusters == transitive_closure(6, joined, every_pair=True)
    assert all(clusters[first] == clusters[second] for first, second in edges if first < second)
