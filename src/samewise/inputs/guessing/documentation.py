"""What a docstring or a statement says of each parameter."""

import re
from functools import lru_cache
from typing import NamedTuple

_LONGEST = 8000
_QUOTED = re.compile(r'"""(.*?)"""|\'\'\'(.*?)\'\'\'', re.DOTALL)
_STANDARD_STYLE = re.compile(r"(?m)^[ \t]*+(?:[:@](?:param|type)\b|Parameters[ \t]*+\n[ \t]*+---|Args:)")
_ITEM = re.compile(
    r"(?m)^[ \t#*-]*+`?(\w++(?:`?, `?\w++){0,5})`?[ \t]*+(?:\(([^\n]{1,80}?)\))?[ \t]*+(?::|--? )[ \t]*+"
    r"([^\n]*+(?:\n[ \t]++(?![\w`-][^\n:]{0,80}:|[->])\S[^\n]*+){0,4})"
)


class Entry(NamedTuple):
    type: str = ""
    description: str = ""


@lru_cache(maxsize=64)
def documented(text: str) -> dict[str, Entry]:
    """Reads the Google, NumPy, reST and Epydoc styles, and the lists of `name (type): what` that follow none."""
    text = text[:_LONGEST]
    entries: dict[str, Entry] = {}
    if _STANDARD_STYLE.search(text):
        from docstring_parser import ParseError, parse

        for docstring in [one or other for one, other in _QUOTED.findall(text)] or [text]:
            try:
                parameters = parse(docstring).params
            except (ParseError, IndexError):  # It trips over some sections that are empty.
                continue
            for each in parameters:
                _add(entries, each.arg_name, each.type_name or "", each.description or "")
    for names, kind, description in _ITEM.findall(text):
        _add(entries, names, kind, description)
    return entries


def _add(entries: dict[str, Entry], names: str, kind: str, description: str) -> None:
    for name in re.findall(r"\w+", names):
        entries.setdefault(name, Entry(kind, " ".join(description.split())))
