"""The commands of the guides, as they are printed there, and the options around them."""

import gzip
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from samewise.cli.main import main

ROOT = Path(__file__).parents[2]
PROMPT = 'def twice(n: int) -> int:\n    """Double it.\n    >>> twice(2)\n    4\n    """\n'
QUICK = ["--effort", "quick"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def commands(page):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/guides" / page).read_text(), re.DOTALL)
    return [shlex.split(line) for block in blocks for line in block.splitlines()]


def lines(*records):
    return "".join(json.dumps(each) + "\n" for each in records)


def records(name):
    return [json.loads(line) for line in Path(name).read_text().splitlines()]


def passes(*command, **variables):
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", **variables}
    return subprocess.run([sys.executable, "-m", *command], env=environment, capture_output=True).returncode == 0


@pytest.fixture
def human_eval():
    test = "def check(candidate):\n    assert candidate(3) == 6\n"
    task = {"prompt": PROMPT, "entry_point": "twice", "canonical_solution": "    return 2 * n\n", "test": test}
    Path("HumanEval.jsonl.gz").write_bytes(gzip.compress(lines(*(task | {"task_id": t} for t in "ab")).encode()))
    rows = [("a", "n * n", False), ("b", "(", False), ("a", "n + n", True), ("a", "2 * n", True)]
    samples = [{"task_id": t, "completion": f"    return {code}\n", "passed": passed} for t, code, passed in rows]
    for name in ("samples.jsonl", "samples.jsonl_results.jsonl"):
        Path(name).write_text(lines(*samples))
    return test


def test_the_guide_to_other_tools(human_eval, capsys):
    batch, convert, study = (each[1:] for each in commands("other-tools.md"))
    for _ in range(2):
        assert main([*batch, "-j1", *QUICK]) == 0
    assert "2 of them from before" in capsys.readouterr().err
    right, empty = records("chosen.jsonl")
    assert (right["task_id"], empty["task_id"], empty["solution"]) == ("a", "b", "")
    for program in (right["solution"], PROMPT + right["completion"]):  # As EvalPlus and human-eval put them together.
        exec(f"{program}\n{human_eval}\ncheck(twice)", {})
    assert main(convert) == 0
    assert main(convert) == 2
    assert main([*study, "--json", "-j1", *QUICK]) == 0
    assert json.loads(capsys.readouterr().out)["samples"] == 4


def test_eval_takes_other_tools_labels_or_grades_their_samples(human_eval, capsys):
    graded = {"question_id": "q", "question_content": "Print it.", "code_list": ["print(input())"], "graded_list": [1]}
    Path("all.json").write_text(json.dumps([graded], indent=4))
    Path("generations.json").write_text(json.dumps([[PROMPT + "    return n + n\n"] * 2, [PROMPT + "    return n\n"]]))
    for arguments, samples in [(["all.json"], 1), (["HumanEval.jsonl.gz", "--samples", "generations.json"], 3)]:
        assert main(["eval", *arguments, "--json", "-j1", *QUICK]) == 0
        assert json.loads(capsys.readouterr().out)["samples"] == samples


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("batch samples.jsonl -o out", "continue a prompt that is missing"),
        ("eval samples.jsonl", "continue a prompt that is missing"),
        ("batch samples.jsonl -o samples.jsonl --problems HumanEval.jsonl.gz", "is also an input"),
        ("batch samples.jsonl -o out --problems other.jsonl", "no id in samples.jsonl"),
        ("batch samples.jsonl -o out --problems HumanEval.jsonl.gz --export other.jsonl", "is no earlier export"),
        ("batch samples.jsonl -o out --problems HumanEval.jsonl.gz --export out", "the input or the results"),
        ("batch other.jsonl -o - --export chosen", "must be plain files"),
        ("batch other.jsonl -o out --project missing", "is not a folder"),
    ],
)
def test_a_mistake_is_refused_before_any_work(human_eval, capsys, arguments, cause):
    Path("other.jsonl").write_text(lines({"task_id": "z", "prompt": "Other."}))
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert main(arguments.split()) == 2
    assert cause in capsys.readouterr().err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_batch_is_not_resumed_once_the_project_has_changed(capsys):
    Path("lib").mkdir()
    Path("in").write_text(lines({"samples": [{"code": "from rates import R\ndef f(n: int): return n * R"}]}))
    for rate, status in [(1, 0), (1, 0), (22, 2)]:
        Path("lib/rates.py").write_text(f"R = {rate}\n")
        assert main(["batch", "in", "-o", "out", "--project", "lib", "-j1", *QUICK]) == status
    assert "other settings" in capsys.readouterr().err
    assert records("out")[0]["samples"][0]["status"] == "ok"


def test_the_guide_to_emitted_tests(capsys):
    shutil.copytree(ROOT / "examples/median", "examples/median")
    check, run_tests = commands("emit-tests.md")
    assert main([*check[1:], *QUICK]) != 2
    assert passes(*run_tests)
    Path("wrong.py").write_text("def median(xs): return 0\n")
    assert not passes(*run_tests, SAMEWISE_PROGRAM="wrong.py")
    Path("test_median.py").write_text("mine")
    assert main(check[1:]) == 2
    assert Path("test_median.py").read_text() == "mine"


def test_a_reply_s_program_is_written_beside_the_tests_and_replaces_nothing_unasked(capsys):
    Path("lib").mkdir()
    Path("lib/rates.py").write_text("R = 2\n")
    Path("reply.md").write_text("Here:\n```python\nfrom rates import R\ndef f(n: int): return n * R\nprint(f(1))\n```")
    Path("out").mkdir()
    Path("out/f_program.py").write_text("mine")
    check = ["check", "reply.md", "--project", "lib", "--emit-tests", "out/test_f.py", *QUICK]
    assert main(check) == 2
    assert os.listdir("out") == ["f_program.py"] and Path("out/f_program.py").read_text() == "mine"  # noqa: PTH208
    assert main([*check, "--overwrite"]) == 1
    assert passes("pytest", "out")


def test_a_program_s_own_file_is_tested_in_place_and_never_overwritten():
    source = "def f(n: int):\n    return n\n\nif __name__ == '__main__':\n    print(f(1))\n"
    Path("f.py").write_text(source)
    assert main(["check", "f.py", "--emit-tests", "f.py", "--overwrite"]) == 2
    assert main(["check", "f.py", "--emit-tests", "test_f.py", *QUICK]) == 1
    assert "from f import f" in Path("test_f.py").read_text()
    assert Path("f.py").read_text() == source
