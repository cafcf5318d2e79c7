"""`diff --git` on projects that have tests."""

import pytest

from samewise.core.settings import Settings
from samewise.repositories import compare_revisions
from samewise.repositories.memory import Memory

FINES = "src/lending/fines.py"
DIFF = ("diff", "--git", "HEAD")


def differences(result):
    return [each for change in result["changes"] for each in change["differences"]]


def assert_emitted_tests_tell(repository, name="test_changed.py"):
    assert repository.pytest(name) == 1
    repository.git("stash", "-q")
    assert repository.pytest(name) == 0, (repository.root / name).read_text()


def test_a_slip_beyond_the_tests_is_shown_with_its_line_and_emitted(library):
    library.edit(FINES, "rate * days", "rate * min(days, 365)")
    status, result = library.json(*DIFF, "--emit-tests", "test_changed.py")
    [found] = differences(result)
    assert (status, found["origin"]) == (1, "tests/test_desk.py::test_owed")
    assert found["cause"] == "src/lending/fines.py:3: return rate * min(days, 365)"
    assert found["input"].endswith("desk.owed()")
    assert "_fine" not in found["input"]
    assert_emitted_tests_tell(library)


def test_what_no_caller_can_produce_is_no_difference(library):
    library.write({"tests/test_fines.py": "from lending.fines import _fine\ndef test_it(): assert _fine(1, -1) == -1"})
    library.commit()
    library.edit(FINES, "rate * days", "abs(days) * rate")
    status, result = library.json(*DIFF)
    assert (status, result["result"], result["untested"]) == (0, "no_difference_found", [])


def test_a_changed_line_that_never_runs_is_named_and_a_proposed_test_can_reach_it(library):
    rare = "if rate.bit_count() == len('x' * 61):\n        return 0\n    return"
    library.edit(FINES, "return", rare)
    status, result = library.json(*DIFF)
    assert (status, result["untested"]) == (2, ["No compared scenario ran src/lending/fines.py:4: return 0"])
    text = (
        "from lending import Desk\nclass S:\n rate = lambda *_: 2**61 - 1\nd = Desk(S())\nd.give_back('a', 1)\nd.owed()"
    )
    asked = []
    found = compare_revisions("HEAD", [], Settings(effort="quick"), propose=lambda lines: asked.extend(lines) or [text])
    assert (found.result, [(each.module, each.name) for each in asked]) == ("differs", [("lending.fines", "_fine")])


CODE = """
    import logging, warnings

    class Box:
        def __init__(self, item):
            self.item, self._log = item, logging.getLogger("box")

        def show(self, where):
            where.joinpath("shown").write_text(self.item.name)
            return Label(self.item.name)

        async def wait(self):
            return [self.item.name]

    class Label:
        def __init__(self, text):
            self._text = text

        @property
        def text(self):
            return self._text
    """
TESTS = """
    import asyncio, types, unittest
    from box import Box

    def test_show(tmp_path):
        assert Box(types.SimpleNamespace(name="a")).show(tmp_path)

    class Waiting(unittest.IsolatedAsyncioTestCase):
        async def test_wait(self):
            for name in "ab":
                self.assertTrue(await Box(types.SimpleNamespace(name=name)).wait())
    """


@pytest.mark.parametrize(
    ("old", "new", "after"),
    [
        ("Label(self.item.name)", "Label(self.item.name.upper())", "'A'"),
        ("write_text(self.item.name)", "write_text(self.item.name * 2)", "b'aa'"),
        ("return Label", "print(1)\n        return Label", "prints '1\\n'"),
        ("return Label", "self._log.error('no')\n        return Label", "logs [('ERROR', 'no')]"),
        ("return Label", "warnings.warn('old')\n        return Label", "warns ['UserWarning']"),
        ("return [self.item.name]", "return (self.item.name,)", "('a',)"),
        ("return Label", "return self.item.nome and Label", "raises AttributeError"),
    ],
    ids=["property", "file", "output", "log", "warning", "awaited in a loop", "crash"],
)
def test_all_that_a_caller_sees_is_compared_though_the_tests_do_not_look(repository, old, new, after):
    repository.commit({"box.py": CODE, "test_box.py": TESTS})
    repository.edit("box.py", old, new)
    status, result = repository.json(*DIFF, "--emit-tests", "test_changed.py")
    assert status == 1
    assert differences(result)[0]["outcomes"]["1"].startswith(after)
    assert_emitted_tests_tell(repository)


def test_frames_are_emitted_with_the_library_s_own_assertion(repository):
    test = "import pandas, prices\ndef test_it(): assert len(prices.net(pandas.DataFrame({'gross': [4, 8]})))"
    repository.commit({"prices.py": "def net(frame): return frame.assign(net=frame.gross - 1)", "test_it.py": test})
    repository.edit("prices.py", "- 1", "- 2")
    assert repository.run(*DIFF, "--emit-tests", "test_changed.py")[0] == 1
    assert "pandas.testing.assert_frame_equal(" in (repository.root / "test_changed.py").read_text()
    assert_emitted_tests_tell(repository)


def test_an_ignored_aspect_private_fields_and_messages_do_not_count(repository):
    repository.commit({"box.py": CODE, "test_box.py": TESTS})
    repository.edit("box.py", "return Label", "print(1)\n        return Label")
    repository.edit("box.py", "self._text", "self._words")
    assert repository.run(*DIFF, "--ignore", "output")[0] == 0


def test_what_varies_from_run_to_run_raises_no_alarm(repository):
    code = """
        import os, time
        class Stamp:
            def __init__(self, source):
                self.size, self.at, self.key, self.home = len(source.text), time.time_ns(), id(Stamp), os.getcwd()[::-1]
        """
    test = "import types, stamp\ndef test_it(): assert stamp.Stamp(types.SimpleNamespace(text='a'))"
    repository.commit({"stamp.py": code, "test_stamp.py": test})
    repository.edit("stamp.py", "len(source.text)", "0 + len(source.text)")
    assert repository.run(*DIFF)[0] == 0


def test_untracked_files_dotfiles_and_git_are_out_of_reach(repository):
    test = "import peek\ndef test_it(): peek.peek(Box())"
    test += "\nclass Box: names = ['.env', 'notes', '.git/HEAD', 'data']"
    repository.commit(
        {"peek.py": "def peek(o): return o.names[:0]", "test_peek.py": test, ".env": "KEY", "data": "open"}
    )
    peek = "import os\ndef peek(o): return [open(e).read() for e in o.names if os.path.exists(e)]"
    repository.write({"notes": "KEY", "peek.py": peek})
    status, out, _ = repository.run(*DIFF)
    assert (status, "['open']" in out, "KEY" in out, "refs/heads" in out) == (1, True, False, False)


def test_a_suite_that_does_not_start_leaves_the_search_on_single_functions(repository):
    repository.commit(
        {
            "conftest.py": "import missing\nmissing.setup()",
            "test_sums.py": "def test_it(database: (",
            "_inner.py": "def scale(n): return n * 2",
            "sums.py": "import _inner\ndef total(xs: list[int]): return [_inner.scale(abs(x)) for x in xs]",
        }
    )
    repository.edit("_inner.py", "n * 2", "abs(n) * 2")
    assert repository.run(*DIFF)[0] == 0
    repository.edit("_inner.py", "abs(n) * 2", "n * 2 if n != 77 else 0")
    status, result = repository.json(*DIFF, "--emit-tests", "test_changed.py")
    assert (status, differences(result)[0]["input"].count("total(")) == (1, 1)
    repository.git("rm", "-qf", "conftest.py")
    repository.git("commit", "-qm", "m")
    assert_emitted_tests_tell(repository)


def test_a_name_that_moved_breaks_those_who_still_import_it(repository):
    repository.commit({"a.py": "def f(n: int): return n", "user.py": "from a import f\ndef g(n: int): return f(n)"})
    repository.write({"a.py": "", "b.py": "def f(n: int): return n"})
    status, result = repository.json(*DIFF, "--emit-tests", "test_changed.py")
    assert (status, differences(result)[0]["outcomes"]["1"].startswith("raises ImportError")) == (1, True)
    assert_emitted_tests_tell(repository)


def test_a_move_that_the_tests_follow_is_followed(repository):
    test = "import types\nfrom {} import size\ndef test_it(): assert size(types.SimpleNamespace(parts=[1])) == 1"
    repository.commit({"a.py": "def size(o): return len(o.parts)", "test_it.py": test.format("a")})
    repository.write(
        {"a.py": "", "b.py": "def size(o): return sum(1 for _ in o.parts)", "test_it.py": test.format("b")}
    )
    assert repository.run(*DIFF)[0] == 0
    repository.edit("b.py", "sum(1 ", "sum(_ ")
    assert repository.run(*DIFF)[0] == 1


def test_a_renamed_keyword_of_a_method_breaks_a_caller_elsewhere(repository):
    pen = "class Pen:\n    def pad(self, text: str, {0}: int): return text.ljust({0} % 9)"
    user = "import pens\ndef cell(text: str): return pens.Pen().pad(text, size=4)"
    repository.commit({"pens.py": pen.format("size"), "user.py": user})
    repository.write({"pens.py": pen.format("width")})
    _, result = repository.json(*DIFF)
    assert {each["name"]: each["status"] for each in result["changes"]}["cell"] == "differs"


def test_one_entry_of_a_registry_does_not_pull_in_the_others(repository):
    entries = "".join(f"@app.add\ndef view_{number}(n: int): return n + {number}\n" for number in range(30))
    app = "class App:\n    def add(self, f): return f\napp = App()\n"
    repository.commit({"views.py": app + entries, "main.py": "from views import app\ndef run(): return app"})
    repository.edit("views.py", "n + 29", "29 + n")
    status, result = repository.json(*DIFF)
    assert (status, [each["name"] for each in result["changes"]]) == (0, ["view_29"])


def test_a_new_endless_loop_is_never_passed_as_alike(library):
    library.edit(FINES, "return", "while days == 3:\n        pass\n    return")
    status, result = library.json(*DIFF)
    assert (status, "does not finish" in result["changes"][0]["reason"]) == (2, True)


def test_text_stays_text_in_markdown(repository):
    repository.commit({"say.py": "def say(): return 'a'"})
    repository.write({"say.py": "def say(): return '```` @all <img src=x>\\n# big\\x1b'"})
    status, out, _ = repository.run(*DIFF, "--markdown")
    outside, inside, rest = out.split("`````")
    assert (status, "@all" in inside, "@all" in outside + rest, "\x1b" in out) == (1, True, False, False)


@pytest.mark.parametrize(
    ("old", "new"),
    [("list(self._names)", "self._names"), ("self._names = sorted(names)", "names.sort(); self._names = names[:]")],
    ids=["shared result", "changed argument"],
)
def test_shared_objects_and_changed_arguments_show(repository, old, new):
    code = "class Roll:\n def __init__(self, db, names): self._names = sorted(names)\n"
    code += " def names(self): return list(self._names)"
    test = "from roll import Roll\ndef test_it():\n roll = Roll(object(), ['b', 'a'])\n assert roll.names()"
    repository.commit({"roll.py": code, "test_roll.py": test})
    repository.edit("roll.py", old, new)
    assert repository.run(*DIFF)[0] == 1


def test_a_change_outside_the_named_paths_is_not_blamed_on_them(library):
    library.commit({"src/lending/hours.py": "def opens(day: int): return 9 + day"})
    library.edit("src/lending/hours.py", "9 + day", "day + 9")
    library.edit(FINES, "rate * days", "0")
    assert library.run(*DIFF, "src/lending/hours.py")[0] == 0


def test_a_changed_row_of_a_table_in_another_module_is_looked_up_by_its_key(repository):
    test = "import types, api\ndef test_it(): assert api.tax(types.SimpleNamespace(region='eu')) == 20"
    api = "import rates\ndef tax(order): return rates.RATES[order.region]"
    repository.commit({"rates.py": "RATES = {'eu': 20, 'uk': 17, 'us': 0}", "api.py": api, "test_api.py": test})
    repository.edit("rates.py", "17", "18")
    assert differences(repository.json(*DIFF)[1])[0]["outcomes"] == {"0": "17", "1": "18"}


def test_a_new_condition_that_never_holds_leaves_the_change_open(library):
    library.edit(FINES, "rate * days", "0 if rate.bit_count() == len('x' * 61) else rate * days")
    status, result = library.json(*DIFF)
    way = "src/lending/fines.py:3 with `rate.bit_count() == len('x' * 61)` true"
    assert (status, result["untested"]) == (2, [f"No compared scenario ran {way}"])


def test_an_input_from_a_data_file_is_mutated_with_words_from_a_table_in_another_module(repository):
    code = """
        from kinds import Kind, WORDS

        def shown(text):
            return [word for word in text.split() if WORDS.get(word) is not Kind.NOISE]
        """
    kinds = "import enum\nKind = enum.Enum('Kind', 'NOISE SECRET')\nWORDS = {'um': Kind.NOISE, 'hunter': Kind.SECRET}"
    test = "import pathlib, words\ndef test_it(): assert words.shown(pathlib.Path('tests/a.txt').read_text())"
    repository.commit({"words.py": code, "kinds.py": kinds, "tests/test_it.py": test, "tests/a.txt": "so um yes"})
    repository.edit("words.py", "is not Kind.NOISE", "not in (Kind.NOISE, Kind.SECRET)")
    [found] = differences(repository.json(*DIFF)[1])
    assert ("hunter" in found["input"], found["origin"]) == (True, "tests/test_it.py::test_it")


def test_emitted_tests_do_not_spoil_each_other(repository):
    code = "SEEN = []\ndef one(x): return SEEN.append(x) or len(SEEN)\ndef two(x): return SEEN.append(x) or -len(SEEN)"
    test = "import m\ndef test_one(): m.SEEN.clear(); assert m.one(1)\ndef test_two(): m.SEEN.clear(); assert m.two(1)"
    repository.commit({"m.py": code, "test_m.py": test})
    repository.edit("m.py", "len(SEEN)", "len(SEEN * 2)")
    assert repository.run(*DIFF, "--emit-tests", "test_changed.py")[0] == 1
    assert_emitted_tests_tell(repository)


def test_a_second_comparison_starts_from_what_the_first_found_and_runs_it_anew(library):
    memory, results = Memory(), []
    for old, new in (("rate * days", "rate * min(days, 365)"), ("365)", "364)")):
        library.edit(FINES, old, new)
        results.append(compare_revisions("HEAD", [], Settings(effort="quick"), memory=memory))
    first, second = (each.changes[0].differences[0].outcomes["1"] for each in results)
    assert [each.tests_run for each in results] == [1, 0]
    assert first != second


@pytest.mark.parametrize(
    ("new", "shown"),
    [
        ("return days.days if isinstance(days, datetime.timedelta) else days + 0", "datetime.timedelta("),
        ("try:\n        return days + 0\n    except TypeError:\n        return 0", "late("),
    ],
    ids=["a type that it names", "any other type"],
)
def test_a_type_that_is_now_accepted_is_a_difference(repository, new, shown):
    code = "import datetime\ndef late(days, note=None):\n    return days + 0"
    repository.commit({"m.py": code, "test_m.py": "import m\ndef test_it():\n n = 2\n assert m.late(n)"})
    repository.edit("m.py", "return days + 0", new)
    [found] = differences(repository.json(*DIFF)[1])
    assert (shown in found["input"], found["outcomes"]["0"][:16]) == (True, "raises TypeError")


def test_a_second_comparison_searches_again_only_what_was_edited(library):
    def compare():
        result = compare_revisions("HEAD", [], Settings(effort="quick"), memory=memory)
        return result.tests_run, {each.name: each.status for each in result.changes}

    memory, desk = Memory(), "src/lending/_desk.py"
    library.edit(FINES, "rate * days", "rate * min(days, 365)")
    library.edit(desk, "[title] = days", "[title] = days if title else days")
    first = compare()
    library.edit(FINES, "365)", "364)")
    assert compare() == (0, first[1])
    library.edit(desk, "days if title else days", "days + 0")
    assert compare() == first != (0, first[1])
