from random import Random

from samewise.core.program import Example, Interface, Parameter
from samewise.inputs.declared import declared_domain
from samewise.inputs.drawing import draw
from samewise.inputs.pool import Pool
from samewise.inputs.prior import chance, read_prior

SHOWN = [([3, 1, 2], [4, 5, 6], "(())"), ([7], [8], "()()")]


def habits_of(prompt=""):
    interface = Interface("function", "f", tuple(map(Parameter, "abc")))
    return read_prior(declared_domain(interface, [Example(args) for args in SHOWN]), SHOWN, prompt)


def test_an_input_unlike_every_example_counts_for_less():
    prior = habits_of()
    assert chance(prior.broken(([9, 2], [1, 1], ")("))) == 1
    assert {trait.kind for trait in prior.broken(([-9], [], "x"))} >= {
        "negative item",
        "empty",
        "with other characters",
    }
    assert chance(prior.broken(([9, 2], [1], "()"))) < 1


def test_what_the_statement_mentions_is_usual():
    assert not habits_of("Numbers may be negative.").broken(([-9], [0], "()"))


def test_the_usual_domain_breaks_no_habit():
    prior, rng = habits_of(), Random(0)
    usual = prior.usual_domain()
    assert not any(prior.broken(draw(usual, rng, 8, Pool())) for _ in range(200))
