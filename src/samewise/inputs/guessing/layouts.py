"""The commonest layouts of stdin, for a script that comes with no statement and no sample."""

import re
from collections.abc import Iterator, Sequence
from statistics import median

from samewise.core.domain import Collection, Domain, Integer, Layout, Line, Row, Shape, Text, Variable

_N = Integer("n", "n")
_WORD = Text(Integer(1), "abcAB")
_SHAPES: dict[str, Shape] = {
    **dict.fromkeys(("n", "k"), Integer(1)),
    **dict.fromkeys(("x", "y", "z"), Integer()),
    **dict.fromkeys(("s", "t"), _WORD),
    **dict.fromkeys(("a", "b"), Collection(Integer(), _N)),
    "numbers": Collection(Integer(), Integer(1)),
    "words": Collection(_WORD, Integer(1)),
    "pairs": Collection(Row((Integer(1), Integer(1)), "list"), _N),
    "names": Collection(_WORD, _N),
}
# Lines are parted by slashes. A star gives each item a line, and `cases` puts a count of test cases first.
_LAYOUTS = (
    "x", "numbers", "x y", "words", "s", "x y z", "n / a", "x / y", "n k / a", "s / t", "n / *a", "n / *pairs",
    "n / s", "n / *names", "numbers / x", "n / a / b", "n / a / x", "x / y / z", "cases x y", "cases n / a",
    "cases n k / a",
)  # fmt: skip
_READ = re.compile(r"\binput\(|readline\(")
_READ_ALL = re.compile(r"\.read\(|readlines\(|in sys\.stdin|open\(0\)")
_GUESS = "the layout of stdin, of which nothing is said"


def common_layouts(sources: Sequence[str]) -> Iterator[tuple[Domain, float]]:
    """Each with its log-odds, likeliest first. Unread lines do a program no harm, so trial runs alone cannot choose."""
    text = "\n".join(sources)
    has_numbers = bool(re.search(r"\b(?:int|float)\b", text))
    reads = 2 if _READ_ALL.search(text) else median(len(_READ.findall(source)) for source in sources)

    def odds(layout: str) -> float:
        lines = layout.count("/") + 1 + layout.startswith("cases")
        names = layout.replace("*", "").split()
        has_text = not {"s", "words", "names"}.isdisjoint(names)
        has_list = any(isinstance(_SHAPES.get(name), Collection) for name in names)
        return -2 * abs(lines - reads) - (has_text == has_numbers) - (has_list != ("split" in text))

    ranked = sorted(_LAYOUTS, key=odds, reverse=True)
    for layout in ranked:
        yield _domain(layout), odds(layout) - odds(ranked[0])


def _domain(layout: str) -> Domain:
    rows = [line.split() for line in layout.removeprefix("cases").split("/")]
    lines = tuple(Line(tuple(name.lstrip("*") for name in row), row[0].startswith("*")) for row in rows)
    variables = tuple(Variable(name, _SHAPES[name]) for line in lines for name in line.names)
    cases = Integer(1) if layout.startswith("cases") else None
    return Domain(variables, unread=(_GUESS,), layout=Layout(lines, cases))
