"""Tells when two problems are one, so that a problem is never shown its own answer.

A false alarm costs one demonstration and a miss spoils a study, so doubt counts as a copy.
"""

import builtins
import keyword
import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Set
from difflib import SequenceMatcher
from functools import cached_property

from samewise.demonstrations.words import topics, words

_CODE_LINE = re.compile(r"^[ \t]*(?:assert |def |class |import |from \S+ import |>>>|```).*$", re.MULTILINE)
_FUNCTION = re.compile(r"(?:\bdef |\bassert (?:set\(|math\.isclose\()?|>>> )(\w+)\(")
_ASSERTED_CALL = re.compile(r"^[ \t]*assert (.+)", re.MULTILINE)
_COMMENT = re.compile(r"#.*")
_CODE_TOKEN = re.compile(r"\.?\w+|\S")
_RESERVED = frozenset([*keyword.kwlist, *dir(builtins)])

_SAME_TOPICS = 0.8
_SAME_TOPICS_UNDER_ONE_NAME = 0.25
_SAME_WORD = 0.85
_LONGEST_WORD = 40
_SAME_PHRASES = 0.9
_PHRASE_WORDS = 3
_LEAST_PHRASES = 4
"""A shorter statement turns up inside longer ones by chance."""


class Gist:
    """What is left of a problem when its layout, its filler words and the names of its variables are changed."""

    def __init__(self, statement: str, code: str = "") -> None:
        self._statement, self._code = statement, code

    def is_near(self, other: "Gist") -> bool:
        needed = _SAME_TOPICS_UNDER_ONE_NAME if self._functions & other._functions else _SAME_TOPICS
        return (
            self._words == other._words
            or bool(self._examples & other._examples)
            or _jaccard(self._topics, other._topics) >= needed
            or _differ_by_a_slip(self._topics, other._topics)
            or _one_holds_the_other(self._phrases, other._phrases)
            or (bool(self._skeleton) and self._skeleton == other._skeleton)
        )

    @cached_property
    def _words(self) -> list[str]:
        return words(self._statement)

    @cached_property
    def _examples(self) -> frozenset[str]:
        return frozenset("".join(call.split()) for call in _ASSERTED_CALL.findall(self._statement))

    @cached_property
    def _prose(self) -> str:
        return _CODE_LINE.sub("", self._statement)

    @cached_property
    def _topics(self) -> frozenset[str]:
        return frozenset(topics(self._prose) or topics(self._statement))

    @cached_property
    def _phrases(self) -> frozenset[tuple[str, ...]]:
        prose = words(self._prose)
        return frozenset(zip(*(prose[start:] for start in range(_PHRASE_WORDS)), strict=False))

    @cached_property
    def _functions(self) -> frozenset[str]:
        """The names that it asks for. One like `f` or `solve` says nothing."""
        names = (words(name) for name in _FUNCTION.findall(self._statement))
        return frozenset("".join(parts) for parts in names if len(parts) > 1)

    @cached_property
    def _skeleton(self) -> tuple[str | int, ...]:
        """The code's tokens, with its own names numbered in order of appearance."""
        numbers: dict[str, int] = {}
        return tuple(
            numbers.setdefault(token, len(numbers)) if token.isidentifier() and token not in _RESERVED else token
            for token in _CODE_TOKEN.findall(_COMMENT.sub("", self._code))
        )


class Gists:
    """Many problems, indexed so that another is compared only with the few that could be near it.

    If most of a set must be shared, then one of any few of its members must be, so only the rarest are looked up.
    """

    def __init__(self, gists: Iterable[Gist]) -> None:
        self._having: defaultdict[Hashable, list[Gist]] = defaultdict(list)
        self._held_by: defaultdict[Hashable, list[Gist]] = defaultdict(list)
        for gist in (known := list(gists)):
            for key in (*_marks(gist), *gist._topics, *gist._phrases):
                self._having[key].append(gist)
        for gist in known:
            for phrase in self._rarest(gist._phrases, _SAME_PHRASES):
                self._held_by[phrase].append(gist)

    def any_near(self, gist: Gist) -> bool:
        keys = (*_marks(gist), *self._rarest(gist._topics, _SAME_TOPICS), *self._rarest(gist._phrases, _SAME_PHRASES))
        candidates = {each for key in keys for each in self._having.get(key, ())}
        candidates.update(each for phrase in gist._phrases for each in self._held_by.get(phrase, ()))
        return any(map(gist.is_near, candidates))

    def _rarest(self, keys: Collection[Hashable], shared: float) -> list[Hashable]:
        """One more than may be missing, and another to allow for a misspelling."""
        return sorted(keys, key=lambda key: len(self._having.get(key, ())))[: int((1 - shared) * len(keys)) + 2]


def _marks(gist: Gist) -> list[Hashable]:
    """What two near problems may have in common without sharing most of their words."""
    skeleton = [gist._skeleton] if gist._skeleton else []
    marks = (
        tuple(gist._words),
        *gist._examples,
        *gist._functions,
        *skeleton,
        *["one topic"] * (len(gist._topics) == 1),
    )
    return [("mark", each) for each in marks]


def _jaccard(a: Set[str], b: Set[str]) -> float:
    shared = len(a & b)
    return shared / (len(a) + len(b) - shared) if shared else 0.0


def _differ_by_a_slip(a: Set[str], b: Set[str]) -> bool:
    if len(a) != len(b) or len(a - b) != 1:
        return False
    first, second = sorted(a ^ b)
    return (
        first.isalpha() and SequenceMatcher(None, first[:_LONGEST_WORD], second[:_LONGEST_WORD]).ratio() >= _SAME_WORD
    )


def _one_holds_the_other(a: Set[tuple[str, ...]], b: Set[tuple[str, ...]]) -> bool:
    fewest = min(len(a), len(b))
    return fewest >= _LEAST_PHRASES and len(a & b) >= _SAME_PHRASES * fewest
