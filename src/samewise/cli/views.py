"""Results as a person reads them: the verdict first, then the evidence, then what to do next."""

import argparse
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from samewise.cli.terminal import Line, show
from samewise.core.advice import next_step, quoted
from samewise.core.display import folded, show_probability
from samewise.core.result import Difference, DiffResult, Result

MOST_CLUSTERS = 12
MOST_NAMES = 6
MOST_LINES = 15
"""Of an input or an outcome. The JSON has everything."""

_STATUSES = {
    "invalid": "invalid",
    "fails_example": "fails an example",
    "crashes": "crashes",
    "too_slow": "too slow",
    "nondeterministic": "nondeterministic",
    "blocked": "blocked",
    "untested": "untested",
}


def present(result: Result, args: argparse.Namespace, files: Sequence[str] = ()) -> int:
    """Print as `--json` and `--explain` ask, and give the exit status."""
    if args.json:
        print_json(result, files)
    else:
        show(result_lines(result, files, explain=args.explain))
    return 0 if result.verdict == "accept" else 1


def present_diff(result: DiffResult, args: argparse.Namespace, files: Sequence[str]) -> int:
    if args.json:
        print_json(result, files)
    else:
        show(diff_lines(result, files, explain=args.explain, is_thorough=args.effort == "thorough"))
    return {"differs": 1, "incomplete": 2}.get(result.result, 0)


def result_lines(result: Result, files: Sequence[str] = (), *, explain: bool = False) -> Iterator[Line]:
    names = files or [f"sample {number}" for number in range(len(result.samples))]
    yield _headline(result, names)
    yield [result.reason]
    yield from _clusters(result, names)
    yield from _findings(result, names)
    if result.differences:
        yield from _heading("Where they differ")
        for difference in result.differences:
            yield from difference_lines(difference, {key: f"cluster {key}" for key in difference.outcomes})
    if result.questions:
        yield from _heading("Is this right? Run again with the option shown, corrected if need be")
        for question in result.questions:
            yield from difference_lines(Difference(input=question.input, outcomes={"": question.output}), {"": "gives"})
            yield ["    ", (f"--example {quoted(question.example)}", "cyan")]
    yield from untested_lines(result.untested)
    if explain:
        yield from _explanation(result)
    yield []
    yield [("Next: ", "bold"), next_step(result, names, has_files=bool(files))]


def diff_lines(
    result: DiffResult, files: Sequence[str], *, explain: bool = False, is_thorough: bool = False
) -> Iterator[Line]:
    pair = f"{files[0]} and {files[1]}"
    searched = f"{_counted(result.inputs_tried, 'input')} tried, {result.inputs_compared:,} answered by both"
    if result.result == "differs":
        yield [("DIFFERS", "bold red"), f"  {pair} behave differently ({searched})"]
        yield []
        for difference in result.differences:
            yield from difference_lines(difference, {"0": files[0], "1": files[1]})
    elif result.result == "proved":
        yield [("PROVED", "bold green"), f"  {pair} behave alike on every input within these bounds:"]
        yield from ([f"  {bound}"] for bound in result.bounds)
    elif result.result == "incomplete":
        yield [("INCOMPLETE", "bold yellow"), f"  no difference showed between {pair} ({searched}),"]
        yield ["but a change was not exercised. An --example that reaches it will settle that."]
    else:
        yield [("NO DIFFERENCE FOUND", "bold green"), f"  between {pair} ({searched})"]
        yield ["That is not a proof." + ("" if is_thorough else " --effort thorough searches further.")]
    yield from untested_lines(result.untested)
    if explain:
        yield from _assumed(result.domain)


def print_json(result: object, files: Sequence[str] = ()) -> None:
    from samewise.batch.results import result_to_dict, to_json

    print(to_json(result_to_dict(result) | ({"files": list(files)} if files else {})))


def _headline(result: Result, names: Sequence[str]) -> Line:
    if result.chosen is None:
        return [("ABSTAIN", "bold yellow"), "  no program could be chosen"]
    confidence = f"  (confidence {show_probability(result.confidence)})"
    if result.verdict == "accept":
        return [("ACCEPT", "bold green"), "  ", (names[result.chosen], "bold"), confidence]
    return [("ABSTAIN", "bold yellow"), "  the best is ", (names[result.chosen], "bold"), confidence]


def _clusters(result: Result, names: Sequence[str]) -> Iterator[Line]:
    folder = os.path.commonprefix(list(names)).rpartition("/")[0]  # noqa: RUF071 (commonpath refuses mixed paths)
    names = [name.removeprefix(f"{folder}/") if folder else name for name in names]
    members = defaultdict(list)
    for number, sample in enumerate(result.samples):
        members[sample.cluster].append(number)
    origin = f" from {folder}/" if folder else ""
    yield from _heading(f"{_counted(len(names), 'program')}{origin} in {_counted(len(members), 'cluster')}")
    shown = sorted(members)[:MOST_CLUSTERS]
    for cluster in shown:
        confidence = max(result.samples[number].confidence for number in members[cluster])
        label = f"  cluster {cluster:<{len(str(shown[-1]))}}"
        yield [(label, "cyan"), f"  {show_probability(confidence)}  ", _listed([names[n] for n in members[cluster]])]
        troubles = defaultdict(list)
        for number in members[cluster]:
            if (sample := result.samples[number]).status != "ok":
                troubles[sample.status, sample.detail].append(names[number])
        for (status, detail), troubled in list(troubles.items())[:MOST_NAMES]:
            who = "" if len(troubled) == len(members[cluster]) else f"{_listed(troubled)}: "
            yield [" " * (len(label) + 8), who, (_STATUSES[status], "red"), f": {detail}" if detail else ""]
    if len(members) > len(shown):
        yield [(f"  and {_counted(len(members) - len(shown), 'smaller cluster')}; --json lists them all", "dim")]


def _findings(result: Result, names: Sequence[str]) -> Iterator[Line]:
    """Those of the chosen sample first. What a status already says is not said again."""
    troubled = defaultdict(list)
    for finding in sorted(result.findings, key=lambda each: each.sample != result.chosen):
        if result.samples[finding.sample].status == "ok":
            troubled[finding.input, finding.detail].append(os.path.basename(names[finding.sample]))  # noqa: PTH119
    if troubled:
        yield from _heading("What is wrong, whatever the others do")
    for (shown, detail), who in list(troubled.items())[:MOST_NAMES]:
        yield from difference_lines(Difference(input=shown, outcomes={"": detail}), {"": _listed(who)})


def untested_lines(untested: Sequence[str]) -> Iterator[Line]:
    if untested:
        yield from _heading("Untested")
        yield from ([f"  {sentence}"] for sentence in untested)


def difference_lines(difference: Difference, labels: Mapping[str, str]) -> Iterator[Line]:
    is_stdin = difference.input.endswith("\n") or not difference.input
    for place, line in enumerate(_few_lines(difference.input)):
        yield ["  ", ("       " if place else "stdin  ", "dim") if is_stdin else "", (line, "bold")]
    outcomes = list(difference.outcomes.items())[:MOST_CLUSTERS]
    width = max((len(labels[key]) for key, _ in outcomes), default=0)
    for key, outcome in outcomes:
        for place, line in enumerate(_few_lines(outcome)):
            yield ["    ", (f"{'' if place else labels[key]:{width}}", "cyan"), f"  {line}"]


def _explanation(result: Result) -> Iterator[Line]:
    explanation = result.explanation
    called = f"calling {result.entry_point}" if result.entry_point else "through standard input"
    yield from _heading("What was run")
    yield [f"  {_counted(explanation.inputs_tried, 'input')}, {called}; {_counted(explanation.examples, 'example')}"]
    yield from _assumed(explanation.domain)
    if explanation.effects:
        yield from _heading("What moved the confidence (in log-odds)")
        for name, effect in sorted(explanation.effects.items(), key=lambda item: -abs(item[1])):
            yield ["  ", (f"{effect:+6.2f}", "green" if effect > 0 else "red"), f"  {name}"]


def _assumed(domain: Sequence[str]) -> Iterator[Line]:
    yield from _heading("What was assumed about the inputs")
    yield from ([f"  {line}"] for line in domain or ["nothing"])


def _heading(text: str) -> Iterator[Line]:
    yield []
    yield [(text, "bold underline")]


def _few_lines(text: str) -> list[str]:
    lines = folded(text).removesuffix("\n").split("\n")
    if len(lines) > MOST_LINES + 1:
        return [*lines[:MOST_LINES], f"... and {len(lines) - MOST_LINES:,} more lines; --json has them all"]
    return lines if text else ["(empty)"]


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - MOST_NAMES:,} more" if len(names) > MOST_NAMES else ""
    return ", ".join(names[:MOST_NAMES]) + more


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
