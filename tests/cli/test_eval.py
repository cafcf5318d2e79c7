import json

import pytest

from samewise.cli.main import main

QUICK = ["--effort", "quick", "-j", "1"]


def problem(number, *, sound=True):
    """Either three programs that agree and are right, or three that differ and of which only the last is."""
    bodies = [f"n + {number}", f"{number} + n", f"n - -{number}"] if sound else ["n * 50", "-n", f"n + {number}"]
    return {
        "task_id": f"t{number}",
        "prompt": f"Add {number} to n.\n>>> f(1)\n{number + 1}",
        "difficulty": ["hard", "easy"][number % 2],
        "samples": [
            {"code": f"def f(n: int):\n    return {body}", "passed": sound or place == 2}
            for place, body in enumerate(bodies)
        ],
    }


def write(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return str(path)


def run(capsys, *words, status=0):
    assert main(list(map(str, words))) == status, capsys.readouterr().err
    return capsys.readouterr()


def test_labelled_problems_are_scored_saved_and_reported(tmp_path, capsys):
    unjudgeable = {
        "task_id": "odd",
        "entry_point": "not a name",
        "samples": [{"code": "def f(): return 1", "passed": False}],
    }
    source = write(tmp_path / "in.jsonl", [*(problem(n, sound=n < 6) for n in range(12)), unjudgeable])
    out, err = run(capsys, "eval", source, "--json", "-o", tmp_path / "study.json", *QUICK)
    study = json.loads(out)
    assert study == json.loads((tmp_path / "study.json").read_text())
    assert (study["problems"], study["samples"], study["errors"]) == (13, 37, 1)
    assert "count as abstentions; the first: task odd: " in err
    figures = {name: study["metrics"][name]["value"] for name in ("auroc", "random", "picked", "best")}
    assert figures == pytest.approx({"auroc": 1, "random": 8 / 13, "picked": 12 / 13, "best": 12 / 13})
    count = next(each for each in study["techniques"] if each["name"] == "cluster count")
    assert {level: round(found["r"]["value"], 9) for level, found in count["pearson"].items()} == dict.fromkeys(
        ["easy", "hard", "all"], -1
    )
    assert (count["problems"], count["auroc"]["value"], count["abstention"]["accuracy"]["value"]) == (12, 1, 1)
    run(capsys, "report", tmp_path / "study.json", "-o", tmp_path / "page.html")
    assert "the samples have no log-probabilities" in (tmp_path / "page.html").read_text()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", "page.html", "study.json"]


def test_a_finished_batch_is_scored_only_with_its_own_problems(tmp_path, capsys):
    source = write(tmp_path / "in.jsonl", [problem(1), problem(2, sound=False)])
    run(capsys, "batch", source, "-o", tmp_path / "out.jsonl", *QUICK)
    out, _ = run(capsys, "eval", source, "--results", tmp_path / "out.jsonl")
    assert "Verdicts on 2 problems, 6 samples" in out
    assert "not available: the samples have no log-probabilities" in out
    other = write(tmp_path / "other.jsonl", [problem(2), problem(1)])
    assert "not that of problem 1" in run(capsys, "eval", other, "--results", tmp_path / "out.jsonl", status=2).err
    another_models = write(tmp_path / "other.jsonl", [problem(1), problem(2)])
    for command in ("eval", "calibrate"):
        options = "--results", tmp_path / "out.jsonl", "-o", tmp_path / "saved.json"
        assert "not that of problem 2" in run(capsys, command, another_models, *options, status=2).err
    assert "of 2 problems" in run(capsys, "calibrate", source, *options).out


def test_a_dash_is_standard_output_and_no_file(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "in.jsonl", [{"task_id": 1, "solution": "x"}])
    assert json.loads(run(capsys, "convert", "in.jsonl", "-o", "-").out) == {"task_id": 1, "samples": [{"code": "x"}]}
    assert [path.name for path in tmp_path.iterdir()] == ["in.jsonl"]


def test_kept_verdicts_are_not_reused_once_the_project_has_changed(tmp_path, capsys):
    (tmp_path / "lib").mkdir()
    samples = [{"code": f"from rates import R\ndef f(n: int): return n * {each}", "passed": True} for each in "R2"]
    source = write(tmp_path / "in.jsonl", [{"samples": samples}])
    options = "--json", "--project", tmp_path / "lib", "--work", tmp_path / "work", *QUICK
    for rate, clusters in [(2, 1), (33, 2)]:
        (tmp_path / "lib" / "rates.py").write_text(f"R = {rate}\n")
        assert json.loads(run(capsys, "eval", source, *options).out)["rows"][0]["scores"]["cluster count"] == clusters


def test_samples_in_other_tools_layouts_are_graded(tmp_path, capsys):
    tests = ["assert inc(1) == 2", "assert inc(2) == 3"]
    task = {"text": "Add one.", "code": "def inc(n): return n + 1", "test_list": tests}
    benchmark = write(tmp_path / "mbpp.jsonl", [task | {"task_id": 1}, task | {"task_id": 2}])
    right, half = "def inc(n):\n    return 1 + n", "def inc(n):\n    return 2 * n"
    one = write(tmp_path / "one.jsonl", [{"task_id": "Mbpp/2", "solution": right}, {"task_id": 2, "completion": half}])
    two = write(tmp_path / "two.jsonl", [{"question_id": "2", "code_list": ["?"]}, {"task_id": 9, "solution": right}])
    out, err = run(capsys, "eval", benchmark, "--samples", one, "--samples", two, "--json", *QUICK)
    rows = [(row["source"], [grade["share"] for grade in row["grades"]]) for row in json.loads(out)["rows"]]
    assert rows == [("one.jsonl", [1, 0.5]), ("two.jsonl", [0])]
    assert "match no task, such as 9" in err


def test_a_calibration_carries_its_threshold_to_check(tmp_path, capsys):
    source, output = write(tmp_path / "in.jsonl", map(problem, range(10))), tmp_path / "mine.json"
    out, _ = run(capsys, "calibrate", source, "-o", output, "--risk", 0.4, *QUICK)
    saved = json.loads(output.read_text())
    assert saved["guarantee"] == {"risk": 0.4, "delta": 0.05, "problems": 7, "accepted": 7, "wrong": 0}
    assert "Fitted to 9 samples of 3 problems" in out
    for number, sample in enumerate(problem(1)["samples"]):
        (tmp_path / f"{number}.py").write_text(sample["code"])
    (tmp_path / "prompt.txt").write_text(problem(1)["prompt"])
    check = ["check", tmp_path, "--prompt", tmp_path / "prompt.txt", "--effort", "quick"]
    run(capsys, *check, "--calibration", output)
    output.write_text(json.dumps(saved | {"threshold": 1}))
    run(capsys, *check, "--calibration", output, status=1)


def test_failing_labels_lower_the_confidence_and_allow_no_guarantee(tmp_path, capsys):
    records = [problem(n) for n in range(10)]
    for sample in (sample for record in records for sample in record["samples"]):
        sample["passed"] = False
    source, output = write(tmp_path / "in.jsonl", records), tmp_path / "mine.json"
    assert "cannot be guaranteed" in run(capsys, "calibrate", source, "-o", output, "--risk", 0.4, *QUICK, status=2).err
    assert not output.exists()
    run(capsys, "calibrate", source, "-o", output, *QUICK)
    before, after = (
        json.loads(run(capsys, "eval", source, "--limit", 1, "--json", *QUICK, *more).out)["rows"][0]["result"]
        for more in ([], ["--calibration", output])
    )
    assert after["confidence"] < before["confidence"] - 0.1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("calibrate IN -o OUT --risk 0.05", "needs at least 85 labelled problems, and there are 2 in 200 lines"),
        ("calibrate IN -o OUT --risk 5", "give a share above 0 and below 1"),
        ("calibrate IN -o OUT --delta 0.1", "ask for one with --risk"),
        ("calibrate IN -o IN", "also an input"),
        ("calibrate IN -o OUT --tasks 7", "nothing to fit"),
        ("eval IN -o IN", "also an input"),
        ("eval IN --tasks 7", "no problems to study"),
        ("eval IN --tasks some", "not a range of ids"),
        ("eval IN --tasks 5-2", "runs backwards"),
        ("eval IN --results OUT --min-confidence 0.5", "--min-confidence has no use with --results"),
        ("eval IN --demos OUT --model m --clustering pairwise", "--clustering has no use with --demos"),
        ("calibrate IN -o OUT --risk 0.5 --results IN", "cannot use --results"),
        ("eval IN -n 0", "give 1 or more"),
        ("eval IN --mutual-information", "no use without a --model"),
        ("eval IN --temperature 0.2", "--temperature has no use without a --model"),
        ("batch IN -o OUT -n 2", "-n has no use without a --model"),
        ("convert /dev/null -o OUT", "holds no samples"),
        ("batch IN -o OUT --export no/such/folder", "in a folder that exists"),
        ("eval IN --samples IN", "line 1 is not a task"),
        ("eval OUT", "No such file"),
        ("report IN -o OUT", "line 1: it is not a result"),
        ("report IN -o IN", "also an input"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(tmp_path, capsys, words, cause):
    names = {"IN": write(tmp_path / "in.jsonl", [problem(1), problem(2)] * 100), "OUT": tmp_path / "out"}
    assert cause in run(capsys, *(names.get(word, word) for word in words.split()), status=2).err
    assert [path.name for path in tmp_path.iterdir()] == ["in.jsonl"]
    assert len((tmp_path / "in.jsonl").read_text().splitlines()) == 200
