"""What a program meets in a given world, what its trace then says, and that the printed world does the same."""

import subprocess
import sys
import time

import pytest

from samewise.core.encoding import decode
from samewise.core.scenario import Scenario
from samewise.core.world import REFUSED, TIMED_OUT, USUAL_TIME, Archive, Database, Reply, World
from samewise.core.world_code import set_up_code
from samewise.inputs.worlds.wants import wants_in

GOOD = Reply(200, '{"a": 1}', "application/json")
NETWORK = World(replies=(Reply(503), GOOD))
# A world, the program's imports, an expression or the lines of a function, and its value.
MEETINGS = {
    "text": (
        World(files=(("d/a.txt", "é\n"),)),
        "os",
        "return open('d/a.txt').read(), os.listdir('d')",
        ("é\n", ["a.txt"]),
    ),
    "zip": (
        World(files=(("a.zip", Archive("zip", (("x", "1"),))),)),
        "zipfile",
        "return zipfile.ZipFile('a.zip').read('x')",
        b"1",
    ),
    "tar": (
        World(files=(("a.tgz", Archive("tar.gz", (("x", "1"),))),)),
        "tarfile",
        "return tarfile.open('a.tgz').getnames()",
        ["x"],
    ),
    "age": (
        World(files=(("a", ""),), ages=(("a", 60),), now=1e9),
        "os, time",
        "return time.time() - os.path.getmtime('a')",
        60,
    ),
    "sqlite": (
        World(files=(("a.db", Database("CREATE TABLE t (x); INSERT INTO t VALUES (1);")),)),
        "sqlite3",
        "return sqlite3.connect('a.db').execute('SELECT x FROM t').fetchall()",
        [(1,)],
    ),
    "clock": (
        World(now=86400.0),
        "datetime, time",
        "time.sleep(3600); return str(datetime.datetime.now(datetime.UTC)), str(datetime.date.today())[:7]",
        ("1970-01-02 01:00:00+00:00", "1970-01"),
    ),
    "seed": (World(seed=4), "random, uuid", "return random.randrange(1000), str(uuid.uuid4())[:4]", None),
    "urllib": (
        World(replies=(GOOD,)),
        "urllib.request",
        "return urllib.request.urlopen('https://a.test').read()",
        b'{"a": 1}',
    ),
    "requests": (
        NETWORK,
        "requests",
        "return requests.get('http://a.test').status_code, requests.get('http://a.test').json()",
        (503, {"a": 1}),
    ),
    "httpx": (
        NETWORK,
        "asyncio, httpx",
        "return httpx.get('https://a.test').status_code, asyncio.run(httpx.AsyncClient().get('https://a.test')).json()",
        (503, {"a": 1}),
    ),
    "timeout": (
        World(replies=(Reply(TIMED_OUT),)),
        "requests",
        "try: requests.get('https://a.test', timeout=1)\n    except requests.Timeout: return 'late'",
        "late",
    ),
    "socket": (
        World(replies=(Reply(200, "hi"),)),
        "socket",
        "s = socket.create_connection(('a.test', 7)); s.sendall(b'?'); return s.recv(9), s.recv(9)",
        (b"hi", b""),
    ),
    "closed port": (
        World(replies=(Reply(REFUSED),)),
        "socket",
        "return socket.socket().connect_ex(('a.test', 7))",
        111,
    ),
    "command": (
        World(outcomes=(Reply(1, "no"), Reply(0, "yes"))),
        "subprocess",
        "r = subprocess.run(['tool'], input='.', capture_output=True, text=True)\n"
        "    return r.returncode, r.stderr, subprocess.check_output(['tool'])",
        (1, "no", b"yes"),
    ),
    "invocation": (
        World(argv=("-v",), environment=(("A", "1"),)),
        "os, sys",
        "return sys.argv[1], os.getenv('A')",
        ("-v", "1"),
    ),
}


def program(imports, body):
    return f"import {imports}\ndef f():\n    {body}\n"


@pytest.mark.parametrize(("world", "imports", "body", "value"), MEETINGS.values(), ids=MEETINGS)
def test_a_world_and_its_printed_code_agree(run_program, tmp_path, world, imports, body, value):
    first, again = run_program(program(imports, body), *[Scenario(world=world)] * 2)
    assert first.kind == "value", first
    assert first.behaviour == again.behaviour
    assert value is None or decode(first.text) == value
    world = world._replace(libraries=tuple(name.partition(".")[0] for name in imports.split(", ")))
    # Should a printed stand-in let a call through, this stops it.
    guard = "import sys\nsys.addaudithook(lambda event, _: event in ('socket.connect', 'socket.getaddrinfo') and 1 / 0)"
    code = "\n".join([guard, *set_up_code(world), program(imports, body), f"assert f() == {decode(first.text)!r}"])
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


def seen(run_program, imports, body, aspect, world=None):
    [trace] = run_program(program(imports, body), Scenario(world=world))
    assert trace.kind == "value", trace
    return decode(trace.aspect(aspect) or "null")


def test_each_scenario_starts_fresh(run_program):
    body = "seen = os.listdir(), os.getenv('A'), time.time(), os.getcwd()\n    "
    body += "os.makedirs('a/b'); os.chdir('a'); os.environ['A'] = '1'; time.sleep(5); return seen"
    traces = run_program(program("os, time", body), (), ())
    assert [decode(trace.text) for trace in traces] == [([], None, USUAL_TIME, "/home")] * 2


def test_files_are_read_by_format(run_program):
    body = """json.dump({'a': 1}, open('a.json', 'w'), indent=4); os.remove('old'); os.mkdir('new')
    with zipfile.ZipFile('a.zip', 'w') as z: z.writestr('t.csv', 'x,"y"\\r\\n007,2\\r\\n')
    with sqlite3.connect('a.db') as c: c.execute('create table t (x)'); c.execute('insert into t values (3)')
    shutil.copy2('kept', 'copy'); os.chmod('copy', 0o600)"""
    world = World(files=(("old", ""), ("kept", "k")))
    assert seen(run_program, "json, os, shutil, sqlite3, zipfile", body, "files", world) == {
        "a.db": {"sqlite": {"t": [("x",), (3,)]}},
        "a.json": {"json": {"a": 1}},
        "a.zip": {"zip": {"t.csv": {"csv": [["x", "y"], ["007", 2]]}}},
        "copy": "k",
        "new/": "",
        "old": None,
        "the mode of copy": "rw-------",
    }


def test_a_request_is_recorded_alike_whichever_library_sends_it(run_program):
    by_requests = "requests.post('https://a.test/p', params={'b': 1, 'a': 2}, json=[1], headers={'X-Key': 'k'})"
    by_urllib = "urllib.request.urlopen(urllib.request.Request('https://a.test/p?a=2&b=1', b'[1]', {'x-key': 'k'}))"
    sent = [("POST https://a.test/p", {"query": [("a", "2"), ("b", "1")], "headers": {"x-key": "k"}, "body": [1]})]
    world = World(replies=(GOOD,))
    assert seen(run_program, "requests", by_requests, "requests", world) == sent
    assert seen(run_program, "urllib.request", by_urllib, "requests", world) == sent


def test_a_command_is_recorded_alike_with_and_without_a_shell(run_program):
    body = "os.system('ls  \"a b\"'); subprocess.run(['ls', 'a b'])"
    assert seen(run_program, "os, subprocess", body, "commands", World(outcomes=(Reply(0),))) == ["ls 'a b'"] * 2


def test_sleep_is_free_and_overlaps_where_it_would(run_program):
    started = time.monotonic()
    tasks = "async def main(): await asyncio.gather(asyncio.sleep(100), asyncio.sleep(300.1))\n    asyncio.run(main())"
    assert seen(run_program, "asyncio", tasks, "waits") == pytest.approx(300.1)
    waiting = "end = time.time() + 3600\n    while time.time() < end: pass\n    return 1"
    assert run_program(program("time", waiting))[0].text == "1"
    assert time.monotonic() - started < 60


def test_an_absolute_place_lies_in_the_programs_folder(run_program, tmp_path):
    place = str(tmp_path / "absent")
    body = f"open({place!r} + '/b', 'w').write(open({place!r} + '/a').read())"
    world = World(files=((f"{place}/a", "1"),), places=(place,))
    assert seen(run_program, "os", body, "files", world) == {f"{place}/b": "1"}
    assert list(tmp_path.iterdir()) == []


def test_sqlite_itself_says_what_a_query_needs(run_program):
    query = "SELECT u.name, SUM(o.total) FROM users u JOIN orders o ON o.user_id = u.id"
    [trace] = run_program(program("sqlite3", f"sqlite3.connect('a.db').cursor().execute({query!r})"))
    assert {want[2]: set(want[3:]) for want in wants_in(trace) if want[0] == "table"} == {
        "users": {"id", "name"},
        "orders": {"id", "total", "user_id"},
    }


def test_chance_is_noticed_unless_the_program_seeds_it(run_program):
    for imports, body, wanted in [
        ("random", "return random.random()", ("chance",)),
        ("secrets", "return secrets.token_hex()", ("chance",)),
        ("numpy as np", "return np.random.default_rng().random()", ("chance",)),
        ("numpy as np", "np.random.seed(1); return np.random.rand()", ("seeded",)),
    ]:
        first, again = run_program(program(imports, body), (), ())
        assert (wants_in(first), first.text) == ((wanted,), again.text), body
