import math

import pytest

from samewise.core.errors import InputError
from samewise.core.problem import Problem
from samewise.core.settings import Settings
from samewise.evaluation.labelled import Selection, problem_numbers, read_labelled
from samewise.evaluation.marking import DrawnSamples, mark
from samewise.evaluation.study import StudyPlan, run_study
from samewise.evaluation.workspace import Workspace
from samewise.models.loading import load_model
from samewise.models.protocol import Decoding

QUICK = Settings(effort="quick")


def sample(expression, passed=True, **fields):
    return {"code": f"def f(n: int) -> int:\n    return {expression}\n", "passed": passed, **fields}


def study_of(path, folder, **plan):
    return run_study(list(read_labelled(path, Selection())), StudyPlan(settings=QUICK, **plan), Workspace(folder, 1))


def shannon(*weights):
    return -sum(weight / sum(weights) * math.log(weight / sum(weights)) for weight in weights)


def test_the_techniques_give_the_values_worked_out_from_their_definitions(write_lines, tmp_path):
    first = [
        sample("n + n", logprob=-2, n_tokens=2, share=1),
        sample("2 * n", logprob=-4, n_tokens=4),
        sample("n * n", False, logprob=-3, n_tokens=1),
    ]
    copying = {"task_id": "copies", "samples": first, "second_round": first, "scores": {"mine": 7}}
    ignoring = {"task_id": "ignores", "samples": first, "second_round": [first[0]] * 3}
    study = study_of(write_lines(copying, ignoring), tmp_path)
    raw, normalised = shannon(math.exp(-2) + math.exp(-4), math.exp(-3)), shannon(2 * math.exp(-1), math.exp(-3))
    expected = {
        "SE-CodeGen": raw,
        "SE-CodeGen-Norm": normalised,
        "SE-CodeGen-Uniform": shannon(2, 1),
        "MI-CodeGen": raw,
        "MI-CodeGen-Norm": normalised,
        "MI-NLG": 0,
        "LLM-Probability": math.exp(-2),
        "cluster count": 2,
        "mine": 7,
    }
    assert {name: study.rows[0].scores[name] for name in expected} == pytest.approx(expected)
    assert study.rows[1].scores["MI-CodeGen-Norm"] == 0
    assert {each.name: each.unavailable for each in study.techniques if each.unavailable} == {
        "SE-NLG": "it needs an NLI model (--nli)"
    }
    assert (study.sizes["all"].lines, study.sizes["all"].tokens) == pytest.approx((2, 7 / 3))


def test_the_papers_clustering_can_be_chosen_and_is_kept_for_a_rerun(write_lines, tmp_path, monkeypatch):
    path = write_lines({"requires": "n >= 0", "samples": [sample("n"), sample("n if n >= 0 else 0")]})
    # They differ only outside the domain, which the baseline does not know.
    assert study_of(path, tmp_path).rows[0].scores["cluster count"] == 1
    assert study_of(path, tmp_path, clustering="pairwise").rows[0].scores["cluster count"] == 2
    monkeypatch.setattr("samewise.evaluation.study.pairwise_clusters", None)
    assert study_of(path, tmp_path, clustering="pairwise").rows[0].scores["cluster count"] == 2


def test_neither_labels_nor_ids_reach_the_judge(write_lines, tmp_path):
    study_of(
        write_lines({"task_id": "secret", "difficulty": "secret", "samples": [sample("n")] * 2}), tmp_path / "work"
    )
    (sent,) = (tmp_path / "work").glob("problems-*")
    assert "return n" in sent.read_text()
    assert not any(word in sent.read_text() for word in ("passed", "secret"))


def test_a_model_is_sampled_in_two_rounds_and_never_shown_the_hidden_tests(write_lines, tmp_path):
    prompts = []

    def model(prompt):
        prompts.append(prompt)
        return f"def triple(n):\n    return n * {2 + len(prompts)}"

    tests = ["assert triple(0) == 0", "assert triple(1234) == 3702"]
    path = write_lines({"task_id": 1, "text": "Triple it.", "code": "def triple(n): return n+n+n", "test_list": tests})
    supply = DrawnSamples([load_model(model)], 2, Decoding(), 0, second_round=True)
    (labelled,) = mark(path, Selection(), supply, QUICK, 1.0, Workspace(tmp_path, 1))
    assert [grade.share for grade in labelled.grades] == [1, 0.5]
    assert len(labelled.second_round) == 2
    assert "n * 3" in prompts[2]
    assert not any("1234" in prompt or "n+n+n" in prompt for prompt in prompts)


def test_a_selection_takes_ids_then_problems_then_samples(write_lines):
    ids = ["A/1", "B/2", "A/3", 4, None, "A/5"]
    path = write_lines(*({"task_id": task_id, "samples": [sample("n")] * 3} for task_id in ids))
    selection = Selection((("A/", range(2, 9)), ("", range(4, 5))), limit=2, samples=1)
    found = [
        (each.problem.task_id, len(each.problem.samples), len(each.grades)) for each in read_labelled(path, selection)
    ]
    assert found == [("A/3", 1, 1), (4, 1, 1)]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"samples": [{"code": "x"}]}, "line 1.*passed"),
        ({"samples": [sample("n", None)]}, "line 1.*passed"),
        ({"samples": [sample("n", share=2)]}, "line 1.*share"),
        ({"samples": [{"passed": True}]}, "line 1.*code"),
        ({"samples": [sample("n")], "second_round": [sample("n")] * 2}, "line 1.*second_round"),
        ({"test_list": []}, "is a benchmark.*--samples or --model"),
    ],
)
def test_a_bad_labelled_problem_is_refused(write_lines, record, cause):
    with pytest.raises(InputError, match=cause):
        list(read_labelled(write_lines(record), Selection()))


def test_lines_that_share_an_id_or_a_statement_are_one_problem():
    lines = [("a", "x"), ("b", "y"), ("a", "z"), ("c", "z"), (None, ""), (None, "")]
    numbers = problem_numbers([Problem(task_id=task_id, prompt=prompt) for task_id, prompt in lines])
    assert [numbers.index(number) for number in numbers] == [0, 1, 0, 0, 4, 5]
