import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samewise.core.program import Example, Interface, Parameter
from samewise.statements.examples import read_shown

TAKE = Interface("function", "take", (Parameter("xs"), Parameter("n", default="1"), Parameter("step", default="1")))
SCRIPT = Interface("script")


def read_examples(text, interface):
    return read_shown(text, interface).examples


def read_calls(text, interface):
    return read_shown(text, interface).calls


def one(name, annotation=None, returns=None):
    return Interface("function", name, (Parameter("x", annotation),), returns)


@pytest.mark.parametrize(
    "text",
    [
        *(f"take([4, 5], 1) {sign} [4]" for sign in ["==", "=", "=>", "==>", "->", "-->", "➞", "→", "#", "# =>"]),
        *(f"take([4, 5], 1) {words} [4]." for words in ["returns", "should return", "gives", "must be", "is"]),
        "take([4,5],1)==>[4]",
        "take([4, 5], 1)  # Output: [4]",
        "print(take([4, 5], 1))  # Expected: [4]",
        "For instance, `take([4, 5], 1)` should return `[4]`, since 4 is first.",
        "* take([4, 5], n=1) => [4] (the first)",
        "- take(n=1, xs=[4, 5]) -> [2 * 2]",
        "take([\n  4,\n  5\n], 1) == [\n  4]",
        "assert take([4, 5], 1) == [4], 'the first'",
        "assert Solution().take([4, 5], 1) == [4]",
        "self.assertEqual(take([4, 5], 1), [4])",
        "    >>> take([4, 5], 1)\n    [4]\n    Words go on.",
        ">>> take([4, 5], 1)  # 1 item\r\n[4]\r\n",
        ">>> take([4,\n...       5], 1)\n[4]",
        ">>> xs = [4, 5]\n>>> take(xs, 1)\n[4]",
        ">>> take([4, 5], 1) == [4]\nTrue",
        '"""\n>>> take([4, 5], 1)\n[4]"""',
        "For xs = [4, 5], n = 1 the output should be [4].",
        "Given xs = [4, 5] and n = 1, the function should return [4].",
        "Example 1:\n\nInput: xs = [4,5], n = 1\nOutput: [4]\nExplanation: for xs = [7], n = 1 the answer is 0.",
        "**Input:** `n = 1, xs = [4, 5]`\n**Output:** `[4]`",
        "Input:\n  items : [4, 5]\n  count : 1\nOutput: [4] # the first",
        "Input: [4, 5], 1 -> Output: [4]",
        "Input: take([4, 5], 1)\nOutput: [4]",
        "Examples:\nfirst_few([4, 5], 1) == [4]",
    ],
)
def test_each_spelling_of_an_example_is_read(text):
    assert read_examples(text, TAKE) == (Example(([4, 5], 1), [4]),)


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("true", True),
        ("[null, false]", [None, False]),
        ("10 - 3 - 2 = 5", 5),
        ("2**10", 1024),
        ("−3", -3),
        ("1.5.", 1.5),
        ("“a”", "a"),
        ("'a # b)'", "a # b)"),
        ("1, 2", (1, 2)),
        ("set()", set()),
        ("float('-inf')", -math.inf),
        ("{'a': [0] * 2}", {"a": [0, 0]}),
    ],
)
def test_values_are_read_as_people_write_them(written, value):
    [example] = read_examples(f"f(1) => {written}", one("f"))
    assert repr(example.expected) == repr(value)


@pytest.mark.parametrize(
    "text",
    [
        "f(1) != 2",
        "f(1) should not return 2",
        "f(1) is not None",
        "f(1) returns 2 or 3",
        "f(1) returns 2 values",
        "f(1) returns 2 if x is odd",
        "f(1) = 2 + g(0)",
        "f(1) = 2, if x is odd",
        "f(1) => 1,000",
        "f(1) => 10^9",
        "f(1) => 0.333...",
        "f(1) => 0.33 (approximately)",
        "f(1) => [1, 2, ...]",
        "f(1) => ('a')",
        "f(1) => 9**9**9",
        "f(1) => [[0] * 10**4] * 10**4",
        "f(1) => __import__('os').getpid()",
        "2 * f(1) == 4",
        "g(0) + f(1) = 4",
        "assert not f(1) == 4",
        "assert f(1)",
        "assert len(f(1)) == 2",
        ">>> round(f(1), 2)\n0.5",
        ">>> y = f(1)\n>>> y + 1\n3",
        ">>> f(1)\n",
        "f(1) == 2\nf(1) == 3",
        "Currently f(1) returns 2.",
        "f(1) returns 2, but it should return 3.",
        "f(1) returns 2 (should be 3)",
        "Input: x = 1\nOutput: see below",
    ],
)
def test_a_doubtful_answer_is_left_out_and_its_input_kept(text):
    assert read_examples(text, one("f")) == ()
    assert read_calls(text, one("f")) == ((1,),)


@pytest.mark.parametrize(
    "text",
    [
        "f(x) => 1",
        "f(1, 2) => 1",
        "f() => 1",
        "def f(x=1) -> 2:",
        "elf(1) == 2",
        "f(*[1]) == 2",
        "f(y=1) == 2",
        "For y = 1 the answer is 2.",
        "For x = 1 or 2 the answer is 2.",
        "Input: an integer\nOutput: 2",
        "Examples:\nsorted([2]) == [2]",
        ">>> x = [1]\n>>> x.append(2)\n>>> f(x)\n2",
    ],
)
def test_what_is_no_literal_call_of_the_function_gives_nothing(text):
    assert read_examples(text, one("f")) == read_calls(text, one("f")) == ()


@pytest.mark.parametrize(
    "text",
    [
        ">>> f(0)\nTraceback (most recent call last):\n  ...\nValueError: no\n",
        "f(0) raises ValueError",
        "`f(0)` should raise a `ValueError`.",
        "f(0) -> ValueError",
        "with pytest.raises(ValueError):\n    f(0)",
    ],
)
def test_expected_exceptions(text):
    assert read_examples(text, one("f")) == (Example((0,), raises="ValueError"),)


def test_a_doctest_that_shows_nothing_means_none_beside_others():
    assert read_examples(">>> f(0)\n>>> f(1)\n1", one("f")) == (Example((0,), None), Example((1,), 1))


def test_a_doctests_backslashes_are_read_as_its_docstring_would_have_them():
    docstring = 'def f(x):\n    {}"""\n    >>> f("a\\\\n")\n    1\n    """'
    assert read_examples(docstring.format(""), one("f"))[0].args == ("a\n",)
    assert read_examples(docstring.format("r"), one("f"))[0].args == ("a\\n",)


def test_annotations_settle_what_is_otherwise_doubtful():
    assert read_examples("assert f(1)\nassert not f(2)", one("f", returns="bool")) == (
        Example((1,), True),
        Example((2,), False),
    )
    assert read_examples("f(abba) => 1\nf(x) => 2", one("f", "str")) == (Example(("abba",), 1),)
    assert read_examples(">>> print(f(1))\none", one("f", returns="str")) == (Example((1,), "one"),)
    assert read_examples(">>> print(f(5))\n101", one("f", returns="str")) == ()


def test_a_recurrence_of_the_same_name_is_no_example():
    text = "Let seq(0) = 7 and seq(n) = seq(n - 1) + 1. List its first terms:\nseq(2) = [7, 8]"
    assert read_examples(text, one("seq")) == (Example((2,), [7, 8]),)


def test_a_skipped_parameter_takes_its_default():
    assert read_examples("take([4], step=2) == [4]", TAKE)[0].args == ([4], 1, 2)


def test_a_demos_calls_follow_its_variables():
    demo = "xs = [1, 2]\nk = 2\nprint(take(xs, k))\nxs = input()\nprint(take(xs))\nprint(f'{take([3])}')"
    assert read_calls(demo, TAKE) == (([1, 2], 2), ([3],))


@pytest.mark.parametrize(
    "text",
    [
        "Input\n\nOne line holds N.\n\nOutput\n\nPrint it.\n\nSample Input 1\n\n2\n3 4\n\nSample Output 1\n\n7\nYes",
        "Sample Input 1\r\n\r\n2\r\n3 4\r\n\r\nSample Output 1\r\n\r\n7\r\nYes\r\n\r\nThe sum is 7.\r\n\r\n3 + 4",
        "in any case.Sample Input 1:\n2\n\n3 4\n\n\n\nSample Output 1:\n\n7\nYes\n\n\nNote\n\n5",
        "### Sample Input\n```text\n2\n3 4\n```\n### Sample Output\n```\n7\nYes\n```\nAdd them up.",
        "-----Input-----\nN\n-----Output-----\nThe sum.\n-----Examples-----\nInput\n2\n3 4\nOutput\n7\nYes\n",
        "Example:\n    Input:\n    2\n    3 4\n    Output:\n    7\n    Yes\n    Explanation: add them.",
        "**Input:**\n2\n3 4\n**Output:**\n7\nYes",
        "Example 1\nInput: 2\n3 4\nOutput: 7\nYes\nExample 2\nis left out.",
    ],
)
def test_a_scripts_samples_are_read(text):
    assert read_examples(text, SCRIPT) == (Example(("2\n3 4\n",), "7\nYes\n"),)


@pytest.mark.parametrize(
    "text",
    [
        "Input\n\nThe first line holds N.\n\nOutput\n\nPrint the sum.",
        "Input\n\nN\nA B\n\nOutput\n\nPrint the sum.",
        "Input: two integers\nOutput: their sum",
        "Sample Input 1\n\n0\n\nSample Output 1\n\n\n\nThere is nothing to print here.",
    ],
)
def test_words_about_the_format_are_no_sample(text):
    assert read_examples(text, SCRIPT) == ()


def test_blank_lines_inside_a_sample_are_kept():
    text = "Sample Input\n2\n0\n\n1\n5\nSample Output\n0\n\n5\n\nSo it ends."
    assert read_examples(text, SCRIPT) == (Example(("2\n0\n\n1\n5\n",), "0\n\n5\n"),)


values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False)
    | st.text(max_size=8)
    | st.binary(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3) | st.tuples(inner, inner) | st.dictionaries(st.integers(), inner, max_size=2)
    ),
    max_leaves=6,
)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    values,
    values,
    st.sampled_from([">>> f({!r})\n{!r}\n>>> f(0j)\n1", "f({!r}) == {!r}", "Input: x = {!r}\nOutput: {!r}"]),
)
def test_any_literal_comes_back(argument, answer, form):
    assert read_examples(form.format(argument, answer), one("f"))[0] == Example((argument,), answer)


PIECES = [
    "take(",
    "f(",
    ")",
    "[",
    "]",
    "'",
    '"',
    "1",
    ",",
    " ",
    "\n",
    "==",
    "=",
    ">>> ",
    "Input:",
    "Output:",
    "xs",
    "*",
]
PIECES += ["Sample ", "```", "for ", "-", "\\", "\0", "\ud800", "{", "}", ":", "range(", "list(", "print(", "0x", "."]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join), st.sampled_from([TAKE, SCRIPT]))
def test_whatever_is_read_fits_the_interface(text, interface):
    inputs = [example.args for example in read_examples(text, interface)] + list(read_calls(text, interface))
    assert all(1 <= len(args) <= max(len(interface.parameters), 1) for args in inputs)


@pytest.mark.parametrize(
    "text",
    [
        "<p>Go.</p>\n<pre><strong>Input:</strong> x = &quot;a&lt;b&quot;\n<strong>Output:</strong> 1\n</pre>",
        "> Go.\n>\n> >>> f('a<b')\n> 1\n",
        "\ufeff>>>\xa0f('a<b')\u200b\r1\u200b\r",
    ],
)
def test_a_pasted_statement_reads_like_a_clean_one(text):
    assert read_examples(text, one("f")) == (Example(("a<b",), 1),)


def test_a_hard_space_that_is_meant_is_kept():
    assert read_examples("f('\xa0')\xa0== 1", one("f")) == (Example(("\xa0",), 1),)


def test_a_line_of_dashes_is_an_underline_only_under_every_heading():
    sample = "Sample Input\n-----\n1\n\nSample Output\n{}2\n"
    assert read_examples(sample.format("-----\n"), SCRIPT) == (Example(("1\n",), "2\n"),)
    assert read_examples(sample.format(""), SCRIPT) == (Example(("-----\n1\n",), "2\n"),)


def test_examples_that_multiply_are_read_only_until_they_add_up_to_the_limit():
    examples = read_examples("".join(f"f([{n}] * 9000) == 1\n" for n in range(900)), one("f"))
    assert 10 < len(examples) < 40


def test_of_examples_inside_examples_only_the_innermost_is_read():
    assert read_calls("f(" * 40 + "[1, 2]" + ")" * 40, one("f")) == (([1, 2],),)


@pytest.mark.parametrize("noise", ["\n```\n" * 20_000, "Input\n```" * 20_000], ids=range(2))
def test_the_lists_of_a_class_are_found_among_noise_unless_nested_too_deeply(noise):
    box = Interface("class", "Box", (Parameter("calls"),))
    lists = '\n["Box", "put"]\n[[], [{}]]\nOutput\n[null, true]\n'
    assert read_examples(noise + lists.format(1), box) == (Example((), [True], code="it = Box()\n[it.put(1)]"),)
    assert read_examples(lists.format("[" * 500 + "]" * 500), box) == ()
