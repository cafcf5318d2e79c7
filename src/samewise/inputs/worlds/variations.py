"""Worlds near one that works: something is missing or fails, or it is another day. And simpler ones, for shrinking."""

import re
from collections.abc import Callable, Iterator
from random import Random
from typing import TypeVar

from samewise.core.world import REFUSED, TIMED_OUT, Archive, Reply, World
from samewise.inputs.worlds.expectations import Expectations
from samewise.inputs.worlds.fields import with_a_field_missing, with_a_next_page

_Item = TypeVar("_Item")

MOMENTS = (1709251199.0, 1704067200.0, 1735603200.0, 1720357200.0, 1675155600.0)
"""The last second of a leap day, a new year, a day in week 1 of the next year, a Sunday afternoon, a 31 January."""

_MISSING = r"not (?:be )?(?:exist|found|present)|n't exist|missing|FileNotFound|no such|\bexists\b|non-?existent"
_EMPTY = r"empty (?:\w+ )?(?:file|dir|folder)|(?:file|directory|folder) is empty|\bno (?:\w+ )?files"
_ERRORS = r"status|HTTPError|retr(?:y|ies)|back-?off|[45](?:0\d|xx)\b|\bfail|unsuccessful"
_UNREACHABLE = r"connection ?error|network|unreachable|URLError|RequestException|retr(?:y|ies)|refused|\bclosed\b"
_FAILING = r"\bfail|exit (?:code|status)|return ?code|non-?zero|CalledProcessError"
_MALFORMED = r"(?:invalid|not (?:a )?valid|bad) (?:json|csv|xml|format|data|line|row)|malformed|corrupt|DecodeError"
_SPOILERS: dict[str, Callable[[str], str]] = {
    _MALFORMED: lambda text: text[: len(text) * 2 // 3],
    r"(?:blank|empty) (?:line|row)": lambda text: text.replace("\n", "\n\n", 1),
    r"(?:trailing|final|ends? (?:with|in)) (?:a )?new ?line": lambda text: text.removesuffix("\n"),
    r"unicode|non-ascii|accent": lambda text: text.replace("e", "é"),
    r"\bbom\b|byte[- ]order": lambda text: "\ufeff" + text,
    r"crlf|line ending|carriage return": lambda text: text.replace("\n", "\r\n"),
}
_ODD_VARIABLES = {
    r"invalid|not (?:an? )?(?:valid|number|numeric|int)|cannot be|non-?numeric": "abc",
    r"empty|blank": "",
}
_UNSET = r"default|not set|unset|missing|fall"


def mishaps(world: World, expected: Expectations, *, exact: bool) -> Iterator[World]:
    """Programs may rightly differ over what the statement leaves open, so only a `diff` tries them all."""

    def counts(words: str) -> bool:
        return exact or expected.says(words)

    tops = list(dict.fromkeys(path if path[0] == "/" else path.partition("/")[0] for path, _ in world.files))[:3]
    for top in tops:
        rest = tuple(each for each in world.files if not f"{each[0]}/".startswith(f"{top}/"))
        if counts(_MISSING):
            yield world._replace(files=rest)
        if counts(_EMPTY):
            yield world._replace(files=(*rest, (top, "" if dict(world.files).get(top) else None)))
    for path, text in [(path, content) for path, content in world.files if isinstance(content, str)][:2]:
        for words, spoil in _SPOILERS.items():
            if counts(words):
                yield world._replace(files=tuple((dict(world.files) | {path: spoil(text)}).items()))
        for lacking in with_a_field_missing(text, lambda name: exact or expected.may_lack(name)):
            yield world._replace(files=tuple((dict(world.files) | {path: lacking}).items()))
    for good in world.replies[-1:]:
        if isinstance(good.body, str):
            if (earlier := with_a_next_page(good.body)) != good.body:
                yield world._replace(replies=(good._replace(body=earlier), good))
            for lacking in with_a_field_missing(good.body, lambda name: exact or expected.may_lack(name)):
                yield world._replace(replies=(good._replace(body=lacking),))
        if isinstance(good.body, str) and good.media_type.endswith("json") and counts(_MALFORMED):
            yield world._replace(replies=(good._replace(body=good.body[:-1]),))
        if counts(r"2xx|20[1-4]\b"):
            yield world._replace(replies=(good._replace(status=201),))
        if counts(_ERRORS):
            busy, lost = Reply(503, "Service Unavailable"), Reply(404, "Not Found")
            for replies in ((lost,), (Reply(500, "Error"),), (busy, good), (busy, busy, good), (lost, good)):
                yield world._replace(replies=replies)
        if counts(_UNREACHABLE):
            yield from (world._replace(replies=(Reply(REFUSED), *then)) for then in ((), (good,)))
        if counts(r"time(?:s|d)?[- ]?out"):
            yield world._replace(replies=(Reply(TIMED_OUT),))
    if world.outcomes and counts(_FAILING):
        failed = Reply(1, "error\n")
        yield from (world._replace(outcomes=(failed, *then)) for then in ((), world.outcomes[-1:]))
    if world.outcomes and counts("not (?:be )?(?:found|installed)"):
        yield world._replace(outcomes=(Reply(REFUSED),))
    for place, (name, given) in enumerate(world.environment[:4]):
        others = _without(world.environment, place)
        if counts(_UNSET):
            yield world._replace(environment=others)
        if counts(r"\bcase\b") and given != given.upper():
            yield world._replace(environment=(*others, (name, given.replace("false", "true").upper())))
        for words, value in _ODD_VARIABLES.items():
            if counts(words):
                yield world._replace(environment=(*others, (name, value)))


def reworded(text: str, rng: Random) -> str:
    """Input for a tool's flags to work on: some words are in capitals, and some lines come twice."""
    lines = text.splitlines()
    lines += rng.choices(lines, k=rng.randint(0, len(lines)))
    return "".join(
        re.sub(r"\w+", lambda word: word[0].title() if rng.random() < 0.4 else word[0], line) + "\n" for line in lines
    )


def simpler_worlds(world: World) -> Iterator[World]:
    """Boldest first."""
    if world.now is not None:
        yield world._replace(now=None)
    if world.lists_backwards:
        yield world._replace(lists_backwards=False)
    if world.seed is not None:
        yield world._replace(seed=None)
    for place in range(len(world.files)):
        yield world._replace(files=_without(world.files, place))
    for place in range(len(world.environment)):
        yield world._replace(environment=_without(world.environment, place))
    flags = [place for place, word in enumerate(world.argv) if word.startswith("-")]
    for start, end in zip(flags, [*flags[1:], len(world.argv)], strict=False):
        yield world._replace(argv=world.argv[:start] + world.argv[end:])
    for place, (path, content) in enumerate(world.files):
        for smaller in _smaller(content):
            yield world._replace(files=(*world.files[:place], (path, smaller), *world.files[place + 1 :]))


def _smaller(content: object) -> Iterator[str | Archive]:
    """The first line stays, since it may be a header."""
    if isinstance(content, str):
        lines = tuple(content.splitlines(keepends=True))
        if len(lines) > 3:
            yield "".join(lines[:2])
        yield from ("".join(_without(lines, place)) for place in range(1, len(lines)))
    elif isinstance(content, Archive) and len(content.members) > 1:
        yield from (content._replace(members=_without(content.members, place)) for place in range(len(content.members)))


def _without(items: tuple[_Item, ...], place: int) -> tuple[_Item, ...]:
    return items[:place] + items[place + 1 :]
