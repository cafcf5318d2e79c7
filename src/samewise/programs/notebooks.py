"""The Python in a Jupyter notebook, and in code that was copied from one."""

import json
import re
from contextlib import suppress

from samewise.core.errors import InputError
from samewise.core.limits import parse_python
from samewise.core.text import plain_lines

MAX_NOTEBOOK_CHARACTERS = 50_000_000
"""With its outputs and pictures, which are not read."""

_MAY_HOLD_MAGIC = r"(?m)^[ \t]*+(?:[\w, ]{1,80}= *+)?[%!?]|\?$"
_MAGIC = r"(?P<margin>[ \t]*+)(?P<target>\w[\w, ]{0,80}= *+)?(?P<command>%%?\w.*|!.+|\?\??[\w.]+|[\w.]+\?\??)"
_RUNS_A_STATEMENT = r"%time +(.+)"
_ONLY_SETS_UP = r"[%!](?:python3? -m )?(?:pip3?|conda|mamba|uv|matplotlib)\b"
_RUNS_THE_CELL = r"%%(?:time|capture|prun|python3?)\b|%%(?:writefile|file) .*\.py\s*$"
_EXPORTED_MAGIC = "get_ipython()."


def read_notebook(text: str, name: str) -> str:
    if (code := notebook_code(text)) is None:
        raise InputError(f"{name} is not a Jupyter notebook of version 4")
    return code


def notebook_code(text: str) -> str | None:
    """The code cells, in order. None if the text is not a notebook."""
    if '"cells"' not in text or not re.match(r"\s*+\{", text):
        return None
    try:
        cells = ["".join(cell["source"]) for cell in json.loads(text)["cells"] if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    codes = (_cell_code(plain_lines(cell).strip("\n")) for cell in cells)
    return "\n\n\n".join(code for code in codes if code.strip()) + "\n"


def without_magics(code: str) -> str:
    """The code without the lines that speak to IPython, such as `%matplotlib inline` or `!pip install x`.

    Only a line on which a statement would start is touched, so `% 10` on a continued line and text in a string stay.
    """
    if _EXPORTED_MAGIC in code:
        code = _without_exported_magics(code)
    if not re.search(_MAY_HOLD_MAGIC, code):
        return code
    import tokenize

    lines = code.split("\n")
    places = iter(range(len(lines)))
    ended = depth = 0

    def read_line() -> str:
        if (place := next(places, None)) is None:
            return ""
        if place == ended and (python := _in_python(lines[place])) is not None:
            lines[place] = python
        return f"{lines[place]}\n"

    # The tokenizer asks for a line only once it has given every token of the line before.
    with suppress(tokenize.TokenError, SyntaxError, ValueError):
        for token in tokenize.generate_tokens(read_line):
            if token.type == tokenize.OP:
                depth += (token.string in "([{") - (token.string in ")]}")
            elif token.type in (tokenize.NEWLINE, tokenize.NL) and not depth:
                ended = token.start[0]
    return "\n".join(lines)


def _cell_code(cell: str) -> str:
    """A cell that starts with `%%` is handed to that magic, and most of those do not run it as Python."""
    first, _, rest = cell.partition("\n")
    if not first.startswith("%%"):
        return cell
    return rest if re.match(_RUNS_THE_CELL, first) else ""


def _in_python(line: str) -> str | None:
    """None if it is no magic, or one in a block that could not be left out without changing what the block does."""
    if not (magic := re.fullmatch(_MAGIC, line.rstrip())):
        return None
    if timed := re.fullmatch(_RUNS_A_STATEMENT, magic["command"]):
        return f"{magic['margin']}{magic['target'] or ''}{timed[1]}"
    if magic["margin"]:
        return f"{magic['margin']}pass" if re.match(_ONLY_SETS_UP, magic["command"]) else None
    return ""


def _without_exported_magics(code: str) -> str:
    """A notebook that is saved as a script has each magic as a call on one line."""
    try:
        nodes = parse_python(code).body
    except SyntaxError:
        return code
    lines = code.split("\n")
    for node in nodes:
        if node.lineno == node.end_lineno and lines[node.lineno - 1].startswith(_EXPORTED_MAGIC):
            lines[node.lineno - 1] = ""
    return "\n".join(lines)
