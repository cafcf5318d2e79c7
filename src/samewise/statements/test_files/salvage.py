"""Reads what can be read of a model's tests, which may be wrapped in prose, cut off, or not Python in places."""

import ast
import re
import textwrap

from samewise.core.limits import parse_python
from samewise.statements.test_files.trees import Body

_FENCE = re.compile(r"(?m)^[ \t]*```.*$")
_NEXT_STATEMENT = re.compile(r"\n(?!(?:else|elif|except|finally)\b)(?=[\w@`])")
_MOST_CUTS = 3


def salvage(text: str) -> Body:
    """The top-level statements that compile. One that does not is cut off where it goes wrong."""
    body: Body = []
    for block in _FENCE.split(text):
        block = textwrap.dedent(block).strip()
        try:
            body += parse_python(block).body
        except SyntaxError:
            body += [statement for piece in _pieces(block) for statement in _readable_start(piece)]
    return body


def as_module(text: str) -> str:
    """The same, as the source of a test module."""
    try:
        return "\n".join(map(ast.unparse, salvage(text)))
    except RecursionError:
        return ""


def _pieces(block: str) -> list[str]:
    """One for each top-level statement, with its decorators."""
    pieces: list[list[str]] = []
    for piece in _NEXT_STATEMENT.split(block):
        if pieces and pieces[-1][-1].startswith("@"):
            pieces[-1].append(piece)
        else:
            pieces.append([piece])
    return list(map("\n".join, pieces))


def _readable_start(piece: str) -> list[ast.stmt]:
    lines = piece.rstrip().split("\n")
    for _ in range(_MOST_CUTS):
        try:
            return parse_python("\n".join(lines)).body
        except SyntaxError as error:
            del lines[min(error.lineno or 1, len(lines)) - 1 :]
    return []
