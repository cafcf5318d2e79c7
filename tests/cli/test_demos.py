import argparse
import json
import subprocess
import sys

import pytest

from samewise.cli.demo_options import add_demo_options, demos_digest, selector_from
from samewise.cli.main import main
from samewise.core.errors import InputError
from tests.demonstrations.pools import TWO_TASKS, favouring_own, write_learned, write_lines, write_tiny_model

RECORDS = [json.loads(line) for line in TWO_TASKS.read_text().splitlines()]


@pytest.fixture
def prompt(tmp_path):
    (tmp_path / "prompt.txt").write_text("Multiply a number by nine.")
    return str(tmp_path / "prompt.txt")


def test_learn_then_select_prints_the_pools_records(tmp_path, prompt, capsys):
    model, folder = write_tiny_model(tmp_path / "model"), str(tmp_path / "learned")
    assert main(["demos", "learn", str(TWO_TASKS), "--model", model, "-o", folder, "--steps", "2"]) == 0
    output = capsys.readouterr()
    assert "12  arithmetic" in output.out
    assert "training: 2 of 2" in output.err
    assert main(["demos", "select", folder, "--prompt", prompt, "--json"]) == 0
    chosen = json.loads(capsys.readouterr().out)
    assert len(chosen) == 4
    assert all(record in RECORDS for record in chosen)


def test_selecting_from_a_folder_imports_nothing_heavy(tmp_path, prompt):
    folder = write_learned(tmp_path / "learned", favouring_own)
    script = "import sys; sys.modules.update(torch=None, transformers=None, numpy=None); "
    script += "from samewise.cli.main import main; sys.exit(main())"
    command = [sys.executable, "-c", script, "demos", "select", folder, "--prompt", prompt, "--json"]
    chosen = json.loads(subprocess.check_output([*command, "-k", "2"]))
    assert [each["task"] for each in chosen] == [RECORDS[-1]["task"]] * 2
    refused = subprocess.run([*command, "--selector", "embeddings"], capture_output=True, text=True)
    assert (refused.returncode, "needs the 'demos' extra" in refused.stderr) == (2, True)


def test_a_pools_text_cannot_drive_the_terminal(tmp_path, prompt, capsys):
    pool = write_lines(tmp_path / "pool.jsonl", [{"prompt": "a\x1b[2J", "code": "[red]\x07", "task": "\x1b]0;"}])
    assert main(["demos", "select", str(pool), "--prompt", prompt]) == 0
    assert capsys.readouterr().out == "# 1. \\x1b]0;\na\\x1b[2J\n[red]\\x07\n\n"


def test_pool_filters_and_never_overwrites(tmp_path, capsys):
    held, output = write_lines(tmp_path / "held.jsonl", RECORDS[1:2]), tmp_path / "short.jsonl"
    command = ["demos", "pool", str(TWO_TASKS), "--hold-out", str(held), "--max-chars", "80", "-o", str(output)]
    assert main(command) == 0
    short = [record for record in RECORDS if len(record["prompt"] + record["code"]) <= 80]
    short.remove(RECORDS[1])
    assert main(command) == 2
    assert "exists" in capsys.readouterr().err
    assert [json.loads(line) for line in output.read_text().splitlines()] == short


def test_the_shared_options_make_a_selector_and_a_digest_of_it(tmp_path):
    def parsed(*argv):
        parser = argparse.ArgumentParser()
        add_demo_options(parser)
        return parser.parse_args(argv, argparse.Namespace(seed=0, project=None))

    assert selector_from(parsed()) is None
    assert len(selector_from(parsed("--demos", str(TWO_TASKS), "-k", "2")).select("Add.")) == 2
    with pytest.raises(InputError, match="--demos"):
        selector_from(parsed("--selector", "bm25"))
    moved, fewer = write_lines(tmp_path / "a.jsonl", RECORDS), write_lines(tmp_path / "b.jsonl", RECORDS[1:])
    first, *others = (demos_digest(parsed("--demos", str(pool))) for pool in (TWO_TASKS, moved, fewer))
    assert [first == other for other in others] == [True, False]
