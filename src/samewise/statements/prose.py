"""The sentences of a statement, without its code and its doctests."""

import ast
import re
from functools import lru_cache

from samewise.core.text import plain_statement

_LONGEST = 30_000
_DOCTEST = r"(?m)^[ \t]*+(?:>>>|\.\.\.)(?: .*+)?$|^Traceback .*+$"
_KEYWORD = r"(?:async|def|class|import|from|if|elif|for|while|return|raise|assert|print)\b"
_WRAPPED = r"(?<=[\w,)])[ \t]*+\n[ \t]*+(?=[a-z]++[ ,.]|-?\d++[ ,.] ?[a-z])"


@lru_cache(maxsize=8)
def prose_sentences(prompt: str) -> tuple[str, ...]:
    """Wrapped lines are joined, and Markdown's emphasis and backticks are dropped."""
    text = re.sub(_DOCTEST, "", plain_statement(prompt)[:_LONGEST])
    text = "\n".join("" if _is_code(line.strip()) else line for line in text.split("\n"))
    text = re.sub(r'''"""|\'\'\'|`|\$|(?<![\w)])\*\*(?=\w)|(?<=[\w.])\*\*(?![\w(])''', "", text.replace("’", "'"))
    parts = re.split(r"\n|(?<!\be\.g)(?<!\bi\.e)[.!?] +", re.sub(_WRAPPED, " ", text))
    return tuple(sentence for part in parts if (sentence := " ".join(part.split()).strip("-*#•. ")))


def _is_code(line: str) -> bool:
    if not re.match(_KEYWORD, line):
        return False
    try:
        ast.parse(line.removeprefix("el") + (" pass" if line.endswith(":") else ""))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
