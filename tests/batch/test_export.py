import pytest

from samewise.batch.export import _as_graded

PROMPT = 'def f(n):\n    """Doubles n."""\n'
CODE = '"""Mine."""\nfrom __future__ import annotations\n\ndef f(n: Undefined):\n    return TWO * n\n'


@pytest.mark.parametrize(("code", "preamble"), [(CODE, "TWO = 2"), (f"{CODE}TWO = 2\n", "")])
def test_an_import_from_the_future_works_after_a_preamble_and_a_prompt(code, preamble):
    sample = _as_graded(code, preamble)
    for program in (sample["solution"], PROMPT + sample["completion"]):
        exec(f"{program}\nassert f(2) == 4", {})
