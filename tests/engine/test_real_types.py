"""Each type is generated, compared, shrunk, and shown as a call that can be pasted."""

import pytest

import samewise

IMPORTS = """import collections, dataclasses, datetime, enum
from decimal import Decimal
from typing import *
"""
POINT = "@dataclasses.dataclass(frozen=True)\nclass Point:\n    x: int\n    y: int = 0\n"
NODES = """class ListNode:
    def __init__(self, val=0, next=None): self.val, self.next = val, next
class TreeNode:
    def __init__(self, val=0, left=None, right=None): self.val, self.left, self.right = val, left, right
"""
PAIRS = {
    "dataclass": (POINT, "list[Point]", "[p for p in v if p.x > 3]", "[p for p in v if p.x >= 3]"),
    "set of dataclasses": (POINT, "set[Point]", "len(v)", "len({p.x for p in v})"),
    "NamedTuple": (
        "class Span(NamedTuple):\n    low: int\n    high: int\n",
        "Span",
        "v.low < v.high",
        "v.low <= v.high",
    ),
    "TypedDict": ("class Row(TypedDict):\n    name: str\n", "Row", "v['name'].lower()", "v['name']"),
    "enum": (
        "class Way(enum.Enum):\n    UP = 1\n    DOWN = 2\n    FLAT = 3\n",
        "Way",
        "v is Way.UP",
        "v is not Way.DOWN",
    ),
    "Literal": ("", "Literal['a', 'b', 7]", "v == 'a'", "v != 'b'"),
    "union": (POINT, "Point | str | None", "v is None", "not v"),
    "alias": ("Grid = list[list[int]]\n", "Grid", "len(v)", "len([row for row in v if row])"),
    "recursive": (
        "@dataclasses.dataclass\nclass Tree:\n    kids: 'list[Tree]'\n",
        "Tree",
        "len(v.kids)",
        "bool(v.kids)",
    ),
    "pydantic": (
        "import pydantic\nclass M(pydantic.BaseModel):\n    n: int = pydantic.Field(le=40)\n",
        "M",
        "v.n",
        "min(v.n, 39)",
    ),
    "date": ("", "datetime.date", "v.year % 4 == 0", "v.year % 4 == 0 and v.year % 100 > 0"),
    "datetime": ("", "datetime.datetime", "v.hour % 12", "v.hour - 12 * (v.hour > 12)"),
    "Decimal": ("", "Decimal", "round(abs(v))", "int(abs(v) + Decimal('0.5'))"),
    "bytes": ("", "bytes", "v.upper()", "v"),
    "array": ("import numpy\n", "numpy.ndarray", "v.clip(0).tolist()", "abs(v).tolist()"),
    "data frame": ("import pandas\n", "pandas.DataFrame", "len(v[v['price'] > 2])", "len(v[v['price'] >= 2])"),
    "ListNode": (NODES, "Optional[ListNode]", "v and v.val", "v and (v.next or v).val"),
    "TreeNode": (NODES, "Optional[TreeNode]", "v and v.val", "v and (v.right or v).val"),
    "generator": ("", "list[int]", "len(list(x for x in v))", "len(list(x for x in v if x))"),
}


@pytest.mark.parametrize(("definitions", "annotation", "one", "other"), PAIRS.values(), ids=PAIRS)
def test_a_difference_is_found_and_can_be_pasted(definitions, annotation, one, other):
    programs = [f"{IMPORTS}{definitions}def f(v: {annotation}): return {body}\n" for body in (one, other)]
    [difference] = samewise.diff(*programs, entry_point="f").differences
    answers = []
    for program in programs:
        names = {"__name__": "builtins"}
        exec(program, names)
        answers.append(repr(eval(difference.input, names)))
    assert answers[0] != answers[1]
    assert len(difference.input) < 90
    example = f"{difference.input} == {difference.answers['1']}"
    result = samewise.check(programs, entry_point="f", examples=[example], effort="quick")
    assert [sample.status for sample in result.samples] == ["fails_example", "ok"]


@pytest.mark.parametrize(
    ("made", "written"),
    [
        ("datetime.date(2020, 1, n)", "date(2020, 1, 2)"),
        ("datetime.datetime(2020, 1, n)", "datetime.datetime(year=2020, month=1, day=2)"),
        ("datetime.timedelta(days=n)", "timedelta(hours=48)"),
        ("__import__('fractions').Fraction(1, n)", "Fraction(1, 2)"),
        ("[Point(n)]", "[Point(x=2, y=0)]"),
        ("TreeNode(1, None, TreeNode(n))", "TreeNode(1, right=TreeNode(2))"),
        ("iter(range(n))", "iter([0, 1])"),
    ],
)
def test_an_object_as_the_answer_of_an_example(made, written):
    programs = [f"{IMPORTS}{POINT}{NODES}def f(n: int):\n    n += {k}\n    return {made}" for k in (0, 1)]
    result = samewise.check(programs, entry_point="f", examples=[f"f(2) == {written}"], effort="quick")
    assert [sample.status for sample in result.samples] == ["ok", "fails_example"]


@pytest.mark.parametrize(
    ("argument", "cause"),
    [
        ("Spot(1, 2)", "cannot be run: NameError"),
        ("3", "not of the type"),
        ("Point(z=1)", "cannot be built"),
    ],
)
def test_an_example_that_is_no_such_object_is_refused(argument, cause):
    with pytest.raises(samewise.InputError, match=cause):
        samewise.check([f"{IMPORTS}{POINT}def f(p: Point): return p.x"], examples=[f"f({argument}) == 1"])


def test_annotated_bounds_and_a_classs_own_checks_limit_the_inputs():
    bounded = "from typing import Annotated\nfrom annotated_types import Gt\ndef f(n: Annotated[int, Gt(0)]): return "
    assert not samewise.diff(bounded + "n", bounded + "abs(n) or 7", effort="quick").differences
    checked = (
        IMPORTS
        + POINT
        + "    def __post_init__(self):\n        if self.x < 0: raise ValueError\ndef f(p: Point): return "
    )
    assert not samewise.diff(checked + "p.x", checked + "abs(p.x)", entry_point="f", effort="quick").differences


def test_leetcodes_lists_are_read_as_nodes():
    head = "class Solution:\n    def rest(self, head: Optional[ListNode]) -> Optional[ListNode]:\n        return "
    prompt = "Input: head = [1,2,3]\nOutput: [2,3]\n\nInput: head = [1]\nOutput: []"
    result = samewise.check([head + "head and head.next", head + "head"], prompt=prompt, effort="quick")
    assert [sample.status for sample in result.samples] == ["ok", "fails_example"]
