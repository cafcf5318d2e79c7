"""Clues to a parameter's type from its name, its default, and how the statement and the docstrings speak of it."""

import ast
import re
from collections import Counter
from collections.abc import Sequence

from samewise.core.limits import parse_expression
from samewise.core.program import Parameter
from samewise.inputs.guessing.documentation import Entry

_NOUNS = {
    "list": "list lst array arr sequence seq vector iterable",
    "tuple": "tuple tup tpl tuplex record",
    "set": "set",
    "dict": "dict dictionary dic mapping",
    "text": "str string text txt word sentence name substring pattern phrase line prefix suffix message path url date",
    "character": "char ch character letter sep separator delimiter",
    "int": "int integer count index idx size length limit position qty quantity",
    "number": "num number numeric amount",
    "float": "float real radius height width price cost degree radian angle rate temperature weight",
    "bool": "bool boolean flag",
    "frame": "df dataframe",
    "axes": "ax axes",
    "connection": "conn connection",
    "cursor": "cursor",
    "callable": "callable function func fn callback handler listener subscriber job validator",
    "item:list": "matrix grid mat nested sublist",
    "item:nested": "flatten recursive",
    "item:mixed": "heterogeneous mixed",
    "item:width2": "pairs points edges intervals coordinates",
}
_TRAIT_OF = {noun: trait for trait, nouns in _NOUNS.items() for noun in nouns.split()}
_LETTERS = {**dict.fromkeys("nmkijd", "int"), **dict.fromkeys("xyzabrhw", "number"), "s": "text", "l": "list"}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_ADJECTIVES = r"(?:(?:the|given|two|three|positive|non-negative|sorted|unique|distinct|multiple|async|\w+-\w+) ){0,3}"
_CONTAINER_OF = re.compile(
    rf"\b(list|array|tuple|set|sequence)s? of {_ADJECTIVES}([a-z]+)(?: of {_ADJECTIVES}([a-z]+))?"
    r"|\b(tuple|integer|string|nested) (list|array|tuple)s?\b"
)
_NAME, _SENTENCE, _DOCSTRING, _DEFAULT = 2.5, 1.0, 2.5, 6.0


def wording_odds(parameter: Parameter, prompt: str, entries: Sequence[Entry], *, is_alone: bool) -> Counter[str]:
    """Log-odds for a parameter's traits. `entries` are what docstrings say of it.

    If it `is_alone`, what the statement says is taken can only be said of this one.
    """
    clues: Counter[str] = Counter()

    def add(traits: set[str], odds: float) -> None:
        for trait in traits:
            clues[trait] += odds  # type: ignore[assignment]

    opening = prompt[:2000].lower()
    words = words_of(parameter.name)
    add(_name_traits(words), _NAME)
    add({_LETTERS[word] for word in words if word in _LETTERS and len(words) == 1}, _SENTENCE)
    add(_phrase_traits(opening), _SENTENCE)
    add(_nested_traits(opening) - {"item:callable"}, _NAME)
    taken = re.split(r"\. |return|gives| (?:in)?to an? ", opening)[0]
    add({trait for trait in _nested_traits(taken) if is_alone and trait.startswith("item:")}, _NAME)
    # "The booleans in a list", "each sublist of strings": what comes in the plural is probably what is inside.
    plurals = {_trait(word) for word in re.findall(r"[a-z]+s\b", opening)} & {"text", "bool", "float"}
    add({f"{depth}{trait}" for trait in plurals for depth in ("item:", "item:item:")}, _NAME)
    add(
        {"table"} if re.search(r"\b2-?d\b|two-dimensional|\bmatrix\b", f"{opening} {entries}".lower()) else set(), _NAME
    )
    add({"array"} if re.search(r"numpy array|ndarray", opening.partition("should output")[0]) else set(), _SENTENCE)
    add(
        {"series"} if re.search(r"\b(?:pandas|pd)[ .]series", opening.partition("should output")[0]) else set(),
        _SENTENCE,
    )
    add({"mapping"} if re.search(r"\bdict", opening.partition(". ")[0].partition("return")[0]) else set(), _NAME)
    add({"square"} if "square matrix" in opening else set(), 2 * _NAME)
    descriptions = [(f"{kind}) " * bool(kind) + said).lower()[:80] for kind, said in entries]
    for description in descriptions:
        head = description.partition(")")[0].replace("[", " of ")
        add(_nested_traits(description.replace("[", " of ")) | _phrase_traits(head), _DOCSTRING / len(descriptions))
    declared = re.findall(rf"\b{re.escape(parameter.name)} (TEXT|VARCHAR|INTEGER|INT|REAL)\b", prompt[:2000])
    add({_TRAIT_OF.get(each.lower(), "text") for each in declared}, _DEFAULT)
    add(_default_traits(parameter.default), _DEFAULT)
    return clues


def words_of(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def _trait(word: str) -> str | None:
    return _TRAIT_OF.get(word) or _TRAIT_OF.get(word.removesuffix("s")) or _TRAIT_OF.get(word.replace("ies", "y"))


def _name_traits(words: list[str]) -> set[str]:
    if words[1:] and words[0] in ("min", "max", "num", "n"):  # `max_retries` is a count, and no list
        return {_TRAIT_OF.get(words[-1], "int")}
    traits = set()
    for word in words:
        if word in _TRAIT_OF:
            traits.add(_TRAIT_OF[word])
        elif word.endswith("s") and not word.endswith(("ss", "us")) and len(word) > 1:
            traits |= {"list", f"item:{_trait(word)}"}
        elif len(word) > 3:  # words run together, as in "stringlist"
            traits |= {trait for noun, trait in _TRAIT_OF.items() if len(noun) > 2 and noun in word[-len(noun) :]}
    scalars = traits & {"text", "int", "number", "float"}
    return traits - scalars | {f"item:{each}" for each in scalars} if traits & {"list", "tuple"} else traits


def _phrase_traits(text: str) -> set[str]:
    """Nearly every statement speaks of a function, which says nothing of the parameters."""
    words = set(re.findall("[a-z]+", text)) - {"count", "length"}
    return set(filter(None, map(_trait, words))) - {"callable"}


def _nested_traits(text: str) -> set[str]:
    traits = set()
    for outer, inner, innermost, modifier, modified in _CONTAINER_OF.findall(text):
        item = "list" if modifier == "nested" and modified != "tuple" else "tuple" if modifier == "nested" else None
        traits |= {f"item:{item or _trait(inner or modifier)}", f"item:item:{_trait(innermost)}"}
        traits |= {"tuple"} if "tuple" in (outer, modified) else set()
    return traits


def _default_traits(default: str | None) -> set[str]:
    try:
        kind = type(ast.literal_eval(parse_expression(default or "")))
    except (ValueError, SyntaxError, TypeError, RecursionError):
        return set()
    return {"text" if kind is str else kind.__name__}
