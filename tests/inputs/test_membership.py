import pytest

from samewise.core.domain import Collection, Domain, Integer, Layout, Line, Mapping, Real, Row, Rule, Text, Variable
from samewise.inputs.membership import contains

EDGE = Row((Integer(1, 3), Integer(1, 3)), "list")


def under(kind, amount=0):
    return Collection(EDGE, rules=(Rule(kind, (0, 1), amount),))


@pytest.mark.parametrize(
    ("shape", "inside", "outside"),
    [
        (Integer(1, 9, "_ % 2 == 0"), [2, 8], [0, 3, 10, 2.0, "2"]),
        (Real(0, 1), [0, 0.5], [-0.1, None]),
        (Text(Integer(1, 3), "ab"), ["a", "bab"], ["", "aca", "aaaa", ["a"]]),
        (Text(template=("01", ":")), ["1:"], ["2:", "1", "1::"]),
        (Collection(Integer(), distinct=True, order="ascending"), [[], [1, 2]], [[1, 1], [2, 1], (1, 2)]),
        (Collection(Integer(0, "_i")), [[0, 1, 1]], [[0, 2]]),
        (Collection(Collection(Integer()), rectangular=True), [[[1], [2]]], [[[1], []]]),
        (Row((Integer(), Integer("low")), names=("low", "high")), [(1, 1)], [(2, 1), (1,)]),
        (Mapping(Text(), Integer(0)), [{"a": 0}], [{"a": -1}, {1: 1}]),
        (under("tree"), [[[1, 2], [3, 2]]], [[[1, 2], [2, 1]], [[1, 1]]]),
        (under("simple"), [[[1, 2], [2, 3], [3, 1]]], [[[1, 2], [2, 1]], [[2, 2]]]),
        (under("connected"), [[[1, 2], [1, 2], [3, 1]]], [[[1, 2]]]),
        (under("acyclic"), [[[1, 2], [1, 3], [2, 3]]], [[[1, 2], [2, 3], [3, 1]]]),
        (under("disjoint", 1), [[[1, 1], [2, 3]]], [[[1, 2], [2, 3]]]),
        (Collection(Integer(), rules=(Rule("parents"),)), [[-1, 2, 0]], [[-1, 2, 1], [0], [-1, -1]]),
        (Collection(Text(), rules=(Rule("total", amount=3),)), [["ab", "c"]], [["ab", "cd"]]),
        (Collection(Text(), rules=(Rule("marks", letters="S"),)), [[".S", ".."]], [["SS"], [".."]]),
    ],
)
def test_shapes(shape, inside, outside):
    domain = Domain((Variable("x", shape),))
    assert [contains(domain, (value,)) for value in inside + outside] == [True] * len(inside) + [False] * len(outside)


def test_relations_and_optional_arguments():
    domain = Domain((Variable("a", Integer()), Variable("b", Integer())), ("a != b",))
    assert [contains(domain, args) for args in [(1, 2), (1,), (1, 1), (1, 2, 3)]] == [True, True, False, False]


def test_stdin_must_follow_its_counts_and_totals():
    variables = (Variable("n", Integer(1, 3)), Variable("a", Collection(Integer(), Integer("n", "n"))))
    domain = Domain(variables, layout=Layout((Line(("n",)), Line(("a",))), Integer(1, 5), (("n", 3),)))
    assert contains(domain, ("2\r\n\r\n1\r\n7\r\n2\r\n8 9",))
    for text in ["1\n2\n7\n", "1\n1\n7\n8\n", "2\n2\n1 1\n2\n1 1\n", "1\n1\nx\n", "", "9999999999\n"]:
        assert not contains(domain, (text,))


@pytest.mark.parametrize("vertex", [Integer(None, 2), Integer(0, None)])
def test_a_graph_can_be_connected_though_the_range_of_its_vertices_is_open(vertex):
    domain = Domain((Variable("edges", Collection(Row((vertex, vertex)), rules=(Rule("connected", (0, 1)),))),))
    assert contains(domain, ([(0, 1), (2, 1)],))
    assert not contains(domain, ([(0, 1), (2, 2)],))
