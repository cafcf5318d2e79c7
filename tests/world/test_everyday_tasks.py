"""Small everyday tasks, each with a slip that shows only in the right kind of input or world."""

import pytest

import samewise

# A statement and a right program; then an edit that is a slip, and one that changes nothing.
TASKS = {
    "a blank cell": (
        "Write f(path), which reads a CSV with columns town, item, price and returns the sum. Skip rows whose price is "
        "empty.",
        "import csv\ndef f(path):\n    total = 0\n    for row in csv.DictReader(open(path)):\n"
        "        if not row['price']: continue\n        total += float(row['price'])\n    return total",
        ("continue", "break"),
        ("not row['price']", "row['price'] == ''"),
    ),
    "repeated values in JSON lines": (
        "Write f(path), which reads a JSON lines file, and gives the first age of each name.",
        "import json\ndef f(path):\n    ages = {}\n    for row in map(json.loads, open(path)):\n"
        "        ages.setdefault(row['name'], row['age'])\n    return ages",
        ("ages.setdefault(row['name'], row['age'])", "ages[row['name']] = row['age']"),
        ("ages = {}", "ages = dict()"),
    ),
    "settings over defaults": (
        "Write f(path), which reads a JSON file, with defaults for missing keys.",
        "import json\ndef f(path): return {'port': 80, 'retries': 1} | json.load(open(path))",
        ("{'port': 80, 'retries': 1} | json.load(open(path))", "json.load(open(path)) | {'port': 80, 'retries': 1}"),
        ("json.load(open(path))", "json.loads(open(path).read())"),
    ),
    "a file that is updated": (
        "Write f(path), which adds one to the count in a JSON file, if there is one, and keeps the other keys.",
        "import json, os\ndef f(path):\n    data = json.load(open(path)) if os.path.exists(path) else {}\n"
        "    with open(path, 'w') as file: json.dump({**data, 'count': data.get('count', 0) + 1}, file)",
        ("**data, ", ""),
        ("os.path.exists", "os.path.isfile"),
    ),
    "a connection that is passed in": (
        "The database has stock(sku TEXT PRIMARY KEY, qty INTEGER). Write f(conn, sku, qty), which adds to the row.",
        "def f(conn, sku, qty):\n    conn.execute('INSERT INTO stock VALUES (?, ?) ON CONFLICT(sku) DO UPDATE "
        "SET qty = qty + excluded.qty', (sku, qty))\n    conn.commit()",
        ("qty + excluded.qty", "excluded.qty"),
        ("qty + excluded.qty", "excluded.qty + qty"),
    ),
    "a variable that is no number": (
        "Write f(), which gives PORT as an int, or 80 if it is unset or not a number.",
        "import os\ndef f():\n    try: return int(os.environ.get('PORT', 80))\n    except ValueError: return 80",
        ("ValueError", "KeyError"),
        ("os.environ.get", "os.getenv"),
    ),
    "a variable in capitals": (
        "Write f(), which says whether DEBUG is true, in any case.",
        "import os\ndef f(): return os.environ.get('DEBUG', '').lower() == 'true'",
        (".lower()", ""),
        ("os.environ.get", "os.getenv"),
    ),
    "lines like the statement's": (
        "Write f(path). Each line is like '2024-03-01;north;12'. Give the total of each day.",
        "def f(path):\n    sums = {}\n    for day, _, n in (line.split(';') for line in open(path)):\n"
        "        sums[day] = sums.get(day, 0) + int(n)\n    return sums",
        ("sums.get(day, 0) + ", ""),
        ("sums = {}", "sums = dict()"),
    ),
    "a width that is a whole number": (
        "Write f(text, width), which says whether the text fits, with a space after it.",
        "def f(text, width): return len(text) + 1 <= width",
        (" + 1", ""),
        ("+ 1 <=", "<"),
    ),
    "a negative balance": (
        "Write f(df), which sums the column 'balance', counting a negative one as 0.",
        "import pandas\ndef f(df): return df['balance'].clip(lower=0).sum()",
        (".clip(lower=0)", ".abs()"),
        ("lower=0", "0"),
    ),
    "a series": (
        "Write f(s, window), the rolling mean of a pandas Series, with what there is at the start.",
        "import pandas\ndef f(s, window): return s.rolling(window, min_periods=1).mean()",
        (", min_periods=1", ""),
        ("(window", "(window=window"),
    ),
    "a transfer that is half done": (
        "Write a class Purse with add(n), total() and give(other, n), which raises ValueError if there is too little.",
        "class Purse:\n    def __init__(self): self._n = 0\n    def total(self): return self._n\n"
        "    def add(self, n: int):\n        if self._n + n < 0: raise ValueError\n        self._n += n\n"
        "    def give(self, other, n: int): self.add(-n); other.add(abs(n))",
        ("self.add(-n); other.add(abs(n))", "other.add(abs(n)); self.add(-n)"),
        ("self._n + n < 0", "n < -self._n"),
    ),
    "a handler that is removed": (
        "Write a class Bell with on(handler), off(handler) and ring(), which gives the list of the handlers' results.",
        "class Bell:\n    def __init__(self): self._all = []\n    def on(self, handler): self._all.append(handler)\n"
        "    def off(self, handler):\n        if handler in self._all: self._all.remove(handler)\n"
        "    def ring(self): return [each() for each in self._all]",
        (".remove(handler)", ".clear()"),
        ("_all", "_handlers"),
    ),
    "a refused connection under urllib": (
        "Write f(url), which says whether a request gets any 2xx status. A connection error gives False.",
        "import urllib.error, urllib.request\ndef f(url):\n"
        "    try: return urllib.request.urlopen(url).status < 300\n    except urllib.error.URLError: return False",
        ("< 300", "== 200"),
        ("urllib.error.URLError", "OSError"),
    ),
    "pages": (
        "Write f(url), which follows the next links of an API, and gives all the items.",
        "import requests\ndef f(url):\n    found = []\n    while url:\n        page = requests.get(url).json()\n"
        "        found += page['items']\n        url = page['next']\n    return found",
        ("found += ", "found = "),
        ("found += ", "found = found + "),
    ),
    "a frame, with no import": (
        "Given a DataFrame with shop, week and sales, write f(df), which gives each shop's running total.",
        "def f(df): return df.groupby('shop')['sales'].cumsum()",
        (".groupby('shop')", ""),
        ("['sales']", ".sales"),
    ),
    "dates, by their use": (
        "Write f(start, end), which counts the days between them, with both ends.",
        "def f(start, end): return (end - start).days + 1",
        (" + 1", ""),
        ("(end - start).days + 1", "1 + (end - start).days"),
    ),
    "a list of functions": (
        "Write async f(jobs), which runs a list of async callables together, and gives their results in order.",
        "import asyncio\nasync def f(jobs):\n    tasks = [asyncio.ensure_future(job()) for job in jobs]\n"
        "    return [await task for task in tasks]",
        ("task in tasks]", "task in asyncio.as_completed(tasks)]"),
        ("ensure_future", "create_task"),
    ),
    "a stored argument": (
        "Write a class Shelf(stock), whose has(name) says whether any of that is left.",
        "class Shelf:\n    def __init__(self, stock): self._stock = stock\n"
        "    def has(self, name): return self._stock.get(name, 0) > 0",
        ("> 0", ">= 0"),
        ("> 0", ">= 1"),
    ),
}
DECORATOR = (
    "import functools\ndef f(action):\n    known = {}\n    @functools.wraps(action)\n    def call(*args, **named):\n"
    "        key = args, tuple(sorted(named.items()))\n"
    "        if key not in known: known[key] = action(*args, **named)\n"
    "        return known[key]\n    return call"
)


@pytest.mark.parametrize(("prompt", "right", "slip", "rewrite"), TASKS.values(), ids=TASKS)
def test_a_slip_is_told_from_two_right_programs(prompt, right, slip, rewrite):
    wrong, one, other = samewise.check([right.replace(*slip), right, right.replace(*rewrite)], prompt=prompt).samples
    assert (one.status, other.status) == ("ok", "ok")
    assert wrong.cluster != one.cluster == other.cluster


@pytest.mark.parametrize(
    "edit", [("args, tuple(sorted(named.items()))", "args"), ("    @functools.wraps(action)\n", "")]
)
def test_a_decorator_that_forgets_keywords_or_the_name_differs(edit):
    assert samewise.diff(DECORATOR, DECORATOR.replace(*edit)).result == "differs"


def test_an_enumerations_members_are_tried_by_name():
    old = "import enum\nclass Size(enum.Enum):\n    SMALL = 1\ndef f(name: str): return Size[name.upper()].value"
    assert samewise.diff(old, old.replace(".upper()", "")).result == "differs"


@pytest.mark.parametrize("name", ["gz", "DATA.GZ"])
def test_a_file_may_have_any_name(name):
    old = f"import gzip\ndef f(): return len(open({name!r}, 'rb').read()) > 0"
    assert samewise.diff(old, old.replace("> 0", ">= 1")).result == "no_difference_found"
