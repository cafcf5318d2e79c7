"""The words of a statement, and those among them that say what it is about."""

import re
from functools import lru_cache

_WORD = re.compile(r"[^\W_]+")
_CAMEL_HUMP = re.compile(r"[A-Z](?<=[a-z].)")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|(?<!s)s)$")
_FILLER_TEXT = """
a an the of to in on for from with by as at into and or that which who whose it its this these those there their is
are be been was were has have do does you your we i please should must will can write create implement define make
python function program script method code given takes take taking accepts returns return returning find get compute
calculate determine check whether if not input specified provided def self int str assert true false
"""
_FILLER = frozenset(_FILLER_TEXT.split())


def words(text: str) -> list[str]:
    return _WORD.findall(_CAMEL_HUMP.sub(r" \g<0>", text).casefold())


def topics(text: str) -> list[str]:
    """Without the words that any statement has, and without endings, so that `sorts` and `sorting` are one."""
    return [_stem(word) for word in words(text) if word not in _FILLER]


def search_terms(text: str) -> list[str]:
    """The numbers in a statement's examples are rare and mean nothing, so they would outweigh its words."""
    return [term for term in topics(text) if not term.isdigit()]


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    return _ENDING.sub("", word)
