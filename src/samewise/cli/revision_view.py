"""The result of `diff --git` as a person reads it: a line for each change as it is settled, then the sum."""

import argparse
from collections import Counter
from collections.abc import Iterator

from samewise.cli.terminal import Line, show, tell
from samewise.cli.views import difference_lines, print_json
from samewise.repositories import Change, RevisionResult

_LABELS = {
    "differs": ("DIFFERS", "bold red"),
    "not_compared": ("NOT COMPARED", "bold yellow"),
    "proved": ("proved", "green"),
    "no_difference_found": ("no difference", "green"),
    "added": ("added", "dim"),
    "removed": ("removed", "dim"),
}
_WIDTH = max(len(label) for label, _ in _LABELS.values()) + 2


def change_lines(change: Change, *, explain: bool) -> Iterator[Line]:
    label, style = _LABELS[change.status]
    note = f": {change.reason}" if change.reason else f" ({change.inputs_compared:,} inputs)" * change.is_alike
    yield [(label.ljust(_WIDTH), style), f"{change.path}  ", (change.name, "bold"), note]
    for difference in change.differences:
        for line in difference_lines(difference, {"0": "before", "1": "after"}):
            yield ["  ", *line]
    if explain or change.status == "proved":
        for assumption in change.domain:
            yield [" " * _WIDTH, (assumption, "dim")]


def present_revisions(result: RevisionResult, args: argparse.Namespace) -> int:
    counts = Counter(change.status for change in result.changes)
    alike = sum(change.is_alike for change in result.changes)
    if args.json:
        print_json(result)
    elif result.result == "unchanged":
        show([["No function or class that is in use has changed. Test files count only if they are named."]])
    else:
        show([[], [f"{counts['differs']:,} differing, {alike:,} alike, {counts['not_compared']:,} not compared."]])
    if result.result != "incomplete" or (args.partial and alike):
        return int(result.result == "differs")
    cause = "some changes were not compared; --partial allows that" if alike else "no change could be compared"
    tell(f"samewise: error: {cause}")
    return 2
