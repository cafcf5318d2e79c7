"""`solve` and `batch --model`, against a server on loopback."""

import json
import os
import pty
import subprocess
import sys
import threading

import pytest

from samewise.cli.main import main
from tests.models.servers import complaint, completion, serve  # noqa: F401

PROMPT = "Write half(n: int), which halves n.\n>>> half(4)\n2\n>>> half(-8)\n-4"
DOWN = "def half(n: int):\n    return n // 2"
UP = "def half(n: int):\n    return (n + 1) // 2"


@pytest.fixture
def server(serve):  # noqa: F811
    def respond(call):
        server.before(call)
        seed = call.body["seed"]
        return completion(f"```python\n{server.programs[seed % len(server.programs)]}\n```\nReply {seed}.")

    server = serve(respond)
    server.programs, server.before = [DOWN], lambda call: None
    server.options = ["--model", "openai:m", "--base-url", server.url, "--effort", "quick"]
    return server


def test_an_accepted_program_is_printed_and_written_but_never_over_a_file(server, tmp_path, capsys):
    target = tmp_path / "half.py"
    command = ["solve", PROMPT, *server.options, "--min-confidence", "0.5", "-o", str(target)]
    assert main(command) == 0
    assert target.read_text() == f"{DOWN}\n"
    shown = capsys.readouterr().out
    assert shown.startswith("ACCEPT")
    assert shown.endswith(f"{DOWN}\n")
    assert "Samples drawn: 3; 400 tokens read, 40 written" in shown
    assert main(command) == 2
    assert "new file" in capsys.readouterr().err


def test_an_abstention_writes_nothing_and_a_rerun_costs_nothing(server, tmp_path, capsys):
    server.programs = [DOWN, UP]
    (tmp_path / "task.md").write_text(PROMPT)
    command = ["solve", str(tmp_path / "task.md"), *server.options, "--min-confidence", "1", "--json"]
    results = []
    for _ in range(2):
        server.calls.clear()
        assert main([*command, "-o", str(tmp_path / "half.py")]) == 1
        results.append(json.loads(capsys.readouterr().out))
    assert results[0]["samples"] == results[1]["samples"]
    assert results[1]["tokens"] == {"prompt": 0, "reply": 0, "cached": sum(results[0]["tokens"].values())}
    assert not server.calls
    assert not (tmp_path / "half.py").exists()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(["missing task.md"], "cannot read the prompt"), ([PROMPT, "--api-key-env", "sk-secret"], "not the key")],
)
def test_mistakes_cost_nothing(server, capsys, arguments, words):
    assert main(["solve", *arguments, *server.options]) == 2
    error = capsys.readouterr().err
    assert words in error
    assert "sk-secret" not in error
    assert not server.calls


def test_a_missing_file_is_not_taken_for_the_task_and_no_file_is_put_at_risk(server, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "task.py").write_text(PROMPT)
    (tmp_path / "half_program.py").write_text("mine")
    for arguments, words in [
        (["./my second task.md"], "No such file"),
        (["task.py", "--emit-tests", "task.py", "--overwrite"], "one of the inputs"),
        (["task.py", "--emit-tests", "test_half.py"], "half_program.py exists"),
    ]:
        assert main(["solve", *arguments, *server.options]) == 2
        assert words in capsys.readouterr().err
    assert not server.calls


def test_at_a_terminal_the_user_is_asked(server):
    server.programs = [DOWN, UP]
    ours, theirs = pty.openpty()
    os.write(ours, b"about one\nb\n\n")
    start = "import sys; from samewise.cli.main import main; sys.exit(main())"
    command = [sys.executable, "-c", start, "solve", PROMPT, *server.options, "--min-confidence", "0.99", "-n", "6"]
    done = subprocess.run(command, stdin=theirs, stderr=theirs, stdout=subprocess.PIPE, text=True, timeout=120)
    dialogue = os.read(ours, 65536).decode()
    os.close(ours)
    os.close(theirs)
    assert "What should this give?" in dialogue
    assert "cannot read the example" in dialogue
    picked = dialogue.split("    b) ")[1].split()[0]
    assert f") == {picked}'" in done.stdout.split("Your answers")[1]
    assert "fails an example" in done.stdout


def write_problems(folder, *problems):
    (folder / "in.jsonl").write_text("".join(json.dumps(problem) + "\n" for problem in problems))
    return ["batch", str(folder / "in.jsonl"), "-o", str(folder / "out.jsonl")]


def results_in(folder):
    return {record["line"]: record for record in map(json.loads, (folder / "out.jsonl").read_text().splitlines())}


def test_batch_samples_only_where_it_must_and_for_several_problems_at_once(server, tmp_path):
    heard = {"One.": threading.Event(), "Two.": threading.Event()}

    def wait_for_the_other(call):
        heard[call.prompt[:4]].set()
        assert all(event.wait(30) for event in heard.values())

    server.before = wait_for_the_other
    own = {"prompt": PROMPT, "samples": [{"code": UP}] * 2}
    command = write_problems(tmp_path, {"prompt": f"One. {PROMPT}"}, own, {"prompt": f"Two. {PROMPT}"}, {})
    assert main([*command, *server.options, "-n", "2"]) == 0
    results = results_in(tmp_path)
    assert [results[line].get("drawn") for line in (1, 2, 3)] == [2, None, 2]
    assert "prompt is empty" in results[4]["error"]
    assert main([*command, *server.options, "-n", "3"]) == 2


def test_batch_carries_on_once_the_server_is_back(server, tmp_path):
    command = [*write_problems(tmp_path, {"prompt": PROMPT}), *server.options]
    working, server.respond = server.respond, lambda _: complaint("no credit", 402)
    assert main(command) == 2
    server.respond = working
    assert main(command) == 0
    assert results_in(tmp_path)[1]["code"].strip() == DOWN


def test_emitted_tests_pin_the_chosen_sample_against_the_other(server, tmp_path):
    server.programs = [DOWN, UP]
    main(["solve", PROMPT, *server.options, "--no-ask", "--emit-tests", str(tmp_path / "test_half.py")])
    assert (tmp_path / "half_program.py").read_text().strip() in (DOWN, UP)
    assert "# CONFIRM: other programs" in (tmp_path / "test_half.py").read_text()
