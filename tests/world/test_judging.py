"""Programs that need a world are told apart, and joined, by what they do in it."""

import subprocess
import sys

import pytest

import samewise

# A statement, then two right programs and a wrong one.
TASKS = {
    "append": (
        "Write f(path, text), which adds a line to the file.",
        "def f(path: str, text: str):\n    with open(path, 'a') as file: file.write(text + '\\n')",
        "def f(path: str, text: str):\n    with open(path, 'a') as file: print(text, file=file)",
        "def f(path: str, text: str):\n    with open(path, 'w') as file: file.write(text + '\\n')",
    ),
    "csv": (
        "Write f(), which sums the amount column of sales.csv.",
        "import csv\ndef f(): return sum(float(row['amount']) for row in csv.DictReader(open('sales.csv')))",
        "import pandas\ndef f(): return float(pandas.read_csv('sales.csv')['amount'].sum())",
        "import csv\ndef f(): return sum({float(row['amount']) for row in csv.DictReader(open('sales.csv'))})",
    ),
    "missing file": (
        "Write f(), which gives the port in config.json, or 80 if the file does not exist.",
        "import json, os\ndef f():\n"
        "    return json.load(open('config.json'))['db']['port'] if os.path.exists('config.json') else 80",
        "import json\ndef f():\n    try: return json.load(open('config.json'))['db']['port']\n"
        "    except OSError: return 80",
        "import json\ndef f():\n    try: return json.load(open('config.json'))['db']['port']\n"
        "    except OSError: return 0",
    ),
    "folder": (
        "Write f(), which counts the .log files in logs and its subfolders.",
        "from pathlib import Path\ndef f(): return len(list(Path('logs').rglob('*.log')))",
        "import os\ndef f(): return sum(n.endswith('.log') for _, _, names in os.walk('logs') for n in names)",
        "import glob\ndef f(): return len(glob.glob('logs/*.log'))",
    ),
    "sqlite": (
        "shop.db has users(id, name) and orders(id, user_id). Write f(), which counts the orders of every user.",
        *(
            f"import sqlite3\ndef f(): return sqlite3.connect('shop.db').execute({query!r}).fetchall()"
            for query in (
                "SELECT u.id, COUNT(o.id) FROM users u LEFT JOIN orders o ON o.user_id = u.id GROUP BY u.id",
                "SELECT id, (SELECT COUNT(*) FROM orders WHERE user_id = users.id) FROM users",
                "SELECT u.id, COUNT(o.id) FROM users u JOIN orders o ON o.user_id = u.id GROUP BY u.id",
            )
        ),
    ),
    "request": (
        "Write f(), which fetches the user's name from the API, or gives None if the request fails.",
        "import requests\ndef f():\n    r = requests.get('https://a.test/me')\n"
        "    return r.json()['name'] if r.ok else None",
        "import json, urllib.request as u\ndef f():\n    try: return json.load(u.urlopen('https://a.test/me'))['name']\n"
        "    except u.HTTPError: return None",
        "import requests\ndef f():\n    r = requests.get('https://a.test/me')\n"
        "    return r.json()['name'] if r.ok else ''",
    ),
    "command": (
        "Write f(), which runs the command `make test` and says whether it failed.",
        "import subprocess\ndef f(): return subprocess.run(['make', 'test']).returncode != 0",
        "import os\ndef f(): return bool(os.system('make test'))",
        "import subprocess\ndef f(): return subprocess.run(['make', 'test']) is None",
    ),
    "environment": (
        "Write f(), which gives PORT from the environment as a number, or 80 by default.",
        "import os\ndef f(): return int(os.environ.get('PORT', 80))",
        "import os\ndef f(): return int(os.getenv('PORT') or 80)",
        "import os\ndef f(): return os.environ.get('PORT', 80)",
    ),
    "calendar": (
        "Write f(), which gives the year of the current ISO week.",
        "import datetime\ndef f(): return datetime.date.today().isocalendar().year",
        "import time\ndef f(): return int(time.strftime('%G'))",
        "import datetime\ndef f(): return datetime.datetime.now().year",
    ),
    "range": (
        "Write f(), which gives ten random percentages, as whole numbers from 0 to 9.",
        "import random\ndef f(): return [random.randint(0, 9) for _ in range(10)]",
        "import secrets\ndef f(): return [secrets.randbelow(10) for _ in range(10)]",
        "import random\ndef f(): return [random.randint(1, 9) for _ in range(10)]",
    ),
    "repeats": (
        "Write f(), which picks five different random cards of ten.",
        "import random\ndef f(): return random.sample(range(10), 5)",
        "import random\ndef f(): return sorted(range(10), key=lambda _: random.random())[:5]",
        "import random\ndef f(): return random.choices(range(10), k=5)",
    ),
    "seed": (
        "Write f(seed), which gives a random number below 1, the same for the same seed.",
        "import random\ndef f(seed: int): return random.Random(seed).random()",
        "import random\ndef f(seed: int):\n    random.seed(seed); random.random(); return random.random()",
        "import random\ndef f(seed: int): return random.random()",
    ),
    "flags": (
        "A script that prints its input, in capitals with --upper.",
        *(
            "import argparse\np = argparse.ArgumentParser()\np.add_argument('--upper', action='store_true')\n"
            f"a, text = p.parse_args(), input() + 'x'\nprint({shown})"
            for shown in ("text.upper() if a.upper else text", "[text, text.upper()][a.upper]", "text")
        ),
    ),
}


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
def test_right_programs_are_joined_and_the_wrong_one_is_not(task):
    statement, *programs = task
    one, other, wrong = samewise.check(programs, prompt=statement).samples
    assert (one.status, other.status) == ("ok", "ok"), (one.detail, other.detail)
    assert one.cluster == other.cluster != wrong.cluster


def test_a_program_that_alone_reaches_out_is_blocked():
    deeds = ("n", "__import__('os').system('make') or n", "urllib.request.urlopen('http://a.test') and n")
    programs = [f"import urllib.request\ndef f(n: int): return {deed}" for deed in (*deeds, "+n", "n + 0")]
    samples = samewise.check(programs, prompt="Return the number.", effort="quick").samples
    assert [sample.status for sample in samples] == ["ok", "blocked", "blocked", "ok", "ok"]


@pytest.mark.parametrize("answer", ["random.randrange(10**6)", "time.time()"])
def test_chance_and_the_clock_are_faults_where_they_are_not_the_task(answer):
    programs = [f"import random, time\ndef f(n: int): return {each}" for each in ("n", "+n", answer)]
    assert samewise.check(programs, effort="quick").samples[2].status == "nondeterministic"


def test_a_random_pivot_hides_no_difference():
    sort = """import random
def f(xs: list[int]):
    if len(xs) < 2: return xs
    p = random.choice(xs)
    return f([x for x in xs if x < p]) + [x for x in xs if x == p]{} + f([x for x in xs if x > p])"""
    assert samewise.diff(sort.format(""), sort.format("[:1]")).result == "differs"


def test_a_difference_replays_from_its_printed_world(tmp_path):
    old = "def f(): return [line.split()[0] for line in open('notes.txt')]"
    new = "def f(): return open('notes.txt').read().split()[:1]"
    [difference] = samewise.diff(old, new).differences
    *set_up, call = difference.input.splitlines()
    for program, outcome in zip((old, new), difference.outcomes.values(), strict=True):
        code = "\n".join([*set_up, program, f"print({call})"])
        assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).strip() == outcome


def test_a_caller_notices_a_shorter_wait():
    retry = "import time\ndef f():\n    for n in range(3): time.sleep({})"
    [difference] = samewise.diff(retry.format("2 ** n"), retry.format("n")).differences
    assert list(difference.outcomes.values()) == ["None, and sleeps for 7.0 s", "None, and sleeps for 3.0 s"]


def test_another_world_is_not_taken_for_a_spoilt_answer():
    program = "import os\nRATES = [1]\ndef f(n: int): return n * float(os.environ.get('FEE', 0))"
    assert not samewise.check([program], prompt="Multiply n by FEE.").findings


@pytest.mark.parametrize(
    ("old", "new", "result"),
    [
        ("random.choice(xs)", "random.choices(xs)[0]", "no_difference_found"),
        ("random.choice(xs)", "xs[0]", "differs"),
        ("sorted(os.listdir('logs'))", "os.listdir('logs')", "differs"),
        ("len(open('a.txt').readlines())", "open('a.txt').read().count('\\n')", "differs"),
        ("[*map(os.system, 'ba')]", "[*pools.ThreadPoolExecutor(2).map(os.system, 'ba')]", "no_difference_found"),
        ("[*map(os.system, 'ba')]", "[*map(os.system, 'ab')]", "differs"),
    ],
)
def test_what_a_caller_would_notice(old, new, result):
    program = "import concurrent.futures as pools, os, random\ndef f(xs: list[int]): return "
    assert samewise.diff(program + old, program + new, effort="quick").result == result


def test_an_example_may_be_written_on_any_day():
    program = "import datetime\ndef f(year: int): return datetime.date.today().year {} year"
    programs = [program.format(">"), program.format("+ 1000 <")]
    samples = samewise.check(programs, examples=["f(2024) == True"], effort="quick").samples
    assert [sample.status for sample in samples] == ["ok", "fails_example"]
