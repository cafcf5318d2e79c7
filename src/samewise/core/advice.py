"""What to do next about a result, in a sentence for a person or an agent."""

import re
import shlex
from collections.abc import Sequence

from samewise.core.result import Result


def next_step(result: Result, names: Sequence[str], *, has_files: bool) -> str:
    statuses = {sample.status for sample in result.samples}
    if ("untested" in statuses and "ok" not in statuses) or (result.chosen is None and "ok" in statuses):
        return "give one --example, so that there is an input to start from. The code itself may well be right."
    if result.chosen is None:
        return "mend the errors above, or get new programs."
    if result.verdict == "accept":
        return f"use the program in {names[result.chosen]}." if has_files else "use the program below."
    if all(sample.status != "ok" for sample in result.samples):
        return "every program has a fault, so mend one or get new ones. If an example is wrong, correct it."
    if any(finding.sample == result.chosen for finding in result.findings):
        return (
            "mend what is wrong with the best program or, if no caller gives that input, rule it out with --requires."
        )
    if result.reason in result.untested:
        return "give an --example that exercises what is untested."
    if len(result.samples) == 1:
        return "no answer can get one program accepted: add more for the same task, written independently."
    clusters = {str(result.samples[number].cluster) for number in in_the_running(result)}
    open_splits = (
        each for each in result.differences if len({each.outcomes.get(key) for key in clusters} - {None}) > 1
    )
    if difference := next(open_splits, None):
        split = difference.input
        form = "{} => OUTPUT".format(split.replace("\n", r"\n")) if result.kind == "script" else f"{split} == VALUE"
        option = f"--example {quoted(form)}" if len(form) <= 100 else "--example"
        return f"give the right answer with {option}, or rule the input out with --requires."
    if result.questions:
        return "confirm or correct the answers above."
    if has_files and not result.prompt:
        return "add the task's statement (--prompt), an --example, or more programs."
    if len(in_the_running(result)) < 2:
        return "no answer can help while nothing vouches for the best program: add more programs."
    return "add an --example, or more programs."


def in_the_running(result: Result) -> set[int]:
    """The samples that may yet be right. To tell the others apart would settle nothing."""
    faulty = {finding.sample for finding in result.findings if finding.kind != "too_slow"}
    sound = (
        number for number, sample in enumerate(result.samples) if sample.status not in ("invalid", "fails_example")
    )
    return set(sound) - (faulty if result.chosen not in faulty else set())


def quoted(text: str) -> str:
    """As one word for a shell. Python's strings have single quotes, which read badly inside single quotes."""
    return f'"{text}"' if "'" in text and not re.search(r'["$`!]|\\\\|\\$', text) else shlex.quote(text)
