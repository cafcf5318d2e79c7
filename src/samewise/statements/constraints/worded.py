"""Turns a bound that is put in words into a formula: "xs has at most ten items" is `len(xs) <= 10`.

A range is taken for a bound only if nothing but linking words leads from an input to it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from samewise.statements.constraints.draft import Draft, Slot
from samewise.statements.notation import NAME, NUMBER_WORDS, word_set

_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_NUMBER = r"-?\d{1,19}(?:\.\d{1,9})?(?:e\d\d?)?(?: ?[*^] ?\(?\d{1,4}\)?){0,3}(?: ?[-+] ?1(?![\d.]))?"
_AMOUNT = rf"(?>{_NUMBER}|(?:len\({NAME}\)|{NAME})(?: ?- ?1\b)?)"
_NOT = r"(?:no|not|never|cannot|\w+n't)(?: be)?"
_MORE, _LESS = r"(?:more|greater|larger|longer|higher|bigger)", r"(?:less|fewer|smaller|shorter|lower)"
_RANGE = (
    rf"\b(?:(?:between|from) (?P<low>{_AMOUNT}) (?:and|to|through) (?P<high>{_AMOUNT})"
    rf"|in (?:the )?(?:range )?(?:of )?(?P<opens>[\[(])(?P<first>{_AMOUNT}), ?(?P<last>{_AMOUNT})(?P<closes>[\])])"
    rf"|(?:in the range (?:of )?)?(?<![-.^])(?P<start>\d++)(?: to |-| ?\.\. ?)(?P<end>(?=\d){_AMOUNT})"
    r"|(?P<trait>positive|non-? ?negative|(?:non-? ?|never |not )empty)\b"
    rf"|(?:(?P<most>at most|up to|as (?:large|big|long|many|high) as|{_NOT} (?:exceed(?:s|ing)?|{_MORE} than)"
    rf"|{_LESS} than or equal to)|(?P<least>at least|{_NOT} {_LESS} than|{_MORE} than or equal to)"
    rf"|(?P<below>{_LESS} than|below|under)|(?P<above>{_MORE} than|above)|exactly|(?<![-.^])(?=\d))"
    rf" ?(?P<amount>{_AMOUNT}))"
)
_UNIT = (
    r"(?: (?:(?:(?:lower|upper)-?case )?(?P<letters>char(?:acter)?|letter|digit)"
    r"|element|item|entrie|integer|int|number|value|string|word|row)s?\b)"
)
_ENDING = (
    r"(?: long| each| in length|,? \(?(?:in|(?P<strict>ex))clusive\)?)?(?= ?(?:$|[.,;:()]|(?:and|where|which|but)\b))"
)
_EACH_IS_WRITTEN = r"(?:each|every) .* (?:described|represented|given|encoded|stored|compressed) (?:by|as|into)"
_SIZED_NOUN = r"\b(\d{1,4})-(char|character|letter|digit|element|item) (\w+)"

_CONTAINERS = word_set("list array tuple sequence")
_TEXTS = word_set("string word text")
_NUMBERS = word_set("integer int number float digit")
_ITEMS = word_set("element item value entry entrie")
_VERBS = word_set("is are be has have contains contain holds hold consists ranges range lies lie goes go :")
_LINKS = _VERBS | word_set("""
    a an the each every all both two its their whose which of in with will must should can may does do always only
    length lengths size input positive negative non - empty sorted distinct unique lowercase binary whole ranging
    having containing consisting never str , (
""")
_SUITS = word_set("for on handle handles support supports")
_OPENERS = word_set("given take takes accepts receives get gets assume assuming guaranteed")


@dataclass(frozen=True, slots=True)
class Bound:
    formula: str | None
    """None if the words bound an input in a way that was not understood."""
    start: int
    end: int


def in_figures(sentence: str) -> str:
    """With its numbers in figures, and "5-letter words" as "words of exactly 5 letters"."""
    text = re.sub(
        rf"\b(?:{'|'.join(NUMBER_WORDS)})\b(?<!given two)(?<!Given two)",
        lambda word: str(NUMBER_WORDS[word[0]]),
        sentence,
    )
    text = re.sub(
        rf"\b(a|\d{{1,3}}) ({'|'.join(_SCALES)})\b", lambda m: str(int(m[1].replace("a", "1")) * _SCALES[m[2]]), text
    )
    text = re.sub(rf"(?<=[a-z] )the (?:length|size) of ({NAME})(?=$|[.,;)])", r"len(\1)", text)
    text = re.sub(rf"^There (?:are|can be|will be) (.{{1,40}}) in ((?:the )?{NAME})$", r"\2 has \1", text)
    return re.sub(_SIZED_NOUN, r"\3 of exactly \1 \2s", text)


def worded_bounds(text: str, draft: Draft) -> Iterator[Bound]:
    """`text` is one sentence, with its numbers in figures."""
    earlier: tuple[int, list[str]] = (0, [])
    for match in re.finditer(_RANGE, text):
        words = _subject_words(text[: match.start()], match, draft)
        if joint := re.fullmatch(r"(?: and| but|,)( (?:(?:is|has|each) )?)", text[earlier[0] : match.start()]):
            # "at least 1 and at most 9", "up to 9 items, each below 5"
            words = earlier[1] and [*earlier[1], *joint[1].split()] if joint[0] != ", " else words
        if match["trait"]:
            yield from _of_a_trait(match, words, draft)
            earlier = (match.end(), words)
            continue
        unit = re.compile(_UNIT).match(text, match.end())
        ending = re.compile(_ENDING).match(text, unit.end() if unit else match.end())
        is_size = bool(unit or re.match(r" and at \w+ \d+" + _UNIT, text[match.end() :]) or _speaks_of_size(words))
        is_bare = match[0] == match["amount"]
        if not words or (is_bare and not (is_size and words[-1] in _VERBS - {":"} | {"of", "length", "size"})):
            continue
        targets = [_measured(slot, is_size, bool(unit and unit["letters"])) for slot in _subjects(words, draft)]
        end = ending.end() if ending else match.end()
        earlier = (end, words)
        if ending and targets and all(targets) and _are_known(match, draft):
            formulas = [_formula(match, bool(ending["strict"])).replace("@", target) for target in targets]
            yield from (Bound(formula, match.start(), end) for formula in formulas)
        elif targets and not is_bare and _VERBS.intersection(words) and not match[0].startswith("from"):
            yield Bound(None, match.start(), end)


def _of_a_trait(match: re.Match[str], words: list[str], draft: Draft) -> Iterator[Bound]:
    """Said of an input outright: "n is positive". One that only introduces it is read with the story."""
    is_size, rest = "empty" in match[0], match.string[match.end() :]
    if _VERBS.intersection(words[-3:]) and re.match(
        r"(?: (?:integer|number|list|string)s?)?(?:$|[.,;]| and | no | at | less )", rest
    ):
        for slot in _subjects(words, draft):
            if target := _measured(slot, is_size or _speaks_of_size(words), counts_letters=False):
                yield Bound(f"{target} {'>=' if 'negative' in match[0] else '>'} 0", *match.span())


def _subject_words(before: str, match: re.Match[str], draft: Draft) -> list[str]:
    """The words that lead up to a range, if they say it of an input and not of the answer or of a case."""
    before = re.sub(r"^:param (?:\w+ )?(\w+:)", r"\1", re.sub(r" ?\([a-z][\w\[\], |]*\)(?=:)", "", before))
    tokens = [word if word in draft.variables else word.lower() for word in re.findall(r"\w+|\S", before[-200:])]
    start = len(tokens)
    while start and _is_linking(tokens, start - 1, draft):
        start -= 1
    if len(tokens) > 2 and tokens[0] in draft.variables and tokens[1] == ":" and start:
        # A parameter's own line may say what it is for, before a comma or a bracket.
        return [tokens[0], ":", *tokens[start + 1 :]] if tokens[start : start + 1] in ([","], ["("]) else []
    words, opener = tokens[start:], tokens[start - 1] if start else ""
    has_verb = bool(_VERBS.intersection(words)) or bool(re.match(rf"{_NOT} exceed", match[0]))
    is_named = bool(words) and (words[0] in draft.variables or _speaks_of_size(words[:3]))
    if opener in _OPENERS or (opener in ("and", "that") and _is_still_given(tokens[:start])):
        return words
    if opener in ("", ";") or (opener in ("where", "and", "here", "note", "that") and is_named):
        return words if has_verb else []
    if is_named and words[1:3] == [",", "which"]:
        return words
    has_unit = re.compile(_UNIT).match(match.string, match.end())
    is_a_case = not tokens[start - 2 : start - 1] or (not tokens[start - 2].isalpha() and tokens[start - 2] != ")")
    is_a_case = is_a_case or tokens[start - 2] in ("true", "false", "none")
    if opener in _SUITS and not is_a_case and (has_unit or (draft.variables.keys() - {"a"}).intersection(words[:3])):
        return words if match["high"] or match[0].startswith("up to") else []
    if re.fullmatch(_EACH_IS_WRITTEN, " ".join(tokens[:start])):
        return ["each", *words]
    is_source = re.fullmatch(r"(?:of|in) (?:an?|the) (?:\w+ )?(?:list|array) of(?: \w+ of)?", " ".join(words))
    return words if is_source and has_unit else []


def _is_linking(tokens: list[str], at: int, draft: Draft) -> bool:
    word = tokens[at]
    if word == "and":
        return 0 < at < len(tokens) - 1 and tokens[at - 1] in draft.variables and tokens[at + 1] in draft.variables
    return word in _LINKS or word in draft.variables or _is_noun(word)


def _is_still_given(tokens: list[str]) -> bool:
    """Whether a list of what is given, or assumed, runs up to here."""
    return bool(
        re.search(rf"\b(?:{'|'.join(_OPENERS)})\b(?!.*\b(?:return|find|count|print|to (?!\d))\w*)", " ".join(tokens))
    )


def _is_noun(word: str) -> bool:
    return word.removesuffix("s") in _CONTAINERS | _TEXTS | _NUMBERS | _ITEMS


def _speaks_of_size(words: list[str]) -> bool:
    return bool(re.search(r"\b(?:lengths?|size|number of (?:item|element)s)\b", " ".join(words)))


def _subjects(words: list[str], draft: Draft) -> list[Slot]:
    """The slots that the last parameter or noun among the words stands for."""
    words = re.sub(r"number of (?:item|element)s in", "length of", " ".join(words)).split()
    following = dict(enumerate(words[1:]))
    names = [
        at
        for at, word in enumerate(words)
        if word in draft.variables and (word != "a" or following.get(at, "is") in _VERBS | {"and", ",", "(", "of"})
    ]
    nouns = [at for at, word in enumerate(words) if _is_noun(word) and at not in names]
    if not names and not nouns:
        return []
    last = max(names + nouns)
    part = re.search(r"(\w+) (?:in|of)(?: the)?(?: input)?$", " ".join(words[:last]))
    noun = words[last] if last in nouns else ""
    if noun.removesuffix("s") in _CONTAINERS and "each" in words[last:]:
        noun = "item"
    if part and _is_noun(part[1]) and part[1].removesuffix("s") not in _CONTAINERS:  # "each string in xs"
        noun = part[1]
    if not noun and "each" in words[last:]:  # "a list xs, each of length 3"
        noun = "item"
    if not names:
        return _slots_called(noun, list(draft.slots()), is_each="each" in words or "every" in words)
    joined = [at for at in names if set(words[at : names[-1]]) <= {"and", ",", *draft.variables}]
    roots = [draft.variables[words[at]] for at in (joined if "and" in words else names[-1:])]
    return [slot for root in roots for slot in (_slots_called(noun, list(root.walk()))[:1] if noun else [root])]


def _slots_called(noun: str, slots: list[Slot], is_each: bool = False) -> list[Slot]:
    """None if the noun could stand for either of two."""
    kind = noun.removesuffix("s")
    slots = [slot for slot in slots if not slot.is_length]
    if kind in _CONTAINERS:
        slots = [slot for slot in slots if slot.item]
    elif kind in _TEXTS:
        slots = [slot for slot in slots if slot.is_text]
    elif kind in _NUMBERS:
        slots = [slot for slot in slots if slot.is_number]
    else:
        slots = [slot for slot in slots if slot.depth == 1] or slots
    inner, outer = [slot for slot in slots if slot.depth], [slot for slot in slots if not slot.depth]
    if kind != noun or is_each:
        return inner or outer
    return (outer or inner) if len(outer or inner) == 1 else []


def _measured(slot: Slot, is_size: bool, counts_letters: bool) -> str:
    """The term that the range bounds, or "" if the slot has no such measure."""
    if counts_letters or not is_size:
        slot = slot.leaf
    path = re.sub(r"\[_([ijk])\]", r"[\1]", slot.path)
    if not is_size:
        return path if slot.is_number else ""
    return f"len({path})" if (slot.is_text if counts_letters else slot.length) else ""


def _are_known(match: re.Match[str], draft: Draft) -> bool:
    amounts = " ".join(match[group] or "" for group in ("low", "high", "first", "last", "amount"))
    return all(name == "len" or draft.knows(name) for name in re.findall(rf"\b{NAME}", amounts))


def _formula(match: re.Match[str], is_strict: bool) -> str:
    """The subject stands in it as `@`."""
    if match["opens"]:
        signs = ["<=" if match[side] in "[]" else "<" for side in ("opens", "closes")]
        return f"{match['first']} {signs[0]} @ {signs[1]} {match['last']}"
    if not match["amount"]:
        sign = "<" if is_strict else "<="
        return f"{match['low'] or match['start']} {sign} @ {sign} {match['high'] or match['end']}"
    by_group = {"most": "<=", "least": ">=", "below": "<", "above": ">"}
    return f"@ {next((sign for group, sign in by_group.items() if match[group]), '==')} {match['amount']}"
