import pytest

from samewise.core.errors import InputError
from samewise.core.problem import Problem, Sample
from samewise.core.program import Interface, Parameter
from samewise.programs import extract

AREA = "def area(r):\n    return 3 * r * r\n"
GIRTH = "def girth(r):\n    return 6 * r\n"
ASKING = AREA + "print(area(int(input())))\n"
CLASS = (
    "class Solution:\n    def sq(self, r):\n        return r * r\n    def area(self, r):\n        return self.sq(r)\n"
)


def extracted(*codes, **problem):
    return extract(Problem(samples=tuple(map(Sample, codes)), **problem))


@pytest.mark.parametrize(
    ("codes", "problem", "kind", "name"),
    [
        ([AREA], {}, "function", "area"),
        ([AREA + GIRTH], {"entry_point": "girth"}, "function", "girth"),
        ([AREA + GIRTH], {"starter_code": "def girth(r):"}, "function", "girth"),
        ([AREA + GIRTH], {"prompt": "Write `def girth(r: int) -> int` for a circle."}, "function", "girth"),
        ([AREA + GIRTH], {"prompt": "Fill in:\n```python\ndef girth(r):\n    pass\n```"}, "function", "girth"),
        ([AREA + GIRTH], {"prompt": "For example, girth(1) == 6."}, "function", "girth"),
        ([AREA + GIRTH], {"examples": ("girth(1) == 6",)}, "function", "girth"),
        ([AREA + GIRTH, AREA], {}, "function", "area"),
        (["def area(r):\n    return sq(r)\ndef sq(r):\n    return r * r"], {}, "function", "area"),
        (["def area(r):\n    return r and area(r - 1)\ndef _spare(r):\n    return r"], {}, "function", "area"),
        ([AREA + "def test_area():\n    assert area(1)\ndef main():\n    test_area()"], {}, "function", "area"),
        (["area = lambda r: 3 * r * r"], {}, "function", "area"),
        (["async " + AREA], {}, "function", "area"),
        (["from math import sqrt as area"], {"entry_point": "area"}, "function", "area"),
        (["import functools\narea = functools.partial(pow, exp=2)"], {"entry_point": "area"}, "function", "area"),
        ([CLASS], {}, "method", "area"),
        ([CLASS], {"entry_point": "sq"}, "method", "sq"),
        ([CLASS], {"entry_point": "Solution().sq"}, "method", "sq"),
        ([ASKING], {}, "script", ""),
        ([ASKING], {"prompt": "Let area(r) be 3r^2.\n\nSample Input 1\n\n2\n\nSample Output 1\n\n12"}, "script", ""),
        ([ASKING], {"prompt": "Write area(r)."}, "function", "area"),
        ([ASKING, AREA, AREA], {}, "function", "area"),
        (["def main():\n    print(input())\nmain()"], {"starter_code": "def main():\n    pass"}, "script", ""),
        (["import sys\ndef go():\n    print(sys.stdin.read())\ngo()"], {}, "script", ""),
        (["def go():\n    print(open(0).read())\ngo()"], {}, "script", ""),
        ([ASKING], {"prompt": "Write a Python function for the size of a circle."}, "function", "area"),
        ([AREA], {"starter_code": GIRTH}, "function", "area"),
        ([AREA + "def ring(a):\n    return area(a) - 3"], {"prompt": "Take 3 from area(r)."}, "function", "ring"),
        ([AREA + "def ring(a):\n    return area(a) - 3"], {"prompt": ">>> area(1)\n3"}, "function", "area"),
        ([AREA + "def run_tests(loud=True):\n    area(1)\ndef main(argv):\n    area(2)"], {}, "function", "area"),
        (["print(42)"], {}, "script", ""),
    ],
)
def test_the_entry_point_is_found(codes, problem, kind, name):
    interface, programs = extracted(*codes, **problem)
    assert (interface.kind, interface.name) == (kind, name)
    assert [program.flaw for program in programs] == [None] * len(codes)


@pytest.mark.parametrize("codes", [[AREA + GIRTH], [AREA, GIRTH]])
def test_an_ambiguous_entry_point_is_refused_with_the_candidates(codes):
    with pytest.raises(InputError, match=r"area, girth.*--entry"):
        extracted(*codes)


def test_where_the_statement_names_no_function_any_name_counts():
    codes = [AREA, AREA.replace("area", "surface")]
    interface, programs = extracted(*codes, prompt="Find the size of a circle.")
    scope = {}
    exec(programs[1].source, scope)
    assert scope[interface.name](2) == 12
    assert "no function area" in extracted(*codes, prompt="Write area(r).")[1][1].flaw


def test_an_entry_point_must_be_a_name():
    with pytest.raises(InputError, match="'area; x'"):
        extracted(AREA, entry_point="area; x")


def test_there_is_no_interface_only_without_code():
    assert extracted("No.", "", entry_point="area")[0] is None
    assert extracted("def area(r:", entry_point="area")[0] == Interface("function", "area")


def test_annotations_come_from_the_problem_and_then_from_most_samples():
    interface, _ = extracted(
        "def f(a: float, b: bytes, *, c=1) -> 'list[int]': return []",
        "def f(x: float, y: str, *, c=1): return []",
        "def f(x, y: str, *, c=1): return []",
        "def f(x: dict): return []",
        starter_code="def f(count: int, text, *, c=2):",
    )
    parameters = (Parameter("count", "int"), Parameter("text", "str"), Parameter("c", None, "2", keyword_only=True))
    assert interface == Interface("function", "f", parameters, "list[int]")


def test_a_signature_in_a_sentence_gives_the_types():
    prompt = "Write area(r: list[tuple[int, int]]) -> int | None, as in [1]. It may use girth(d: float)."
    expected = Interface("function", "area", (Parameter("r", "list[tuple[int, int]]"),), "int | None")
    assert extracted(AREA + GIRTH, prompt=prompt)[0] == expected


def test_without_starter_code_the_commonest_signature_counts():
    interface, _ = extracted("def f(a, memo={}): return a", "def f(n): return n", "def f(m): return m")
    assert interface.parameters == (Parameter("n"),)


@pytest.mark.parametrize("head", ["def area(self, r):", "@staticmethod\n    def area(r):"])
def test_self_is_no_parameter(head):
    assert extracted(f"class Solution:\n    {head}\n        return r")[0].parameters == (Parameter("r"),)
