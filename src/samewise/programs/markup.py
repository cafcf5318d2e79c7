"""Finding the stretches of a reply that may be code: between fences or prose, past reasoning and special tokens."""

import keyword
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

# Most samples are plain code and never come here, so these are compiled on first use, by the cache in `re`.
_REASONING_TAG = r"(?:think|thinking|thought|reasoning|analysis|scratchpad)"
_REASONING_START = rf"(?i)\s*(?:<{_REASONING_TAG}>|\[THINK\])"
_REASONING_END = rf"(?i)(?:</{_REASONING_TAG}>|\[/THINK\]|<\|channel\|>final<\|message\|>)(?![\"'])"
_SPECIAL_TOKEN = r"<[|\uff5c][\w\u2581]{1,30}[|\uff5c]>|</?s>|<(?:bos|eos|pad|end_of_turn|file_sep)>"
_FENCE = r"(?P<indent>[ \t]*)(?:[-*>] |\d+\. )?(?:`{3,}|~{3,})[ \t]*(?P<tag>[^`\s]*)[^`]*"
_ONE_LINE_FENCE = r"(?m)^[ \t]*```(?:(?:python3?|py) )?([^`\n]+)```[ \t]*$"
_CODE_AFTER_FENCE = (
    r"(?m)^([ \t]*```(?:python3?|py)?)[ \t]*+(?=(?:async def|def|class|import|from|for|while|if) \S|@\w|#[ !]"
    r"|[\w,]++(?:(?<=,) \w++,?){0,8} = )"
)
_FENCE_AFTER_TEXT = r"(?m)(?<=[^`\s])[ \t]?(```\w*)[ \t]*$"
_FENCE_IN_PROSE = r"(?m)(?<=[:.]) ?(?=```(?:python3?|py)? ?(?:def|class|import|from) [^`\n]*+$)"
_CODE_TAG = r"(?im)^[ \t]*(?:<code>|\[python\])|(</code>|\[/python\])[ \t]*$"
_TWO_WORDS = r"([^\W\d][\w'’-]*)[,:!.]? +[`*\"'(]*([\w'’]+)"
_NEVER_CODE = r"[-*+•>] |\*\*|\d+[.)] |>>>|`|---|===|</?\w+>|\[/?[A-Z]+\]$|[A-Z][\w'’]*[:.!?]$"
_SOFT_KEYWORDS = ("print", "match", "case", "type", "exec")


@dataclass(frozen=True, slots=True)
class Stretch:
    text: str
    tag: str | None = None
    """The fence's language, in lower case. None outside a fence."""
    left_open: bool = False
    """The reply ended before the fence was closed, so it may have been cut off."""


def without_label(reply: str) -> str:
    """Code copied from a chat starts with its language and a button's name, which Python would take for variables."""
    label = re.match(r"(?i)\s*+(?:python3?|py)[ \t]*+\n(?>(?:\s*+(?:copy(?: code)?|edit|run)[ \t]*+\n)*)", reply)
    return reply[label.end() :] if label else reply


def final_answer(reply: str) -> str:
    """What follows the model's reasoning and precedes its end-of-text token."""
    *reasoning, answer = re.split(_REASONING_END, reply)
    if not reasoning and re.match(_REASONING_START, reply):
        return ""  # Cut off while thinking: the code in there is a draft.
    start = 0
    for token in re.finditer(_SPECIAL_TOKEN, answer):
        line = answer[max(0, token.start() - 200) : token.start()].rpartition("\n")[2]
        if line.count('"') % 2 or line.count("'") % 2:
            continue  # Inside a string of the program's own.
        if answer[start : token.start()].strip() not in ("", "assistant"):
            return answer[start : token.start()]
        start = token.end()
    return answer[start:]


def fenced(text: str, is_code: Callable[[str], bool]) -> list[Stretch]:
    """The text inside fences. Code before a first fence with no tag is inside one that the prompt opened."""
    stretches: list[Stretch] = []
    lines: list[str] = []
    opener: re.Match[str] | None = None
    in_string = seen_fence = False
    for line in _fences_on_own_lines(text).split("\n"):
        fence = re.fullmatch(_FENCE, line) if "```" in line or "~~~" in line else None
        if fence is None or (in_string and len(fence["indent"]) > (len(opener["indent"]) if opener else 0)):
            lines.append(line)
            in_string ^= _toggles_string(line)
            continue
        body = "\n".join(lines)
        closes = opener is not None or (not seen_fence and is_code(body))
        if closes:
            stretches.append(Stretch(body, opener["tag"].lower() if opener else ""))
        opener = fence if not closes or (fence["tag"] and fence["tag"].isalnum()) else None
        lines, in_string, seen_fence = [], False, True
    if opener is not None:
        stretches.append(Stretch("\n".join(lines), opener["tag"].lower(), left_open=True))
    return [stretch for stretch in stretches if stretch.text.strip()]


def between_prose(text: str) -> Iterator[str]:
    """The runs of lines that are left when sentences, headings and bullets at the margin are taken out."""
    lines: list[str] = []
    in_string = False
    for line, following in pairwise([*text.split("\n"), ""]):
        # Words in the middle of a body are a syntax error, and the half above them is no program.
        in_body = lines and lines[-1].strip() and following[:1].isspace() and not _is_prose(following.lstrip())
        if not in_string and _is_prose(line) and not (in_body and following.strip()):
            yield "\n".join(lines)
            lines = []
        else:
            lines.append(line)
            in_string ^= _toggles_string(line)
    yield "\n".join(lines)


def _fences_on_own_lines(text: str) -> str:
    text = re.sub(_CODE_TAG, lambda tag: "\n```" if tag[1] else "```python\n", text) if "```" not in text else text
    text = re.sub(_ONE_LINE_FENCE, r"```\n\1\n```", text)
    text = re.sub(_FENCE_IN_PROSE, r"\n", text)
    text = re.sub(_CODE_AFTER_FENCE, r"\1\n", text)
    return re.sub(_FENCE_AFTER_TEXT, r"\n\1", text)


def _toggles_string(line: str) -> bool:
    return (line.count('"""') + line.count("'''")) % 2 == 1


def _is_prose(line: str) -> bool:
    line = line[:200].rstrip()
    if re.match(_NEVER_CODE, line):
        return True
    words = re.match(_TWO_WORDS, line)
    if words is None or keyword.iskeyword(words[1]) or words[1] in _SOFT_KEYWORDS:
        return False
    # Two names in a row are never Python, but `a, b = ...` and `n: int = ...` are, as is `x in y`.
    if line[words.end(1)] in ",:" or keyword.iskeyword(words[2]):
        return words[1].istitle() and len(words[1]) > 1 and "=" not in line
    return True
