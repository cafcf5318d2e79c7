"""The next step, in the words of the tools."""

import re
from collections.abc import Sequence

from samewise.core.advice import next_step
from samewise.core.result import DiffResult, Result
from samewise.repositories import RevisionResult

_OPTION = r"--(example|requires|prompt|tests)\b"
_FOR_A_COMPARISON = {
    "differs": "If the change in `differences` is not meant, undo it. If it is, tell the user what callers will see.",
    "incomplete": "Part of the change is `untested`. Call again with `proposed_tests` that reach it.",
    "unchanged": "No existing function or class has changed, so there was nothing to compare.",
    "proved": "They are alike within `bounds`. Check that those cover the inputs that callers give.",
    "no_difference_found": "No difference showed, which is no proof. Tell the user of anything in `untested`.",
}


def after_check(result: Result, names: Sequence[str]) -> str:
    step = re.sub(_OPTION, _as_argument, next_step(result, names, has_files=True))
    return step[0].upper() + step[1:]


def _as_argument(option: re.Match[str]) -> str:
    return "entry in `examples`" if option[1] == "example" else f"`{option[1]}`"


def after_patches(result: Result, names: Sequence[str]) -> str:
    if result.verdict == "accept":
        return f"Check that `common` is the change that was asked for, and use {names[result.chosen or 0]}."
    if result.chosen is None:
        return "Mend what `findings` names, or make new patches."
    if result.differences:
        return "Decide from the task which outcome in `differences` is right, add that as a test, and call again."
    if result.untested:
        return "Call again with `proposed_tests` that reach what is `untested`."
    return "Make more patches, independently."


def after_diff(result: DiffResult | RevisionResult) -> str:
    return _FOR_A_COMPARISON[result.result]
