import pytest

from samewise.core.comparison import Rules
from samewise.statements.leniency import comparison_rules


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("You may return the answer in any order.", Rules(any_order=True)),
        ("The order of the results does not matter.", Rules(any_order=True)),
        ("Return the least cost, if you can apply the operations in any order.", Rules()),
        ("If there are multiple answers, print any of them.", Rules(several_answers=True)),
        ("Return true if any of them is even.", Rules()),
        ("The absolute error may be at most 10^{-6}.", Rules(relative=2e-6, absolute=2e-6)),
        ("Answers within 0.001 of ours are accepted.", Rules(relative=2e-3, absolute=2e-3)),
        ("Each x is at least 1e-3.", Rules()),
    ],
)
def test_what_a_statement_allows(prompt, expected):
    assert comparison_rules(prompt, script=False) == expected
