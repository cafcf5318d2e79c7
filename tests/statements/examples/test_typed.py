import pytest

from samewise.core.display import show_input, show_value
from samewise.core.errors import InputError
from samewise.core.program import Example, Interface, Parameter
from samewise.statements.examples import parse_example

F = Interface("method", "f", (Parameter("xs"), Parameter("up", default="True", keyword_only=True)))
SCRIPT = Interface("script")


@pytest.mark.parametrize(
    "text",
    [
        "f([1, 2]) == 3",
        " f([1,2])=3 ",
        "assert f(xs=[1, 2]) == 1 + 2",
        "Solution().f([1, 2]) -> 3",
        "f([1, 2]) should return 3.",
        ">>> f([1, 2])\n3",
        "Input: xs = [1,2] Output: 3",
    ],
)
def test_a_users_example(text):
    assert parse_example(text, F) == Example(([1, 2],), 3, from_user=True)


def test_an_expected_exception():
    assert parse_example("f([]) raises ValueError", F) == Example(([],), raises="ValueError", from_user=True)


@pytest.mark.parametrize("value", [None, 'it\'s => "a"\n', {1, 2}, set(), (1,), b"\0", float("inf"), -(10**40), 1j])
def test_what_samewise_shows_can_be_pasted_back(value):
    example = parse_example(f"{show_input(F, (value, False))} == {show_value(value)}", F)
    assert (example.args, example.expected) == ((value, False), value)


@pytest.mark.parametrize(
    ("text", "stdin", "stdout"),
    [
        (r"2\n3 4 => 7", "2\n3 4\n", "7"),
        (r"2\n3 4\n => 7\n8", "2\n3 4\n", "7\n8"),
        ("2\n3 4\n=>\n7\n", "2\n3 4\n", "7\n"),
        (r"' a => b\n' => 'b => a'", " a => b\n", "b => a"),
        (r"'1\n' => Yes", "1\n", "Yes"),
        ("0 =>", "0\n", ""),
        (r"Input:\n1\nOutput:\n2", "1\n", "2\n"),
    ],
)
def test_a_scripts_example(text, stdin, stdout):
    assert parse_example(text, SCRIPT) == Example((stdin,), stdout, from_user=True)


@pytest.mark.parametrize(
    ("text", "interface", "cause"),
    [
        ("g([1]) == 1", F, "a call of f"),
        ("f([1])", F, "no expected value"),
        ("f([1], 2) == 1", F, "too many"),
        ("f() == 1", F, "needs a value for xs"),
        ("f([1) == 1", F, "never closed"),
        ("f(abc) == 1", F, "abc is a name"),
        ("f([1]) returns 1, and f([2]) returns 2", F, "more than one"),
        ("1 2", SCRIPT, "no =>"),
        ("a => b => c", SCRIPT, "in quotes"),
    ],
)
def test_an_unreadable_example_is_refused_with_the_cause_and_the_form(text, interface, cause):
    with pytest.raises(InputError, match=f"{cause}.*write it as"):
        parse_example(text, interface)
