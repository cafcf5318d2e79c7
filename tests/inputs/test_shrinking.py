from samewise.core.domain import Collection, Domain, Integer, Layout, Line, Variable
from samewise.inputs.shrinking import complexity, simpler


def shrink(domain, args, is_telling):
    while smaller := next(filter(is_telling, simpler(domain, args)), None):
        args = smaller
    return args


def test_shrinks_to_the_least_input_inside_the_domain():
    domain = Domain((Variable("xs", Collection(Integer(1), Integer(2))), Variable("k", Integer(1, "len(xs)"))))
    assert shrink(domain, ([5, 900, 31, 7], 4), lambda args: max(args[0]) >= 20) == ([1, 20], 1)


def test_shrinks_stdin_to_one_well_formed_case():
    variables = (Variable("n", Integer(1)), Variable("a", Collection(Integer(0), Integer("n", "n"))))
    domain = Domain(variables, layout=Layout((Line(("n",)), Line(("a",))), Integer(1)))
    assert shrink(domain, ("2\n2\n5 6\n3\n8 77 9\n",), lambda args: "77" in args[0]) == ("1\n1\n77\n",)


def test_shorter_comes_first_then_nearer_to_zero():
    inputs = [([],), ([0],), ([1],), ([-1],), ([10**400],), ([0, 0],)]
    assert sorted(inputs[3:] + inputs[:3], key=complexity) == inputs
