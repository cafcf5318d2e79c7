"""The statements of a doctest, each with what it is said to show. Sloppy ones are read as their writers meant them."""

import ast
import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from samewise.core.limits import parse_python

_PROMPT = re.compile(r"[ \t]*+>>> ?")
_MORE = re.compile(r"[ \t]*+(?:\.\.\.|>>>(?=  ))(?: |$)")
_QUOTES = re.compile(r"\"\"\"|'''|```")
_DEFINITION = re.compile(r"[ \t]*+(?:async def|def|class) ")
_LONGEST_STATEMENT = 40


class Step(NamedTuple):
    statement: ast.stmt
    shown: str


def read_sessions(text: str) -> Iterator[list[Step]]:
    """The steps of each docstring. One that is not Python is passed over."""
    lines, place = text.split("\n"), 0
    steps: list[Step] = []
    while place < len(lines):
        if not _PROMPT.match(lines[place]):
            if steps and _DEFINITION.match(lines[place]):
                yield steps
                steps = []
            place += 1
            continue
        statements, place = _statements_at(lines, place)
        shown, place = _shown_at(lines, place)
        steps += [Step(each, shown if each is statements[-1] else "") for each in statements]
    if steps:
        yield steps


def _statements_at(lines: list[str], start: int) -> tuple[list[ast.stmt], int]:
    """A statement goes on over lines that start with dots, and over any lines for as long as it is incomplete."""
    source = _PROMPT.sub("", lines[start], count=1).lstrip()
    for end in range(start + 1, min(start + _LONGEST_STATEMENT, len(lines) + 1)):
        following = lines[end] if end < len(lines) else ">>>"
        more = _MORE.match(following)
        goes_on = more and following[more.end() :].startswith((" ", "\t", "el", "except", "finally"))
        if not goes_on and (statements := _parsed(source)) is not None:
            return statements, end
        if more is None and (_PROMPT.match(following) or not following.strip()):
            break
        source += "\n" + (following[more.end() :] if more else following)
    return [], start + 1


def _parsed(source: str) -> list[ast.stmt] | None:
    for text in (source, source.removesuffix('"""').removesuffix("'''")):
        try:
            return parse_python(text).body
        except SyntaxError:
            continue
    return None


def _shown_at(lines: list[str], start: int) -> tuple[str, int]:
    shown = []
    for end in range(start, len(lines)):
        line, *closed = _QUOTES.split(lines[end], maxsplit=1)
        if not line.strip() or _PROMPT.match(line):
            break
        shown.append(line.replace("<BLANKLINE>", ""))
        if closed:
            break
    return textwrap.dedent("\n".join(shown)).strip(), start + len(shown)
