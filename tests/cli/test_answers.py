import os
import pty
import subprocess
import sys

import samewise
from samewise.emitted_tests.answers import with_answers
from tests.engine.test_classes import cache

HALVES = {"down.py": "def half(n: int): return n // 2", "up.py": "def half(n): return -(-n // 2)"}


def at_a_terminal(folder, typed, *words):
    ours, theirs = pty.openpty()
    os.write(ours, typed)
    command = [sys.executable, "-m", "samewise", "check", *words, "--effort", "quick"]
    done = subprocess.run(
        command, cwd=folder, stdin=theirs, stderr=theirs, stdout=subprocess.PIPE, text=True, timeout=120
    )
    os.write(theirs, b".")
    dialogue = os.read(ours, 65536).decode()
    os.close(ours)
    os.close(theirs)
    return done.stdout, dialogue


def test_check_asks_and_the_saved_answers_are_read_back(tmp_path):
    for name, source in HALVES.items():
        (tmp_path / name).write_text(source)
    shown, dialogue = at_a_terminal(tmp_path, b"0\n\n", *HALVES, "--save-answers", "test_half.py")
    assert "half(1)" in dialogue and "the best is down.py" in shown
    assert (tmp_path / "test_half.py").read_text() == (
        "from down import half\n\n\ndef test_answer_1():\n    assert half(1) == 0\n"
    )
    shown, dialogue = at_a_terminal(tmp_path, b"", *HALVES, "--tests", "test_half.py", "--no-ask")
    assert "fails an example" in shown and "What should" not in dialogue


def test_answers_are_added_to_a_file_that_plain_pytest_runs(tmp_path):
    (tmp_path / "kept.py").write_text(cache("items") + "def root(n):\n    return 1 // n")
    text = with_answers("", ["it = Cache(1)\nit.put(1, Decimal('2'))\nit.get(1) == 2"], "kept")
    text += with_answers(text, ["root(0) raises ZeroDivisionError", "root(1) == 1"], "kept")
    (tmp_path / "test_kept.py").write_text(text)
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True)
    assert "3 passed" in done.stdout


def test_a_right_cache_is_accepted_within_five_answers_that_each_raise_its_confidence():
    right = [cache("items"), cache("table").replace("self.table.pop(key, None)", "self.table.pop(key, 0)")]
    programs = [cache("items", recent=False), cache("items").replace("> self.size", ">= self.size"), *right]
    names, examples, confidences = {}, [], []
    exec(right[0], names)
    for _ in range(6):
        result = samewise.check(programs, examples=examples)
        confidences.append(result.samples[2].confidence)
        if result.verdict == "accept":
            break
        query = samewise.next_query(result)
        *earlier, last = query.input.split("\n")
        exec("\n".join(earlier), names)
        examples.append(query.example(repr(eval(last, names))))
    assert result.verdict == "accept" and result.chosen in (2, 3)
    assert [each.status for each in result.samples] == ["fails_example", "fails_example", "ok", "ok"]
    assert confidences == sorted(set(confidences))


def test_nothing_is_asked_about_rivals_that_are_ruled_out_or_where_no_answer_can_help():
    programs = ["def f(n: int): return abs(n)", "def f(n): return max(n, -n)", "def f(n): return n + 1"]
    result = samewise.check(programs, examples=["f(1) == 1"], min_confidence=1, effort="quick")
    assert len(samewise.next_query(result).options) == 1
    assert samewise.next_query(samewise.check(programs[:1], effort="quick")) is None
