"""The user's tests that could not be run. They condemn no program, and the result names them."""

from collections.abc import Iterator, Sequence

from samewise.core.trace import IN_THE_SCENARIO, Trace
from samewise.engine.investigation import Investigation

_LACKING = ("ModuleNotFoundError", "ImportError", "NameError", "SyntaxError", "SkipTest", "Skipped")


def cannot_run(traces: Sequence[Trace]) -> bool:
    """Whether a test lacks, with every program, a module, a name or a file, skips itself, or is blocked."""
    return all(map(_is_lacking, traces))


def _is_lacking(trace: Trace) -> bool:
    is_its_own = trace.detail.startswith(IN_THE_SCENARIO) and (
        trace.text in _LACKING or "'TestCase' object" in trace.detail
    )
    return (
        trace.kind in ("blocked", "opaque") or is_its_own or (trace.kind, trace.text) == ("crash", "FileNotFoundError")
    )


def tests_not_run(investigation: Investigation) -> Iterator[str]:
    """A sentence for each."""
    reasons = {}
    for place, example in enumerate(investigation.spec.examples):
        traces = [each.traces[place] for each in investigation.table.candidates] if example.test else []
        if traces and cannot_run(traces) and not example.raises:
            reasons[example.test] = (
                f"{traces[0].text or traces[0].kind} {traces[0].detail.removeprefix(IN_THE_SCENARIO)}"
            )
    yield from dict.fromkeys(investigation.spec.tests_left_out)
    yield from (f"{test} could not be run: {reason.strip()}." for test, reason in reasons.items())
