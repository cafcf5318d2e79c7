import pickle
from random import Random

import pytest

from samewise.core.program import Example, Interface, Parameter
from samewise.inputs.declared import declared_domain
from samewise.inputs.drawing import draw
from samewise.inputs.membership import contains
from samewise.inputs.pool import Pool
from samewise.statements.constraints import narrow, refine, time_limit


def read(signature, prompt, *examples, kind="method"):
    parameters = tuple(Parameter(*map(str.strip, part.split(":"))) for part in signature.split(";"))
    interface, shown = Interface(kind, "f", parameters), [Example(args) for args in examples]
    return refine(declared_domain(interface, shown), prompt, interface, shown)


def check(domain, inside, outside):
    assert [args for args in inside if not contains(domain, args)] == []
    assert [args for args in outside if contains(domain, args)] == []
    assert contains(domain, draw(domain, Random(0), 5, Pool()))


XS, GRID = "xs: list[int]", "grid: list[list[int]]"


@pytest.mark.parametrize(
    ("signature", "constraints", "inside", "outside"),
    [
        (f"{XS}; k: int", "1 <= k <= xs.length <= 3\n-10^2 <= xs[i] < 2 * 10^2",
         [([-100, 199], 2)], [([1], 2), ([200], 1), ([1] * 4, 1), ([1], 0)]),
        (XS, "• 1 ≤ |xs| ≤ 10⁴\r\n• −5 ≤ xsᵢ ≤ 5", [([-5],)], [([],), ([6],), ([0] * 10001,)]),
        (XS, r"$1 \le xs_i \leq 2 \times 10^{3}$", [([2000],)], [([2001],), ([0],)]),
        (f"{XS}; ys: list[int]", "n == xs.length == ys.length\n1 <= n <= 2\n0 <= xs[i] < ys[i] <= n",
         [([0, 1], [1, 2])], [([0], [1, 1]), ([1], [1]), ([0], [2])]),
        (XS, "xs is sorted in strictly increasing order.", [([1, 2],)], [([1, 1],), ([2, 1],)]),
        (XS, "xs is sorted in non-increasing order.", [([2, 2, 1],)], [([1, 2],)]),
        (XS, "xs is a permutation of 0, 1, ..., n - 1.", [([1, 0],)], [([0, 0],), ([1, 2],)]),
        (XS, "xs.length is even.\nxs[i] is either 0 or 5.", [([0, 5],)], [([0],), ([0, 1],)]),
        (XS, "xs[i] != 0\nxs[0] == 4", [([4, -1],)], [([4, 0],), ([3],)]),
        (XS, "There is at least one i such that xs[i] > 3.", [([1, 4],)], [([1, 3],)]),
        (GRID, "m == grid.length\nn == grid[i].length\n1 <= m, n <= 4\nm * n <= 6\n0 <= grid[i][j] <= 1",
         [([[0, 1, 0]] * 2,)], [([[0] * 3] * 3,), ([[0], [0, 0]],), ([[2]],)]),
        (GRID, "grid[i][i] == 0\ngrid[i][j] == grid[j][i]\n1 <= grid.length == grid[i].length <= 5",
         [([[0, 3], [3, 0]],)], [([[0, 3], [2, 0]],), ([[1]],)]),
        ("edges: list[list[int]]", "2 <= n <= 9\nedges.length == n - 1\nedges[i] = [a_i, b_i]\n0 <= a_i, b_i < n\n"
         "edges represents a valid tree.", [([[0, 1], [2, 1]],)], [([[0, 1], [1, 0]],), ([[0, 2]],), ([],)]),
        ("parent: list[int]", "n == parent.length\n1 <= n <= 9\n0 <= parent[i] <= n - 1 for all i >= 1.\n"
         "parent[0] == -1\nparent represents a valid tree.", [([-1, 0, 1],)], [([-1, 2, 1],)]),
        ("s: str", "s consists only of lowercase English letters and '$'.", [("a$",)], [("A",), ("a b",)]),
        ("s: str", "s consists of digits from '0' to '3'.\ns has no leading zeros.",
         [("30",), ("0",)], [("4",), ("03",)]),
        ("s: str", "s is a string of length at most 300 consisting of a and b.", [("a" * 300,)], [("a" * 301,)]),
        ("words: list[str]", 'words[i] is either "UP" or "DOWN".', [(["UP"],)], [(["U"],)]),
        ("words: list[str]", "The sum of words[i].length does not exceed 3.", [(["ab", "c"],)], [(["ab", "cd"],)]),
    ],
)  # fmt: skip
def test_constraints(signature, constraints, inside, outside):
    domain = read(signature, f"Do something.\n\nConstraints:\n{constraints}\n")
    check(domain, inside, outside)
    assert domain.unread == ()
    assert pickle.loads(pickle.dumps(domain)) == domain


@pytest.mark.parametrize(
    ("signature", "prompt", "inside", "outside"),
    [
        ("n: int", "Given a positive integer n, return its square.", [(1,)], [(0,)]),
        (XS, "Takes a non-empty list of non-negative integers and adds them.", [([0],)], [([],), ([-1],)]),
        (f"{XS}; k: int", "Find where k goes in a sorted array.", [([1, 1], -5)], [([2, 1], 0)]),
        ("s: str", "Given a binary string s, flip it.", [("01",)], [("2",)]),
        (XS, "Given a list, return a sorted list of the positive numbers in it.", [([2, -1],), ([],)], []),
        (XS, "Check whether the given list is a sorted list.", [([2, 1],)], []),
        ("n: int", "Assume n > 1 and is not a prime.", [(4,)], [(1,), (5,)]),
    ],
)
def test_docstrings(signature, prompt, inside, outside):
    domain = read(signature, prompt, kind="function")
    check(domain, inside, outside)
    assert not domain.bounded


def test_a_clause_that_an_example_breaks_is_dropped_alone():
    domain = read(XS, "Constraints:\n1 <= xs.length <= 5\n0 <= xs[i] <= 9\nxs is sorted.", ([2, 1],))
    check(domain, [([9, 0],)], [([10],)])
    assert domain.unread == ("xs is sorted.",)
    assert domain.bounded


def test_a_promise_about_some_items_is_not_taken_for_all():
    domain = read(XS, "Constraints:\n1 <= xs.length <= 5\nxs[i] <= 3 for each i such that xs[i] is odd.")
    assert contains(domain, ([8],))
    assert len(domain.unread) == 1


def test_text_of_a_fixed_form_takes_it_from_the_examples():
    prompt = "Constraints:\n1 <= ids.length <= 9\nids[i].length == 4\nEach id is a valid ticket."
    domain = read("ids: list[str]", prompt, (["12M3", "40F7"],))
    check(domain, [(["99F0"],)], [(["9F90"],)])


@pytest.mark.parametrize(
    "text",
    ["(" * 9000, "1 <= " * 4000, "xs[" * 5000, "xs_{" * 5000, "1 <= xs[i] <= 9^9^9^9", "sum of " * 3000,
     "\\frac{" * 3000, "xs.length == 10^12", "__import__('os').system('x') <= xs[i]", "\0 <= xs[i] <= \ud800"],
    ids=range(10),
)  # fmt: skip
def test_hostile_text_is_survived(text):
    assert contains(read(XS, f"{text}\nConstraints:\n{text}", ([1],)), ([1],))


def test_a_precondition_narrows_by_its_simple_parts():
    start = read(f"{XS}; k: int", "Given a positive integer k, go.", kind="function")
    domain = narrow(start, "k < len(xs) <= 4 and all(x % 2 == 0 for x in xs) and (k == 1 or k) and k.real")
    check(domain, [([2, 4], 1), ([0] * 4, 3)], [([2, 4], 2), ([2, 4], 0), ([1, 2], 1), ([0] * 5, 1)])
    assert narrow(start, "k <") == start


@pytest.mark.parametrize(
    ("prompt", "seconds"),
    [("Time Limit: 2 sec", 2), ("time limit per test\n1.5 seconds", 1.5), ("Time limit 500 ms", 0.5), ("A time", None)],
)
def test_time_limit(prompt, seconds):
    assert time_limit(prompt) == seconds


@pytest.mark.parametrize(
    "prompt",
    [
        "__Constraints__:\n+ `1 <= xs[i] <= 5 * 10<sup>4</sup>`",
        "**Constraints:**\r1) 1 &lt;= xs\\[i\\] &lt;= 5 \\* 10^4",
        "Constraints\n-----------\n1\xa0<=\xa0xs<sub>i</sub>\xa0<=\xa050000",
        "> Constraints:\n> 1 <= xs[i] <= 50000",
        "<p><b>Constraints:</b></p><ul><li><code>1 &lt;= xs[i] &lt;= 5 * 10<sup>4</sup></code></li></ul>",
    ],
)
def test_a_pasted_statement_reads_like_a_clean_one(prompt):
    assert read(XS, prompt) == read(XS, "Constraints:\n1 <= xs[i] <= 5 * 10^4")


@pytest.mark.parametrize(
    ("signature", "clause"),
    [
        ("s: str", "s has the same length."),
        (XS, "xs has the same length."),
        ("s: str", "s[i][i] == 0"),
        (XS, "xs.length is -1 or an integer."),
        ("k: int", "1 < " + "k < " * 100 + "9"),
    ],
)
def test_a_clause_that_does_not_fit_its_subject_is_not_understood(signature, clause):
    domain = read(signature, f"Constraints:\n{clause}")
    assert len(domain.unread) == 1
    check(domain, [], [])


def test_the_full_stop_after_a_range_is_not_a_letter():
    check(read("s: str", "Constraints:\ns consists of a to c."), [("abc",)], [(".",), ("d",)])


def test_a_length_may_be_one_of_a_few():
    check(read(XS, "Constraints:\nxs.length is 1 or 4."), [([1],), ([1] * 4,)], [([1, 2],)])


def test_a_connected_tree_needs_no_range_of_vertices():
    prompt = "A tree.\nConstraints:\n2 <= n <= 9\nedges.length == n - 1\nedges[i] = [u, v]\nThe graph is connected."
    check(read("n: int; edges: list[list[int]]", prompt), [(2, [[0, 1]])], [(3, [[0, 1], [1, 0]])])


def test_after_many_broken_clauses_the_rest_is_left_unread():
    domain = read("k: int", "Constraints:\nk <= 90\n" + "".join(f"k >= {n}\n" for n in range(2, 60)) + "k <= 70", (1,))
    check(domain, [(1,), (90,)], [(91,)])
    assert len(domain.unread) == 59
