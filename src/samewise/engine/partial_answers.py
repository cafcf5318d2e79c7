"""Answers with a part that cannot be compared, such as `(total, callback)`. The rest can differ, but never agree."""

from collections.abc import Callable, Sequence

from samewise.core.trace import Trace

_MOST_RIVALS = 24


def split_partial_answers(labels: list[int], traces: Sequence[Trace], alike: Callable[[Trace, Trace], bool]) -> None:
    """Gives the first of each kind a label of its own, where there is another answer. Those like it stay unknown."""
    firsts: dict[int, Trace] = {}
    for number, trace in enumerate(traces):
        if trace.kind == "opaque" and trace.text and len(firsts) < _MOST_RIVALS:
            visible = trace._replace(kind="value")
            if not any(alike(other, visible) for other in firsts.values()):
                firsts[number] = visible
    if len(firsts) > 1 or (firsts and any(trace.answered for trace in traces)):
        for label, number in enumerate(firsts, max(*labels, -1) + 1):
            labels[number] = label
