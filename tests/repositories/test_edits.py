"""What has to run before a change is called alike."""

import pytest

from samewise.repositories.intent import is_meant_to_differ
from samewise.repositories.project import Version


def version(before, after):
    template = "class C(B):\n def f(self, a, b):\n  {}\n"
    return Version(*({"m.py": template.format(each.replace("\n", "\n  ")).encode()} for each in (before, after)))


@pytest.mark.parametrize(
    ("before", "after", "is_alike"),
    [
        ("x = a\nreturn x + b", "total = a\nreturn total + b", True),
        ("return '{} {k!r:>3}'.format(a, k=b.c)", "return f'{a} {b.c!r:>3}'", True),
        ("raise E('%s, %r' % (a, b))", "raise E(f'{a}, {b!r}')", True),
        ("return super(C, self).f(not a in b)", "return super().f(a not in b)", True),
        ("x = a\ny = b\nreturn x - y", "p = a\nq = b\nreturn q - p", False),
        ("x = a\nreturn locals()", "y = a\nreturn locals()", False),
        ("return [x for x in a], x", "return [y for y in a], y", False),
        ("return '%s' % (a,)", "return f'{a}'", False),
        ("raise E('%s' % a)", "raise E(f'{a}')", False),
        ("return '{1}{0}'.format(a(), b())", "return f'{b()}{a()}'", False),
        ("return super(B, self).f()", "return super().f()", False),
    ],
)
def test_another_spelling_needs_no_running(before, after, is_alike):
    assert (not version(before, after).edits) == is_alike


@pytest.mark.parametrize(
    ("before", "after", "conditions"),
    [
        ("if a:\n g()", "if a or b.late:\n g()", ["b.late"]),
        ("if a or b.late:\n g()", "if a:\n g()", ["b.late"]),
        ("return g(a)", "return g(a or 1) if b else 0", ["b", "a"]),
        ("if a is None:\n return 1\nreturn 2", "if a is not None:\n return 2\nreturn 1", []),
        ("def p(): return True\ndef q(): return g(a)", "def p(): return True\ndef q(): return g(b, a)", []),
        ("if a.size > 1:\n g()", "c = a\nif c.size > 1:\n g()", []),
    ],
)
def test_only_a_new_or_a_lost_condition_has_to_go_both_ways(before, after, conditions):
    [edit] = version(before, after).edits
    assert [each.when(True).split("`")[1] for each in edit.conditions()] == conditions


@pytest.mark.parametrize(
    ("before", "after", "is_meant"),
    [
        ("return a < b", "return a <= b", True),
        ("return a.split(',')", "return a.split(';')", True),
        ("return a in ('x', 'y')", "return a in ('x', 'z', 'y')", True),
        ("return a", "b.clear()\nreturn a", True),
        ("return a == None", "return a is None", False),
        ("return a > 0", "return a >= 1", False),
        ("return round(a)", "return round(a, None)", False),
        ("raise E('one')", "raise E('other')", False),
        ("return g(a)", "if not a:\n return 0\nreturn g(a)", False),
        ("return g(a)", "c = g(a)\nreturn c", False),
    ],
)
def test_a_tweak_is_told_from_a_rewrite(before, after, is_meant):
    [edit] = version(before, after).edits
    assert is_meant_to_differ(edit) == is_meant


def test_of_a_block_that_has_only_moved_the_first_line_has_to_run():
    block, other = "if a:\n g()\n h()\n", "p()\nq()\nr()\ns()\n"
    [edit] = version(block + other, other + block).edits
    assert [line.head.text for line in edit.required if line.function.side] == ["if a:"]


@pytest.mark.parametrize(("old", "names"), [("return 1", ["C"]), ("return 2", ["C", "use"])])
def test_a_shared_instance_has_changed_only_if_making_it_has(old, names):
    code = "class C:\n def __init__(s): s.n = s.two()\n def one(s): return 1\n def two(s): return 2\n"
    code += "SHARED = C()\ndef use(): return SHARED.n"
    edits = Version({"m.py": code.encode()}, {"m.py": code.replace(old, "return 3").encode()}).edits
    assert [each.name for each in edits] == names
