from samewise.core.observation import FAILED, RAISED, UNKNOWN


def labels(table):
    return [case.labels for case in table.cases]


def test_alike_answers_share_a_label(table_of):
    table = table_of(["return n / 10 * 3", "return n * 0.3", "return n"], [1, 0])
    assert labels(table) == [(0, 0, 1), (0, 0, 0)]


def test_raises_are_labelled_by_type_and_a_crash_is_a_failure(table_of):
    bodies = ["return n", "raise ValueError('a')", "raise ValueError('b')", "raise KeyError", "return n // 0"]
    assert labels(table_of(bodies, [1])) == [(0, RAISED, RAISED, RAISED - 1, FAILED)]


def test_tripping_over_what_another_raises_is_no_difference(table_of):
    assert labels(table_of(["raise ValueError", "return int('x')"], [1])) == [(RAISED, UNKNOWN)]


def test_where_all_crash_only_a_caller_tells_the_types_apart(table_of):
    bodies = ["return n // 0", "return [][n]"]
    assert labels(table_of(bodies, [1])) == [(UNKNOWN, UNKNOWN)]
    assert labels(table_of(bodies, [1], exact=True)) == [(RAISED, RAISED - 1)]


def test_the_policy_decides_whether_an_aspect_splits(table_of):
    bodies = ["return n > 0", "return int(n > 0)"]
    assert labels(table_of(bodies, [1])) == [(0, 0)]
    assert labels(table_of(bodies, [1], exact=True)) == [(0, 1)]


def test_an_input_is_run_once_and_a_doubtful_one_counts_less(table_of):
    table = table_of(["return n"], [1, 1, -1])
    assert not table.add(table.cases_of([(1,)]))
    assert [(case.args, case.chance < 1) for case in table.cases] == [((1,), False), ((-1,), True)]
    assert len(table.candidates[0].traces) == 2


def test_rounding_is_forgiven_and_tiny_answers_are_told_apart(table_of):
    noisy = table_of(["return 0.1 * n - 0.3", "return (n - 3) / 10"], [1, 2, 3, 4])
    assert set(labels(noisy)) == {(0, 0)}
    assert set(labels(table_of(["return n * 1e-15", "return n * 2e-15"], [1, 2]))) == {(0, 1)}
