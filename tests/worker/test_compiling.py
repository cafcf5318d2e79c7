"""Probes must never change what a program does. The programs here are the test's own, so they run in this process."""

import marshal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samewise.core.program import Interface
from samewise.worker.compiling import compile_subject
from samewise.worker.coverage import Coverage
from samewise.worker.protocol import Subject

FORMS = [
    "({} and {})",
    "({} or {})",
    "(not {})",
    "({} == {})",
    "({} != {} != {})",
    "({} if {} else {})",
    "[v for v in (a, b) if {}]",
    "(lambda: {})()",
    "seen({})",
]
EXPRESSIONS = st.recursive(
    st.sampled_from(["a", "b", "0", "'x'", "None", "seen(a)"]),
    lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner, inner),
    max_leaves=12,
)
VALUES = st.sampled_from([0, 1, "", "x", None, [], [0]])


def compiled(source, coverage="conditions"):
    return compile_subject(Subject(source=source, interface=Interface("function", "f"), coverage=coverage))


def behaviour(source, coverage, args):
    log = []
    names = {**Coverage().names, "seen": lambda value: log.append(value) or value}
    exec(marshal.loads(compiled(source, coverage).code), names)
    return repr(names["f"](*args)), log


@given(EXPRESSIONS, EXPRESSIONS, EXPRESSIONS, VALUES, VALUES)
def test_probes_change_no_value_and_no_order_of_evaluation(first, second, third, a, b):
    source = (
        f"def f(a, b):\n    while {first}:\n        if {second}: return 1, {third}\n        break\n    return {third}"
    )
    plain = behaviour(source, None, (a, b))
    assert behaviour(source, "conditions", (a, b)) == plain
    assert behaviour(source, "lines", (a, b)) == plain


@pytest.mark.parametrize(
    "source",
    [
        "import math\nMOD = 10**9 + 7\ndef f(x, k=(1, -1)):\n    'Evaluates a global sum.'\n    return [x] * 2",
        "class Solution:\n    def f(self, xs): return sorted(xs)",
    ],
)
def test_an_ordinary_program_is_loaded_once(source):
    assert not compiled(source).facts.keeps_state
