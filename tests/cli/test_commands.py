import gzip
import json
import os
import shlex
import subprocess
import sys

import pytest

from samewise.batch.results import result_from_dict
from samewise.cli.main import COMMANDS, main

PROMPT = (
    "Return the largest number in a list that is not empty.\ntop([1, 5, 2]) == 5\ntop([7]) == 7\ntop([4, 3]) == 4\n"
)
RIGHT = [
    "def top(xs: list[int]) -> int:\n    return max(xs)\n",
    "Here:\n```python\ndef top(xs):\n    return sorted(xs)[-1]\n```\n",
    "def top(xs):\n    return -min(-x for x in xs)\n",
]
WRONG = "def top(xs):\n    return max([0, *xs])\n"
QUICK = ["--effort", "quick"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "replies").mkdir()
    for name, code in zip(["1.py", "2.py", "10.py"], RIGHT, strict=True):
        (tmp_path / "replies" / name).write_text(code)
    (tmp_path / "wrong.py").write_text(WRONG)
    (tmp_path / "prompt.txt").write_text(PROMPT)
    return tmp_path


@pytest.fixture
def samewise(folder, capsys):
    def run(*argv):
        status = main(argv)
        return status, *capsys.readouterr()

    return run


def process(*argv, **keywords):
    return subprocess.run([sys.executable, *argv], capture_output=True, text=True, **keywords)


def test_check_accepts_with_status_0(samewise):
    status, out, err = samewise("check", "replies", "--prompt", "prompt.txt", "--min-confidence", "0.5", *QUICK)
    assert (status, err) == (0, "")
    assert out.startswith("ACCEPT  replies/")
    assert "3 programs from replies/ in 1 cluster" in out
    assert "  1.py, 2.py, 10.py" in out


def test_check_abstains_with_status_1_and_gives_json(samewise):
    status, out, _ = samewise("check", "wrong.py", "--json", "replies/1.py", *QUICK)
    result = json.loads(out)
    assert (status, result["verdict"], result["files"]) == (1, "abstain", ["wrong.py", "replies/1.py"])
    assert result_from_dict(result).differences[0].input.startswith("top([")


def test_an_example_decides_between_clusters(samewise):
    _, out, _ = samewise("check", "wrong.py", "replies/1.py", "--example", "top([-1]) == -1", "--json", *QUICK)
    assert [sample["status"] for sample in json.loads(out)["samples"]] == ["fails_example", "ok"]


@pytest.mark.parametrize("script", [False, True])
def test_the_option_that_a_question_shows_can_be_pasted(samewise, folder, script):
    if script:
        (folder / "prompt.txt").write_text("Add up.\nSample Input\n2\n1 2\nSample Output\n3")
        for path, spelling in zip((folder / "replies").iterdir(), ["{}", "0 + {}", "1 * {}"], strict=True):
            path.write_text("input()\nprint(" + spelling.format("sum(map(int, input().split()))") + ")")
    command = ["check", "replies", "--prompt", "prompt.txt", "--min-confidence", "1", *QUICK]
    option = next(line for line in samewise(*command)[1].splitlines() if line.lstrip().startswith("--example"))
    before, after = (json.loads(samewise(*command, *more, "--json")[1]) for more in ([], shlex.split(option)))
    assert {sample["status"] for sample in after["samples"]} == {"ok"}
    assert after["explanation"]["examples"] == before["explanation"]["examples"] + 1


def test_files_give_the_same_result_however_they_were_saved(samewise, folder):
    command = ["check", "replies", "wrong.py", "--prompt", "prompt.txt", "--json", *QUICK]
    clean = samewise(*command)
    for path in [*(folder / "replies").iterdir(), folder / "prompt.txt"]:
        path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert samewise(*command) == clean


def test_a_file_that_is_named_twice_does_not_vouch_for_itself(samewise):
    status, out, _ = samewise("check", "wrong.py", "./wrong.py", "--min-confidence", "0", "--json", *QUICK)
    assert (status, json.loads(out)["files"]) == (1, ["wrong.py"])


def test_diff(samewise):
    status, out, _ = samewise("diff", "wrong.py", "replies/1.py", *QUICK)
    assert status == 1
    assert out.startswith("DIFFERS  wrong.py and replies/1.py")
    status, out, _ = samewise("diff", "wrong.py", "replies/1.py", "--requires", "xs and max(xs) >= 0", "--json", *QUICK)
    assert (status, json.loads(out)["differences"]) == (0, [])


def test_doctor(samewise):
    status, out, _ = samewise("doctor", "--json")
    assert (status, json.loads(out)["holds"]) == (0, True)


def test_batch_agrees_with_check_and_resumes(samewise, folder):
    codes = [RIGHT[0], WRONG]
    problem = {"task_id": "t", "prompt": PROMPT, "samples": [{"code": code, "passed": False} for code in codes]}
    (folder / "in.gz").write_bytes(gzip.compress(f"{json.dumps(problem)}\n{{}}\n".encode()))
    command = ["batch", "in.gz", "-o", "out.jsonl", "--jobs", "1", *QUICK]
    status, out, err = samewise(*command)
    assert (status, out) == (0, "")
    assert "2 of 2 done" in err
    saved = (folder / "out.jsonl").read_text()
    judged, empty = map(json.loads, saved.splitlines())
    checked = json.loads(samewise("check", "replies/1.py", "wrong.py", "--prompt", "prompt.txt", "--json", *QUICK)[1])
    assert (judged["task_id"], judged["samples"]) == ("t", checked["samples"])
    assert empty["error"].startswith("line 2: there are no programs")

    assert "2 of them from before" in samewise(*command)[2]
    assert samewise(*command, "--seed", "1")[0] == 2
    assert (folder / "out.jsonl").read_text() == saved


@pytest.mark.parametrize(
    ("argv", "cause"),
    [
        ("chek", "invalid choice"),
        ("check", "required: FILE"),
        ("check absent.py", "absent.py: No such file"),
        ("check empty", "holds no programs"),
        ("check utf16.py", "save it as UTF-8"),
        ("check huge.py", "limit of 1,000,000"),
        ("check wrong.py --prompt 'Add two numbers'", "give the name of a file"),
        ("check wrong.py --effort most", "invalid choice"),
        ("check wrong.py --min-confidence 90", "from 0 to 1"),
        ("check wrong.py --example 'top([1]'", "cannot read the example"),
        ("check wrong.py --calibration wrong.py", "wrong.py"),
        ("check wrong.py --emit-tests wrong.py/test_top.py", "not a folder that you may write in"),
        ("mcp --project absent", "absent is not a folder"),
        ("check wrong.py --prompt /dev/null", "is empty"),
        ("check two.py", "f, g"),
        ("diff wrong.py replies", "Is a directory"),
        ("batch prompt.txt -o wrong.py", "not a result"),
        ("batch prompt.txt -o out --jobs 0", "1 or more"),
        ("batch prompt.txt -o no/out", "No such file"),
    ],
)
def test_an_error_is_one_line_and_status_2(samewise, folder, argv, cause):
    (folder / "empty").mkdir()
    (folder / "utf16.py").write_text(WRONG, encoding="utf-16")
    (folder / "huge.py").write_text("#" * 1_000_001)
    (folder / "two.py").write_text("def f(x): return x\ndef g(x): return x\n")
    status, out, err = samewise(*shlex.split(argv))
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert "unexpected" not in err


def test_a_fault_of_ours_is_status_2_too(samewise, monkeypatch):
    monkeypatch.setattr("samewise.engine.checking.study", lambda *_: 1 / 0)
    status, _, err = samewise("check", "wrong.py")
    assert (status, err.count("\n")) == (2, 1)
    assert "unexpected ZeroDivisionError" in err


def test_a_closed_pipe_is_no_verdict():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([sys.executable, "-m", "samewise", "--version"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (2, b"")


def test_tests_are_emitted_even_if_nobody_reads_the_verdict(folder):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-um", "samewise", "check", "replies", "--emit-tests", "test_top.py", *QUICK]
    subprocess.run(command, stdout=writing, stderr=subprocess.DEVNULL)
    os.close(writing)
    assert "def test_" in (folder / "test_top.py").read_text()


@pytest.mark.parametrize(
    ("line", "status"), [("check - wrong.py <&-", 2), ("diff wrong.py wrong.py >&-", 0), ("check absent.py 2>&-", 2)]
)
def test_a_stream_that_is_closed_from_the_start_is_like_an_empty_one(folder, line, status):
    command = f"exec {shlex.quote(sys.executable)} -m samewise {line} --effort quick"
    done = subprocess.run(command, shell=True, capture_output=True, timeout=60)
    assert (done.returncode, done.stdout) == (status, b"")


def test_no_command_s_help_imports_anything_heavy():
    program = """if True:
        import contextlib, sys
        from samewise.cli.main import COMMANDS, main
        for name in COMMANDS:
            with contextlib.suppress(SystemExit):
                main([name, "--help"])
        print(*sys.modules, file=sys.stderr)"""
    done = process("-c", program)
    assert done.stdout.count("usage: samewise") == len(COMMANDS)
    assert not {*done.stderr.split()} & {"rich", "numpy", "torch", "mcp", "samewise.api.check"}


@pytest.mark.parametrize("argv", [["--help"], ["check", "-", "wrong.py", "--json", *QUICK]])
def test_nothing_heavy_is_imported(folder, argv):
    done = process("-X", "importtime", "-m", "samewise", *argv, input=RIGHT[0])
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert all(name in done.stdout for name in (COMMANDS if argv == ["--help"] else ["verdict"]))
    assert "samewise" in imported
    assert not imported & {"rich", "crosshair", "z3", "numpy", "torch", "hypothesis", "multiprocessing"}
