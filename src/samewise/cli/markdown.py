"""Markdown for a pull request. Whatever comes from a repository goes inside a fence that it cannot close."""

import re
from collections.abc import Iterable

from samewise.cli.terminal import Line, harmless

_LONGEST = 60_000
"""GitHub refuses a comment of over 65,536 characters."""


def fenced(lines: Iterable[Line], language: str = "text") -> str:
    text = "\n".join(
        harmless("".join(span if isinstance(span, str) else span[0] for span in line))[:500] for line in lines
    )
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def comment(blocks: Iterable[str]) -> str:
    kept, room = [], _LONGEST
    for block in blocks:
        if (room := room - len(block) - 2) < 0:
            kept.append("The rest is left out for length. `--json` has it all.")
            break
        kept.append(block)
    return "\n\n".join(kept)
