"""Faults that only a realistic input shows are found, and right programs are not split by nonsense."""

import re

import pytest

import samewise

# The statement, the head of the function, two right bodies and a wrong one.
TASKS = {
    "query string": (
        "Return the values of the `page` parameter of a URL.",
        "from urllib.parse import *\ndef pages(url):",
        "return parse_qs(urlsplit(url).query).get('page', [])",
        "return [v for k, v in parse_qsl(urlparse(url).query) if k == 'page']",
        "return [v for k, v in dict(parse_qsl(urlsplit(url).query)).items() if k == 'page']",
    ),
    "e-mail": (
        "Return the domain of an e-mail address, in lower case.",
        "def domain(address):",
        "return address.split('@')[1].lower()",
        "return address.rpartition('@')[2].lower()",
        "return address.split('@')[1]",
    ),
    "file name": (
        "Return the file's name without its last extension.",
        "import os\ndef stem(filename):",
        "return os.path.splitext(filename)[0]",
        "return filename.rpartition('.')[0]",
        "return filename.split('.')[0]",
    ),
    "version": (
        "Return the newest of some version numbers.",
        "def newest(versions: list[str]):",
        "return max(versions, key=lambda v: [int(n) for n in v.split('.')], default=None)",
        "return max(versions, key=lambda v: tuple(map(int, v.split('.'))), default=None)",
        "return max(versions, default=None)",
    ),
    "zone": (
        "Return the hour in the given time zone, for a UTC time written as YYYY-MM-DD HH:MM.",
        "from datetime import *\nfrom zoneinfo import ZoneInfo\ndef hour(when, tz):\n"
        "    t = datetime.strptime(when, '%Y-%m-%d %H:%M').replace(tzinfo=timezone.utc)",
        "return t.astimezone(ZoneInfo(tz)).hour",
        "return datetime.fromtimestamp(t.timestamp(), ZoneInfo(tz)).hour",
        "return (t + ZoneInfo(tz).utcoffset(datetime(2024, 1, 1))).hour",
    ),
    "leap day": (
        "Give the date a year later. The 29th of February becomes the 28th.",
        "from datetime import *\ndef next_year(date_str):\n    d = date.fromisoformat(date_str)",
        "return str(d.replace(d.year + 1, day=28 if (d.month, d.day) == (2, 29) else d.day))",
        "return f'{d.year + 1}{date_str[4:]}'.replace('-02-29', '-02-28')",
        "return f'{d.year + 1}{date_str[4:]}'",
    ),
    "log line": (
        "Return the message of a log line of the form 'TIMESTAMP - LEVEL - MESSAGE'.",
        "def message(line):",
        "return line.split(' - ', 2)[2]",
        "return ' - '.join(line.split(' - ')[2:])",
        "return line.split(' - ')[2]",
    ),
    "CSV": (
        "Given CSV text with columns 'name' and 'age', return the names.",
        "import csv, io\ndef names(text):",
        "return [row['name'] for row in csv.DictReader(io.StringIO(text))]",
        "return [row[0] for row in csv.reader(io.StringIO(text))][1:]",
        "return [line.split(',')[0] for line in text.splitlines()[1:]]",
    ),
    "JSON": (
        "Return the keys of a JSON object whose values are not null.",
        "import json\ndef present(text):",
        "return [k for k, v in json.loads(text).items() if v is not None]",
        "data = json.loads(text); return [k for k in data if data[k] != None]",
        "return [k for k, v in json.loads(text).items() if v]",
    ),
    "records from an example": (
        ">>> paid([{'total': 10, 'status': 'paid'}])\n10",
        "def paid(orders):",
        "return sum(o['total'] for o in orders if o['status'] == 'paid')",
        "return sum(o['total'] * (o.get('status') == 'paid') for o in orders)",
        "return sum({o['total'] for o in orders if o['status'] == 'paid'})",
    ),
    "records from use": (
        "Return the names of the users who are over 3.",
        "def older(users):",
        "return [u['name'] for u in users if u['age'] > 3]",
        "return [u['name'] for u in users if not u['age'] <= 3]",
        "return [u['name'] for u in users if u['age'] >= 3]",
    ),
    "options that the statement lists": (
        "Bump a part of the version: 'major', 'minor' or 'patch'.",
        "def bump(version: str, part: str):\n    a, b, c = map(int, version.split('.'))",
        "return {'major': (a + 1, 0, 0), 'minor': (a, b + 1, 0), 'patch': (a, b, c + 1)}[part]",
        "return (a + 1, 0, 0) if part == 'major' else (a, b + 1, 0) if part == 'minor' else (a, b, c + 1)",
        "return (a + 1, 0, 0) if part == 'major' else (a, b + 1, c) if part == 'minor' else (a, b, c + 1)",
    ),
    "two frames": (
        "Given orders (id, user_id) and users (user_id, name), give each order its user's name, if there is one.",
        "import pandas as pd\ndef named(orders: pd.DataFrame, users: pd.DataFrame):",
        "return orders.merge(users, on='user_id', how='left')",
        "return pd.merge(orders, users, how='left')",
        "return orders.merge(users, on='user_id')",
    ),
    "objects from use": (
        "Return the names of the users who are over 3.",
        "def older(users):",
        "return [u.name for u in users if u.age > 3]",
        "return [u.name for u in users if not u.age <= 3]",
        "return [u.name for u in users if u.age >= 3]",
    ),
    "nested settings": (
        "Flatten a nested config dict, joining its keys with dots.",
        "def flat(config: dict):\n    inner = lambda v: isinstance(v, dict)",
        "return [p for k, v in config.items() for p in ([f'{k}.{q}' for q in flat(v)] if inner(v) else [k])]",
        "return sum(([k + '.' + q for q in flat(v)] if inner(v) else [k] for k, v in config.items()), [])",
        "return [p for k, v in config.items() for p in ([f'{k}.{q}' for q in v] if inner(v) else [k])]",
    ),
    "columns that the statement names": (
        "Given a DataFrame with shop_id, city and price, return the cheapest row of each shop.",
        "import pandas as pd\ndef cheapest(df):",
        "return df.loc[df.groupby('shop_id')['price'].idxmin()].values.tolist()",
        "return df.sort_values(['shop_id', 'price'], kind='stable').groupby('shop_id').head(1).values.tolist()",
        "return df.groupby('shop_id', as_index=False).min().values.tolist()",
    ),
    "a parameter that names a column": (
        "Return the spread of a column.",
        "import pandas as pd\ndef spread(df, column):",
        "return df[column].max() - df[column].min()",
        "return max(df[column]) - min(df[column])",
        "return df[column].iloc[-1] - df[column].min()",
    ),
    "a frame that a doctest builds": (
        ">>> table = pd.DataFrame({'k': ['x', 'y'], 'v': [1, 2]})\n>>> int(total(table, 'v'))\n3",
        "import pandas as pd\ndef total(a, b):",
        "return a[b].sum()",
        "return sum(a[b])",
        "return a[b].unique().sum()",
    ),
    "what must be refused": (
        "Return the mean price. Raise ValueError if df is not a DataFrame.",
        "import pandas as pd\ndef mean(df):",
        "if not isinstance(df, pd.DataFrame): raise ValueError\n    return df['price'].mean()",
        "if type(df) is not pd.DataFrame: raise ValueError('no')\n    return df['price'].sum() / len(df)",
        "if not isinstance(df, pd.DataFrame): raise TypeError\n    return df['price'].mean()",
    ),
}


@pytest.mark.parametrize("task", TASKS)
def test_the_wrong_program_is_split_from_the_right_ones(task):
    prompt, head, *bodies = TASKS[task]
    result = samewise.check([f"{head}\n    {body}\n" for body in bodies], prompt=prompt)
    assert [sample.cluster for sample in result.samples] == [0, 0, 1], result.explanation.domain
    assert [sample.status for sample in result.samples[:2]] == ["ok", "ok"]


def differing_input(head, old, new):
    [difference] = samewise.diff(f"{head}\n    return {old}\n", f"{head}\n    return {new}\n").differences
    return difference.input


def test_the_input_shown_is_a_natural_one():
    shown = differing_input("def major(version: str):", "version.split('.')[0]", "version[:1]")
    assert re.fullmatch(r"major\('10\.\d'\)", shown)
    shown = differing_input("def is_secure(url: str):", "url.startswith('https')", "url.startswith('http')")
    assert re.fullmatch(r"is_secure\('http://[a-z.]*example\.[a-z]+'\)", shown)


def test_a_diff_still_tries_text_that_is_ill_formed():
    assert differing_input("def f(email: str):", "email.partition('@')[0]", "email.rpartition('@')[0]")


def test_a_diff_tries_datetimes_with_zones():
    head = "from datetime import datetime\ndef f(t: datetime):"
    assert "tzinfo" in differing_input(head, "t.isoformat()", "t.replace(tzinfo=None).isoformat()")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (r"re.fullmatch(r'[A-Z]{3}-\d{4}', s)", r"re.match(r'[A-Z]{3}-\d{4}$', s)"),
        (r"re.fullmatch(r'[A-Z]{3}-\d{4}', s)", r"re.fullmatch(r'[A-Z]{3}-[0-9]{4}', s)"),
        (r"re.search(r'ticket #\d+', s)", r"re.match(r'ticket #\d+', s)"),
    ],
)
def test_text_matches_and_nearly_matches_the_programs_patterns(old, new):
    assert differing_input("import re\ndef f(s: str):", f"bool({old})", f"bool({new})")


@pytest.mark.parametrize(
    ("body", "learnt"),
    [
        ("return [row[k] for k in ('width', 'depth')] and row['id']", "'depth'"),
        ("pattern = '%d.' + '%m.%Y'\n    return datetime.strptime(row, pattern).year", "%d.%m.%Y"),
    ],
)
def test_the_errors_of_trial_runs_mend_the_inputs(body, learnt):
    result = samewise.check([f"from datetime import datetime\ndef f(row):\n    {body}\n"], effort="quick")
    assert learnt in result.explanation.domain[0]
    assert result.samples[0].status == "ok"
