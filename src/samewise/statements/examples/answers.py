"""Reading the answer that a statement gives for an input, and refusing one that is hedged or only partly a value."""

import re
from typing import Any

from samewise.core.program import Interface
from samewise.statements.examples.literals import UnreadableError, value_at

_DECORATION = re.compile(r"[ `*$]*+")
_EQUALS = re.compile(r" *+==? *+")
_COMMA = re.compile(r", *+")
_END = re.compile(
    r"""[`*$]*+[ \t]*+(?:$|\#|//|\"\"\"|'''|\||[.;!](?![.\d])|[-–—] [^\W\d]|\((?!or\b)[^\W\d]|explanation\b"""
    r"|,?[ ]*+(?:because|since|as|and|while|whereas|which|so|not|i\.e)\b|,[ ]*+(?:$|`?\w+\(|[\"'][^\W\d]+ ))",
    re.IGNORECASE | re.MULTILINE,
)
_ALTERNATIVE = re.compile(r"[`*$.,;( ]*+(?:or|approx\w*|roughly|about)\b", re.IGNORECASE)
_COMPLAINT = re.compile(  # A bug report gives the wrong answer first.
    r"(?:(?!\w\().){0,80}?\b(?:should (?:return|be|give|have)|instead|expected|wrong|incorrect|bug)\b", re.IGNORECASE
)
_BARE_WORD = re.compile(r"(?:[A-Za-z]\w*+)(?=[`*]*+[ \t]*+$)", re.MULTILINE)
_PLAIN_TYPES: dict[str, tuple[type, ...]] = {
    "str": (str,),
    "int": (int, float),
    "float": (int, float),
    "bool": (bool, int),
    "list": (list,),
    "tuple": (tuple,),
    "dict": (dict,),
}


def answer_at(text: str, start: int, interface: Interface, *, bare_words: bool = False) -> Any:
    """The value that starts there and runs to the end of its clause."""
    start = _skip(_DECORATION, text, start)
    try:
        value, end = value_at(text, start)
    except UnreadableError:
        if bare_words and interface.returns == "str" and (word := _BARE_WORD.match(text, start)):
            return word[0]
        raise
    while equals := _EQUALS.match(text, end):  # Working shown: `19 - 5 - 6 = 8`.
        start = equals.end()
        value, end = value_at(text, start)
    if text.startswith("(", start) and text.endswith(")", 0, end) and isinstance(value, str):
        raise UnreadableError("a string in brackets may be meant as a tuple of one")
    items = [value]
    while not _END.match(text, end) and (comma := _COMMA.match(text, end)) and comma[0] != ",":
        item, end = value_at(text, comma.end())
        items.append(item)
    if not _END.match(text, end) or _ALTERNATIVE.match(text, end) or _COMPLAINT.match(text, end):
        raise UnreadableError("the answer goes on in words")
    return value if len(items) == 1 else tuple(items)


def fits(value: Any, annotation: str | None) -> bool:
    """False where a plain annotation rules the value out. None fits all, as annotations often forget it."""
    expected = _PLAIN_TYPES.get((annotation or "").partition("[")[0].lower())
    return value is None or expected is None or "|" in (annotation or "") or isinstance(value, expected)


def _skip(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start
