"""The result of `check --git` as a person reads it: the verdict, the clusters, and what the patches change."""

import argparse
from collections.abc import Iterator, Sequence

from samewise.cli.markdown import comment, fenced
from samewise.cli.revision_view import scenario_lines
from samewise.cli.terminal import Line, show
from samewise.cli.views import print_json
from samewise.core.display import show_probability
from samewise.repositories.result import PatchesResult

_MOST_UNTESTED = 10

Section = tuple[str, list[Line]]


def present_patches(result: PatchesResult, args: argparse.Namespace, names: Sequence[str]) -> int:
    if args.json:
        print_json(result, names)
    elif args.markdown:
        show([line] for line in comment(_markdown(result, names)).split("\n"))
    else:
        show(patches_lines(result, names, explain=args.explain))
    return 0 if result.verdict == "accept" else 1


def patches_lines(result: PatchesResult, names: Sequence[str], *, explain: bool = False) -> Iterator[Line]:
    yield from _verdict(result, names)
    for heading, lines in _sections(result, names, explain=explain):
        yield []
        yield [(heading, "bold underline")]
        yield from lines
    yield []
    yield [("Next: ", "bold"), next_step(result, names)]


def next_step(result: PatchesResult, names: Sequence[str]) -> str:
    if result.chosen is None:
        return "mend the faults above, or get new patches."
    if result.verdict == "accept":
        return f"check that what the patches change is what you asked for, and merge {names[result.chosen]}."
    if result.differences:
        return "decide which outcome is right where they differ, and add that as a test."
    if result.untested:
        return "add a test that reaches what is untested."
    return "add more patches for the same task, written independently."


def _verdict(result: PatchesResult, names: Sequence[str]) -> Iterator[Line]:
    if result.chosen is None:
        yield [("ABSTAIN", "bold yellow"), "  no patch could be chosen"]
    else:
        start: Line = (
            [("ACCEPT", "bold green"), "  "]
            if result.verdict == "accept"
            else [("ABSTAIN", "bold yellow"), "  the best is "]
        )
        yield [
            *start,
            (names[result.chosen], "bold"),
            f"  (uncalibrated confidence {show_probability(result.confidence)})",
        ]
    yield [result.reason]


def _sections(result: PatchesResult, names: Sequence[str], *, explain: bool = False) -> Iterator[Section]:
    yield "Clusters", list(_clusters(result, names))
    if result.differences:
        labels = {str(number): f"cluster {number}" for number in range(len(result.clusters))}
        yield "Where they differ", [line for each in result.differences for line in scenario_lines(each, labels)]
    if result.common:
        labels = {"base": "base", "all": "every patch"}
        yield "What they all change", [line for each in result.common for line in scenario_lines(each, labels)]
    if result.untested:
        more = len(result.untested) - _MOST_UNTESTED
        sentences = [
            *result.untested[:_MOST_UNTESTED],
            *([f"and {more:,} more; --json has them all"] if more > 0 else []),
        ]
        yield "Untested", [[f"  {each}"] for each in sentences]
    if explain:
        counts = [f"{result.explanation.inputs_tried:,} scenarios", *result.explanation.domain]
        yield "What was run", [[f"  {each}"] for each in counts]


def _clusters(result: PatchesResult, names: Sequence[str]) -> Iterator[Line]:
    for number, cluster in enumerate(result.clusters):
        yield [(f"  cluster {number}", "cyan"), "  ", ", ".join(names[each] for each in cluster.samples)]
        for each in cluster.samples:
            if detail := result.samples[each].detail:
                yield [f"    {names[each]}: ", (detail, "red")]
            elif each in result.like_base:
                yield [f"    {names[each]}: no scenario tells it from the base"]
            if failed := result.failed_votes.get(names[each]):
                more = f" and {len(failed) - 1:,} more" if failed[1:] else ""
                yield [f"    {names[each]}: ", (f"fails another patch's {failed[0]}{more}", "yellow")]


def _markdown(result: PatchesResult, names: Sequence[str]) -> Iterator[str]:
    yield f"### samewise: {result.verdict}"
    yield fenced(_verdict(result, names))
    for heading, lines in _sections(result, names):
        yield f"#### {heading}"
        yield fenced(lines)
