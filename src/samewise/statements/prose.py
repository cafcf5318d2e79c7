"""The sentences of a statement, without its code and its doctests."""

import ast
import re
from functools import lru_cache

from samewise.core.text import plain_statement

_LONGEST = 30_000
_DOCTEST = r"(?m)^[ \t]*+(?:>>>|\.\.\.)(?: .*+)?$|^Traceback .*+$"
_KEYWORD = r"(?:async|def|class|import|from|if|elif|for|while|return|raise|assert|print)\b"
_MARKUP = r"""\"{3}|'{3}|`|(?<!['"])\$|(?<![\w)])\*\*(?=\w)|(?<=[\w.:])\*\*(?![\w(])"""
_WRAPPED = r"(?<=[\w,)])[ \t]*+\n[ \t]*+(?=[a-z]++(?:[,.]| (?![<>=≤≥(]|is\b|has\b))|-?\d++[ ,.] ?[a-z])"
_SENTENCE_END = r"\n|(?<!\be\.g)(?<!\bi\.e)(?<!\.\.)[.?] +"


@lru_cache(maxsize=8)
def paragraphs(prompt: str) -> tuple[tuple[str, ...], ...]:
    """Each paragraph's sentences. Wrapped lines are joined, and bullets, emphasis and backticks are dropped."""
    text = re.sub(_DOCTEST, "", plain_statement(prompt)[:_LONGEST])
    text = "\n".join("" if _is_code(line.strip()) else line for line in text.split("\n"))
    text = re.sub(_WRAPPED, " ", re.sub(_MARKUP, "", text.replace("’", "'")))
    return tuple(found for block in re.split(r"\n\s*\n", text) if (found := _sentences(block)))


def prose_sentences(prompt: str) -> tuple[str, ...]:
    return tuple(sentence for paragraph in paragraphs(prompt) for sentence in paragraph)


def _sentences(block: str) -> tuple[str, ...]:
    parts = (" ".join(part.split()) for part in re.split(_SENTENCE_END, block))
    return tuple(sentence for part in parts if (sentence := re.sub(r"^(?:[-*#•]+ )+", "", part).removesuffix(".")))


def _is_code(line: str) -> bool:
    if not re.match(_KEYWORD, line):
        return False
    try:
        ast.parse(line.removeprefix("el") + (" pass" if line.endswith(":") else ""))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
