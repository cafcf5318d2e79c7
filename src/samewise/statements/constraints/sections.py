"""Finds the parts of a statement: its story, its input format and its constraints."""

import re
from dataclasses import dataclass

from samewise.core.text import plain_statement

_LONGEST = 30_000
_HEADING = (
    r"(?im)^[ \t#*_=-]{0,12}(?:(?P<constraints>constraints?|limits|restrictions)"
    r"|(?P<layout>input(?: format| specification)?)"
    r"|(?P<other>output(?: format| specification)?|notes?|explanation|follow[- ]up|scoring"
    r"|(?:for )?(?:examples?|samples?)(?: (?:input|output))?(?: #?\d+)?))[ \t*_=-]{0,12}(?:$|:[*_]{0,2})"
)
_DOCTEST = r"(?m)^[ \t]*+>>> .*+(?>(?:\n[ \t]*+\S.*+)*)"
_UNDERLINE = r"(?m)\n[-=]{5,}+$"
_TIME_LIMIT = r"(?i)time limit(?: per test)?(?: is| of)?[ :*=\n]{0,6}(\d{1,6}(?:\.\d{1,3})?) ?(ms|milli|s\b|sec)"


@dataclass(frozen=True, slots=True)
class Sections:
    story: str
    """What comes before the first heading, and any notes."""
    layout: str
    constraints: str
    prose: str
    """Where else a bound may stand: the story, and with no list of constraints also what follows the examples."""


def split(prompt: str) -> Sections:
    text = re.sub(_UNDERLINE, "", plain_statement(prompt)[:_LONGEST])
    headings = list(re.finditer(_HEADING, text))
    story, layout, constraints = text[: headings[0].start()] if headings else text, "", ""
    is_in_examples, rest = False, ""
    for heading, following in zip(headings, [*headings[1:], None], strict=False):
        body = text[heading.end() : following.start() if following else None]
        title = heading[0].lower()
        is_in_examples |= "ample" in title
        if heading["constraints"]:
            constraints += re.sub(_DOCTEST, "", body.split('"""')[0].split("```")[0]) + "\n"
        elif heading["layout"] and not layout and not is_in_examples:
            layout = body
        elif "note" in title and ":" in title:
            story += "\n" + body
        elif not re.search("explanation|output|follow", title):
            rest += "\n\n" + body
        else:
            rest += "\n\n" + body.strip().partition("\n\n")[2]
    return Sections(story, layout, constraints, story if constraints else story + rest)


def time_limit(prompt: str) -> float | None:
    """In seconds, if the statement gives one."""
    match = re.search(_TIME_LIMIT, plain_statement(prompt)[:_LONGEST])
    if match is None:
        return None
    return float(match[1]) / (1000 if match[2].lower().startswith("m") else 1) or None
