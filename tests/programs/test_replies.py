import textwrap
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samewise.core.errors import InputError
from samewise.core.limits import MAX_CODE_CHARACTERS, MAX_SAMPLE_CHARACTERS, MAX_SAMPLES, MAX_STATEMENT_CHARACTERS
from samewise.core.problem import Problem, Sample
from samewise.programs import extract

CODE = "def double(x):\n    return 2 * x\n"
DRAFT = "def double(x):\n    return x\n"
SCRIPT = "n = int(input())\nprint(2 * n)\n"
PROMPT = 'import math\nimport os\n\n\ndef two():\n    return math.isqrt(4)\n\n\ndef double(x):\n    """Twice x."""\n'


def program(reply, **problem):
    return extract(Problem(samples=(Sample(reply),), **problem))[1][0]


WRAPPINGS = {
    "plain": "{}",
    "copied from a chat": "python\nCopy code\n{}",
    "long reasoning": "<think>" + "Hm. " * 100_000 + "</think>{}",
    "fence": "```python\n{}```",
    "no tag": "Sure.\n```\n{}```\nDone.",
    "odd tag": "```Python3 title=a.py\n{}```",
    "wrong tag": "```text\n{}```",
    "tildes": "~~~py\n{}~~~",
    "four ticks": "````python\n{}````",
    "left open": "Here it is:\n```python\n{}",
    "opened by the prompt": "{}```\n\nThis doubles it. For example:\n```\n4\n```",
    "opened after words": "Here is the code: ```python\n{}```",
    "glued to the fence": "```{}```",
    "glued to the tag": "```python{}```",
    "on the line of the tag": "```python {}```",
    "prose": "Sure! Here's the code:\n\n{}\nThis takes O(1) time, and doesn't allocate.\n- it is fast\n",
    "prose with commas": "Well, this is easy.\n{}\nFirst, we multiply.\nExplanation:\n1. Multiply.",
    "shell blocks around": "```bash\npip install x\n```\n```python\n{}```\n```\n$ python a.py\n4\n```",
    "reasoning": "<think>\n```python\n" + DRAFT + "print(input())\n```\n</think>\n{}",
    "reasoning opened by the template": "Hm, let's try\n" + DRAFT + "no.</think>\n\n```python\n{}```",
    "end of text": "{}<|endoftext|>" + DRAFT,
    "tokens on both sides": "<s>{}</s>",
    "chat end": "```python\n{}```<|im_end|>\n<|im_start|>user\n```python\n" + DRAFT + "```",
    "code tags": "[PYTHON]\n{}[/PYTHON]\n",
    "byte order mark": "\ufeff{}",
    "leading space": " {}",
}


@pytest.mark.parametrize("code", [CODE, SCRIPT], ids=["function", "script"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize("wrapping", WRAPPINGS.values(), ids=WRAPPINGS)
def test_the_code_is_found_in_its_wrapping(wrapping, line_end, code):
    found = program(wrapping.format(code).replace("\n", line_end))
    assert (found.source, found.flaw) == (code, None)


@pytest.mark.parametrize(
    "reply",
    [
        f"```python\n{CODE.rstrip()}```",
        "1. The code:\n" + textwrap.indent(f"```python\n{CODE}```", "   "),
        "The code:\n\n" + textwrap.indent(CODE, "    ") + "\nThat is all.",
        f"A first try:\n```python\n{DRAFT}```\nThat is wrong. Better:\n```python\n{CODE}```",
        f"```python\n{CODE}```\nIts signature is\n```python\ndef double(x): ...\n```",
        f"```python\n{CODE}```\nOr:\n```python\ndef double(x):\n    return (x +",
        f"{CODE}\n>>> double(2)\n4\n",
    ],
)
def test_the_last_finished_definition_wins(reply):
    assert program(reply).source == CODE


@pytest.mark.parametrize(
    "inside",
    ['"""\n    ```python\n    double(2)\n    ```\nNot prose at all.\n    """', '"</s>"', "'<|endoftext|></think>'"],
)
@pytest.mark.parametrize("wrapping", ["{}", "Look:\n```python\n{}```"])
def test_markup_in_a_string_is_part_of_the_program(wrapping, inside):
    code = f"def double(x):\n    {inside}\n    return 2 * x\n"
    assert program(wrapping.format(code)).source == code


def test_blocks_lend_what_the_function_needs_and_no_more():
    blocks = [
        "import math\nimport this",
        "def double(x):\n    return two() * x",
        "def two():\n    return math.isqrt(4)",
        "print(double(4))",
    ]
    found = program("".join(f"Then:\n```python\n{block}\n```\n" for block in blocks))
    assert sorted(found.source.split()) == sorted(" ".join(["import math", *blocks[1:3]]).split())
    assert found.demo == "print(double(4))\n"


def test_a_script_is_not_replaced_by_the_lines_quoted_to_explain_it():
    reply = f"```python\n{SCRIPT}```\nFirst\n```python\nn = int(input())\n```\nthen\n```python\nprint(2 * n)\n```"
    assert program(reply).source == SCRIPT


def test_a_script_may_be_started_in_a_later_block():
    main = "def main():\n    print(input())\n"
    assert program(f"```python\n{main}```\nRun it:\n```python\nmain()\n```").source == main + "main()\n"


@pytest.mark.parametrize(
    "body",
    [
        "    y = two()\n    return y * x\n",
        "\ty = two()\n\treturn y * x\n",
        "  y = two()\n  return y * x",
        "y = two()\n    return y * x\n",
        "y = two()\nreturn y * x\n",
        "```python\n    y = two()\n    return y * x\n```",
        "    y = two()\n    return y * x\n```\nThat is the body.",
        "    y = two()\n    return y * x\n\nprint(double(1))\n\ndef triple(x):\n    return (3 *",
        "    return helper(x)\n\n\ndef helper(x):\n    return two() * x\n",
        "    pass\n\ndef double(x):\n    return two() * x\n",
        "def double(x):\n    return two() * x\n",
    ],
)
@pytest.mark.parametrize("field", ["prompt", "starter_code"])
def test_a_reply_continues_the_problems_code_and_may_rely_on_it(field, body):
    found = program(body, **{field: PROMPT})
    scope = {}
    exec(found.source, scope)
    assert (found.flaw, scope["double"](21)) == (None, 42)
    assert "os" not in scope


@pytest.mark.parametrize(
    "reply", ["        return 2 * x", "return 2 * x", "    def double(self, x):\n        return 2 * x"]
)
def test_a_body_or_a_lone_method_continues_a_class(reply):
    scope = {}
    exec(program(reply, starter_code="class Solution:\n    def double(self, x: int) -> int:\n        ").source, scope)
    assert scope["Solution"]().double(21) == 42


def test_a_programs_own_helper_is_not_replaced_by_the_prompts():
    own = "from __future__ import annotations\ndef two():\n    return math.floor(2.5)\n" + CODE.replace(
        "2 *", "two() *"
    )
    source = program(own, prompt=PROMPT).source
    assert source.startswith("from __future__ import annotations\nimport math\n")
    assert "isqrt" not in source


@pytest.mark.parametrize(
    ("reply", "flaw"),
    [
        ("", "no code"),
        ("Sorry", "no code"),
        ("I can't help with that.", "no code"),
        (f"<think>\n```python\n{CODE}```\nbut wait", "no code"),
        ("def double(x):\n    return 2 *\n", "syntax error on line 2"),
        ("```python\ndef double(x)\n    return 2 * x\n```", "syntax error on line 1"),
        (CODE + "print(double(2)\n", "syntax error on line 3"),
        (CODE + "break\n", "syntax error on line 3"),
        ("def double(x):\n    y = 2\n    y is wrong here\n    return y", "syntax error"),
        ("def triple(x):\n    return 3 * x", "no function double (it has triple)"),
        ("def double(x):\n    pass", "stub"),
        ("def double(x):\n    'Twice.'\n    ...", "stub"),
        ("def double(x):\n    raise NotImplementedError('later')", "stub"),
        ("def double(x):\n    # to do\n    return None", "stub"),
        ("def double(x):\n    return '\0'", "null bytes"),
        ("def double(x):\n    return '\ud800'", "Unicode"),
        ("def double(x):\n    return " + "(" * 5000 + "x" + ")" * 5000, "nested"),
        ("def double(x):\n    return " + "-" * 50_000 + "x", "nested"),
        ("def double(x):\n    return x" + " + x" * 40_000, "nested"),
        ("#" * (MAX_SAMPLE_CHARACTERS + 1), "the limit is 1,000,000"),
        (CODE + "#" * MAX_CODE_CHARACTERS, "the limit is 200,000"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_what_cannot_run_is_flawed_with_the_cause(reply, flaw):
    _, (good, bad) = extract(Problem(samples=(Sample(CODE), Sample(reply)), entry_point="double"))
    assert good.flaw is None
    assert flaw in bad.flaw


def test_a_line_of_words_in_a_program_does_not_cut_it_in_half():
    assert "syntax error" in program("def double(x):\n    x = abs(x)\nnow double it\n    return 2 * x\n").flaw
    assert "syntax error" in program("```python\nn = int(input())\nn times 2\nprint(n)\n```").flaw


def test_a_script_that_never_calls_its_main_is_flawed():
    assert "never runs" in program("def main():\n    print(input())\n").flaw


def test_the_compilers_warnings_stay_silent():
    with warnings.catch_warnings(action="error"):
        assert program("import re\ndef double(x):\n    return '\\d' if x is 1 else x\nprint(double(1))").flaw is None


def test_the_fingerprint_ignores_comments_docstrings_and_layout_only():
    same = ["def double( x ):\n\t'''Twice.'''\n\n\treturn (2*x)  # done", CODE + "print(double(1))"]
    different = [CODE.replace("2", "2.0"), CODE.replace("2 * x", "x * 2"), CODE.replace("2", "'2'"), DRAFT]
    assert {program(code).fingerprint for code in same} == {program(CODE).fingerprint}
    assert len({program(code).fingerprint for code in [CODE, *different]}) == 5


def test_the_fingerprint_sees_indentation():
    inside = "def f(x):\n    if x:\n        x += 1\n        x += 2\n    return x"
    assert program(inside).fingerprint != program(inside.replace("        x += 2", "    x += 2")).fingerprint


@pytest.mark.parametrize(
    "problem",
    [Problem(samples=(Sample(CODE),) * (MAX_SAMPLES + 1)), Problem(prompt="a" * (MAX_STATEMENT_CHARACTERS + 1))],
    ids=["samples", "prompt"],
)
def test_a_problem_past_a_limit_is_refused(problem):
    with pytest.raises(InputError, match="the limit is"):
        extract(problem)


PIECES = [CODE, SCRIPT, PROMPT, "```", "```python", "\n", "    ", '"""', "</think>", "</s>", "Some words.", "return x"]
PIECES += ["class Solution:", "def double(self, x):", "pass", "(", "\\", ";", "@cache", "x = 1", "\f", "#", "é"]
texts = st.lists(st.sampled_from(PIECES), max_size=10).map("".join)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(reply=texts, prompt=texts, entry_point=st.sampled_from([None, "double"]))
def test_a_program_without_a_flaw_compiles(reply, prompt, entry_point):
    try:
        found = program(reply, prompt=prompt, entry_point=entry_point)
    except InputError as error:
        assert "--entry" in str(error)
    else:
        assert found.flaw or (found.fingerprint and compile(found.source, "<program>", "exec"))


@pytest.mark.parametrize(
    ("parameters", "message"),
    [(", ".join(f"a{n}" for n in range(51)), "f has 51 parameters"), (f"x: tuple[{'int, ' * 3000}]", "the type of x")],
    ids=range(2),
)
def test_a_signature_past_the_limits_is_refused(parameters, message):
    with pytest.raises(InputError, match=message):
        program(f"def f({parameters}): return 1")


def test_a_script_is_at_fault_where_the_users_example_calls_a_function():
    assert program("print(4)", examples=("double(2) == 4",)).flaw == "it defines no function double"
    assert program("print(4)", examples=("double(2) == 4 => 4",)).flaw is None


@pytest.mark.parametrize("field", ["requires", "compare"])
def test_an_expression_past_the_limit_is_refused(field):
    with pytest.raises(InputError, match="the limit is 200,000"):
        program(CODE, **{field: "1" * (MAX_STATEMENT_CHARACTERS + 1)})
