import gzip
import json

import pytest

from samewise.core.errors import InputError
from samewise.evaluation.imports.gathering import gather, is_foreign, require_statements
from samewise.evaluation.imports.layouts import read_entries
from samewise.evaluation.imports.statements import read_statements

PROMPTS = {"T/1": 'def up(n):\n    """One more."""\n', "T/10": 'def down(n):\n    """One less."""\n'}


def lines(*records):
    return "".join(json.dumps(each) + "\n" for each in records)


@pytest.fixture
def gathered(tmp_path):
    def read(text, statements=None):
        (tmp_path / "in").write_text(text, newline="")
        (tmp_path / "tasks").write_text(statements or "")
        assert is_foreign(tmp_path / "in")
        return gather(list(read_entries(tmp_path / "in")), statements and read_statements(tmp_path / "tasks"))

    return read


TASKS = lines(*({"task_id": name, "prompt": prompt} for name, prompt in PROMPTS.items()))


def codes(found):
    return {each["task_id"]: [sample["code"] for sample in each["samples"]] for each in found.problems}


def labels(found):
    return [sample.get("passed") for each in found.problems for sample in each["samples"]]


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff\r\n" + text.replace("\n", "\r\n\r\n")])
def test_human_eval_samples_are_gathered_wherever_they_stand(gathered, saved):
    rows = [("T/1", "a", True), ("T/10", "b", False), ("T/1", "c", False), ("T/2", "d", True)]
    found = gathered(saved(lines(*({"task_id": t, "completion": c, "passed": p} for t, c, p in rows))), TASKS)
    assert codes(found) == {"T/1": ["a", "c"], "T/10": ["b"], "T/2": ["d"]}
    assert labels(found) == [True, False, False, True]
    assert (found.problems[1]["prompt"], found.unmatched) == (PROMPTS["T/10"], ["T/2"])


@pytest.mark.parametrize("indent", [None, 4])
def test_an_evalplus_result_passes_only_if_both_sets_of_tests_do(gathered, indent):
    grades = [("pass", "pass"), ("pass", "fail"), ("timeout", "pass"), ("pass", None)]
    results = [{"task_id": "T/1", "solution": "a", "base_status": one, "plus_status": other} for one, other in grades]
    found = gathered(json.dumps({"date": "d", "hash": "h", "eval": {"T/1": results}}, indent=indent))
    assert labels(found) == [True, False, False, True]


def test_an_evalplus_folder_is_read_in_the_order_of_its_numbers(tmp_path):
    (tmp_path / "T_1").mkdir()
    for number in (10, 2):
        (tmp_path / "T_1" / f"{number}.py").write_text(str(number))
    assert codes(gather(list(read_entries(tmp_path)))) == {"T/1": ["2", "10"]}


def test_livecodebench_output_brings_its_own_statement(gathered):
    record = {"question_id": "7", "question_content": "Add.", "starter_code": "class Solution:\n    def add(self):\n"}
    record |= {"output_list": ["x", "y"], "code_list": ["a", None], "graded_list": [True, False], "difficulty": "easy"}
    found = gathered(json.dumps([record], indent=4))
    [problem] = found.problems
    assert (problem["prompt"], problem["entry_point"], problem["difficulty"]) == ("Add.", "add", "easy")
    assert "from collections import *" in problem["preamble"]
    assert (codes(found), labels(found)) == ({"7": ["a", ""]}, [True, False])


def test_bigcode_generations_find_their_task_by_the_prompt_they_repeat_or_else_by_order(gathered):
    second = PROMPTS["T/10"] + "    return n - 1\n"
    assert codes(gathered(json.dumps([[second], []]), TASKS)) == {"T/10": [second]}
    assert codes(gathered(json.dumps([["a"], ["b", "c"]]), TASKS)) == {"T/1": ["a"], "T/10": ["b", "c"]}
    with pytest.raises(InputError, match="1 lists and 2 tasks"):
        gathered(json.dumps([["a"]]), TASKS)


def reply(name, body, status=200):
    return {"id": "r", "custom_id": name, "response": {"status_code": status, "body": body}, "error": None}


def chat(*texts, finish="stop"):
    logprobs = {"content": [{"logprob": -1.0}, {"logprob": -0.5}]}
    choices = [{"message": {"content": text}, "logprobs": logprobs, "finish_reason": finish} for text in texts]
    return {"model": "m", "choices": choices}


def test_openai_replies_join_the_task_whose_id_begins_their_name(gathered):
    thought = {"type": "reasoning", "content": [{"text": "hm"}]}
    found = gathered(
        lines(
            reply("T/10-0", chat("a", "b")),
            reply("T/1_try_0", {"choices": [{"text": "c", "finish_reason": "stop"}]}),
            reply("T/1", {"status": "completed", "output": [thought, {"type": "message", "content": [{"text": "d"}]}]}),
            reply("T/1-2", {"error": {"message": "too many"}}, 429),
            {"custom_id": "T/10-1", "response": None, "error": {"message": "expired"}},
        ),
        TASKS,
    )
    assert codes(found) == {"T/10": ["a", "b"], "T/1": ["c", "d"]}
    assert found.problems[0]["samples"][0] == {"code": "a", "model": "m", "logprob": -1.5, "n_tokens": 2}
    assert found.failures == ["T/1-2: too many", "T/10-1: expired"]


def test_only_a_reply_that_is_known_to_be_complete_keeps_its_code(gathered):
    unfinished = {"status": "incomplete", "output": [{"type": "message", "content": [{"text": "c"}]}]}
    bodies = [chat("a", finish="length"), chat("b", finish=None), unfinished, chat("d")]
    found = gathered(lines(*(reply(f"T/1-{number}", body) for number, body in enumerate(bodies))), TASKS)
    assert codes(found) == {"T/1": ["", "", "", "d"]}
    assert len(found.failures) == 3
    assert found.failures[0] == "T/1-0: the reply was cut off at the token limit"


def test_requests_that_ask_the_same_are_one_problem(gathered):
    def request(name, content):
        shown = [{"role": "user", "content": "A demonstration."}, {"role": "assistant", "content": "x"}]
        return {"custom_id": name, "body": {"messages": [*shown, {"role": "user", "content": content}]}}

    requests = lines(request("p", "Add."), request("q", [{"type": "text", "text": "Add."}]), request("r", "Sort."))
    found = gathered(lines(*(reply(name, chat(name)) for name in "rqp")), requests)
    assert codes(found) == {"r": ["r"], "p": ["q", "p"]}
    assert [each["prompt"] for each in found.problems] == ["Sort.", "Add."]


def test_a_list_of_our_own_problems_keeps_them_apart(gathered):
    problem = {"task_id": "t", "requires": "n > 0", "samples": [{"code": "a"}]}
    assert gathered(json.dumps([problem, problem])).problems == [problem, problem]


@pytest.mark.parametrize(
    "first", ['{"samples": [', "[1]", "oops", '{"samples": [], "solution": "x"}', '{"prompt": "p"}']
)
def test_our_own_file_is_left_alone_whatever_its_first_line(tmp_path, first):
    (tmp_path / "in.gz").write_bytes(gzip.compress(f'{first}\n{{"samples": []}}\n'.encode()))
    assert not is_foreign(tmp_path / "in.gz")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (lines({"task_id": "a", "solution": "x"}, {"solution": "x"}), "line 2: .*task_id"),
        (lines({"task_id": "a", "solution": ["x"]}), "line 1: .*solution"),
        (lines({"question_id": "a", "code_list": ["x"], "graded_list": [True, True]}), "1 programs, and 2 grades"),
        (lines({"custom_id": "a", "body": {}}), "is a request"),
        (lines(reply("a", {"data": []})), "line 1: .*choices"),
        ('[["a"], ', "give one JSON object a line, or one list"),
    ],
)
def test_a_bad_record_is_refused_with_its_place(gathered, text, cause):
    with pytest.raises(InputError, match=cause):
        gathered(text)


def test_bare_bodies_need_their_prompts(gathered):
    text = lines({"task_id": "T/1", "completion": "    return n + 1\n"})
    require_statements("in", gathered(text, TASKS), "advice")
    with pytest.raises(InputError, match="T/1 in in continue a prompt that is missing; advice"):
        require_statements("in", gathered(text), "advice")
