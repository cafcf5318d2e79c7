from dataclasses import make_dataclass
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samewise.core.comparison import Rules, alike, same_answer
from samewise.core.display import show_trace, show_value
from samewise.core.encoding import Unreadable, decode
from samewise.core.program import Interface
from samewise.core.trace import Trace
from samewise.worker.flattening import encode
from samewise.worker.protocol import read_trace

scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.binary(max_size=3)
values = st.recursive(
    scalars,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner)
        | st.sets(scalars, max_size=3)
        | st.dictionaries(scalars, inner, max_size=3)
    ),
    max_leaves=8,
)
NAN, INF = float("nan"), float("inf")


@given(values)
def test_a_value_survives_encoding_and_showing(value):
    received = decode(encode(value))
    assert same_answer(received, value, Rules())
    assert same_answer(eval(show_value(received)), value, Rules())


@given(values, values)
def test_comparison_is_symmetric(first, second):
    assert same_answer(first, second, Rules()) == same_answer(second, first, Rules())


@given(
    st.lists(
        st.sampled_from(['{"', "int", "set", "dict", "record", "decimal", '":', "[", "]", "}", "1", ",", '"', "\t"])
    )
)
def test_any_reply_can_be_read_and_shown(pieces):
    text = "".join(pieces)
    assert isinstance(show_value(decode(text)), str)
    assert read_trace(text).kind == "crash"


def test_deep_replies_are_refused():
    assert isinstance(decode("[" * 500 + "]" * 500), Unreadable)
    assert decode("[" + "[]," * 500 + "[]]") == [[]] * 501


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        (1, 1.0, True),
        (1, True, True),
        (0.1 + 0.2, 0.3, True),
        (3, 2.9999999999, True),
        ([NAN], [NAN], True),
        ({0.1 + 0.2: 1}, {0.3: 1}, True),
        ({1: 2, 3: 4}, {3: 4, 1: 2}, True),
        (1e-7, 2e-7, False),
        (INF, 1e308, False),
        (INF, -INF, False),
        (NAN, 0.0, False),
        (10**30, 10**30 + 1, False),
        (10**17 + 1, 1e17, False),
        (10**400, INF, False),
        ([1], (1,), False),
        ([1, 2], [2, 1], False),
        ("1", 1, False),
    ],
)
def test_values(first, second, same):
    assert same_answer(first, second, Rules()) is same


@pytest.mark.parametrize(
    ("first", "second", "rules", "same"),
    [
        ("1 2\n", "1\n2", {}, True),
        ("0.3333333333", "0.33333333333333", {}, True),
        ("3", "3.0", {}, True),
        ("007", "7", {}, False),
        ("1" * 30, "1" * 29 + "2", {}, False),
        ("Yes", "YES", {}, False),
        ("Yes", "YES", {"any_case": True}, True),
        ("2\n1 3", "2\n3 1", {"any_order": True}, True),
        ("2\n1 3", "1\n2 3", {"any_order": True}, False),
        ("0.5001", "0.5", {"absolute": 1e-3}, True),
    ],
)
def test_scripts(first, second, rules, same):
    assert same_answer(first, second, Rules(script=True, **rules)) is same


def test_any_order_keeps_counts_and_inner_order():
    rules = Rules(any_order=True)
    assert same_answer([[1, 2], [3]], [[3], [1, 2]], rules)
    assert same_answer(list(range(999)), list(range(999))[::-1], rules)
    assert not same_answer([1, 1, 2], [1, 2, 2], rules)
    assert not same_answer([[1, 2]], [[2, 1]], rules)


def test_messages_never_count_and_failures_are_like_nothing():
    assert alike(Trace("raises", "ValueError", detail="a"), Trace("raises", "ValueError", detail="b"), Rules())
    assert not alike(Trace("raises", "ValueError"), Trace("raises", "TypeError"), Rules())
    for failure in (Trace("crash", "TypeError"), Trace("timeout"), Trace("blocked"), Trace("opaque")):
        assert not alike(failure, failure, Rules())


def are_alike(first, second, **rules):
    return alike(Trace("value", encode(first)), Trace("value", encode(second)), Rules(**rules))


def test_a_large_set_of_objects_is_compared():
    point = make_dataclass("Point", ["x"], frozen=True)
    assert are_alike({point(n + 0.5) for n in range(5000)}, {point(n + 0.5 + 1e-11) for n in range(5000)})


def test_keys_that_all_collide_are_unreadable():
    keys = ",".join(str(n * (2**61 - 1)) for n in range(500))
    assert isinstance(decode(f'{{"set":[{keys}]}}'), Unreadable)
    assert len(decode(encode({2**n for n in range(500)}))) == 500


def test_sets_within_sets_are_paired_off():
    def nested(error):
        return {frozenset(100 * row + cell + error for cell in range(100)) for row in range(400)}

    assert are_alike(nested(0.5), nested(0.5 + 1e-10))
    assert not are_alike(nested(0.5), nested(0.6))


def test_many_items_of_any_type_may_come_in_any_order():
    rows = [{"a": n, "b": [NAN, None]} for n in range(1000)]
    assert are_alike(rows, rows[::-1], any_order=True)
    assert not are_alike(rows, [*rows[1:], rows[1]], any_order=True)


def test_items_that_tie_but_for_rounding_find_their_partners():
    assert are_alike({(0.3 + n * 1e-12, n) for n in range(200)}, {(0.3 - n * 1e-12, n) for n in range(200)})


def test_very_long_numbers_compare_exactly():
    assert not are_alike(Decimal("1e20000"), Decimal("1e30000"))
    assert not are_alike(Decimal("1.5"), 1 << 8_000_000)
    assert are_alike([Fraction(1 << 99_999, 3), 0.5], [Fraction(1 << 99_999, 3), 0.5 + 1e-12])
    assert not are_alike(complex(1.7e308, 1.7e308), 1.0)


@pytest.mark.parametrize(("ending", "expected"), [("12.0", True), ("\n12", True), ("13", False), ("1 2", False)])
def test_long_outputs_that_differ_at_the_end(ending, expected):
    for start in ("7 " * 2047 + " ", "7 " * 2048):
        assert are_alike(start + "12", start + ending, script=True) == expected


@pytest.mark.parametrize("value", [{frozenset([1]): {(frozenset(),)}}, complex(INF, 1)])
def test_what_is_shown_can_be_pasted(value):
    assert eval(show_value(decode(encode(value)))) == value


def test_forged_answers_can_be_shown():
    nodes = "1"
    for _ in range(10):
        nodes = f'{{"record":["ListNode",[["values",[{"0," * 140}{nodes}]]]]}}'
    assert show_trace(Interface("function"), Trace("value", nodes)).startswith("ListNode(values=[0, ")
    assert show_trace(Interface("script"), Trace("value", encode(1 << 99_999))).startswith("0x8")
