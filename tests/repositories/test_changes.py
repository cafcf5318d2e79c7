import pytest

from samewise.core.errors import InputError
from samewise.repositories.calling import Callers, shared_interface
from samewise.repositories.changes import Changes, Pair
from samewise.repositories.modules import Module, place

F = "def f(x):\n    return x\n"
USES = "def f(x):\n    return x * RATE\n"


def changes(before, after):
    sides = [side if isinstance(side, dict) else {"a.py": side} for side in (before, after)]
    files = [{path: text if isinstance(text, bytes) else text.encode() for path, text in s.items()} for s in sides]
    return [
        f"{each.after.path} {each.name}" if isinstance(each, Pair) else f"{each.path} {each.name} {each.status}"
        for each in Changes(*files)
    ]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (F, '\ufeff"""Doc."""\r\ndef f(x):  # Why.\r\n    "Doc."\r\n    return (x)\r\n'),
        ("from m import RATE\n" + USES, "import os\nfrom m import other, RATE\n" + USES),
        ("RATE = 1\n" + USES, "__all__ = ['f']\nRATE = 1\nNEW = 2\n" + USES),
        ("T = typing.Union[int, str]\n" + F, F),
        ("def g(): pass\ndef f(): g()\n", "def f(): g()\ndef g(): pass\n"),
        ({"a.py": "X = 1\n" + F}, {"b.py": "X = 1\n" + F}),
        ({"a.py": F + "def g(): pass\n"}, {"a.py": "def g(): pass\n", "b.py": F}),
        ("# coding: latin-1\ndef f(): return 'é'\n".encode("latin-1"), "def f(): return 'é'\n"),
    ],
    ids=["layout", "imports", "new names", "alias", "order", "renamed file", "moved function", "encoding"],
)
def test_what_cannot_change_behaviour_is_no_change(before, after):
    assert changes(before, after) == []


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("A = 1\nRATE = A\n" + USES + "def g(): pass\n", "A = 2\nRATE = A\n" + USES + "def g(): pass\n", ["a.py f"]),
        ("RATE = []\nRATE.append(1)\n" + USES, "RATE = []\nRATE.append(2)\n" + USES, ["a.py f"]),
        ("RATE = 1\nRATE = 2\n" + USES, "RATE = 2\nRATE = 1\n" + USES, ["a.py f"]),
        ("from m import RATE\n" + USES, "from n import RATE\n" + USES, ["a.py f"]),
        ("from m import *\n" + USES, "from n import *\n" + USES, ["a.py f"]),
        ("def g(): return 1\ndef f(): return g()\n", "def g(): return 2\ndef f(): return g()\n", ["a.py g", "a.py f"]),
        ("class C:\n    def m(self): return 1\n", "class C:\n    def m(self): return 2\n", ["a.py C"]),
        ("if True:\n    def f(): return 1\n", "if True:\n    def f(): return 2\n", ["a.py f"]),
        ({"a.py": F}, {"b.py": F.replace("return x", "return -x")}, ["b.py f"]),
        ({"a.py": F}, {"a.py": "from b import f\n", "b.py": F}, ["a.py f"]),
        (F, F + "def g(): pass\n", ["a.py g added"]),
        (F + "def _g(): pass\n", F, ["a.py _g removed"]),
        (F + "@route\ndef _g(): pass\n", F, ["a.py _g not_compared"]),
        (F + "class _G(Plugin): pass\n", F, ["a.py _G not_compared"]),
        (F + "def __getattr__(name): pass\n", F, ["a.py __getattr__ not_compared"]),
        (F + "def g(): pass\n", F, ["a.py g not_compared"]),
        ({"a.py": "def _g(): pass\n", "b.py": "import a; a._g"}, {"b.py": "import a; a._g"}, ["a.py _g not_compared"]),
        ("print(1)\n", "print(2)\n", ["a.py (top level) not_compared"]),
        (
            F + "if __name__ == '__main__': f(1)\n",
            F + "if __name__ == '__main__': f(2)\n",
            ["a.py (top level) not_compared"],
        ),
        ("from b import f\n", "from c import f\n", ["a.py (top level) not_compared"]),
        ({"p/__init__.py": "from b import f\n"}, {"p/__init__.py": ""}, ["p/__init__.py (top level) not_compared"]),
        (F, "def f(x:\n", ["a.py (file) not_compared"]),
        (b"def f(): return '\xe9'\n", F, ["a.py (file) not_compared"]),
        (F, F + "\0", ["a.py (file) not_compared"]),
    ],
)
def test_each_kind_of_change_is_found(before, after, expected):
    assert changes(before, after) == expected


def test_a_file_that_was_only_checked_out_with_crlf_is_not_even_parsed():
    assert changes("print 'old'\n", "print 'old'\r\n") == []


def test_a_changed_variable_changes_its_users_in_other_files():
    others = {
        "p/__init__.py": "from .rates import RATE\n",
        "p/direct.py": "from .rates import RATE\n" + USES + "def g(): pass\n",
        "p/dotted.py": "from . import rates\ndef f(x):\n    return rates.RATE\n",
        "p/late.py": "def f(x):\n    from .rates import OTHER, RATE\n    return RATE\n",
        "p/onward.py": "from p import RATE\n" + USES,
        "p/unrelated.py": "from q import RATE\n" + USES,
    }
    found = changes({"p/rates.py": "RATE = 1\n", **others}, {"p/rates.py": "RATE = 2\n", **others})
    assert found == ["p/direct.py f", "p/dotted.py f", "p/late.py f", "p/onward.py f"]


@pytest.mark.parametrize(
    ("path", "source", "packages", "expected"),
    [
        ("a.py", "", [], (".", "a")),
        ("tools/a.py", "import sibling\n", [], ("tools", "a")),
        ("lib/p/q/a.py", "", ["lib/p", "lib/p/q"], ("lib", "p.q.a")),
        ("p/__init__.py", "", ["p"], (".", "p")),
        ("src/space/p/a.py", "", ["src/space/p"], ("src", "space.p.a")),
        ("p/a.py", "from p.b import g\n", [], (".", "p.a")),
        ("p/a.py", "from .b import g\n", [], (".", "p.a")),
    ],
)
def test_a_module_gets_the_name_by_which_it_is_imported(path, source, packages, expected):
    assert place(Module(path, source.encode()), {f"{each}/__init__.py" for each in packages}, None) == expected


def interface(old, new):
    return shared_interface("f", *(Module("a.py", f"def f({each}): pass".encode()) for each in (old, new)))


@pytest.mark.parametrize("new", ["a: int, b", "x, y", "a, b, c=1", "a, b, *, c=1", "*values"])
def test_parameters_may_be_renamed_typed_or_added_with_a_default(new):
    first, second = interface("a, b", new).parameters
    assert (first.name, second.name, first.annotation) == ("a", "b", "int" if ":" in new else None)


@pytest.mark.parametrize("new", ["a", "b, a", "a, b, c", "a, *, b", "a, b, *, c"])
def test_other_changes_of_parameters_are_named(new):
    with pytest.raises(InputError, match=r"changed from \(a, b\) to \("):
        interface("a, b", new)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [("def f(*rest): pass", "def f(): pass", r"no longer include \*rest"), (F, f"async {F}", "f is now async")],
)
def test_a_function_that_must_be_called_in_another_way_is_named(old, new, words):
    with pytest.raises(InputError, match=words):
        shared_interface("f", *(Module("a.py", each.encode()) for each in (old, new)))


def test_literal_calls_elsewhere_in_the_project_are_collected():
    files = {
        "tests/test_money.py": b"import money\nassert money.f('1,5', k=2) == f(x)\nf(open('x'))\n",
        "z.py": b"f(3)",
    }
    assert Callers(files).of("f", Module("money.py", F.encode())) == "f('1,5', k=2)\n"


def test_calls_in_tests_are_not_crowded_out_by_other_callers():
    files = {f"app/{number}.py": b"money.f(x)" for number in range(20)} | {"tests/test_money.py": b"money.f(1)"}
    assert Callers(files).of("f", Module("money.py", F.encode())) == "f(1)\n"
