import pytest

from samewise.core.problem import Problem, Sample
from samewise.core.program import Example, Interface
from samewise.programs import extract
from samewise.statements.examples import read_shown


def read(signature, header, *rows):
    interface = extract(Problem(samples=(Sample(f"def {signature}: return 1"),)))[0] if signature else None
    table = "\n".join([header, "|".join(" :-- " if cell else "" for cell in header.split("|")), *rows])
    return list(read_shown(f"Do it.\n\n{table}\n\nThat is all.", interface or Interface("script")).examples)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("| a | b | Result |", "| 1 | [2, 3] | 4 |"),
        ("b | `a` | `add(a, b)`", "`[2, 3]` | `1` | `4`"),
        ("| # | Call | Returns | Notes |", "| 1 | `add(1, [2, 3])` | `4` | the wrong one gave 5 |"),
        ("| **Input** | Output | Expected |", "| `1, [2, 3]` | 5 | 4 |"),
        ("| Input | Output |", "| `a = 1`, `b = [2, 3]` | 4 |"),
        ("| Arguments | Output |", "| (1, [2, 3]) | 4 |"),
    ],
)
def test_a_row_is_an_example(header, row):
    assert read("add(a, b)", header, row) == [Example((1, [2, 3]), 4)]


def test_strings_may_lack_their_quotes_and_an_answer_may_be_an_exception():
    rows = ["| `A b` | `a-b` |", r'| "x\|y" | "x" |', "| Fizz | fizz |", '| `""` | raises `ValueError` |']
    assert read("slug(title: str) -> str", "| title | output |", *rows) == [
        Example(("A b",), "a-b"),
        Example(("x|y",), "x"),
        Example(("Fizz",), "fizz"),
        Example(("",), raises="ValueError"),
    ]


def test_a_script_has_its_lines_in_one_cell():
    assert read(None, "| Input | Output |", "| 2<br>3 4 | 7 |") == [Example(("2\n3 4\n",), "7\n")]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("| n | mode | result |", "| 1 | 2 | 'x' |"),
        ("| weight | result |", "| 1 | 'x' |"),
        ("| n | actual |", "| 1 | 'x' |"),
        ("| n | result |", "| 1-5 | 'x' |"),
        ("| n | result |", "| < 5 | 'x' |"),
        ("| n | result |", "| 1 | 'x' or 'y' |"),
        ("| n | result |", "| 1 | empty |"),
        ("| n | result |", "| 1 | |"),
        ("| call | result |", "| `other(1)` | 'x' |"),
    ],
)
def test_a_doubtful_row_is_left_out(header, row):
    assert read("name(n: int) -> str", header, row) == []
