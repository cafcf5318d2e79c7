"""Edits that look harmless, and that a caller notices only with a certain kind of value or use."""

import pytest

import samewise

PILE = (
    "class Pile:\n    def __init__(self, items: list[int]): self._all = list(items)\n"
    "    def add(self, n: int): self._all.append(n)\n    def items(self): return self._all.copy()"
)
RANK = "import dataclasses\n@dataclasses.dataclass(order=True)\nclass Rank:\n    level: int"
READ = "def f(path: str):\n    with open(path, encoding='utf-8-sig', newline='') as file: return file.read()"
# A program; an edit that a caller would notice, with a part of the input that shows it; and an edit that is faithful.
EDITS = {
    "a list that is kept": (PILE, ("list(items)", "items"), "argument1", ("list(items)", "items[:]")),
    "a list that is handed out": (PILE, (".copy()", ""), "first.append", (".copy()", "[:]")),
    "an order that is lost": (RANK, ("order=True", ""), "Rank(level", ("True", "True, eq=True")),
    "a class that is frozen": (RANK, ("True", "True, frozen=True"), "it.level = ", ("True", "True, repr=True")),
    "bytes that are no text": (
        "def f(data: bytes): return data.decode(errors='replace')",
        ("replace", "ignore"),
        "\\x",
        ("decode(", "decode('utf-8', "),
    ),
    "a half": (
        "from decimal import *\ndef f(x: Decimal): return x.quantize(Decimal('0.01'), ROUND_HALF_UP)",
        ("HALF_UP", "HALF_EVEN"),
        "5')",
        ("0.01", ".01"),
    ),
    "a letter with two capitals": (
        "def f(a: str, b: str): return a.casefold() == b.casefold()",
        ("casefold", "lower"),
        "ß",
        ("return", "return True and"),
    ),
    "a byte-order mark": (READ, ("-sig", ""), "ufeff", ("utf-8", "UTF-8")),
    "line endings": (READ, (", newline=''", ""), "\\r\\n", ("file.read()", "''.join(file)")),
    "a gap in a frame": (
        "import pandas\ndef f(df): return df.groupby('city')['price'].count()",
        ("count", "size"),
        "nan",
        ("('city')", "(by='city')"),
    ),
    "a second frame": (
        "import pandas\ndef f(orders, users): return orders.merge(users, on='user_id', how='left')",
        ("left", "inner"),
        "user_id",
        ("orders.merge(", "pandas.merge(orders, "),
    ),
    "a time limit that is lost": (
        "from urllib.request import urlopen\ndef f(url: str):\n    try: return urlopen(url, timeout=5).status\n"
        "    except OSError: return None",
        (", timeout=5", ""),
        "http",
        ("timeout=5", "None, 5.0"),
    ),
}


@pytest.mark.parametrize(("old", "slip", "shown", "rewrite"), EDITS.values(), ids=EDITS)
def test_the_edit_is_shown_and_a_faithful_one_is_alike(old, slip, shown, rewrite):
    [difference] = samewise.diff(old, old.replace(*slip)).differences
    assert shown in difference.input
    assert samewise.diff(old, old.replace(*rewrite), effort="quick").result == "no_difference_found"
