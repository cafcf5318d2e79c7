"""The result of `diff --git` as a person reads it: each change, the gravest first, and then the sum."""

import argparse
from collections import Counter
from collections.abc import Iterator, Mapping

from samewise.cli.markdown import comment, fenced
from samewise.cli.terminal import Line, show, tell
from samewise.cli.views import difference_lines, print_json
from samewise.core.result import Difference
from samewise.repositories import Change, RevisionResult

_LABELS = {
    "differs": ("DIFFERS", "bold red"),
    "not_compared": ("NOT COMPARED", "bold yellow"),
    "proved": ("proved", "green"),
    "no_difference_found": ("no difference", "green"),
    "added": ("added", "dim"),
    "removed": ("removed", "dim"),
}
_HEADLINES = {
    "differs": "behaviour changes",
    "incomplete": "no difference found, but not every change was exercised",
    "no_difference_found": "no difference found",
    "unchanged": "no function or class that is in use has changed",
}
_WIDTH = max(len(label) for label, _ in _LABELS.values()) + 2
_MOST_UNTESTED, _MOST_STEPS = 5, 40


def present_revisions(result: RevisionResult, args: argparse.Namespace) -> int:
    if args.json:
        print_json(result)
    elif args.markdown:
        show([line] for line in comment(_markdown(result)).split("\n"))
    else:
        show(revision_lines(result, explain=args.explain))
    alike = sum(change.is_alike for change in result.changes)
    if result.result != "incomplete" or (args.partial and alike):
        return int(result.result == "differs")
    cause = "some changes were not compared; --partial allows that" if alike else "no change could be compared"
    tell(f"samewise: error: {cause}")
    return 2


def revision_lines(result: RevisionResult, *, explain: bool = False) -> Iterator[Line]:
    for change in result.changes:
        yield from _change_lines(change, explain=explain)
    if result.result == "unchanged":
        yield ["No function or class that is in use has changed. Test files count only if they are named."]
    else:
        yield []
        yield [_sum(result)]


def scenario_lines(difference: Difference, labels: Mapping[str, str]) -> Iterator[Line]:
    """With the changed line behind it and the test that it grew from, where those are known."""
    *steps, last = difference.input.split("\n")
    if len(steps) > _MOST_STEPS:
        steps = [f"# {len(steps) - _MOST_STEPS:,} earlier lines; --json has them all", *steps[-_MOST_STEPS:]]
    for step in steps:
        yield ["  ", step]
    yield from difference_lines(Difference(input=last, outcomes=difference.outcomes), labels)
    for label, field in (("behind it", "cause"), ("grown from", "origin")):
        if text := getattr(difference, field, ""):
            yield ["    ", (f"{label}: {text}", "dim")]


def _change_lines(change: Change, *, explain: bool = False) -> Iterator[Line]:
    label, style = _LABELS[change.status]
    note = f": {change.reason}" if change.reason else f" ({change.inputs_compared:,} inputs)" if change.is_alike else ""
    yield [(label.ljust(_WIDTH), style), f"{change.path}  ", (change.name, "bold"), note]
    for difference in change.differences:
        for line in scenario_lines(difference, {"0": "before", "1": "after"}):
            yield ["  ", *line]
    details = [*change.domain] if explain or change.status == "proved" else []
    if len(change.untested) > 1 or explain:
        details += change.untested if explain else change.untested[:_MOST_UNTESTED]
    for each in details:
        yield [" " * _WIDTH, (each, "dim")]


def _sum(result: RevisionResult) -> str:
    counts = Counter(change.status for change in result.changes)
    alike = sum(change.is_alike for change in result.changes)
    return f"{counts['differs']:,} differing, {alike:,} alike, {counts['not_compared']:,} not compared."


def _markdown(result: RevisionResult) -> Iterator[str]:
    yield f"### samewise: {_HEADLINES[result.result]}"
    yield _sum(result)
    yield from (fenced(_change_lines(each)) for each in result.changes if each.status == "differs")
    yield from (fenced(_change_lines(each)) for each in result.changes if each.status == "not_compared")
    if rest := [each for each in result.changes if each.status not in ("differs", "not_compared")]:
        lines = fenced(line for each in rest for line in _change_lines(each))
        yield f"<details><summary>Alike, added or removed</summary>\n\n{lines}\n\n</details>"
