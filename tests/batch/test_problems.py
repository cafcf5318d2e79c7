import gzip
import json

import pytest

from samewise.batch import problems
from samewise.batch.problems import decode_line, problem_from_dict, read_lines
from samewise.core.errors import InputError
from samewise.core.problem import Problem, Sample

TWO = b'{"task_id": 1, "samples": [{"code": "a\xe2\x80\xa8"}]}\n{"task_id": "b"}\n'


def read_problems(path):
    return [problem_from_dict(decode_line(line)) for line in read_lines(path)]


def saved(tmp_path, data):
    path = tmp_path / "in"
    path.write_bytes(data)
    return path


@pytest.mark.parametrize(
    "data",
    [TWO, TWO[:-1], b"\xef\xbb\xbf" + TWO, gzip.compress(TWO, mtime=0), b"\n \n" + TWO.replace(b"\n", b"  \r\n\r\n")],
    ids=["clean", "no last newline", "byte order mark", "gzip", "blank lines and crlf"],
)
def test_a_file_is_read_however_it_was_saved(tmp_path, data):
    expected = [Problem(task_id=1, samples=(Sample("a\u2028"),)), Problem(task_id="b")]
    assert read_problems(saved(tmp_path, data)) == expected


def test_null_is_absent_and_labels_and_unknown_fields_are_dropped(tmp_path):
    samples = [{"code": "a", "passed": True, "logprob": float("-inf")}, {"code": "b", "logprob": -2, "n_tokens": 3.0}]
    line = json.dumps({"prompt": None, "examples": None, "difficulty": "hard", "samples": samples})
    assert read_problems(saved(tmp_path, line.encode())) == [Problem(samples=(Sample("a"), Sample("b", -2, 3)))]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'\n{"samples": [', "it is not valid JSON"),
        (b"[1]", "it is not a JSON object"),
        (b'{"samples": [{"code": 1}]}', r"samples\[0\].code"),
        (b'{"samples": [{}]}', "missing required field `code`"),
        (b'{"prompt": "caf\xe9"}', "it is not UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
        (TWO.decode().encode("utf-16"), "UTF-16"),
        (gzip.compress(TWO, mtime=0)[:-12], "cannot read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_refused_with_its_cause(tmp_path, data, cause):
    with pytest.raises(InputError, match=cause):
        read_problems(saved(tmp_path, data))


def test_a_line_past_the_limit_is_not_held_and_spoils_no_other(tmp_path, monkeypatch):
    monkeypatch.setattr(problems, "MAX_LINE_CHARACTERS", 100)
    long, short = read_lines(saved(tmp_path, b"x" * 5000 + b"\n{}\n"))
    assert (len(long.text), short) == (102, problems.Line(2, "{}"))
    with pytest.raises(InputError, match="limit of 100"):
        problems.decode_line(long)
