"""A script's examples: the text under `Sample Input` and `Sample Output`, or `Input` and `Output` after `Example`."""

import re
import textwrap
from itertools import islice, pairwise, takewhile

from samewise.core.limits import MAX_MENTIONS
from samewise.core.program import Args, Example

_NUMBER = r"(?: ?#? ?\d{1,3})?"
_HEADING = re.compile(
    rf"(?im)(?:^[ \t#*_=-]{{0,12}}+(?:(?P<sample>sample|example|expected|test){_NUMBER} )?"
    r"|(?P<glued>(?<=\S)(?-i:Sample) ))"
    rf"(?P<side>input|output|stdin|stdout){_NUMBER}(?:Copy)?[*_]*+ ?(?:[*_=-]*+[ \t]*+$|:[*_]*+[ \t]*+)"
)
_EXAMPLES = re.compile(r"(?im)^[ \t#*_=-]{0,12}+(?:for )?(?:examples?|samples?)\b.{0,12}$")
_SECTION = re.compile(
    r"(?im)^[ \t#*_=-]{0,12}+(?:notes?|explanations?|examples?|samples?|sample explanation|constraints|hints?|scoring)"
    rf"{_NUMBER}[*_=-]*+ ?(?::|$)"
)
_UNDERLINE = re.compile(r"\n[-=]{5,}+(?=\n)")
"""Markdown's other kind of heading, if all have it. Under only some, it is a row of a grid."""
_LONE_NUMBER = r"(?m)^-?\d[\d.]*+(?: |$)"
_TWO_WORDS = r"[A-Za-z]{2} [a-z]{2}|\.\.\.|[a-z]\.\n"
_FENCED = re.compile(r"\s*+```.*+\n((?>(?:(?![ \t]*```).*+\n)*))")


def read_samples(text: str) -> list[Example | Args]:
    headings = list(islice(_HEADING.finditer(text), MAX_MENTIONS))
    if headings and all(_UNDERLINE.match(text, heading.end()) for heading in headings):
        text = re.sub(rf"(?m)^([A-Z].{{3,20}}){_UNDERLINE.pattern}", r"\1", text)
        headings = list(islice(_HEADING.finditer(text), MAX_MENTIONS))
    ends = [heading.start() for heading in headings[1:]] + [len(text)]
    examples_start = _EXAMPLES.search(text)
    found: list[Example | Args] = []
    for (first, first_end), (second, second_end) in pairwise(zip(headings, ends, strict=False)):
        if not _is_input(first) or _is_input(second):
            continue
        stdin = _input(text[first.end() : first_end])
        stdout = _output(text[second.end() : second_end])
        # Bare `Input` and `Output` also head the sections that describe the formats.
        if first["sample"] or first["glued"]:
            is_sample = bool(stdin.strip())
        elif examples_start and examples_start.start() < first.start():
            is_sample = bool(stdin.strip()) and not all(_is_description(side) for side in (stdin, stdout or ""))
        else:
            is_sample = bool(re.search(_LONE_NUMBER, stdin)) and not re.search(_TWO_WORDS, f"{stdin}{stdout}")
        if is_sample:
            found.append((stdin,) if stdout is None else Example((stdin,), stdout))
    return found


def _is_input(heading: re.Match[str]) -> bool:
    return heading["side"].lower() in ("input", "stdin")


def _input(section: str) -> str:
    lines = _lines(section)
    # Pages that wrap each line in an element of its own come out double-spaced.
    if not any(lines[1::2]):
        lines = lines[::2]
    return "\n".join(lines) + "\n"


def _output(section: str) -> str | None:
    """Up to the next section, or the first paragraph of explanation. None if there is no telling."""
    if _FENCED.match(section):
        return "".join(line + "\n" for line in _lines(section))
    first, *others = re.split(r"\n\n+", "\n".join(_lines(_SECTION.split(section, maxsplit=1)[0])))
    if not first or (_is_sentence(first) and re.match(r"(?:[ \t]*+\n){3}", section)):
        return None  # An empty output, it seems, which a statement cannot show.
    alphabet = _kinds(first)
    more = takewhile(lambda paragraph: _kinds(paragraph) <= alphabet and not _is_sentence(paragraph), others)
    return "\n\n".join([first, *more]) + "\n"


def _lines(section: str) -> list[str]:
    fenced = _FENCED.match(section)
    body = textwrap.dedent(fenced[1] if fenced else section).strip("\n").rstrip()
    if "\n" not in body and len(body) > 2 and body[0] == body[-1] == "`":
        body = body.strip("`")
    return [line.rstrip() for line in body.split("\n")]


def _kinds(text: str) -> set[str]:
    """Output that goes on after a blank line is made of the same things as before: numbers, and the same words."""
    return set(re.findall(r"[^\W\d]+|[^\w\s-]", text))


def _is_description(text: str) -> bool:
    return _is_sentence(text) and text.endswith(".\n")


def _is_sentence(line: str) -> bool:
    return len(re.findall(r"\b[A-Za-z][a-z]+\b", line[:300])) >= 3
