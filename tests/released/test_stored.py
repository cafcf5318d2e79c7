"""What users stored with the first release still opens. That release wrote all in `files` but the inputs."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from samewise.batch.results import read_results
from samewise.cli.main import main
from samewise.core.errors import InputError, SamewiseWarning
from samewise.scoring import calibration_file
from tests.released.replies import Scripted, solve

QUICK = ["--effort", "quick", "-j", "1"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("files"), tmp_path / "files"))


def stored(name):
    return json.loads(Path(name).read_text())


def test_a_calibration_loses_evidence_that_has_gone_and_gains_the_new(monkeypatch):
    weights = {name: 1.0 for name in stored("calibration.json")["weights"] if name != "length"} | {"novel": -2.0}
    later = replace(calibration_file.shipped(), weights=weights)
    monkeypatch.setattr(calibration_file, "shipped", lambda: later)
    with pytest.warns(SamewiseWarning, match="dropped: length.*weights: novel.*10% wrong accepts has lapsed"):
        migrated = calibration_file.load("calibration.json")
    assert migrated.weights == {name: stored("calibration.json")["weights"].get(name, -2.0) for name in weights}
    assert (migrated.threshold, migrated.guarantee) == (0.89, None)
    calibration_file.save(migrated, "saved.json")
    assert calibration_file.load("saved.json") == migrated


def test_the_command_uses_a_calibration_and_says_how_to_renew_it(capsys):
    before = Path("calibration.json").read_bytes()
    assert main(["batch", "problems.jsonl", "-o", "new.jsonl", "--calibration", "calibration.json", *QUICK]) == 0
    [warning] = [line for line in capsys.readouterr().err.splitlines() if line.startswith("samewise: warning")]
    assert warning.endswith("samewise calibrate LABELLED -o calibration.json --risk 0.1 --delta 0.05")
    assert Path("calibration.json").read_bytes() == before


def test_a_calibration_from_a_later_edition_is_refused():
    Path("later.json").write_text(json.dumps(stored("calibration.json") | {"edition": 99}))
    with pytest.raises(InputError, match="its edition is 99"):
        calibration_file.load("later.json")


def test_results_are_read_as_they_were_written():
    [saved] = read_results("check.json")
    assert [sample.status for sample in saved.result.samples] == ["ok", "ok", "ok", "fails_example"]
    assert saved.result.confidence == stored("check.json")["confidence"]


@pytest.mark.parametrize("name", ["check.json", "batch.jsonl", "study.json"])
def test_results_and_studies_make_a_report(name):
    assert main(["report", name, "-o", "page.html"]) == 0
    assert "scale" in Path("page.html").read_text()


def test_a_batch_is_resumed(capsys):
    done = Path("batch.jsonl").read_text().splitlines(keepends=True)[:2]
    Path("batch.jsonl").write_text("".join(done))
    assert main(["batch", "problems.jsonl", "-o", "batch.jsonl", "--export", "chosen.jsonl", *QUICK]) == 0
    assert Path("batch.jsonl").read_text().splitlines(keepends=True)[:2] == done
    assert [saved.line for saved in read_results("batch.jsonl")] == [1, 2, 3, 4]
    assert len(Path("chosen.jsonl").read_text().splitlines()) == 4
    assert "of the results in batch.jsonl come from an earlier samewise" in capsys.readouterr().err


def test_a_batch_is_studied_without_judging_again():
    assert main(["eval", "problems.jsonl", "--results", "batch.jsonl", "-o", "again.json"]) == 0
    assert stored("again.json")["reliability"] == stored("study.json")["reliability"]


def test_learned_demonstrations_are_selected(capsys):
    Path("task.txt").write_text("Write a function that triples a number.")
    assert main(["demos", "select", "concepts", "--prompt", "task.txt", "--selector", "latent", "--json"]) == 0
    names = [each["code"].split("(")[0] for each in json.loads(capsys.readouterr().out)]
    assert names == ["def successor", "def mirror", "def trim", "def shout"]


def test_cached_replies_are_not_asked_for_again():
    model = Scripted()
    assert "def twice" in solve(model, Path("cache")).code
    assert model.asked == 0


def test_emitted_tests_still_pass():
    for name in ("shapes", "test_shapes"):
        Path(f"{name}.txt").rename(f"{name}.py")
    done = subprocess.run([sys.executable, "-m", "pytest", "-q", "test_shapes.py"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
