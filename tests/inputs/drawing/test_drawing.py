"""Whatever makes inputs must stay inside the domain, on every kind of shape."""

import os
import subprocess
import sys
from itertools import islice
from random import Random

import pytest

from samewise.core.domain import (
    BOOLEAN,
    Choice,
    Collection,
    Domain,
    Either,
    Integer,
    Layout,
    Line,
    Mapping,
    Real,
    Row,
    Rule,
    Text,
    Unknown,
    Variable,
)
from samewise.core.program import Example
from samewise.inputs.drawing import draw, small_cases
from samewise.inputs.large import PATTERNS, large
from samewise.inputs.membership import contains
from samewise.inputs.mutation import mutate
from samewise.inputs.pool import Pool
from samewise.inputs.shrinking import complexity, simpler

POOL = Pool.gather("", ["if x == 60: return 'done'"], [Example(("Hello, big world",))])
N = Integer("n", "n")
VERTEX = Integer(1, "n")
SPAN = Row((VERTEX, Integer("l", "n")), "list", ("l", "r"))


def domain_of(relations=(), layout=None, **shapes):
    return Domain(tuple(Variable(name, shape) for name, shape in shapes.items()), relations, layout=layout)


def graph(length, *kinds):
    edges = Collection(Row((VERTEX, VERTEX), "list"), length, rules=tuple(Rule(kind, (0, 1)) for kind in kinds))
    return domain_of(n=Integer(2, 400), edges=edges)


DOMAINS = {
    "untyped": domain_of(a=Unknown(), b=Mapping(Text(), Real()), c=Collection(Text(), kind="set"), d=BOOLEAN),
    "window": domain_of(k=Integer(1, "len(xs)"), xs=Collection(Integer(-(10**9), 10**9), Integer(1, 1000))),
    "permutation": domain_of(n=Integer(1, 500), p=Collection(VERTEX, N, distinct=True)),
    "sorted odd": domain_of(xs=Collection(Integer(1, 99, "_ % 2 == 1"), Integer(0, 50), order="descending")),
    "grid": domain_of(g=Collection(Text(Integer(1, 30), ".#S"), Integer(1, 30), rectangular=True,
                                   rules=(Rule("marks", letters="S"),))),
    "tree": graph(Integer("n - 1", "n - 1"), "tree"),
    "graph": graph(Integer("n - 1", 900), "simple", "connected"),
    "dag": graph(Integer(0, 300), "acyclic"),
    "intervals": domain_of(n=Integer(1, 10**6),
                           s=Collection(SPAN, Integer(1, 99), rules=(Rule("disjoint", (0, 1), 1),))),
    "product": domain_of(p=Collection(Row((Integer(), Integer(where="a * _ > 0")), names=("a", "b")), Integer(1, 9))),
    "pinned": domain_of(("xs[0] == 77",), xs=Collection(Integer(0, 99), Integer(1, 99))),
    "parents": domain_of(p=Collection(Integer(1, "_i + 1"), Integer(1, 300))),
    "queries": domain_of(
        layout=Layout((Line(("n", "q")), Line(("a",)), Line(("qs",), True)), Integer(1, 20), (("n", 500),)),
        n=Integer(1, 500),
        q=Integer(1, 50),
        a=Collection(Real(0, 9, 2), N),
        qs=Collection(Either((Row((Choice((1,)), *SPAN.items), "list", ("t", "l", "r")), Row((Choice((2,)),), "list"))),
                      Integer("q", "q")),
    ),
}  # fmt: skip
each_domain = pytest.mark.parametrize("domain", DOMAINS.values(), ids=DOMAINS)


def drawn(domain, count):
    rng = Random(1)
    return [draw(domain, rng, 1 + turn % 30, POOL) for turn in range(count)]


@each_domain
def test_draws_are_legal_and_varied(domain):
    inputs = drawn(domain, 150)
    assert all(args is not None and contains(domain, args) for args in inputs)
    assert len(set(map(repr, inputs))) > 100


@each_domain
def test_small_cases_are_legal_and_do_not_repeat(domain):
    inputs = list(islice(small_cases(domain), 30))
    assert len(set(map(repr, inputs))) == len(inputs) > 3
    assert all(contains(domain, args) for args in inputs)


@each_domain
def test_mutations_are_legal_and_leave_the_original_alone(domain):
    rng, inputs = Random(2), drawn(domain, 40)
    mutations = [(args, mutate(domain, args, rng, POOL)) for args in inputs]
    assert all(new is None or (new != old and contains(domain, new)) for old, new in mutations)
    assert sum(new is not None for _, new in mutations) > 20
    assert inputs == drawn(domain, 40)


@each_domain
def test_shrinking_steps_are_legal_and_simpler(domain):
    steps = [(args, step) for args in drawn(domain, 10) for step in islice(simpler(domain, args), 15)]
    assert steps
    assert all(contains(domain, step) and complexity(step) < complexity(args) for args, step in steps)


@each_domain
@pytest.mark.parametrize("pattern", PATTERNS)
def test_large_inputs_are_legal(domain, pattern):
    for fraction in (0.3, 1):
        args = large(domain, fraction, pattern, Random(3))
        assert args is not None
        assert contains(domain, args)


def test_small_cases_start_at_the_boundaries_and_cover_a_small_domain():
    assert list(islice(small_cases(domain_of(xs=Collection(Integer()))), 2)) == [([],), ([0],)]
    pairs = domain_of(a=Integer(1, 3), b=Integer("a", 3))
    assert sorted(small_cases(pairs)) == [(a, b) for a in (1, 2, 3) for b in range(a, 4)]


def test_draws_reach_ties_order_negatives_and_the_programs_constants():
    lists = [xs for (xs,) in drawn(domain_of(xs=Collection(Integer())), 300) if len(xs) > 3]
    assert any(len(set(xs)) == 1 for xs in lists)
    assert any(xs == sorted(set(xs)) for xs in lists)
    assert {-1, 0, 59, 60, 61} <= {x for xs in lists for x in xs}


def test_numbers_stay_small_enough_to_count_to():
    assert max(n for (n,) in drawn(domain_of(n=Integer(1, 10**18)), 300)) <= 10**5


@pytest.mark.parametrize(
    "domain",
    [
        domain_of(n=Integer(5, 4)),
        domain_of(("n < n",), n=Integer()),
        domain_of(xs=Collection(Integer(), Integer(10**10, 10**10))),
        domain_of(layout=Layout()),
    ],
)
def test_a_domain_with_no_input_in_reach_yields_none(domain):
    assert drawn(domain, 2) == [None, None]
    assert list(small_cases(domain)) == []
    assert large(domain, 1, "random", Random(0)) is None


def test_the_hash_seed_changes_nothing():
    script = f"import runpy; m = runpy.run_path({__file__!r}); print([m['drawn'](m['DOMAINS'][k], 20) for k in ('grid', 'graph', 'queries')])"  # noqa: E501
    outputs = {
        subprocess.run([sys.executable, "-c", script], env={**os.environ, "PYTHONHASHSEED": seed}, capture_output=True,
                       check=True).stdout
        for seed in "12"
    }  # fmt: skip
    assert len(outputs) == 1


def test_deep_nesting_does_not_multiply_the_size():
    shape = Integer()
    for _ in range(30):
        shape = Collection(shape)
    drawn = [draw(Domain((Variable("x", shape),)), Random(seed), 20, Pool()) for seed in range(5)]
    assert all(args is not None and len(repr(args)) < 50_000 for args in drawn)


def test_nothing_is_drawn_outside_a_bound_that_has_no_value():
    either = Either((Integer(1, "xs - 1"), Choice((-1,))))
    domain = Domain((Variable("xs", Collection(Integer())), Variable("k", either)))
    drawn = [draw(domain, Random(seed), 4, Pool()) for seed in range(10)]
    assert all(args is None or contains(domain, args) for args in drawn)
