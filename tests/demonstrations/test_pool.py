import gzip
import json

import pytest

from samewise.batch.results import result_to_dict
from samewise.core.errors import InputError
from samewise.core.result import Result, Scores
from samewise.demonstrations.folder import CANDIDATES, read_candidates, write_json
from samewise.demonstrations.pool import read_gists, read_pool, tidied, without_copies
from tests.demonstrations.pools import write_lines

RECORDS = [
    {"prompt": "Greet a café's guest.", "code": "def greet(name):\n    return 'hi ' + name", "task": "text", "id": 7},
    {"prompt": "Halve n.", "code": "def half(n):\n    return n / 2"},
]
LINES = [json.dumps(record, ensure_ascii=False) for record in RECORDS]


def mbpp(number, field="text"):
    tests = [f"assert plus_{number}(1) == {number + 1}", "assert SECRET"]
    code = f"def plus_{number}(n): \r\n\treturn n+{number}"
    return {"task_id": number, field: f"Add {number}.", "code": code, "test_list": tests}


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("pool.jsonl", "\n".join(LINES).encode()),
        ("pool.jsonl", ("\ufeff" + "\r\n\r\n".join(LINES) + "\r\n \r\n").encode()),
        ("pool.jsonl.gz", gzip.compress("\n".join(LINES).encode(), mtime=0)),
        ("pool.json", ("\n" + json.dumps(RECORDS, indent=2)).encode()),
        ("twice.jsonl", "\n".join(LINES * 2).encode()),
    ],
)
def test_a_pool_reads_the_same_however_it_was_saved(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    pool = read_pool(tmp_path / name)
    assert [solved.record for solved in pool] == RECORDS
    assert [solved.task for solved in pool] == ["text", None]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "no solved problem"),
        (LINES[1].encode() + b"\n\n{oops", "line 3"),
        (b'"text"', "line 1"),
        (b"[" * 100_000, "pool.jsonl"),
        (b'{"prompt": "p"}', "`code` is missing"),
        (b'{"prompt": 3, "code": "c"}', "`prompt` is 3"),
        (b'{"prompt": "p", "code": " "}', "`code` is ' '"),
        (b'{"prompt": "\\ud800", "code": "c"}', "line 1"),
        (b'{"prompt": "p", "code": "c", "task": []}', "`task` is"),
        (b'{"code": "c", "prompt": "' + b"x" * 300_000 + b'"}', "the limit is"),
        (LINES[0].encode("utf-16"), "not UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_pool_is_refused_with_its_cause(tmp_path, data, message):
    (tmp_path / "pool.jsonl").write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_pool(tmp_path / "pool.jsonl")


@pytest.mark.parametrize("field", ["text", "prompt"])
def test_mbpp_gives_one_split_in_one_layout_and_only_its_first_test(tmp_path, field):
    file = write_lines(tmp_path / "mbpp.jsonl", [mbpp(number, field) for number in (510, 600, 601)])
    (solved,) = read_pool(file, split="train")
    prompt, code = "Add 601.\nassert plus_601(1) == 602", "def plus_601(n):\n    return n + 601"
    assert solved.record == {"task_id": 601, "prompt": prompt, "code": code}
    assert len(read_pool(file)) == 3


def test_humaneval_gives_a_whole_program_without_its_tests(tmp_path):
    prompt = 'import math\n\ndef up(x):\n    """Round up."""\n'
    record = {"task_id": "H/0", "prompt": prompt, "canonical_solution": "    return math.ceil(x)\n", "test": "SECRET"}
    (solved,) = read_pool(write_lines(tmp_path / "h.jsonl", [record]))
    code = "import math\n\ndef up(x):\n    return math.ceil(x)"
    assert solved.record == {"task_id": "H/0", "prompt": prompt, "code": code}


def test_only_accepted_results_with_a_statement_join_a_pool(tmp_path):
    def result(verdict, prompt):
        scores = Scores(entropy=0, clusters=1, entropy_printed=0)
        fields = {"reason": "", "chosen": 0, "confidence": 0.9, "samples": (), "scores": scores}
        return result_to_dict(Result(verdict=verdict, prompt=prompt, code="x = 1", **fields))

    lines = [result("abstain", "Doubtful."), result("accept", ""), result("accept", "Sure."), {"error": "bad line"}]
    pool = read_pool(write_lines(tmp_path / "results.jsonl", lines))
    assert [(solved.prompt, solved.code) for solved in pool] == [("Sure.", "x = 1")]


@pytest.mark.parametrize(
    "record",
    [
        {"prompt": "Please halve N!"},
        {"verdict": "abstain", "prompt": "Please halve N!", "code": None},
        {"question_id": "1", "question_content": "Please halve N!"},
    ],
)
def test_held_out_problems_need_no_code_and_no_accept(tmp_path, record):
    pool = read_pool(write_lines(tmp_path / "pool.jsonl", RECORDS))
    held = read_gists([write_lines(tmp_path / "held.jsonl", [record])])
    assert without_copies(pool, held) == pool[:1]


def test_a_program_too_deep_to_write_out_stays_as_it_is():
    code = "x = " + "+".join("1" * 600)
    assert tidied(code) == code


def test_a_stored_pool_equals_its_source_whatever_its_other_fields_hold(tmp_path):
    pool = read_pool(write_lines(tmp_path / "pool.jsonl", [RECORDS[1] | {"score": float("nan")}]))
    write_json(tmp_path / CANDIDATES, [solved.record for solved in pool])
    assert read_candidates(tmp_path) == pool
