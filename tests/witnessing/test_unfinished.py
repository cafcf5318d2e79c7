import pytest

from samewise.models.loading import load_model
from samewise.witnessing.witness import Witness
from tests.models.servers import completion, serve  # noqa: F401

TESTS = "```python\nassert f(1) == 2"


@pytest.mark.parametrize(
    ("text", "reason", "kept"),
    [
        (f"{TESTS}\nassert f(6) == 1", "length", TESTS),
        (f"Maybe\n{TESTS}\n```\nNo,", "length", ""),
        (TESTS, "abort", ""),
    ],
)
def test_of_an_unfinished_reply_only_whole_lines_of_its_answer_count(serve, text, reason, kept):  # noqa: F811
    model = load_model("openai:m", base_url=serve(lambda _: completion(text, finish_reason=reason)).url)
    assert Witness(model).ask("tests", "Write tests.", form="tests") == kept
