"""Reads lists of characters, words and numbers: "lowercase English letters and ?", "0, 1, or 2"."""

import re
import string
from dataclasses import dataclass

from samewise.statements.notation import word_set

_FILLER = word_set("""
    an and or and/or the only either one of both english latin alphabet alphabets character characters letter
    letters symbol symbols in from numeric decimal following string strings is are each inclusive case
""")
_CLASSES = (
    (r"lower(?:-?case)?|small", string.ascii_lowercase),
    (r"upper(?:-?case)?|capital|large|big", string.ascii_uppercase),
    (r"digits?", string.digits),
    (r"binary|zeroe?s and ones", "01"),
    (r"spaces?|whitespace", " "),
    (r"parenthes[ei]s", "()"),
)
_WIDEST_RANGE = 128
_RANGE = r"""['"]?\b(\w)\b['"]? ?(?:through|to|-|…) ?['"]?\b(\w)\b['"]?"""


@dataclass(frozen=True, slots=True)
class Listing:
    characters: str
    words: tuple[str, ...]
    """Everything that is listed by itself, characters too."""
    rest: str
    """What follows the list."""


def read_listing(text: str, takes_bare_words: bool = False) -> Listing:
    """`takes_bare_words` is for "is Red, Green, or Blue", where nothing marks the values as such."""
    text = text.strip().removesuffix(".") or text
    ends = re.findall(_RANGE, text)
    ranges = "".join("".join(map(chr, range(ord(a), ord(b) + 1))) for a, b in ends if ord(b) - ord(a) < _WIDEST_RANGE)
    text = re.sub(_RANGE, " ", text).replace("zeros and ones", "binary").replace("zeroes and ones", "binary")
    tokens = re.findall(r""""[^"]{1,30}"|'[^']{1,30}'|,(?= )|[^ ,]+|,""", text)
    classes, words, taken = "", [], 0
    for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
        members = [letters for pattern, letters in _CLASSES if re.fullmatch(pattern, token.lower())]
        is_article = token == "a" and len(following) > 2 and following != "and"
        if members:
            classes += members[0]
        elif len(token) > 2 and token[0] == token[-1] and token[0] in "'\"":
            words.append(token[1:-1])
        elif token == "," or is_article or (len(token) > 1 and token.lower() in _FILLER):
            pass
        elif len(token) == 1 or re.fullmatch(r"-?\d+|.'s|\ds", token) or (takes_bare_words and token.isalpha()):
            words.append(re.sub(r"(?<=.)'s$|(?<=\d)s$", "", token))
        else:
            break
        taken += 1
    listed = " ".join(tokens[:taken]).lower()
    if not (set(classes) & set("aA")) and not words and re.search("letter|alphabet", listed):
        classes += string.ascii_letters
    # "digits from 1 to 9" and "the digits 0 and 1" name a class only to narrow it.
    for members_of_class in (string.digits, string.ascii_lowercase, string.ascii_uppercase):
        if any(character in members_of_class for character in [*ranges, *(w for w in words if len(w) == 1)]):
            classes = classes.replace(members_of_class, "")
    characters = "".join(dict.fromkeys(classes + ranges + "".join(word for word in words if len(word) == 1)))
    return Listing(characters, tuple(words), " ".join(tokens[taken:]))
