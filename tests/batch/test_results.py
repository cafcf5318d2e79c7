import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samewise.batch.results import Saved, error_result, read_results, result_from_dict, result_to_dict, to_json
from samewise.core.errors import InputError
from samewise.core.result import Difference, SampleResult

RESULT = replace(
    error_result("why\u2028 \U0001f600", 7),
    samples=(SampleResult(cluster=0, confidence=0.5, agreement=1.0, status="ok", evidence={"a": 1.0}),),
    differences=(Difference(input="f(1)", outcomes={"0": "1"}),),
)


def test_a_result_comes_back_from_one_line_of_ascii(tmp_path):
    path = tmp_path / "out"
    path.write_text(to_json({"line": 3, **result_to_dict(RESULT)}), encoding="ascii")
    assert list(read_results(path)) == [Saved(RESULT, line=3)]


@given(st.lists(st.sampled_from(["\ud800", "a\udfff", "\U0001f600", "\\", "ud800", "\ud7ff"])).map("".join))
def test_half_a_surrogate_pair_is_not_written_and_all_else_is(text):
    assert json.loads(to_json({"text": text})) == {"text": text.encode(errors="replace").decode()}


@pytest.mark.parametrize(("change", "cause"), [({"format": 2}, "format is 2"), ({"verdict": "maybe"}, "not a result")])
def test_what_is_no_result_of_this_format_is_refused(change, cause):
    with pytest.raises(InputError, match=cause):
        result_from_dict(result_to_dict(RESULT) | change)
