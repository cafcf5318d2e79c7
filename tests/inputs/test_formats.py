import time
from random import Random

import pytest

from samewise.core.domain import Domain, Format, Text, Variable
from samewise.inputs.drawing import draw
from samewise.inputs.formats import KINDS, is_well_formed
from samewise.inputs.membership import contains
from samewise.inputs.mutation import mutate
from samewise.inputs.patterns import matching_strings, strings_matching
from samewise.inputs.pool import Pool
from samewise.inputs.shrinking import simpler

FORMATS = [
    *map(Format, KINDS),
    Format("version", ("semver",)),
    Format("json", ("[]", "id", "email")),
    Format("csv", ("name", "order date")),
    Format("log", ("access",)),
    Format("date", ("%d/%m/%y %H:%M:%S.%f", "%Y-%m-%dT%H:%M:%S%z", "%b %d")),
]


@pytest.mark.parametrize("format", FORMATS, ids=lambda each: each.name)
def test_drawing_mutating_and_shrinking_keep_to_the_format(format):
    domain, rng = Domain((Variable("it", Text(format=format)),)), Random(0)
    drawn = {draw(domain, rng, 5, Pool()) for _ in range(30)}
    assert len(drawn) > 2
    for args in sorted(drawn)[:5]:
        for made in filter(None, (args, mutate(domain, args, rng, Pool()), next(simpler(domain, args), None))):
            assert is_well_formed(format, made[0])
    assert not contains(domain, ("",))


def test_a_format_that_is_not_strict_also_gives_other_text():
    format = Format("url", strict=False)
    rng, domain = Random(0), Domain((Variable("it", Text(format=format)),))
    verdicts = [is_well_formed(format, draw(domain, rng, 5, Pool())[0]) for _ in range(100)]
    assert 40 < sum(verdicts) < 90


@pytest.mark.parametrize(
    "source",
    [
        r"import re; re.match(r'ab\d\d', s)",
        "import re\nCODE = r'ab\\d\\d'\ndef f(s): return re.search(CODE, s)",
        r"def f(s, pattern=r'ab\d\d'): pass",
        r"df.name.str.contains(r'ab\d\d')",
    ],
)
def test_patterns_are_found_in_the_syntax(source):
    strings = matching_strings([source])
    assert strings
    assert all(text[:2] == "ab" and text[2:].isdigit() for text in strings)


@pytest.mark.parametrize("pattern", ["(", "((a{999}){999}){999}", "[\0-\U0010ffff]{80}", r"(a)?(?(1)b|c)", "a" * 400])
def test_a_pattern_that_cannot_be_spelt_gives_nothing_and_soon(pattern):
    start = time.process_time()
    assert strings_matching(pattern, Random(0), 2) == []
    assert time.process_time() - start < 2
